"""The three paraphrasing methods on SemEval-2010 Task 9's gold, and the index's look-up time.

    python -m benchmarks.methods FOLDER [--methods dobo darbinyan neural]

FOLDER holds semeval2010-gold.tsv and, for the neural method, semeval2013-train.tsv. The times
come first, within seconds. The rest asks the language model for every hit count.
"""

import time
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

from tqdm import tqdm

import paraphraser
from paraphraser.hits.estimate import Estimate
from paraphraser.methods import METHODS
from paraphraser.semeval.formats import read_gold
from paraphraser.semeval.measures import precision_at, vote_share_at

PUBLISHED = ("dobo", "darbinyan")

Gold = Mapping[str, Mapping[str, float]]
Answers = Mapping[str, Sequence[str]]


def look_up_times(method: str, compounds: list[str]) -> list[float]:
    """Milliseconds for each compound, once the index is in memory, with every query given a hit."""
    times = []
    with patch.object(Estimate, "counts", lambda _, queries: [1] * len(queries)):
        for warm_up in ("olive oil", "zzz zzz"):
            paraphraser.paraphrase(warm_up, method=method)
        for compound in compounds:
            start = time.process_time()
            paraphraser.paraphrase(compound, method=method)
            times.append(1000 * (time.process_time() - start))
    return times


def published_answers(method: str, compounds: list[str]) -> dict[str, Answers]:
    results = paraphraser.paraphrase_many(compounds, method=method)
    found = dict(zip(compounds, tqdm(results, method, len(compounds)), strict=True))
    rows: dict[str, Answers] = {method: {c: [p.phrase for p in ps] for c, ps in found.items()}}
    if method == "dobo":
        rows["dobo, without the fallback"] = {
            compound: [each.phrase for each in paraphrases if "fallback" not in each.evidence]
            for compound, paraphrases in found.items()
        }
    return rows


def print_quality(name: str, gold: Gold, answers: Answers) -> None:
    """A compound with no paraphrase scores zero."""
    precision = fmean(precision_at(gold[each], answers[each]) for each in gold)
    vote_share = fmean(vote_share_at(gold[each], answers[each]) for each in gold)
    coverage = fmean(bool(answers[each]) for each in gold)
    print(f"| {name} | {precision:.3f} | {vote_share:.3f} | {coverage:.1%} |", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--methods", nargs="*", choices=METHODS, default=[*PUBLISHED, "neural"])
    arguments = parser.parse_args()
    gold = read_gold(arguments.folder / "semeval2010-gold.tsv")
    print("| Look-up and ranking, ms of CPU | Median | Slowest |\n|---|---|---|")
    for method in PUBLISHED:
        times = look_up_times(method, list(gold))
        print(f"| {method} | {median(times):.1f} | {max(times):.1f} |", flush=True)
    print(f"\n| {len(gold)} compounds | Precision@3 | Vote share@3 | Coverage |\n|---|---|---|---|")
    for method in arguments.methods:
        if method in PUBLISHED:
            for name, answers in published_answers(method, list(gold)).items():
                print_quality(name, gold, answers)
        else:
            from benchmarks.paraphraser_quality import held_out_phrases

            print_quality("neural, cross-validated", gold, held_out_phrases(arguments.folder))


if __name__ == "__main__":
    main()
