"""Parsing and tagging with spaCy, the optional `corpus` extra."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from paraphraser.corpus.errors import CorpusError
from paraphraser.corpus.sentence import Sentence, Word
from paraphraser.corpus.trees import ROOT, Node, read_tree

MODEL = "en_core_web_sm"
# Larger batches are no faster, and spaCy's memory grows with them.
BATCH = 32


def parse(paragraphs: Iterable[str]) -> Iterator[Sentence]:
    with _pipeline().memory_zone():
        for document in _pipeline().pipe(paragraphs, batch_size=BATCH):
            for sentence in document.sents:
                yield read_tree([_node(token, sentence.start) for token in sentence])


def tag(ngrams: Iterable[list[str]]) -> Iterator[list[Word]]:
    pipeline = _pipeline()
    from spacy.tokens import Doc

    with pipeline.memory_zone():
        documents = (Doc(pipeline.vocab, words=words) for words in ngrams)
        for document in pipeline.pipe(documents, batch_size=16 * BATCH, disable=["parser"]):
            yield [_word(token) for token in document]


def _word(token: Any) -> Word:
    return Word(token.text, token.lemma_, token.tag_)


def _node(token: Any, start: int) -> Node:
    return Node(_word(token), ROOT if token.head.i == token.i else token.head.i - start, token.dep_)


@cache
def _pipeline() -> Any:
    try:
        import spacy

        return spacy.load(MODEL, exclude=["ner"])
    except (ImportError, OSError) as error:
        raise CorpusError(
            "Plain text, BNC XML and Web 1T files need spaCy and its English model: run "
            f"`pip install '.[corpus]'`, then `python -m spacy download {MODEL}`."
        ) from error
