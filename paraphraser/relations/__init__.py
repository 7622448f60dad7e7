"""Label noun compounds with semantic relations, learnt from labelled examples."""

from collections.abc import Iterable, Sequence

from paraphraser.errors import ParaphraserError
from paraphraser.relations.examples import (
    Example,
    NounPair,
    Prediction,
    default_examples,
    group_examples,
    split_compound,
)
from paraphraser.relations.settings import WordNetSettings

__all__ = [
    "METHODS",
    "Example",
    "Prediction",
    "WordNetSettings",
    "classify",
    "default_examples",
    "group_examples",
]

METHODS = ("neural", "wordnet")


def classify(
    compounds: Iterable[str],
    training: Sequence[Example] | None = None,
    *,
    method: str = "neural",
    settings: WordNetSettings | None = None,
) -> list[Prediction]:
    """A relation for each compound, whose last word is its head."""
    if isinstance(compounds, str):
        raise ParaphraserError("Give a list of compounds, even if there is only one.")
    pairs = [split_compound(compound) for compound in compounds]
    examples = default_examples() if training is None else training
    return classify_pairs(pairs, examples, method=method, settings=settings)


def classify_pairs(
    pairs: Sequence[NounPair],
    training: Sequence[Example],
    *,
    method: str,
    settings: WordNetSettings | None = None,
) -> list[Prediction]:
    if method not in METHODS:
        raise ParaphraserError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    if settings and method != "wordnet":
        raise ParaphraserError("These settings are for the method wordnet only.")
    if not training:
        raise ParaphraserError("There are no labelled compounds to learn from.")
    if not pairs:
        return []
    if method == "wordnet":
        from paraphraser.relations import nearest

        return nearest.classify(pairs, training, settings or WordNetSettings())
    from paraphraser.relations import neural

    return neural.classify(pairs, training)
