"""Evaluations as plain-text tables."""

from collections.abc import Iterator, Sequence

from paraphraser.relations.evaluation import ALPHAS, Evaluation, SweepPoint
from paraphraser.relations.settings import FORMULAS

# The weights that Kim and Baldwin's Figure 4 shows.
RELATION_ALPHAS = (0.2, 0.5, 0.8)


def describe_evaluation(evaluation: Evaluation) -> Iterator[str]:
    overall = {"This method": evaluation.accuracy, "Majority baseline": evaluation.baseline}
    thresholds = {f"{each.score:.4g}": each.accuracy for each in evaluation.thresholds}
    for title, rows in [
        ("Overall", overall),
        ("Relation", evaluation.by_relation),
        ("Score at least", thresholds),
    ]:
        yield _table(
            [title, "Compounds", "Accuracy (95% interval)"],
            [[name, f"{each.compounds:,}", str(each)] for name, each in rows.items()],
        )


def describe_sweep(points: Sequence[SweepPoint]) -> Iterator[str]:
    at = {(point.formula, point.alpha): point for point in points}
    yield _table(
        ["Alpha", *(f"Formula {formula}" for formula in FORMULAS)],
        [
            [str(alpha), *(f"{at[formula, alpha].accuracy.value:.1%}" for formula in FORMULAS)]
            for alpha in ALPHAS
        ],
    )
    columns = [at["weighted", alpha].by_relation for alpha in RELATION_ALPHAS]
    yield _table(
        ["Relation, formula weighted", *(f"Alpha {alpha}" for alpha in RELATION_ALPHAS)],
        [[name, *(f"{column[name].value:.1%}" for column in columns)] for name in columns[0]],
    )


def _table(header: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
        for name, *figures in [header, *rows]
    )
