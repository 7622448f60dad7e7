"""The queries that test a paraphrase: Dobó 4.1.1.9."""

from dataclasses import dataclass

from paraphraser.hits.base import Query
from paraphraser.language.compound import Compound
from paraphraser.language.function_words import MODALS, RELATIVE_PRONOUNS
from paraphraser.language.inflection import is_plural, noun_lemma, plural, verb_form
from paraphraser.language.sentence import conjugate


@dataclass(frozen=True)
class QueryStyle:
    inflections: bool
    pronouns: bool
    tenses: int
    wildcards: int

    @property
    def most_queries(self) -> int:
        """For one phrase, counting a query for each number of wildcards."""
        nouns, pronouns = 4 if self.inflections else 1, 3 if self.pronouns else 1
        return nouns * pronouns * self.tenses * (self.wildcards + 1)


def queries(compound: Compound, phrase: str, style: QueryStyle) -> list[Query]:
    modifiers = noun_forms(compound.modifier, style)
    return [
        Query(opening, modifier, style.wildcards)
        for opening in openings(compound, phrase, style)
        for modifier in modifiers
    ]


def openings(compound: Compound, phrase: str, style: QueryStyle) -> list[str]:
    """The queries up to the modifier."""
    pronouns = [f" {word}" for word in sorted(RELATIVE_PRONOUNS)] if style.pronouns else [""]
    return [
        f"{head}{pronoun} {verb}"
        for head in noun_forms(compound.head, style)
        for pronoun in pronouns
        for verb in _tenses(phrase, is_plural(head), style.tenses)
    ]


def noun_forms(noun: str, style: QueryStyle) -> list[str]:
    return list(dict.fromkeys([noun_lemma(noun), plural(noun)])) if style.inflections else [noun]


def _tenses(phrase: str, many: bool, tenses: int) -> list[str]:
    """Simple present, present continuous, present perfect, simple past and simple future."""
    verb, space, rest = phrase.partition(" ")
    if tenses == 1 or verb in MODALS:
        return [conjugate(phrase, plural=many)]
    past = ("were" if many else "was") if verb == "be" else verb_form(verb, "VBD")
    forms = [
        conjugate(verb, plural=many),
        conjugate(f"be {verb_form(verb, 'VBG')}", plural=many),
        conjugate(f"have {verb_form(verb, 'VBN')}", plural=many),
        past,
        f"will {verb}",
    ]
    # "Machines cut" is both present and past, and its pages must not count twice.
    return [f"{form}{space}{rest}" for form in dict.fromkeys(forms)]
