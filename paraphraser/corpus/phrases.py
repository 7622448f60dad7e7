"""The phrases that an index offers for a head and a modifier.

The index turns "a concert given by a band" into (band, give, concert), so each look-up also
tries the reversed compound and turns what it finds back: Dobó 4.1.1.6.
"""

from collections.abc import Collection

from paraphraser.corpus.index import Index, Pair, Side

_OPPOSITE: dict[Side, Side] = {"subjects": "objects", "objects": "subjects"}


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


def pairs(index: Index, side: Side, nouns: Collection[str], *, above: int = 0) -> dict[str, Pair]:
    """The phrases that had these nouns on that side more often than `above`."""
    opposite = index.pairs(_OPPOSITE[side], nouns, above)
    turned = {index.passives[p]: opposite[p] for p in opposite.keys() & index.passives.keys()}
    return turned | index.pairs(side, nouns, above)
