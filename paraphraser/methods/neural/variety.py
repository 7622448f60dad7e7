"""Choosing the top phrases so that a second reading is not crowded out by near-copies."""

from collections.abc import Mapping
from functools import lru_cache

from paraphraser.language import wordnet
from paraphraser.language.phrase import main_verb

# What is left of a phrase's score once none, one, or more of its near-copies have been chosen.
DISCOUNTS = (1.0, 0.8, 0.25)


def varied(scores: Mapping[str, float], top: int) -> list[tuple[str, float]]:
    """The best phrases with their discounted scores, which never rise down the list."""
    copies = dict.fromkeys(sorted(scores), 0)
    chosen: list[tuple[str, float]] = []
    while copies and len(chosen) < top:
        left = {each: scores[each] * DISCOUNTS[min(n, 2)] for each, n in copies.items()}
        best = max(left, key=left.__getitem__)
        chosen.append((best, left[best]))
        copies = {each: n + near_copies(each, best) for each, n in copies.items() if each != best}
    return chosen


def near_copies(first: str, second: str) -> bool:
    """Whether two phrases in one voice have the same verb, or synonyms: "occur in", "happen at"."""
    if first.startswith("be ") != second.startswith("be "):
        return False
    one, other = main_verb(first), main_verb(second)
    return "be" not in (one, other) and (one == other or bool(_senses(one) & _senses(other)))


@lru_cache(4096)
def _senses(verb: str) -> frozenset[wordnet.Sense]:
    return frozenset(wordnet.senses(verb, "verb")[:3])
