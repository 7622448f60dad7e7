"""The counts of one shard, and the bytes they travel as."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from paraphraser.corpus.clauses import Clause, clauses, common_noun, modifiers
from paraphraser.corpus.extraction import Fact, facts
from paraphraser.corpus.layout import LONGEST_NGRAM
from paraphraser.corpus.sentence import Sentence, Word

_TOKEN = re.compile(r"[^\W_]{1,50}(?:['-][^\W_]{1,50}){0,3}")


class Tally:
    def __init__(self) -> None:
        self.facts: Counter[Fact] = Counter()
        self.ngrams: Counter[str] = Counter()
        self.sentences = 0
        self.skipped = 0

    def add_sentence(self, sentence: Sentence) -> None:
        self.add_parse(sentence, 1, fragment=False)
        forms = [word.form.lower() for word in sentence.words]
        # No n-gram crosses punctuation, which both papers wished of their search engines.
        for are_words, run in groupby(forms, key=_is_token):
            if are_words:
                self._add_ngrams(list(run))

    def add_parse(self, sentence: Sentence, times: int, *, fragment: bool) -> None:
        self.add_nouns(sentence.words, times)
        for clause in clauses(sentence, fragment=fragment):
            self.add_clause(clause, times)
        for noun, modifier in modifiers(sentence):
            self.facts["modifiers", noun, modifier] += times

    def add_nouns(self, words: Iterable[Word], times: int) -> None:
        for word in words:
            for noun in common_noun(word):
                self.facts["nouns", noun.lemma] += times

    def add_clause(self, clause: Clause, times: int) -> None:
        for fact in facts(clause):
            self.facts[fact] += times

    def add_ngram(self, words: Sequence[str], times: int) -> None:
        if all(map(_is_token, words)):
            self.ngrams[" ".join(words)] += times

    def _add_ngrams(self, words: list[str]) -> None:
        for length in range(1, LONGEST_NGRAM + 1):
            shifted = (words[start:] for start in range(length))
            self.ngrams.update(map(" ".join, zip(*shifted, strict=False)))

    def as_bytes(self) -> bytes:
        """Gzipped lines of a count and a fact, between tabs, after a line of totals."""
        lines = [f"{self.sentences}\t{self.skipped}"]
        lines += [f"{n}\t" + "\t".join((*fact, "", "")[:4]) for fact, n in self.facts.items()]
        lines += [f"{n}\tngrams\t{text}\t\t" for text, n in self.ngrams.items()]
        return gzip.compress("\n".join([*lines, ""]).encode(), compresslevel=1, mtime=0)


def totals(counts: Iterable[bytes]) -> tuple[int, int]:
    """The sentences read and skipped, from the lines of a shard's counts."""
    sentences, skipped = next(iter(counts)).split()
    return int(sentences), int(skipped)


def _is_token(form: str) -> bool:
    return bool(_TOKEN.fullmatch(form))
