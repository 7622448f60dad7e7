"""The phrases that an index offers for a head and a modifier.

The index turns "a concert given by a band" into (band, give, concert), so each look-up also
tries the reversed compound and turns what it finds back: Dobó 4.1.1.6.
"""

from collections.abc import Collection, Set
from typing import NamedTuple

import numpy as np

from paraphraser.corpus.index import Index, Side, mutual_information

_OPPOSITE: dict[Side, Side] = {"subjects": "objects", "objects": "subjects"}


class Pair(NamedTuple):
    """The counts behind one phrase and some nouns, taken together, on one side of it."""

    together: int
    phrase: int
    nouns: int
    total: int

    @property
    def mutual_information(self) -> float:
        return float(mutual_information(*self))


def triples(
    index: Index, heads: Collection[str], modifiers: Collection[str]
) -> dict[str, dict[str, int]]:
    """For each phrase, the triples that support it, as text, and how often each was seen."""
    found: dict[str, dict[str, int]] = {}
    for triple, count in index.triples(heads, modifiers).items():
        found.setdefault(triple[1], {})[" ".join(triple)] = count
    for triple, count in index.triples(modifiers, heads).items():
        if passive := index.passives.get(triple[1]):
            found.setdefault(passive, {})[" ".join(triple)] = count
    return found


class Pairs:
    """The phrases that had some nouns on one side more often than `above`.

    A common noun has thousands, of which few are wanted, so each `Pair` is made on demand.
    """

    def __init__(self, index: Index, side: Side, nouns: Collection[str], above: int = 0) -> None:
        opposite, opposite_counts = index.pairs(_OPPOSITE[side], nouns, above)
        own, own_counts = index.pairs(side, nouns, above)
        phrases = [*map(index.passives.get, opposite), *own]
        self._rows = {phrase: row for row, phrase in enumerate(phrases) if phrase}
        self._counts = np.concatenate([opposite_counts, own_counts])

    @property
    def phrases(self) -> Set[str]:
        return self._rows.keys()

    def __getitem__(self, phrase: str) -> Pair:
        return Pair(*self._counts[self._rows[phrase]].tolist())
