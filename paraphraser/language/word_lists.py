"""The shipped lists of nouns whose grammar their spelling does not show."""

from functools import cache

from paraphraser.locations import FIXTURES


@cache
def word_list(name: str) -> frozenset[str]:
    lines = (FIXTURES / "language" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
