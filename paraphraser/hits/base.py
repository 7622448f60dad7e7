"""What a source of hit counts is asked, and what it answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from paraphraser.errors import ParaphraserError
from paraphraser.language.inflection import is_plural
from paraphraser.language.noun_phrases import with_article


class HitCountError(ParaphraserError):
    """A count could not be had. That is never the same as a count of zero."""


@dataclass(frozen=True)
class Query:
    """An exact phrase, with up to `wildcards` other words between its start and its end."""

    start: str
    end: str = ""
    wildcards: int = 0

    def __str__(self) -> str:
        return " ".join(filter(None, [self.start, *["*"] * self.wildcards, self.end]))


class HitSource(Protocol):
    label: str
    """What its counts are, for a reader."""
    most_wildcards: int

    def counts(self, queries: Sequence[Query]) -> list[int]: ...


def grouped_counts(source: HitSource, groups: Sequence[Sequence[Query]]) -> list[dict[str, int]]:
    """The count of each query of each group, from one request."""
    counts = iter(source.counts([query for group in groups for query in group]))
    return [dict(zip(map(str, group), islice(counts, len(group)), strict=True)) for group in groups]


def check_wildcards(source: HitSource, wildcards: int) -> None:
    if wildcards > source.most_wildcards:
        raise HitCountError(
            f"This source of hit counts ({source.label}) cannot do queries with {wildcards} "
            f"wildcards. The most it can do is {source.most_wildcards}."
        )


def sum_over_determiners(
    queries: Sequence[Query], count: Callable[[list[str]], Sequence[float]]
) -> list[float]:
    """For a source that takes only exact text: "the", "a" and "an" stand in for a wildcard."""
    spellings = [_spellings(query) for query in queries]
    texts = sorted({text for each in spellings for text in each})
    counts = dict(zip(texts, count(texts) if texts else [], strict=True))
    return [sum(counts[text] for text in each) for each in spellings]


def _spellings(query: Query) -> list[str]:
    ends = [query.end]
    if query.wildcards:
        ends.append(f"the {query.end}")
        if not is_plural(query.end):
            ends.append(with_article(query.end))
    return [f"{query.start} {end}".strip() for end in ends]
