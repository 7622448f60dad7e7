"""Dependency trees, in Universal, Stanford or spaCy's labels, as sentences in our scheme."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paraphraser.corpus.errors import MalformedSentence
from paraphraser.corpus.sentence import Arc, Role, Sentence, Word
from paraphraser.language.function_words import RELATIVE_PRONOUNS

ROOT = -1

_LABELS = {
    Role.SUBJECT: "nsubj nsubj:outer",
    Role.PASSIVE_SUBJECT: "nsubjpass nsubj:pass",
    Role.OBJECT: "dobj obj pobj attr",
    Role.SECOND_OBJECT: "iobj dative",
    Role.COMPLEMENT: "ccomp xcomp acomp oprd pcomp",
    Role.PREPOSITION: "prep agent",
    Role.PARTICLE: "prt compound:prt",
    Role.AUXILIARY: "aux auxpass aux:pass",
    Role.DETERMINER: "det poss nmod:poss",
    Role.MODIFIER: "amod compound nn",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split()}
_SUBJECTS = (Role.SUBJECT, Role.PASSIVE_SUBJECT)
_ARGUMENTS = (*_SUBJECTS, Role.OBJECT, Role.SECOND_OBJECT)
_RELATIVE_CLAUSES = {"relcl", "rcmod", "acl:relcl"}
_PARTICIPLES = {"acl", "partmod", "vmod"}


@dataclass(frozen=True, slots=True)
class Node:
    word: Word
    head: int
    label: str


def read_tree(nodes: Sequence[Node]) -> Sentence:
    return _Tree(nodes).sentence()


class _Tree:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self.children: list[list[int]] = [[] for _ in nodes]
        for place, node in enumerate(nodes):
            if not ROOT <= node.head < len(nodes):
                raise MalformedSentence
            if node.head != ROOT:
                self.children[node.head].append(place)
        self.top_down = [place for place, node in enumerate(nodes) if node.head == ROOT]
        for place in self.top_down:
            self.top_down.extend(self.children[place])
        # Words that the roots do not reach are in a cycle.
        if len(self.top_down) != len(nodes):
            raise MalformedSentence

    def sentence(self) -> Sentence:
        arcs = [arc for place in self.top_down for arc in self.arcs_to(place)]
        arcs = [
            (role, head, noun)
            for role, head, place in arcs
            for noun in (self.referents(place) if role in _ARGUMENTS else [place])
        ]
        words = [node.word for node in self.nodes]
        return Sentence(words, [*arcs, *self.shared_subjects(arcs)])

    def labelled(self, head: int, *labels: str) -> list[int]:
        return [child for child in self.children[head] if self.nodes[child].label in labels]

    def verb_of(self, predicate: int) -> int:
        """Universal Dependencies hangs "be" on its complement."""
        return next(iter(self.labelled(predicate, "cop")), predicate)

    def arcs_to(self, place: int) -> Iterator[Arc]:
        node = self.nodes[place]
        verb = self.verb_of(place)
        cases = [c for c in self.labelled(place, "case") if self.nodes[c].word.tag != "POS"]
        if verb != place:
            yield from self.through(cases, verb, place)
        elif cases and node.label.startswith(("obl", "nmod")):
            head = self.verb_of(node.head) if node.label.startswith("obl") else node.head
            yield from self.through(cases, head, place)
        if node.head == ROOT:
            return
        role = _ROLES.get(node.label)
        if node.label == "dative" and node.word.tag in ("IN", "TO"):
            yield Role.PREPOSITION, node.head, place
        elif role:
            yield role, self.verb_of(node.head) if role in _SUBJECTS else node.head, place
        elif node.label in _PARTICIPLES and self.is_bare_participle(place):
            passive = node.word.tag == "VBN"
            yield Role.PASSIVE_SUBJECT if passive else Role.SUBJECT, place, node.head

    def through(self, cases: list[int], head: int, noun: int) -> Iterator[Arc]:
        """Universal Dependencies hangs prepositions on their object."""
        for case in cases:
            for preposition in (case, *self.labelled(case, "fixed")):
                yield Role.PREPOSITION, head, preposition
                head = preposition
        yield Role.OBJECT, head, noun

    def is_bare_participle(self, place: int) -> bool:
        """As in "a house built of stone", and not "the fact that it was built"."""
        own = self.labelled(place, "mark", "nsubj", "nsubjpass", "nsubj:pass")
        return self.nodes[place].word.tag in ("VBN", "VBG") and not own

    def referents(self, place: int) -> list[int]:
        """A noun and those joined to it; for a relative pronoun, the noun it stands for."""
        if self.nodes[place].word.form.lower() in RELATIVE_PRONOUNS:
            return [self.antecedent(place)]
        nouns = [place]
        for noun in nouns:
            nouns.extend(
                other
                for other in self.labelled(noun, "conj")
                if not self.labelled(other, "case", "cop")
            )
        return nouns

    def antecedent(self, pronoun: int) -> int:
        clause = self.nodes[self.nodes[pronoun].head]
        if self.nodes[pronoun].label == "pobj" and clause.head != ROOT:
            clause = self.nodes[clause.head]
        return clause.head if clause.label in _RELATIVE_CLAUSES and clause.head != ROOT else pronoun

    def shared_subjects(self, arcs: list[Arc]) -> Iterator[Arc]:
        """In "bees gather nectar and make honey", bees make honey too."""
        subjects: dict[int, list[tuple[Role, int]]] = {}
        for role, head, noun in arcs:
            if role in _SUBJECTS:
                subjects.setdefault(head, []).append((role, noun))
        for place in self.top_down:
            node, verb = self.nodes[place], self.verb_of(place)
            if node.label == "conj" and node.head != ROOT and verb not in subjects:
                subjects[verb] = subjects.get(self.verb_of(node.head), [])
                own_voice = self.nodes[verb].word.tag != "VBN" or self.labelled(verb, "aux")
                for role, noun in subjects[verb]:
                    yield Role.SUBJECT if own_voice else role, verb, noun
