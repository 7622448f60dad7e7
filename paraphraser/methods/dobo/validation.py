"""Rescoring by hit counts: Dobó 4.1.1.9."""

from collections.abc import Iterator
from math import log1p

from paraphraser.hits.base import HitSource, Query, grouped_counts
from paraphraser.language.compound import Compound
from paraphraser.methods.dobo.queries import QueryStyle, noun_forms, openings, queries
from paraphraser.methods.dobo.search import Candidate
from paraphraser.methods.published import hit_evidence

FIRST_BATCH = 8


def validated(
    compound: Compound, found: list[Candidate], top: int, source: HitSource, style: QueryStyle
) -> list[Candidate]:
    """The best by ln(score + 1) · ln(hits + 1), given the candidates in order of score.

    No query has more hits than its first words alone. So a candidate is not looked up in full if
    it could not reach the top with the hits of the head, or of the head and its phrase. The
    result is that of looking them all up.
    """
    if not found:
        return []
    of_head = max(source.counts([Query(head) for head in noun_forms(compound.head, style)]))
    best: list[Candidate] = []
    for batch in _growing_batches(found):
        needed = best[-1].score if len(best) == top else 0
        batch = [each for each in batch if _score(each, of_head * style.most_queries) > needed]
        if not batch:
            break
        starts = [list(map(Query, openings(compound, each.phrase, style))) for each in batch]
        batch = [
            each
            for each, hits in zip(batch, grouped_counts(source, starts), strict=True)
            if _score(each, max(hits.values()) * style.most_queries) > needed
        ]
        counts = grouped_counts(source, [queries(compound, each.phrase, style) for each in batch])
        best += [
            _rescored(each, source, hits)
            for each, hits in zip(batch, counts, strict=True)
            if any(hits.values())
        ]
        best = sorted(best, key=lambda each: -each.score)[:top]
    return best


def _growing_batches(found: list[Candidate]) -> Iterator[list[Candidate]]:
    """The first few set a score to beat. After that, large requests are the cheaper."""
    start, size = 0, FIRST_BATCH
    while start < len(found):
        yield found[start : start + size]
        start, size = start + size, 2 * size


def _score(candidate: Candidate, hits: int) -> float:
    return log1p(candidate.score) * log1p(hits)


def _rescored(candidate: Candidate, source: HitSource, hits: dict[str, int]) -> Candidate:
    evidence = {**candidate.evidence, "corpus score": candidate.score, **hit_evidence(source, hits)}
    return Candidate(candidate.phrase, _score(candidate, sum(hits.values())), evidence)
