"""Rescoring by hit counts: Dobó 4.1.1.9."""

from math import log1p

from paraphraser.hits.base import HitSource, Query, grouped_counts
from paraphraser.language.compound import Compound
from paraphraser.methods.dobo.queries import QueryStyle, noun_forms, queries
from paraphraser.methods.dobo.search import Candidate
from paraphraser.methods.published import hit_evidence

PHRASES_A_REQUEST = 8


def validated(
    compound: Compound, found: list[Candidate], top: int, source: HitSource, style: QueryStyle
) -> list[Candidate]:
    """The best by ln(score + 1) · ln(hits + 1), given the candidates in order of score.

    No query has more hits than the head alone, so the look-ups stop at the first candidate that
    could not reach the top even with that many. The result is that of looking them all up.
    """
    if not found:
        return []
    heads = source.counts([Query(head) for head in noun_forms(compound.head, style)])
    ceiling = log1p(max(heads) * style.most_queries)
    best: list[Candidate] = []
    for start in range(0, len(found), PHRASES_A_REQUEST):
        needed = best[-1].score if len(best) == top else 0
        batch = found[start : start + PHRASES_A_REQUEST]
        batch = [each for each in batch if log1p(each.score) * ceiling > needed]
        if not batch:
            break
        counts = grouped_counts(source, [queries(compound, each.phrase, style) for each in batch])
        best += [
            _rescored(each, source, hits)
            for each, hits in zip(batch, counts, strict=True)
            if any(hits.values())
        ]
        best = sorted(best, key=lambda each: -each.score)[:top]
    return best


def _rescored(candidate: Candidate, source: HitSource, hits: dict[str, int]) -> Candidate:
    evidence = {**candidate.evidence, "corpus score": candidate.score, **hit_evidence(source, hits)}
    return Candidate(candidate.phrase, log1p(candidate.score) * log1p(sum(hits.values())), evidence)
