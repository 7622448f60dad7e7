"""The phrases that an index offers for a head and a modifier.

The index turns "a concert given by a band" into (band, give, concert), so each look-up also
tries the reversed compound and turns what it finds back: Dobó 4.1.1.6.
"""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from paraphraser.corpus.extraction import passive_with_by
from paraphraser.corpus.index import Index, Side

_OPPOSITE: dict[Side, Side] = {"subjects": "objects", "objects": "subjects"}


class Pair(NamedTuple):
    """The counts behind one phrase and some nouns, taken together, on one side of it."""

    together: int
    phrase: int
    nouns: int
    total: int

    @property
    def mutual_information(self) -> float:
        """Dobó 4.1.1.4."""
        return math.log2(self.together * self.total / (self.phrase * self.nouns))


def triples(
    index: Index, heads: Collection[str], modifiers: Collection[str]
) -> dict[str, Counter[str]]:
    """For each phrase, the triples that support it, as text, and how often each was seen."""
    found: dict[str, Counter[str]] = {}
    for triple, count in index.triples(heads, modifiers).items():
        found.setdefault(triple[1], Counter())[" ".join(triple)] += count
    for triple, count in index.triples(modifiers, heads).items():
        if passive := passive_with_by(triple[1]):
            found.setdefault(passive, Counter())[" ".join(triple)] += count
    return found


def pairs(index: Index, side: Side, nouns: Collection[str], *, above: int = 0) -> dict[str, Pair]:
    """The phrases that had these nouns on that side more often than `above`."""
    opposite = _stored_pairs(index, _OPPOSITE[side], nouns, above)
    turned = {passive: pair for p, pair in opposite.items() if (passive := passive_with_by(p))}
    return turned | _stored_pairs(index, side, nouns, above)


def _stored_pairs(index: Index, side: Side, nouns: Collection[str], above: int) -> dict[str, Pair]:
    counts = index.phrases(side, nouns)
    of_nouns, total = sum(counts.values()), index.table(side).total
    return {
        phrase: Pair(count, index.phrase_count(side, phrase), of_nouns, total)
        for phrase, count in counts.items()
        if count > above
    }
