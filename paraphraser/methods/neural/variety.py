"""Choosing the top phrases so that a second reading is not crowded out by near-copies."""

from collections.abc import Mapping
from functools import lru_cache

from paraphraser.language import wordnet
from paraphraser.language.phrase import main_verb

# What is left of a phrase's score once none, one, or more of its near-copies have been chosen.
# Its opposite counts as two, since both directions are seldom true.
DISCOUNTS = (1.0, 0.8, 0.25)


def varied(scores: Mapping[str, float], top: int) -> list[tuple[str, float]]:
    """The best phrases with their discounted scores, which never rise down the list."""
    copies = dict.fromkeys(sorted(scores), 0)
    chosen: list[tuple[str, float]] = []
    while copies and len(chosen) < top:
        left = {each: scores[each] * DISCOUNTS[min(n, 2)] for each, n in copies.items()}
        best = max(left, key=left.__getitem__)
        chosen.append((best, left[best]))
        del copies[best]
        for each in copies:
            copies[each] += near_copies(each, best) + 2 * opposites(each, best)
    return chosen


def near_copies(first: str, second: str) -> bool:
    """Whether two phrases in one voice have the same verb, or synonyms: "occur in", "happen at"."""
    if first.startswith("be ") != second.startswith("be "):
        return False
    one, other = main_verb(first), main_verb(second)
    return "be" not in (one, other) and (one == other or bool(_senses(one) & _senses(other)))


def opposites(first: str, second: str) -> bool:
    """Whether one phrase is the other reversed, as with "cause" and "be caused by"."""
    active, passive = sorted([first, second], key=len)
    return passive.startswith("be ") and passive.endswith(" by") and main_verb(passive) == active


@lru_cache(4096)
def _senses(verb: str) -> frozenset[wordnet.Sense]:
    return frozenset(wordnet.senses(verb, "verb")[:3])
