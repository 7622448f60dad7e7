"""The default method: a small language model reads a shortlist, and a fitted ranker orders it."""

from collections.abc import Iterator, Sequence

from paraphraser.language.compound import Compound
from paraphraser.methods.base import Option, Paraphrase

OPTIONS = (
    Option(
        "parameters",
        None,
        help="a file written by `evalsite fit`, in place of the shipped one",
        local_only=True,
    ),
)


def paraphrase_many(
    compounds: Sequence[Compound], top: int, parameters: str | None
) -> Iterator[list[Paraphrase]]:
    from paraphraser.methods.neural import paraphrasing

    return paraphrasing.paraphrase_many(compounds, top, paraphrasing.loaded(parameters))


def rank(compound: Compound, phrases: Sequence[str], parameters: str | None) -> list[Paraphrase]:
    from paraphraser.methods.neural import paraphrasing

    return paraphrasing.rank(compound, phrases, paraphrasing.loaded(parameters))
