"""The corpus formats by name. The first that recognises a file reads it."""

from paraphraser.corpus.formats import bnc, candc, conllu, syntactic_ngrams, text, web1t
from paraphraser.corpus.formats.base import Format

FORMATS: dict[str, Format] = {
    "bnc": bnc.FORMAT,
    "conllu": conllu.FORMAT,
    "candc": candc.FORMAT,
    "syntactic-ngrams": syntactic_ngrams.FORMAT,
    "web1t": web1t.FORMAT,
    "text": text.FORMAT,
}
