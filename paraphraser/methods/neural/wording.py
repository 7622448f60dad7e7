"""The articles and numbers of a sentence: the dictionary proposes, and the model may overrule."""

from collections.abc import Mapping, Sequence

from paraphraser.language import wordnet
from paraphraser.language.compound import Compound
from paraphraser.language.inflection import is_plural, plural
from paraphraser.language.noun_phrases import (
    indefinite,
    is_definite,
    is_mass,
    is_name,
    with_article,
)
from paraphraser.language.sentence import (
    is_fixed_by_grammar,
    relative_pronoun,
    render,
    word_modifier,
)
from paraphraser.methods.neural.reading import Reading
from paraphraser.models.language_model import Tokens

# In nats, how much likelier than the dictionary's wording the model must find another.
ANOTHER_ARTICLE = 1.0
ANOTHER_PRONOUN = 1.0
ANOTHER_KIND_OF_NOUN = 2.5
# The model's own habit is "the", which reads as if the judge should know which one.
DEFINITE = 1.5
# How far behind the dictionary's wording another may start, and still be worth reading.
CATCH_UP = 1.0
# Further down a long list, the dictionary's wording is good enough.
PHRASES_WORDED = 10


def sentences(reading: Reading, phrases: Sequence[str]) -> list[str]:
    compound, worded = reading.compound, phrases[:PHRASES_WORDED]
    pronoun, stop = reading.words(relative_pronoun(compound.head)), reading.tree.model.encode(".")
    slots = [(reading.lead, _head_wordings(compound.head), pronoun)] + [
        (reading.stem + reading.clause(phrase), _modifier_wordings(compound, phrase), stop)
        for phrase in worded
    ]
    slots = [(before, _contenders(reading, before, each), after) for before, each, after in slots]
    reading.tree.read(
        before + reading.words(wording) + after[:-1]
        for before, wordings, after in slots
        for wording in wordings
        if len(wordings) > 1
    )
    head, *modifiers = (_choose(reading, *slot) for slot in slots)
    chosen = dict(zip(worded, modifiers, strict=True))
    link = _choose(reading, reading.subject, _pronouns(compound.head), ())
    return [render(compound, p, head=head, pronoun=link, modifier=chosen.get(p)) for p in phrases]


def _contenders(reading: Reading, before: Tokens, wordings: dict[str, float]) -> dict[str, float]:
    """The first token's chance is known already, and rules most wordings out unread."""
    starts = {
        wording: reading.tree.next[before][reading.words(wording)[0]] - handicap
        for wording, handicap in wordings.items()
    }
    usual = min(wordings, key=wordings.__getitem__)
    return {each: wordings[each] for each in wordings if starts[each] > starts[usual] - CATCH_UP}


def _choose(reading: Reading, before: Tokens, wordings: Mapping[str, float], after: Tokens) -> str:
    def merit(wording: str) -> float:
        chance = reading.tree.log_probability(before, reading.words(wording) + after)
        return chance - wordings[wording]

    return max(wordings, key=merit) if len(wordings) > 1 else next(iter(wordings))


def _head_wordings(head: str) -> dict[str, float]:
    """Each wording with its handicap."""
    if is_plural(head):
        return {head: 0}
    return {head: ANOTHER_KIND_OF_NOUN, with_article(head): ANOTHER_ARTICLE, indefinite(head): 0}


def _pronouns(head: str) -> dict[str, float]:
    usual = {"that": ANOTHER_PRONOUN, relative_pronoun(head): 0}
    person = any(sense.lexical_class == "noun.person" for sense in wordnet.senses(head))
    return {"who": ANOTHER_PRONOUN} | usual if person else usual


def _modifier_wordings(compound: Compound, phrase: str) -> dict[str, float]:
    noun, usual = compound.modifier, word_modifier(compound, phrase)
    if is_fixed_by_grammar(compound, phrase):
        return {usual: 0}
    wordings = {noun: ANOTHER_ARTICLE, f"the {noun}": DEFINITE}
    if not (is_plural(noun) or is_name(noun)):
        counted = ANOTHER_KIND_OF_NOUN if is_mass(noun) or is_definite(noun) else ANOTHER_ARTICLE
        wordings |= {with_article(noun): counted, plural(noun): counted}
        wordings[noun] = ANOTHER_ARTICLE if is_mass(noun) else ANOTHER_KIND_OF_NOUN
    return wordings | {usual: 0}
