"""How often a phrase is written: the papers' search engines, from three sources."""

from paraphraser.corpus.index import open_index
from paraphraser.hits.base import HitCountError, HitSource
from paraphraser.hits.estimate import Estimate
from paraphraser.hits.infini_gram import InfiniGram
from paraphraser.hits.local import LocalIndex

SOURCES = ("estimate", "index", "infini-gram")


def hit_source(name: str = "estimate", index: str | None = None) -> HitSource:
    match name:
        case "estimate":
            return Estimate()
        case "index":
            return LocalIndex(open_index(index))
        case "infini-gram":
            return InfiniGram.from_environment()
    raise HitCountError(f"There is no source {name!r}. Choose from {', '.join(SOURCES)}.")
