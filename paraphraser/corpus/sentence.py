"""A parsed sentence in one scheme, whichever parser it came from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from paraphraser.language import wordnet


class Role(Enum):
    """As in C&C's relations, a preposition is the head of its object."""

    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    OBJECT = auto()
    SECOND_OBJECT = auto()
    COMPLEMENT = auto()
    """A clause or an adjective that completes a verb."""
    PREPOSITION = auto()
    PARTICLE = auto()
    AUXILIARY = auto()
    DETERMINER = auto()
    MODIFIER = auto()


@dataclass(frozen=True, slots=True)
class Word:
    form: str
    lemma: str
    tag: str
    """From the Penn Treebank's set."""

    @property
    def is_common_noun(self) -> bool:
        return self.tag in ("NN", "NNS")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")


Arc = tuple[Role, int, int]
"""A role, and the places of the head and the dependent."""


class Sentence:
    def __init__(
        self, words: Sequence[Word], arcs: Iterable[Arc], passives: Iterable[int] = ()
    ) -> None:
        self.words = words
        self.passives = frozenset(passives)
        self._dependents: dict[int, list[tuple[Role, int]]] = defaultdict(list)
        for role, head, dependent in dict.fromkeys(arcs):
            self._dependents[head].append((role, dependent))

    def heads(self) -> list[int]:
        return list(self._dependents)

    def dependents(self, head: int, *roles: Role) -> list[int]:
        return [place for role, place in self._dependents.get(head, ()) if role in roles]


def tagged_word(form: str, tag: str) -> Word:
    """A word whose corpus gives no lemma. Only a verb's is needed."""
    if not tag.startswith("VB"):
        return Word(form, form, tag)
    lemmas = wordnet.lemmas(form, "verb")
    # "Found" is a lemma, but as a past form it belongs to "find".
    if tag in ("VBD", "VBN"):
        lemmas = tuple(lemma for lemma in lemmas if lemma != form.lower())
    elif form.lower() in lemmas:
        return Word(form, form, tag)
    return Word(form, max(lemmas, key=lambda v: wordnet.frequency(v, "verb"), default=form), tag)
