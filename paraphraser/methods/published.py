"""What Dobó's and Darbinyan's methods share beyond the index."""

from collections.abc import Mapping, Sequence
from typing import Any

from paraphraser.corpus.index import UNSTABLE_COUNT
from paraphraser.hits import SOURCES
from paraphraser.hits.base import HitSource
from paraphraser.language.compound import Compound
from paraphraser.language.sentence import render
from paraphraser.methods.base import Option, Paraphrase

SHARED_OPTIONS = (
    Option("hits", "estimate", SOURCES, "where hit counts come from"),
    Option("index", None, help="a corpus index, in place of the starter index", local_only=True),
)
# Dobó 6.1: Kullback-Leibler divergence needs positive scores.
IN_PLACE_OF_ZERO = 0.001


def hit_evidence(source: HitSource, counts: Mapping[str, int]) -> dict[str, Any]:
    return {"hits": sum(counts.values()), "hits are": source.label, "queries": dict(counts)}


def paraphrase_of(
    compound: Compound, phrase: str, score: float, evidence: Mapping[str, Any]
) -> Paraphrase:
    """It is doubtful if it has at most a handful of hits, or is a last resort."""
    doubtful = not score or evidence.get("hits", 0) <= UNSTABLE_COUNT or "fallback" in evidence
    return Paraphrase(phrase, render(compound, phrase), score, None, doubtful, evidence)


def scored_by_hits(
    compound: Compound,
    phrases: Sequence[str],
    source: HitSource,
    counts: Sequence[Mapping[str, int]],
) -> list[Paraphrase]:
    return [
        paraphrase_of(
            compound, phrase, sum(hits.values()) or IN_PLACE_OF_ZERO, hit_evidence(source, hits)
        )
        for phrase, hits in zip(phrases, counts, strict=True)
    ]
