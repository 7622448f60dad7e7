"""The neural method from end to end: glance, shortlist, read, score, word."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from math import exp
from pathlib import Path

from paraphraser.language.compound import Compound
from paraphraser.language.sentence import render
from paraphraser.methods.base import Paraphrase
from paraphraser.methods.neural.company import Listing
from paraphraser.methods.neural.parameters import SHIPPED, Parameters, load_parameters
from paraphraser.methods.neural.reading import Reading
from paraphraser.methods.neural.scoring import Scored, Scorer
from paraphraser.methods.neural.wording import sentences
from paraphraser.models.embeddings import embed
from paraphraser.models.runtime import thread_count

DOUBTFUL_BELOW = 0.5
# Each compound under way holds about 100 MB.
MOST_AT_ONCE = 4
COMPOUNDS_A_ROUND = 32


@cache
def loaded(path: str | None) -> Parameters:
    return load_parameters(Path(path) if path else SHIPPED)


def paraphrase_many(
    compounds: Sequence[Compound], top: int, parameters: Parameters
) -> Iterator[list[Paraphrase]]:
    """Compounds share threads but never a pass, so none can affect another's result."""
    work = partial(paraphrase, top=top, parameters=parameters)
    with ThreadPoolExecutor(min(thread_count(), MOST_AT_ONCE)) as threads:
        for start in range(0, len(compounds), COMPOUNDS_A_ROUND):
            yield from threads.map(work, compounds[start : start + COMPOUNDS_A_ROUND])


def paraphrase(compound: Compound, top: int, parameters: Parameters) -> list[Paraphrase]:
    reading = Reading(compound)
    scorer = Scorer(parameters, compound, reading.glance())
    best = scorer.best(reading.evidence(scorer.shortlist(top)), top)
    texts = sentences(reading, [each.phrase for each in best])
    return [_paraphrase(each, text, scorer) for each, text in zip(best, texts, strict=True)]


def rank(compound: Compound, phrases: Sequence[str], parameters: Parameters) -> list[Paraphrase]:
    reading = Reading(compound)
    scorer = Scorer(parameters, compound, reading.glance())
    scored = scorer.rank(
        reading.evidence(phrases),
        lambda listed: Listing(listed, embed(listed), reading.sentences(listed)),
    )
    return [_paraphrase(each, render(compound, each.phrase), scorer) for each in scored]


def _paraphrase(scored: Scored, text: str, scorer: Scorer) -> Paraphrase:
    read = scored.evidence
    evidence = {
        "model's chance of the phrase": exp(read.phrase),
        "chance that the modifier follows": exp(read.modifier_follows),
        "chance that an article follows": exp(read.article_follows),
        "in the inventory": scored.phrase in scorer.parameters.first_stage.inventory.places,
        "chance of an idiom or nonsense": scorer.doubt,
        "confidence": scored.confidence,
    }
    doubtful = scored.confidence < DOUBTFUL_BELOW
    return Paraphrase(scored.phrase, text, scored.score, scored.confidence, doubtful, evidence)
