"""Counting one shard: bytes in, bytes out, so that any process on any machine can do it."""

import unicodedata

from paraphraser.corpus.formats import FORMATS
from paraphraser.corpus.tally import Tally


def make_shard(format_name: str, text: str) -> bytes:
    return f"{format_name}\n{text}".encode()


def count_shard(shard: bytes) -> bytes:
    format_name, _, text = unicodedata.normalize("NFC", shard.decode()).partition("\n")
    tally = Tally()
    FORMATS[format_name].count(text, tally)
    return tally.as_bytes()
