"""Plain prose, wrapped or with a paragraph on each line."""

import re
from collections.abc import Iterator

from paraphraser.corpus import parsing
from paraphraser.corpus.formats.base import Format, mostly_match
from paraphraser.corpus.sentence import Sentence
from paraphraser.corpus.tally import Tally

_PARAGRAPH_END = re.compile(r"""\n[ \t]*\n|(?:(?<=[.!?])|(?<=[.!?]["'”’)]))[ \t]*\n""")
# The parser's memory grows with a paragraph's length, so long ones go in pieces.
_PIECE = re.compile(r".{1,3000}(?:$|(?<=[.!?]) )|.{1,3000}(?: |$)|.{3000}")
_MARKUP_OR_TABLE = re.compile(r"""\s*(?:<[?!/\w]|[\[{]\s*["{\[]|[\[{\]}],?\s*$)|\s*\S.*\t\S""")
_FIELDS = re.compile(r"""(?:[^,;|]*[,;|](?=[^\s\d])){2}|[^,;]*[,;]\S*\d\s*$""")


def recognises(start: str) -> bool:
    visible = "".join(start.split())
    letters = len(re.findall("[A-Za-z]", visible))
    return (
        letters > 0.6 * len(visible)
        and not re.match(r"\s*(?:<[?!\w]|%PDF|\{\\rtf|[\[{]\s*[\"{])", start)
        and not mostly_match(_MARKUP_OR_TABLE, start)
        and not mostly_match(_FIELDS, start)
    )


def count(text: str, tally: Tally) -> None:
    for sentence in parse_prose(text):
        tally.sentences += 1
        tally.add_sentence(sentence)


def parse_prose(text: str) -> Iterator[Sentence]:
    return parsing.parse(_paragraphs(text))


def _paragraphs(text: str) -> Iterator[str]:
    for paragraph in _PARAGRAPH_END.split(text):
        yield from (piece.strip() for piece in _PIECE.findall(" ".join(paragraph.split())))


FORMAT = Format("plain text", recognises, _PARAGRAPH_END, count)
