"""Nouns that keep the same company: Dobó, chapter 5."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paraphraser.corpus.clauses import index_form
from paraphraser.corpus.index import UNSTABLE_COUNT, Index, Table
from paraphraser.errors import ParaphraserError

MEASURES = ("lin", "cosine", "dice-lin", "dice-nakov")
WEIGHTS = ("mi", "frequency")
RELATIONS = ("subjects", "objects", "modifiers")


def similar_nouns(
    index: Index, noun: str, *, measure: str = "lin", weights: str = "mi", top: int = 10
) -> list[tuple[str, float]]:
    """The nouns most like this one, best first. Lin's measure has weights of its own."""
    if measure not in MEASURES or weights not in WEIGHTS:
        raise ParaphraserError(
            f"The measures are {', '.join(MEASURES)}, and the weights {', '.join(WEIGHTS)}."
        )
    numbers = index.numbers([index_form(noun)])
    if not numbers.size:
        return []
    space = _space(index, "information" if measure == "lin" else weights)
    scores = space.similarities(int(numbers[0]), measure)
    scores[numbers[0]] = 0
    others = np.flatnonzero((scores > 0) & space.frequent)
    best = others[np.argsort(-scores[others], kind="stable")[:top]]
    return [(index.words[number], float(scores[number])) for number in best]


class _Space:
    """A row of weighted features for each word."""

    def __init__(self, index: Index, weights: str) -> None:
        from scipy import sparse

        size = len(index.words)
        tables = [index.table(relation) for relation in RELATIONS]
        nouns = index.table("nouns")
        blocks = [
            sparse.csr_array(
                (_weights(table, weights, len(nouns.counts)), table.columns), (size,) * 2
            )
            for table in tables
        ]
        self.rows = sparse.hstack(blocks, format="csr")
        self.rows.eliminate_zeros()
        self.columns = self.rows.tocsc()
        self.sums = self.rows.sum(axis=1)
        self.squares = self.rows.power(2).sum(axis=1)
        self.frequent = np.zeros(size, dtype=bool)
        self.frequent[nouns.columns[0][nouns.counts > UNSTABLE_COUNT]] = True

    def similarities(self, noun: int, measure: str) -> NDArray[np.float64]:
        row = self.rows[[noun]]
        shared = self.columns[:, row.indices]
        x, y = np.repeat(row.data, np.diff(shared.indptr)), shared.data
        # With each feature weighted by its information, Nakov's Dice is Lin's measure (5.1).
        if measure in ("lin", "dice-nakov"):
            terms, divisors = 2 * np.minimum(x, y), self.sums[noun] + self.sums
        elif measure == "dice-lin":
            terms, divisors = 2 * x * y, self.squares[noun] + self.squares
        else:
            terms, divisors = x * y, np.sqrt(self.squares[noun] * self.squares)
        sums = np.bincount(shared.indices, weights=terms, minlength=len(divisors))
        return np.divide(sums, divisors, out=np.zeros(len(divisors)), where=divisors > 0)


@lru_cache(2)
def _space(index: Index, weights: str) -> _Space:
    return _Space(index, weights)


def _weights(table: Table, weights: str, nouns: int) -> NDArray[Any]:
    if weights == "frequency":
        return table.counts.astype(float)
    if weights == "mi":
        information = table.mutual_information(np.arange(len(table.counts)))
        return np.where(table.counts > UNSTABLE_COUNT, information.clip(min=0), 0)
    features = table.columns[1]
    return -np.log(np.bincount(features)[features] / nouns)
