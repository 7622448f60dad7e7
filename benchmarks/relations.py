"""Relation accuracy on Tratz and on Ó Séaghdha, and classification speed against nltk.

    python -m benchmarks.relations FOLDER

FOLDER holds tratz-fine-train.tsv, tratz-fine-val.tsv and oseaghdha.tsv, whose fourth column
names each line's split. The speed comparison needs nltk's WordNet data.
"""

import time
from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from random import Random

from paraphraser.language.wordnet.similarity import MEASURES
from paraphraser.relations import METHODS, Example, WordNetSettings, classify, group_examples
from paraphraser.relations.evaluation import Accuracy, Split, cross_validation, evaluate
from paraphraser.relations.examples import default_examples, dictionary_form

# The sizes of Kim and Baldwin's data.
TRAINING_SIZE, TEST_SIZE = 1088, 1081
SAMPLED_PAIRS = 1500

VARIANTS = {
    f"{measure.upper()}, S_{formula.upper()}": WordNetSettings(measure, formula)
    for measure in MEASURES
    for formula in "ab"
} | {
    "WUP, weighted, α = 0.2": WordNetSettings(formula="weighted", alpha=0.2),
    "WUP, weighted, α = 0.8": WordNetSettings(formula="weighted", alpha=0.8),
    "WUP, S_A, 5 neighbours": WordNetSettings(neighbours=5),
    "WUP, S_A, bootstrapping from 0.9": WordNetSettings(bootstrap=0.9),
}


def read_examples(path: Path, split: str | None = None) -> list[Example]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    return group_examples(
        (f"{modifier} {head}", relation)
        for modifier, head, relation, *rest in rows
        if split is None or rest == [split]
    )


def tratz(folder: Path) -> Split:
    return Split(*(read_examples(folder / f"tratz-fine-{part}.tsv") for part in ("train", "val")))


def oseaghdha(folder: Path) -> Split:
    return Split(*(read_examples(folder / "oseaghdha.tsv", part) for part in ("train", "test")))


def tratz_accuracy(folder: Path) -> Accuracy:
    """The default method's accuracy on the validation split, with its 95% interval."""
    return evaluate([tratz(folder)]).accuracy


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_accuracy(folder: Path, variants: bool) -> None:
    sets = {
        "Tratz, validation": [tratz(folder)],
        "Ó Séaghdha, test": [oseaghdha(folder)],
        "Default set, five-fold": cross_validation(default_examples()),
    }
    print_row("Accuracy (95% interval)", *sets)
    print_row(*["---"] * (len(sets) + 1))
    for method in METHODS:
        results = [evaluate(splits, method=method) for splits in sets.values()]
        print_row(method, *(result.accuracy for result in results))
    print_row("Majority baseline", *(result.baseline for result in results))
    for name, settings in VARIANTS.items() if variants else ():
        results = [evaluate(each, method="wordnet", settings=settings) for each in sets.values()]
        print_row(name, *(result.accuracy for result in results))


def nltk_seconds(training: list[Example], test: list[Example]) -> float:
    """The time to loop over every pair of compounds, extrapolated from a sample of the pairs."""
    from nltk.corpus import wordnet

    senses = {
        noun: wordnet.synsets(dictionary_form(noun).replace(" ", "_"), "n")
        for example in training + test
        for noun in example.pair
    }
    # nltk reads each synset from disk on first use, which a sample must not be charged for.
    for synset in {synset for synsets in senses.values() for synset in synsets}:
        synset.hypernym_paths()
    random = Random(0)
    sample = [(random.choice(test), random.choice(training)) for _ in range(SAMPLED_PAIRS)]
    start = time.process_time()
    for new, labelled in sample:
        for noun, other in zip(new.pair, labelled.pair, strict=True):
            max((a.wup_similarity(b) for a, b in product(senses[noun], senses[other])), default=0)
    return (time.process_time() - start) * len(training) * len(test) / SAMPLED_PAIRS


def print_speed(folder: Path) -> None:
    sample = Random(0).sample(tratz(folder).training, TRAINING_SIZE + TEST_SIZE)
    training, test = sample[:TRAINING_SIZE], sample[TRAINING_SIZE:]
    start = time.process_time()
    classify([str(example.pair) for example in test], training, method="wordnet")
    ours = time.process_time() - start
    theirs = nltk_seconds(training, test)
    print_row(f"{TEST_SIZE:,} compounds against {TRAINING_SIZE:,}", "CPU seconds")
    print_row("---", "---")
    print_row("wordnet, loading its tables included", f"{ours:.2f}")
    print_row(f"nltk, loading left out, from {SAMPLED_PAIRS:,} pairs", f"{theirs:,.0f}")
    print_row("Times as fast", f"{theirs / ours:,.0f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--variants", action="store_true", help="add Kim and Baldwin's variants")
    arguments = parser.parse_args()
    # First, so that nothing is loaded or cached yet.
    print_speed(arguments.folder)
    print()
    print_accuracy(arguments.folder, arguments.variants)


if __name__ == "__main__":
    main()
