"""The phrases that both nouns, or their hypernyms, go with: Darbinyan 3.2, 4.1 and 4.2."""

from collections.abc import Set
from dataclasses import dataclass

from paraphraser.corpus.clauses import index_form
from paraphraser.corpus.index import Index, Side
from paraphraser.corpus.phrases import Pairs
from paraphraser.language import wordnet
from paraphraser.language.compound import Compound


@dataclass(frozen=True)
class Found:
    heads: list[str]
    """The head, then the hypernyms that stand in for it."""
    modifiers: list[str]
    subjects: Pairs
    objects: Pairs

    @property
    def phrases(self) -> list[str]:
        return sorted(self.subjects.phrases & self.objects.phrases)


def search(index: Index, compound: Compound, hypernyms: str) -> Found:
    head, modifier = index_form(compound.head), index_form(compound.modifier)
    heads, modifiers = [head], [modifier]
    if hypernyms == "both":
        heads += top_hypernyms(head)
        modifiers += top_hypernyms(modifier)
    elif hypernyms == "related":
        heads += _related(index, head, "subjects", Pairs(index, "objects", [modifier]).phrases)
        modifiers += _related(index, modifier, "objects", Pairs(index, "subjects", [head]).phrases)
    return Found(
        heads, modifiers, Pairs(index, "subjects", heads), Pairs(index, "objects", modifiers)
    )


def top_hypernyms(noun: str) -> list[str]:
    """4.2.1: one for each of the two most frequent senses. As there, "plant fiber" is "fiber"."""
    names = [sense.hypernyms[0].words[0] for sense in wordnet.senses(noun)[:2] if sense.hypernyms]
    nouns = (index_form(name.partition(" of ")[0].split()[-1]) for name in names)
    return [hypernym for hypernym in dict.fromkeys(nouns) if hypernym != noun]


def _related(index: Index, noun: str, side: Side, of_other_noun: Set[str]) -> list[str]:
    """4.2.3: the hypernym with the greatest |X ∩ Y| / |X|."""
    phrases = {hypernym: Pairs(index, side, [hypernym]).phrases for hypernym in top_hypernyms(noun)}
    shares = {hypernym: len(x & of_other_noun) / len(x) for hypernym, x in phrases.items() if x}
    return [max(shares, key=shares.__getitem__)] if shares else []
