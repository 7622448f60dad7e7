"""Phrases in the papers' form: a verb's lemma and what follows it, such as "be made of"."""

from paraphraser.errors import ParaphraserError
from paraphraser.language.function_words import PREPOSITIONS, RELATIVE_PRONOUNS
from paraphraser.language.inflection import is_verb, verb_form, verb_lemma

LONGEST_PHRASE = 200


def parse_phrase(text: str) -> str:
    """The papers' form of what a user wrote: "Is made of" and "made of" give "be made of"."""
    words = text.lower().split()
    if not words:
        raise ParaphraserError("A phrase is empty.")
    if len(" ".join(words)) > LONGEST_PHRASE:
        raise ParaphraserError(f"A phrase may have at most {LONGEST_PHRASE} characters.")
    if words[0] in RELATIVE_PRONOUNS and len(words) > 1:
        words = words[1:]
    first, *rest = words
    if first in PREPOSITIONS - {"like", "concerning"} or _is_passive(first, rest):
        return " ".join(["be", *words])
    return " ".join([verb_lemma(first), *rest])


def plain_preposition(phrase: str) -> str | None:
    """The preposition of a phrase that has nothing else to say, such as "be of"."""
    first, _, rest = phrase.partition(" ")
    return rest if first == "be" and rest in PREPOSITIONS else None


def main_verb(phrase: str) -> str:
    """The word that carries the meaning: "make" in "be made of", but "be" in "be of"."""
    first, *rest = phrase.split()
    return (
        verb_lemma(rest[0]) if first == "be" and rest and not plain_preposition(phrase) else first
    )


def _is_passive(first: str, rest: list[str]) -> bool:
    if not rest or rest[0] not in PREPOSITIONS:
        return False
    if first in ("found", "born"):
        return True
    return not is_verb(first) and first == verb_form(verb_lemma(first), "VBN")
