"""The XML edition of the British National Corpus. Its sentences are parsed afresh."""

import re
from xml.etree import ElementTree

from paraphraser.corpus.errors import MalformedSentence
from paraphraser.corpus.formats import text
from paraphraser.corpus.formats.base import Format, well_formed
from paraphraser.corpus.tally import Tally

_START = re.compile(r"(?=<s[\s>])")


def count(xml: str, tally: Tally) -> None:
    # Each <s> is read alone, so that one broken sentence does not cost the document.
    sentences = list(well_formed(_START.split(xml)[1:], _read, tally))
    for sentence in text.parse_prose("\n\n".join(sentences)):
        tally.add_sentence(sentence)


def _read(record: str) -> str:
    element, end, _ = record.partition("</s>")
    try:
        sentence = ElementTree.fromstring(element + end)
    except ElementTree.ParseError as error:
        raise MalformedSentence from error
    return "".join(word.text or "" for word in sentence.iter() if word.tag in ("w", "c"))


FORMAT = Format(
    "BNC XML", lambda start: "<bncDoc" in start, re.compile("</s>"), count, shard_size=4_000_000
)
