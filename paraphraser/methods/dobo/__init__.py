"""Dobó 2010. The defaults are his final version (6.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from paraphraser.corpus.index import UNSTABLE_COUNT, open_index
from paraphraser.corpus.similar import MEASURES, WEIGHTS
from paraphraser.hits import hit_source
from paraphraser.hits.base import HitSource, check_wildcards, grouped_counts
from paraphraser.language.compound import Compound
from paraphraser.methods.base import Option, Paraphrase
from paraphraser.methods.dobo.queries import QueryStyle, queries
from paraphraser.methods.dobo.search import SUBSTITUTES, Search, candidates
from paraphraser.methods.dobo.validation import validated
from paraphraser.methods.published import SHARED_OPTIONS, paraphrase_of, scored_by_hits

FALLBACK_NOTE = "the chosen search found nothing, so this comes from a wider one, of pairs"
# Pairs of sister words can share thousands of phrases, and each costs a hit count.
FALLBACK_PHRASES = 50
YES_OR_NO = ("yes", "no")
OPTIONS = (
    Option("search", "triples", ("triples", "pairs"), "whole triples, or two pairs of one phrase"),
    Option("combine", "product", ("product", "sum"), "how pairs' mutual information is joined"),
    Option("cutoff", UNSTABLE_COUNT, help="pairs must have been seen more often than this"),
    Option("substitutes", "sisters", SUBSTITUTES, "the words that may stand in for a noun"),
    Option("substitute", "both", ("both", "one"), "replace both nouns at once, or one at a time"),
    Option("similarity", "lin", MEASURES, "the measure that finds similar words"),
    Option("weights", "mi", WEIGHTS, "the features' weights, for measures other than lin"),
    Option("similar_words", 10, help="how many similar words stand in for a noun"),
    Option("merge", "yes", YES_OR_NO, "rescale substitutes' phrases to follow the nouns' own"),
    Option("fallback", "yes", YES_OR_NO, "where nothing is found, try pairs, then no cutoff"),
    Option("validate", "yes", YES_OR_NO, "rescore by hit counts, dropping phrases with none"),
    Option("inflections", "yes", YES_OR_NO, "query both nouns in the singular and the plural"),
    Option("pronouns", "no", YES_OR_NO, "put that, which or who into the queries"),
    Option("tenses", 1, ("1", "5"), "query the simple present, or five tenses"),
    Option("wildcards", 1, tuple("0123456789"), "the most words between phrase and modifier"),
    *SHARED_OPTIONS,
)


def paraphrase_many(
    compounds: Sequence[Compound], top: int, **options: Any
) -> Iterator[list[Paraphrase]]:
    index, search, style = open_index(options["index"]), _search(options), _style(options)
    source = _source(options) if options["validate"] == "yes" else None
    fallbacks = [replace(search, pairs=True, cutoff=cutoff) for cutoff in (search.cutoff, 0)]
    searches = dict.fromkeys([search, *fallbacks] if options["fallback"] == "yes" else [search])

    def paraphrase(compound: Compound) -> list[Paraphrase]:
        for attempt in searches:
            chosen = attempt == search
            found = candidates(index, compound, attempt)[: None if chosen else FALLBACK_PHRASES]
            if best := validated(compound, found, top, source, style) if source else found[:top]:
                note = {} if chosen else {"fallback": FALLBACK_NOTE}
                return [
                    paraphrase_of(compound, each.phrase, each.score, {**note, **each.evidence})
                    for each in best
                ]
        return []

    return map(paraphrase, compounds)


def rank(compound: Compound, phrases: Sequence[str], **options: Any) -> list[Paraphrase]:
    """His method for SemEval-2010 Task 9 (4.1.2): a phrase's score is its hits."""
    source, style = _source(options), _style(options)
    counts = grouped_counts(source, [queries(compound, phrase, style) for phrase in phrases])
    return scored_by_hits(compound, phrases, source, counts)


def _search(options: dict[str, Any]) -> Search:
    return Search(
        pairs=options["search"] == "pairs",
        multiply=options["combine"] == "product",
        cutoff=options["cutoff"],
        substitutes=options["substitutes"],
        both_at_once=options["substitute"] == "both",
        similarity=options["similarity"],
        weights=options["weights"],
        similar_words=options["similar_words"],
        merge=options["merge"] == "yes",
    )


def _style(options: dict[str, Any]) -> QueryStyle:
    return QueryStyle(
        inflections=options["inflections"] == "yes",
        pronouns=options["pronouns"] == "yes",
        tenses=options["tenses"],
        wildcards=options["wildcards"],
    )


def _source(options: dict[str, Any]) -> HitSource:
    source = hit_source(options["hits"], options["index"])
    check_wildcards(source, options["wildcards"])
    return source
