"""The facts that a clause adds to the index: Dobó 4.1.1.1 and 4.1.1.5 to 4.1.1.7."""

from collections.abc import Iterator, Sequence

from paraphraser.corpus.clauses import Clause, Noun
from paraphraser.language.inflection import verb_form
from paraphraser.language.word_lists import word_list

Fact = tuple[str, ...]
"""The name of a table of the index, then a row of it."""


def facts(clause: Clause) -> Iterator[Fact]:
    active = _joined(clause.verb, clause.particle)
    passive = clause.passive or _is_unaccusative(clause)
    if clause.verb != "be" and (clause.subjects if passive else clause.objects):
        # 4.1.1.6: what "give" becomes when it is found for the reversed compound.
        yield "passives", active, f"{_passive(clause.verb, clause.particle)} by"
    if passive:
        yield from _passive_facts(clause, active)
        return
    # "Bottles are for water" says no more than "bottles for water".
    if clause.verb != "be" or clause.objects:
        yield from _related(clause.subjects, active, clause.objects)
    for preposition, objects in clause.prepositions:
        yield from _related(clause.subjects, f"{active} {preposition}", objects)


def _is_unaccusative(clause: Clause) -> bool:
    """4.1.1.7: in "the window broke", the window is what gets broken."""
    return not clause.transitive and clause.verb in word_list("patientive-verbs")


def _passive_facts(clause: Clause, active: str) -> Iterator[Fact]:
    agents = [noun for word, nouns in clause.prepositions if word == "by" for noun in nouns]
    yield from _related(agents, active, clause.subjects)
    for preposition, objects in clause.prepositions:
        if preposition != "by":
            phrase = f"{_passive(clause.verb, clause.particle)} {preposition}"
            yield from _related(clause.subjects, phrase, objects)


def _related(subjects: Sequence[Noun], phrase: str, objects: Sequence[Noun]) -> Iterator[Fact]:
    for subject in subjects:
        yield "subjects", subject.lemma, phrase
    for noun in objects:
        yield "objects", noun.lemma, phrase
        yield "forms", noun.lemma, phrase, f"{noun.determiner}/{'plural' if noun.plural else ''}"
        for subject in subjects:
            yield "triples", subject.lemma, phrase, noun.lemma


def _passive(verb: str, particle: str) -> str:
    return _joined("be", verb_form(verb, "VBN"), particle)


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))
