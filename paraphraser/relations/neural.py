"""A kernel classifier from a compound's nouns to its relations."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from tqdm import tqdm

from paraphraser.errors import ParaphraserError
from paraphraser.relations.examples import Example, NounPair, Prediction, commonest_first
from paraphraser.relations.features import noun_vectors, sentence_vectors

# Chosen by cross-validation. The product of the two nouns' similarities has weight 1.
MODIFIER_WEIGHT, HEAD_WEIGHT, COMPOUND_WEIGHT = 0.2, 0.4, 0.15
RIDGE = 0.1
ROUNDS, MOMENTUM = 30, 0.9
# Fitting holds four bytes for each pair of examples: 2.5 GB at this size.
MOST_EXAMPLES = 25_000
BLOCK = 512
SHOWN = 3


class Kernel:
    """The similarity of any of some compounds to the training ones, which come first."""

    def __init__(self, pairs: Sequence[NounPair], training_size: int) -> None:
        self.training_size = training_size
        nouns, numbers = np.unique(np.strings.lower(pairs), return_inverse=True)
        self._numbers = numbers.reshape(-1, 2)
        in_training = np.isin(np.arange(len(nouns)), self._numbers[:training_size])
        self._nouns = noun_vectors(nouns.tolist(), in_training)
        texts = [str(pair).lower() for pair in pairs]
        self._compounds = sentence_vectors(texts, np.arange(len(pairs)) < training_size)
        # Nouns repeat, so each distinct one is compared once and its column copied.
        columns = (np.unique(each, return_inverse=True) for each in self._numbers[:training_size].T)
        self._columns = [(self._nouns[distinct], copies) for distinct, copies in columns]

    def rows(self, start: int, stop: int) -> np.ndarray:
        modifiers, heads = (self._noun_similarities(start, stop, slot) for slot in (0, 1))
        compounds = self._compounds[start:stop] @ self._compounds[: self.training_size].T
        return (
            modifiers * heads
            + MODIFIER_WEIGHT * modifiers
            + HEAD_WEIGHT * heads
            + COMPOUND_WEIGHT * compounds
        )

    def _noun_similarities(self, start: int, stop: int, slot: int) -> np.ndarray:
        vectors, copies = self._columns[slot]
        distinct, rows = np.unique(self._numbers[start:stop, slot], return_inverse=True)
        return (self._nouns[distinct] @ vectors.T).take(copies, axis=1)[rows]


def classify(pairs: Sequence[NounPair], training: Sequence[Example]) -> list[Prediction]:
    if len(training) > MOST_EXAMPLES:
        raise ParaphraserError(
            f"The neural method learns from at most {MOST_EXAMPLES:,} compounds, not "
            f"{len(training):,}. Give a sample of them, or use the method wordnet."
        )
    relations = commonest_first(training)
    labels = np.array([[name in each.relations for name in relations] for each in training])
    kernel = Kernel([*(example.pair for example in training), *pairs], len(training))
    coefficients = _fit(kernel, labels)
    predictions = []
    for start, stop in _blocks(len(training), len(training) + len(pairs), "Classifying"):
        similarities = kernel.rows(start, stop)
        for similarity, scores in zip(similarities, similarities @ coefficients, strict=True):
            best = np.argsort(-scores, kind="stable")[:SHOWN]
            evidence = {
                "neighbours": [
                    training[row].as_json() | {"similarity": float(similarity[row])}
                    for row in _largest(similarity)
                ],
                "scores": {relations[column]: float(scores[column]) for column in best},
            }
            predictions.append(Prediction((relations[best[0]],), float(scores.max()), evidence))
    return predictions


def _fit(kernel: Kernel, labels: np.ndarray) -> np.ndarray:
    """Ridge regression, repeated with targets that forgive a score above 1 or below 0.

    That approaches a support vector machine's squared hinge loss with one factorisation.
    """
    size = kernel.training_size
    gram = np.empty((size, size), np.float32)
    for start, stop in _blocks(0, size, "Comparing"):
        gram[start:stop] = kernel.rows(start, stop)
    gram[np.diag_indices(size)] += RIDGE
    rounds = tqdm(range(ROUNDS), desc="Fitting", unit=" rounds", leave=False, disable=size < 2000)
    # The transpose has LAPACK's layout, so the matrix is factorised without a copy.
    factor = cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
    targets = previous = labels.astype(np.float32)
    for _ in rounds:
        fitted = targets - RIDGE * cho_solve(factor, targets, check_finite=False)
        relaxed = np.where(labels, np.maximum(fitted, 1), np.minimum(fitted, 0))
        targets, previous = relaxed + MOMENTUM * (relaxed - previous), relaxed
    return cho_solve(factor, targets, check_finite=False)


def _blocks(start: int, stop: int, activity: str) -> tqdm:
    blocks = [(first, min(first + BLOCK, stop)) for first in range(start, stop, BLOCK)]
    return tqdm(blocks, desc=activity, unit=" blocks", delay=1, leave=False)


def _largest(values: np.ndarray) -> list[int]:
    count = min(SHOWN, len(values))
    return sorted(np.argpartition(values, -count)[-count:].tolist(), key=lambda row: -values[row])
