"""Darbinyan 2010. The defaults are her final version (5.4)."""

from collections.abc import Iterator, Sequence
from typing import Any

from paraphraser.corpus.index import open_index
from paraphraser.hits import hit_source
from paraphraser.language.compound import Compound
from paraphraser.methods.base import Option, Paraphrase
from paraphraser.methods.darbinyan.search import search
from paraphraser.methods.darbinyan.validation import Validation, parse_sequence
from paraphraser.methods.published import SHARED_OPTIONS, paraphrase_of, scored_by_hits


class SequenceOption(Option):
    def parse(self, text: str) -> str:
        parse_sequence(text)
        return text


OPTIONS = (
    Option(
        "hypernyms",
        "related",
        ("related", "both", "none"),
        "of a noun's top two hypernyms, use the one related to the other noun, both, or none",
    ),
    SequenceOption(
        "sequence",
        "hits:10,mi:5,hits",
        help="the validations (hits, mi, bigram) in order, and how many phrases each keeps",
    ),
    *SHARED_OPTIONS,
)


def paraphrase_many(
    compounds: Sequence[Compound], top: int, **options: Any
) -> Iterator[list[Paraphrase]]:
    index, steps = open_index(options["index"]), parse_sequence(options["sequence"])
    source = hit_source(options["hits"], options["index"])

    def paraphrase(compound: Compound) -> list[Paraphrase]:
        validation = Validation(
            compound, search(index, compound, options["hypernyms"]), index, source
        )
        return [
            paraphrase_of(compound, phrase, score, validation.evidence(phrase))
            for phrase, score in validation.run(steps)[:top]
        ]

    return map(paraphrase, compounds)


def rank(compound: Compound, phrases: Sequence[str], **options: Any) -> list[Paraphrase]:
    """She ranks no given lists. This is her last step, the ranking by hits (5.1), on its own."""
    index, source = open_index(options["index"]), hit_source(options["hits"], options["index"])
    validation = Validation(compound, search(index, compound, options["hypernyms"]), index, source)
    return scored_by_hits(compound, phrases, source, validation.query_counts(phrases))
