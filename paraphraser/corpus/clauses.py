"""Who does what to what in a parsed sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paraphraser.corpus.sentence import Role, Sentence, Word
from paraphraser.language.inflection import noun_lemma
from paraphraser.language.word_lists import word_list

_WORD = re.compile(r"[^\W\d_]{2,30}(?:-[^\W\d_]{1,30}){0,3}")


@dataclass(frozen=True, slots=True)
class Noun:
    lemma: str
    determiner: str = ""
    plural: bool = False


@dataclass(frozen=True, slots=True)
class Clause:
    """A verb and the common nouns around it. A bare preposition comes as a clause of "be"."""

    verb: str
    particle: str = ""
    subjects: Sequence[Noun] = ()
    objects: Sequence[Noun] = ()
    prepositions: Sequence[tuple[str, Sequence[Noun]]] = ()
    passive: bool = False
    transitive: bool = False
    """Whether the verb has an object of any kind, a pronoun or a clause included."""


def index_form(noun: str) -> str:
    """A noun as the index stores it."""
    return noun_lemma(noun.lower())


def is_preposition(word: Word) -> bool:
    return word.form.lower() in word_list("corpus-prepositions")


def common_noun(word: Word, determiner: str = "") -> list[Noun]:
    """The word as a noun, or nothing: Dobó (4.1.1.3) counts only common nouns."""
    if not (word.is_common_noun and _WORD.fullmatch(word.form)):
        return []
    determiner = determiner.lower()
    return [
        Noun(index_form(word.form), "a" if determiner == "an" else determiner, word.tag == "NNS")
    ]


def clauses(sentence: Sentence, *, fragment: bool = False) -> Iterator[Clause]:
    """A fragment may have lost any dependent, so nothing is concluded from one's absence."""
    for place in sentence.heads():
        word = sentence.words[place]
        if word.is_verb and _WORD.fullmatch(word.lemma):
            yield from _verb_clause(sentence, place, fragment)
        elif word.tag.startswith("NN") and (prepositions := _prepositions(sentence, place)):
            yield Clause("be", subjects=_nouns(sentence, [place]), prepositions=prepositions)


def modifiers(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each common noun with each of its non-clausal modifiers."""
    for place in sentence.heads():
        for dependent in sentence.dependents(place, Role.MODIFIER):
            word = sentence.words[dependent]
            if _WORD.fullmatch(word.form):
                modifier = index_form(word.form) if word.is_common_noun else word.form.lower()
                yield from ((noun.lemma, modifier) for noun in common_noun(sentence.words[place]))


def _verb_clause(sentence: Sentence, place: int, fragment: bool) -> Iterator[Clause]:
    passive = _is_passive(sentence, place)
    # Dobó 4.1.1.6, note 18: a passive with a direct object is a parser's mistake.
    if passive and sentence.dependents(place, Role.OBJECT):
        return
    objects = [] if passive else sentence.dependents(place, Role.OBJECT, Role.SECOND_OBJECT)
    particles = _particles(sentence, place, fragment)
    yield Clause(
        verb=sentence.words[place].lemma.lower(),
        particle=sentence.words[min(particles)].form.lower() if particles else "",
        subjects=_nouns(sentence, sentence.dependents(place, Role.SUBJECT, Role.PASSIVE_SUBJECT)),
        objects=_nouns(sentence, objects),
        prepositions=_prepositions(sentence, place),
        passive=passive,
        transitive=fragment or bool(objects or sentence.dependents(place, Role.COMPLEMENT)),
    )


def _is_passive(sentence: Sentence, verb: int) -> bool:
    """Dobó 4.1.1.6: the parser says so, or a past participle has the auxiliary "be"."""
    if verb in sentence.passives or sentence.dependents(verb, Role.PASSIVE_SUBJECT):
        return True
    return sentence.words[verb].tag == "VBN" and any(
        sentence.words[auxiliary].lemma == "be"
        for auxiliary in sentence.dependents(verb, Role.AUXILIARY)
    )


def _particles(sentence: Sentence, verb: int, fragment: bool) -> list[int]:
    """Dobó 4.1.1.5: listed prepositions that the verb heads and that have no dependents."""
    roles = [Role.PARTICLE] if fragment else [Role.PARTICLE, Role.PREPOSITION]
    return [
        place
        for place in sentence.dependents(verb, *roles)
        if is_preposition(sentence.words[place]) and not sentence.dependents(place, *Role)
    ]


def _prepositions(sentence: Sentence, head: int) -> list[tuple[str, Sequence[Noun]]]:
    found: list[tuple[str, Sequence[Noun]]] = []
    for first in sentence.dependents(head, Role.PREPOSITION):
        chain = [first]
        if not sentence.dependents(first, Role.OBJECT):
            chain += sentence.dependents(first, Role.PREPOSITION)[:1]
        words = [sentence.words[place] for place in chain]
        objects = sentence.dependents(chain[-1], Role.OBJECT)
        if objects and all(map(is_preposition, words)):
            found.append((" ".join(w.form.lower() for w in words), _nouns(sentence, objects)))
    return found


def _nouns(sentence: Sentence, places: list[int]) -> list[Noun]:
    return [
        noun
        for place in places
        for noun in common_noun(sentence.words[place], _determiner(sentence, place))
    ]


def _determiner(sentence: Sentence, noun: int) -> str:
    words = [sentence.words[place] for place in sentence.dependents(noun, Role.DETERMINER)]
    if not words:
        return ""
    # A possessor, as in "the river's mouth", makes the noun definite.
    return words[-1].form if words[-1].tag in ("DT", "PRP$") and words[-1].form.isalpha() else "the"
