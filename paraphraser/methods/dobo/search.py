"""Finding and scoring phrases in the index: Dobó 4.1.1.1, 4.1.1.4, 4.1.1.8 and 6.2."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from paraphraser.corpus import phrases
from paraphraser.corpus.clauses import index_form
from paraphraser.corpus.index import Index
from paraphraser.corpus.similar import similar_nouns
from paraphraser.language import wordnet
from paraphraser.language.compound import Compound

_FROM_WORDNET = {
    "synonyms": wordnet.synonyms,
    "hypernyms": wordnet.hypernyms,
    "sisters": wordnet.sisters,
}
SUBSTITUTES = ("none", *_FROM_WORDNET, "similar")
TRIPLES_SHOWN = 5

Nouns = tuple[Sequence[str], Sequence[str]]
"""Heads and modifiers, any of which may go together."""


@dataclass(frozen=True)
class Search:
    pairs: bool
    multiply: bool
    cutoff: int
    substitutes: str
    both_at_once: bool
    similarity: str
    weights: str
    similar_words: int
    merge: bool


@dataclass(frozen=True)
class Candidate:
    phrase: str
    score: float
    evidence: Mapping[str, Any]


def candidates(index: Index, compound: Compound, search: Search) -> list[Candidate]:
    """Every phrase that the index offers, best first."""
    head, modifier = index_form(compound.head), index_form(compound.modifier)
    found = _find(index, [([head], [modifier])], search, "the compound's own nouns")
    if search.substitutes != "none":
        heads, modifiers = (_substitutes(index, noun, search) for noun in (head, modifier))
        groups: list[Nouns] = [([head, *heads], [modifier, *modifiers])]
        if not search.both_at_once:
            groups = [([head, *heads], [modifier]), ([head], modifiers)]
        wider = _find(index, groups, search, f"substitutes ({search.substitutes})")
        found = merged(found, wider) if search.merge else wider
    # The sort is stable, so at equal scores the nouns' own phrases come first.
    return sorted(found, key=lambda candidate: -candidate.score)


def merged(own: list[Candidate], wider: list[Candidate]) -> list[Candidate]:
    """6.2: the best score with substitutes becomes the worst without them."""
    if not (own and wider):
        return own or wider
    lowest, highest = min(each.score for each in own), max(each.score for each in wider)
    known = {each.phrase for each in own}
    return own + [
        Candidate(each.phrase, each.score * lowest / highest, each.evidence)
        for each in wider
        if each.phrase not in known
    ]


def _substitutes(index: Index, noun: str, search: Search) -> list[str]:
    if search.substitutes != "similar":
        return _FROM_WORDNET[search.substitutes](noun)
    similar = similar_nouns(
        index, noun, measure=search.similarity, weights=search.weights, top=search.similar_words
    )
    return [other for other, _ in similar]


def _find(index: Index, groups: list[Nouns], search: Search, origin: str) -> list[Candidate]:
    found = _by_pairs(index, groups, search) if search.pairs else _by_triples(index, groups)
    return [
        Candidate(phrase, score, {"found with": origin, **evidence})
        for phrase, score, evidence in found
    ]


def _by_triples(index: Index, groups: list[Nouns]) -> Iterator[tuple[str, float, dict[str, Any]]]:
    seen: dict[str, dict[str, int]] = {}
    for heads, modifiers in groups:
        for phrase, triples in phrases.triples(index, heads, modifiers).items():
            seen.setdefault(phrase, {}).update(triples)
    for phrase, triples in sorted(seen.items()):
        frequency = sum(triples.values())
        commonest = dict(sorted(triples.items(), key=lambda item: -item[1])[:TRIPLES_SHOWN])
        yield phrase, frequency, {"frequency": frequency, "triples": commonest}


def _by_pairs(
    index: Index, groups: list[Nouns], search: Search
) -> Iterator[tuple[str, float, dict[str, Any]]]:
    scores: dict[str, float] = {}
    evidence: dict[str, dict[str, Any]] = {}
    for heads, modifiers in groups:
        subjects = phrases.Pairs(index, "subjects", heads, above=search.cutoff)
        objects = phrases.Pairs(index, "objects", modifiers, above=search.cutoff)
        for phrase in subjects.phrases & objects.phrases:
            first, second = subjects[phrase].mutual_information, objects[phrase].mutual_information
            if first > 0 and second > 0:
                score = first * second if search.multiply else first + second
                scores[phrase] = scores.get(phrase, 0) + score
                evidence[phrase] = {
                    "head as subject": {"count": subjects[phrase].together, "mi": first},
                    "modifier as object": {"count": objects[phrase].together, "mi": second},
                }
    for phrase in sorted(scores):
        yield phrase, scores[phrase], evidence[phrase]
