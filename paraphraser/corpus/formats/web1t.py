"""Web 1T n-grams: up to five words, a tab and a count. Dobó 4.1.1.3."""

import re

from paraphraser.corpus import parsing
from paraphraser.corpus.errors import MalformedSentence
from paraphraser.corpus.formats.base import (
    LINE_END,
    Format,
    mostly_match,
    well_formed,
    whole_number,
)
from paraphraser.corpus.layout import LONGEST_NGRAM
from paraphraser.corpus.patterns import clause_of
from paraphraser.corpus.tally import Tally

_LINE = re.compile(r"\s*\S+(?: \S+){0,4}\t\d+\s*$")


def count(text: str, tally: Tally) -> None:
    ngrams = list(well_formed(text.lower().split("\n"), _read, tally))
    for words, times in ngrams:
        tally.add_ngram(words, times)
    usable = [ngram for ngram in ngrams if len(ngram[0]) >= 4 and all(map(str.isalnum, ngram[0]))]
    if usable:
        tagged = parsing.tag(words for words, _ in usable)
        for sentence, (_, times) in zip(tagged, usable, strict=True):
            if clause := clause_of(sentence):
                tally.add_clause(clause, times)
                tally.add_nouns(sentence, times)


def _read(line: str) -> tuple[list[str], int]:
    text, _, times = line.strip().rpartition("\t")
    words = text.split()
    if not 1 <= len(words) <= LONGEST_NGRAM:
        raise MalformedSentence
    return words, whole_number(times)


FORMAT = Format("Web 1T n-grams", lambda start: mostly_match(_LINE, start), LINE_END, count)
