"""What a corpus format provides."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from paraphraser.corpus.errors import MalformedSentence
from paraphraser.corpus.tally import Tally

Record = TypeVar("Record")

LINE_END = re.compile(r"\n")
BLANK_LINE = re.compile(r"\n[ \t]*\n")


@dataclass(frozen=True)
class Format:
    title: str
    recognises: Callable[[str], bool]
    """Whether a file that starts with this text is in the format."""
    record_end: re.Pattern[str]
    """Where a file may be cut into shards."""
    count: Callable[[str, Tally], None]
    shard_size: int = 1_000_000
    """In characters: about 150,000 words, whose counts take 100 MB of memory."""


def well_formed(
    records: Iterable[str], read: Callable[[str], Record], tally: Tally
) -> Iterator[Record]:
    """What `read` makes of each record, with those that it refuses counted as skipped."""
    for record in records:
        if record.strip():
            try:
                result = read(record)
            except MalformedSentence:
                tally.skipped += 1
            else:
                tally.sentences += 1
                yield result


def whole_number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 15):
        raise MalformedSentence
    return int(text)


def mostly_match(pattern: re.Pattern[str], start: str) -> bool:
    lines = [line for line in start.split("\n") if line.strip()]
    return bool(lines) and 2 * sum(bool(pattern.match(line)) for line in lines) >= len(lines)
