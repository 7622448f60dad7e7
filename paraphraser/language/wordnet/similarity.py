"""WordNet similarity between one noun and many at once, equal to nltk's.

nltk walks the hierarchy for each pair of senses. Here the many nouns' senses are indexed by
ancestor, so one sense is compared with them all in an array operation for each of its ancestors.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from paraphraser.language import wordnet
from paraphraser.language.wordnet.tables import tables_of

# What nltk gives for the Jiang–Conrath similarity of senses at no distance.
JCN_INFINITY = 1e300


@cache
def ancestors(synset: int) -> dict[int, int]:
    """The fewest links from a noun synset up to each of its ancestors, itself included."""
    distances = {synset: 0}
    for parent in tables_of("noun").hypernyms[synset]:
        for ancestor, links in ancestors(parent).items():
            distances[ancestor] = min(links + 1, distances.get(ancestor, links + 1))
    return distances


@cache
def _path_length(synset: int, ancestor: int) -> int:
    """With several parents, the shortest path to an ancestor can pass above it."""
    upward = ancestors(synset)
    return min(upward[above] + links for above, links in ancestors(ancestor).items())


class SenseIndex:
    """Noun synsets, and which of them lie below each ancestor."""

    def __init__(self, synsets: Sequence[int]) -> None:
        self.synsets = np.array(synsets, dtype=np.intp)
        below = defaultdict(list)
        for place, synset in enumerate(synsets):
            for ancestor in ancestors(synset):
                below[ancestor].append((place, _path_length(synset, ancestor)))
        self._below = {ancestor: np.array(pairs).T.copy() for ancestor, pairs in below.items()}

    def shared_ancestors(
        self, synset: int, key: Callable[[int], tuple[float, ...]] | None = None
    ) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Each ancestor, the places of the synsets below it, and their path lengths to it."""
        for ancestor in sorted(ancestors(synset).keys() & self._below.keys(), key=key):
            places, lengths = self._below[ancestor]
            yield ancestor, places, lengths


def wup(synset: int, index: SenseIndex) -> np.ndarray:
    """Wu and Palmer: twice the subsumer's depth over the two senses' depths through it."""
    table = tables_of("noun")

    def preference(ancestor: int) -> tuple[float, ...]:
        # nltk's choice of subsumer: the deepest, then the sense itself, then the first by name.
        return table.min_depths[ancestor], ancestor == synset, -ancestor

    similarities = np.zeros(len(index.synsets))
    for ancestor, places, lengths in index.shared_ancestors(synset, preference):
        depth = table.max_depths[ancestor] + 1
        similarities[places] = 2 * depth / (lengths + (_path_length(synset, ancestor) + 2 * depth))
    return similarities


def lch(synset: int, index: SenseIndex) -> np.ndarray:
    """Leacock and Chodorow: −ln of the shortest path over twice the hierarchy's depth."""
    shortest = np.full(len(index.synsets), np.inf)
    for ancestor, places, lengths in index.shared_ancestors(synset):
        shortest[places] = np.minimum(shortest[places], lengths + ancestors(synset)[ancestor])
    return -np.log((shortest + 1) / (2 * _hierarchy_depth()))


def jcn(synset: int, index: SenseIndex) -> np.ndarray:
    """Jiang and Conrath: one over the information that the senses do not share."""
    own, others, shared = _information(synset, index)
    distance = own + others - 2 * shared
    similarities = np.full_like(distance, JCN_INFINITY)
    np.divide(1, distance, out=similarities, where=distance != 0)
    similarities[((others == 0) | (own == 0)) & (index.synsets != synset)] = 0
    return similarities


def lin(synset: int, index: SenseIndex) -> np.ndarray:
    """Lin: the share of the two senses' information that they have in common."""
    own, others, shared = _information(synset, index)
    total = own + others
    return np.divide(2 * shared, total, out=np.ones_like(total), where=total != 0)


MEASURES = {"wup": wup, "lch": lch, "jcn": jcn, "lin": lin}


class NounSimilarity:
    """Compares any noun with a fixed list of nouns, by their most similar senses."""

    def __init__(self, nouns: Sequence[str], measure: str = "wup") -> None:
        self._measure = MEASURES[measure]
        senses = [[sense.number for sense in wordnet.senses(noun)] for noun in nouns]
        counts = np.array([len(each) for each in senses], dtype=np.intp)
        self._known = counts > 0
        self._starts = (counts.cumsum() - counts)[self._known]
        self._index = SenseIndex([synset for each in senses for synset in each])

    def to(self, noun: str) -> np.ndarray:
        """One similarity for each listed noun; 0 where WordNet lacks either."""
        similarities = np.zeros(len(self._known))
        by_sense = [self._measure(sense.number, self._index) for sense in wordnet.senses(noun)]
        if by_sense:
            similarities[self._known] = np.maximum.reduceat(np.max(by_sense, axis=0), self._starts)
        return similarities


@cache
def _hierarchy_depth() -> int:
    return max(tables_of("noun").max_depths)


def _information(synset: int, index: SenseIndex) -> tuple[float, np.ndarray, np.ndarray]:
    """The information content of a sense, of the others, and of each best common ancestor."""
    content = tables_of("noun").information_content
    shared = np.zeros(len(index.synsets))
    for ancestor, places, _ in index.shared_ancestors(synset, lambda each: (content[each],)):
        shared[places] = content[ancestor]
    return content[synset], content[index.synsets], shared
