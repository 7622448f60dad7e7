"""Tiny corpora, indexes and hit counts whose every figure a test chooses."""

from importlib.util import find_spec

from paraphraser.corpus.building import build_index
from paraphraser.corpus.formats import FORMATS
from paraphraser.corpus.tally import Tally
from tests.requirements import require


def require_parser():
    require(find_spec("spacy"), "spaCy", "pip install '.[corpus]'")
    require(find_spec("en_core_web_sm"), "spaCy's model", "python -m spacy download en_core_web_sm")


def tally_of(format_name, text):
    tally = Tally()
    FORMATS[format_name].count(text, tally)
    return tally


def rows(tally, table):
    return {fact[1:] for fact in tally.facts if fact[0] == table}


def conllu(*sentences):
    """Each sentence is `form/lemma/tag/head/label` words."""
    blocks = []
    for sentence in sentences:
        words = [word.split("/") for word in sentence.split()]
        blocks += [
            f"{n}\t{form}\t{lemma}\t_\t{tag}\t_\t{head}\t{label}\t_\t_\n"
            for n, (form, lemma, tag, head, label) in enumerate(words, 1)
        ]
        blocks.append("\n")
    return "".join(blocks)


def seen(subject, verb, noun, times=1, *, article="", tag="NN"):
    """A line of syntactic n-grams. A dash stands for a pronoun, which is not counted."""
    tags = ["PRP" if subject == "-" else "NN", "PRP" if noun == "-" else tag]
    words = f"{subject}/{tags[0]}/nsubj/2 {verb}/VB/ROOT/0 {noun}/{tags[1]}/dobj/2"
    return f"{verb}\t{words}{f' {article}/DT/det/3' if article else ''}\t{times}\n"


def index_of(folder, *texts):
    """The folder of an index built from a file for each text."""
    files = [folder / f"corpus-{number}" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text, encoding="utf-8")
    build_index(files, folder / "index")
    return str(folder / "index")


class ListedHits:
    """A query has the hits listed for its text, or none. A single word has a million."""

    label = "listed"
    most_wildcards = 9

    def __init__(self, hits):
        self.hits, self.asked = hits, []

    def counts(self, queries):
        self.asked += map(str, queries)
        return [self.hits.get(str(query), 0) if query.end else 10**6 for query in queries]
