"""Gather the open texts of the starter index as plain prose, ready for `evalsite corpus build`."""

import gzip
import lzma
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

FEWEST_WORDS = 4


def write_starter_texts(folder: Path, *, openstax: Path, gcide: Path, nltk_data: Path) -> None:
    corpora = nltk_data / "corpora"
    sources = {
        "openstax": _textbooks(openstax),
        "wordnet": _glosses(corpora / "wordnet"),
        "gcide": _definitions(gcide),
        "masc": _untagged(corpora / "masc_tagged"),
        "addresses": _lines(corpora, ["state_union/*.txt", "inaugural/*.txt"]),
    }
    texts = {name: _prose(paragraphs) for name, paragraphs in sources.items()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")


def _prose(paragraphs: Iterable[str]) -> str:
    split = (paragraph.split() for paragraph in paragraphs)
    distinct = dict.fromkeys(" ".join(words) for words in split if len(words) >= FEWEST_WORDS)
    return "\n\n".join(distinct) + "\n"


def _files(folder: Path, patterns: list[str]) -> Iterator[Path]:
    for pattern in patterns:
        paths = sorted(folder.glob(pattern))
        if not paths:
            raise FileNotFoundError(f"{folder} holds no {pattern}")
        yield from paths


def _lines(folder: Path, patterns: list[str]) -> Iterator[str]:
    for path in _files(folder, patterns):
        yield from path.read_text(encoding="latin-1").split("\n")


def _textbooks(folder: Path) -> Iterator[str]:
    for path in _files(folder, ["*.txt.xz"]):
        yield from lzma.decompress(path.read_bytes()).decode().split("\n")


def _glosses(folder: Path) -> Iterator[str]:
    for line in _lines(folder, ["data.noun", "data.verb", "data.adj", "data.adv"]):
        yield from _clauses(line.partition(" | ")[2].replace('"', ""))


def _definitions(path: Path) -> Iterator[str]:
    """GCIDE's definitions, notes and quotations, less what it took from WordNet."""
    for block in gzip.decompress(path.read_bytes()).decode("latin-1").split("\n\n"):
        if "[WordNet" in block or block.lstrip().startswith("Syn:"):
            continue
        text = re.sub(r"(?m)^\S.*$", "", block)  # headwords
        for _nesting in range(2):
            text = re.sub(r"\[[^][]*\]|\([^()]*\)", "", text)  # etymologies, sources, fields
        text = re.sub(r"(?s)\A.*\]|--\s*[A-Z].*|\bSee (?:under |also )?\{.*", "", text)
        text = re.sub(r"\A\s*(?:\d+\.|Note:)|[{}]", "", text)
        if "\\" not in text:
            yield from _clauses(text)


def _clauses(definition: str) -> Iterator[str]:
    for clause in definition.split(";"):
        clause = re.sub(r"\A[\s-]*(?:as,|esp\.,|also,|hence,)?\s*", "", clause).rstrip(" \n.")
        yield f"{clause[:1].upper()}{clause[1:]}."


def _untagged(folder: Path) -> Iterator[str]:
    for path in _files(folder, ["*/*.txt"]):
        for line in path.read_text(encoding="utf-8").split("\n"):
            yield " ".join(token.rpartition("_")[0] for token in line.split())
