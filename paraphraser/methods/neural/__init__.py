"""The default method: a small language model reads a shortlist, and a fitted ranker orders it."""

from collections.abc import Iterator, Sequence

from paraphraser.language.compound import Compound
from paraphraser.methods.base import Option, Paraphrase

OPTIONS: tuple[Option, ...] = ()


def paraphrase_many(compounds: Sequence[Compound], top: int) -> Iterator[list[Paraphrase]]:
    from paraphraser.methods.neural import paraphrasing

    return paraphrasing.paraphrase_many(compounds, top)


def rank(compound: Compound, phrases: Sequence[str]) -> list[Paraphrase]:
    from paraphraser.methods.neural import paraphrasing

    return paraphrasing.rank(compound, phrases)
