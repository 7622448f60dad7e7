"""Hit counts from the n-grams of a corpus index."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from paraphraser.corpus.index import Index
from paraphraser.corpus.layout import LONGEST_NGRAM
from paraphraser.hits.base import HitCountError, Query, check_wildcards

Pattern = tuple[str | None, ...]
"""Words, with None for a wildcard."""

# "!" is the character after the space, so the range holds the n-grams that start with one word.
_MATCHING = """
    SELECT text, count FROM {table}
    WHERE text >= $first AND text < $first || '!' AND regexp_full_match(text, $patterns)
"""


class LocalIndex:
    label = "counts in the corpus index"
    # With more, no five-word window would hold both the verb and the modifier.
    most_wildcards = 2

    def __init__(self, index: Index) -> None:
        if not index.summary.rows["ngrams"]:
            raise HitCountError(f"The index in {index.folder} has no n-grams to count hits in.")
        self.index = index

    def counts(self, queries: Sequence[Query]) -> list[int]:
        """A query of over five words gets the count of its rarest five: an upper bound."""
        check_wildcards(self, max((query.wildcards for query in queries), default=0))
        windows = [[_windows(pattern) for pattern in _patterns(query)] for query in queries]
        found = self._find({window for each in windows for some in each for window in some})
        return [sum(min(found[window] for window in some) for some in each) for each in windows]

    def _find(self, patterns: set[Pattern]) -> Counter[Pattern]:
        by_first_word: dict[str | None, list[Pattern]] = defaultdict(list)
        for pattern in patterns:
            by_first_word[pattern[0]].append(pattern)
        shapes = {tuple(word is None for word in pattern) for pattern in patterns}
        found: Counter[Pattern] = Counter()
        for first, group in by_first_word.items():
            either = "|".join(map(_expression, group))
            texts, counts = self.index.select("ngrams", _MATCHING, first=first, patterns=either)
            for words, count in zip(map(str.split, texts), counts.tolist(), strict=True):
                for shape in (shape for shape in shapes if len(shape) == len(words)):
                    masked = zip(words, shape, strict=True)
                    found[tuple(None if hidden else word for word, hidden in masked)] += count
        return found


def _patterns(query: Query) -> list[Pattern]:
    start, end = query.start.lower().split(), query.end.lower().split()
    return [(*start, *[None] * gap, *end) for gap in range(query.wildcards + 1)]


def _windows(pattern: Pattern) -> list[Pattern]:
    starts = range(max(1, len(pattern) - LONGEST_NGRAM + 1))
    return [pattern[start : start + LONGEST_NGRAM] for start in starts if pattern[start]]


def _expression(pattern: Pattern) -> str:
    return " ".join("[^ ]+" if word is None else re.escape(word) for word in pattern)
