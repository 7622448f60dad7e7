"""Compounds of more than two nouns, as one relation fewer than they have nouns: Dobó 4.2."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import paraphraser
from paraphraser.errors import CompoundError
from paraphraser.hits import hit_source
from paraphraser.hits.base import HitSource, Query, grouped_counts
from paraphraser.language.compound import parse_compound
from paraphraser.language.inflection import noun_lemma, plural
from paraphraser.methods import DEFAULT_METHOD, settle_options
from paraphraser.methods.base import Paraphrase

MOST_NOUNS = 6
# Choosing all of a long list's brackets first would hold back its first result.
COMPOUNDS_AT_ONCE = 32

Link = tuple[int, int, int]
"""The nouns from the first place up to the second modify those from there up to the third."""
Bracketing = tuple[Link, ...]
"""The outermost link comes last."""


@dataclass(frozen=True)
class Relation:
    modifier: str
    head: str
    """Either may be a compound itself, as "water bottle" is in "plastic water bottle"."""
    compound: str
    """The last noun of each, which is what gets paraphrased: "plastic bottle"."""
    paraphrases: list[Paraphrase]


@dataclass(frozen=True)
class Interpretation:
    compound: str
    bracketing: str
    chosen: bool
    """Whether the bracketing is our choice, and not the only one that the text allows."""
    relations: list[Relation]
    """From the inside out: the last joins the two halves of the whole."""


@dataclass(frozen=True)
class LongCompound:
    text: str
    nouns: Sequence[str]
    bracketings: Sequence[Bracketing]
    """Those that agree with the text's brackets, the most left-branching first."""


def interpret(
    compound: str, *, method: str = DEFAULT_METHOD, top: int = 3, **options: Any
) -> Interpretation:
    """The relations in a compound of two to six nouns, with or without [brackets]."""
    [interpretation] = interpret_many([compound], method=method, top=top, **options)
    return interpretation


def interpret_many(
    compounds: Iterable[str], *, method: str = DEFAULT_METHOD, top: int = 3, **options: Any
) -> Iterator[Interpretation]:
    settled = settle_options(method, options)
    parsed = [parse_long_compound(text) for text in compounds]
    source = hit_source(settled.get("hits", "estimate"), settled.get("index"))
    for start in range(0, len(parsed), COMPOUNDS_AT_ONCE):
        some = parsed[start : start + COMPOUNDS_AT_ONCE]
        chosen = [(compound, _likeliest(compound, source)) for compound in some]
        pairs = [_pair(compound.nouns, link) for compound, links in chosen for link in links]
        results = paraphraser.paraphrase_many(pairs, method=method, top=top, **options)
        yield from (_interpretation(compound, links, results) for compound, links in chosen)


def parse_long_compound(text: str) -> LongCompound:
    given = " ".join(text.split())
    tokens = re.findall(r"[\[\]]|[^\[\] ]+", given)
    nouns = [token for token in tokens if token not in ("[", "]")]
    shown = repr(given if len(given) <= 60 else f"{given[:60]}…")
    if len(nouns) > MOST_NOUNS:
        raise CompoundError(f"{shown} has {len(nouns)} words: the most is {MOST_NOUNS} nouns.")
    if len(nouns) <= 2:
        parse_compound(" ".join(nouns))
    for pair in combinations(nouns, 2):
        try:
            parse_compound(" ".join(pair))
        except CompoundError as error:
            raise CompoundError(f"{shown} is not a compound of nouns. {error}") from None
    groups = _groups(tokens, shown)
    allowed = [
        links
        for links in _bracketings(0, len(nouns))
        if groups <= {(start, end) for start, _, end in links}
    ]
    return LongCompound(given, nouns, allowed)


def _groups(tokens: list[str], shown: str) -> set[tuple[int, int]]:
    refusal = CompoundError(f"The brackets of {shown} do not pair up around nouns.")
    groups, opened, place = set(), [], 0
    for token in tokens:
        if token == "[":
            opened.append(place)
        elif token != "]":
            place += 1
        elif not opened or opened[-1] == place:
            raise refusal
        else:
            groups.add((opened.pop(), place))
    if opened:
        raise refusal
    return {(start, end) for start, end in groups if end - start > 1}


def _bracketings(start: int, end: int) -> list[Bracketing]:
    if end - start == 1:
        return [()]
    return [
        (*left, *right, (start, middle, end))
        for middle in range(end - 1, start, -1)
        for left in _bracketings(start, middle)
        for right in _bracketings(middle, end)
    ]


def _likeliest(compound: LongCompound, source: HitSource) -> Bracketing:
    """Lauer's dependency model: the greatest product of P(modifier | head) over the relations."""
    if len(compound.bracketings) == 1:
        return compound.bracketings[0]
    links = sorted({link for links in compound.bracketings for link in links})
    pairs = [parse_compound(_pair(compound.nouns, link)) for link in links]
    heads = [dict.fromkeys([noun_lemma(pair.head), plural(pair.head)]) for pair in pairs]
    alone = grouped_counts(source, [[Query(head) for head in forms] for forms in heads])
    together = grouped_counts(
        source,
        [
            [Query(p.modifier, head) for head in forms]
            for p, forms in zip(pairs, heads, strict=True)
        ],
    )
    # A pair never seen gets one tiny value, whatever its head, so that ties branch left.
    strength = {
        link: max(sum(both.values()) / max(sum(head.values()), 1), 1e-15)
        for link, both, head in zip(links, together, alone, strict=True)
    }
    return max(
        compound.bracketings, key=lambda links: math.prod(sorted(map(strength.__getitem__, links)))
    )


def _pair(nouns: Sequence[str], link: Link) -> str:
    _, middle, end = link
    return f"{nouns[middle - 1]} {nouns[end - 1]}"


def _interpretation(
    compound: LongCompound, links: Bracketing, results: Iterator[list[Paraphrase]]
) -> Interpretation:
    nouns, written = compound.nouns, list(compound.nouns)
    relations = []
    for start, middle, end in links:
        modifier, head = " ".join(nouns[start:middle]), " ".join(nouns[middle:end])
        relations.append(
            Relation(modifier, head, _pair(nouns, (start, middle, end)), next(results))
        )
        written[start] = f"[{written[start]}"
        written[end - 1] += "]"
    return Interpretation(
        compound.text, " ".join(written), len(compound.bracketings) > 1, relations
    )
