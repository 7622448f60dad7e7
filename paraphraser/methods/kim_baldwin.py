"""Kim and Baldwin 2005, as a paraphraser: a relation's definition is its phrase.

That lets judges rate their labels beside the other methods' paraphrases.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from paraphraser.errors import ParaphraserError
from paraphraser.language.compound import Compound
from paraphraser.language.sentence import render
from paraphraser.methods.base import Option, Paraphrase

# Their Table 5, with the head as the subject.
PHRASES = {
    "AGENT": "be performed by",
    "BENEFICIARY": "benefit",
    "CAUSE": "be caused by",
    "CONTAINER": "be contained in",
    "CONTENT": "contain",
    "DESTINATION": "lead to",
    "EQUATIVE": "be",
    "INSTRUMENT": "use",
    "LOCATED": "be home to",
    "LOCATION": "be located in",
    "MATERIAL": "be made of",
    "OBJECT": "act on",
    "POSSESSOR": "belong to",
    "PRODUCT": "produce",
    "PROPERTY": "resemble",
    "PURPOSE": "be meant for",
    "RESULT": "result in",
    "SOURCE": "come from",
    "TIME": "happen in",
    "TOPIC": "be concerned with",
}

OPTIONS = (
    Option("measure", "wup", ("wup", "lch", "jcn", "lin"), "the WordNet similarity"),
    Option("formula", "a", ("a", "b", "weighted"), "how the two nouns' similarities are joined"),
    Option("alpha", 0.5, help="the modifier's weight, from 0 to 1"),
    Option("neighbours", 1, help="how many labelled compounds vote"),
)


def paraphrase_many(
    compounds: Sequence[Compound], top: int, **options: Any
) -> Iterator[list[Paraphrase]]:
    """Their answer comes first, and then the other relations by their nearest example."""
    from paraphraser.relations import WordNetSettings, default_examples
    from paraphraser.relations.examples import NounPair
    from paraphraser.relations.nearest import Neighbourhood

    settings = WordNetSettings(**options)
    neighbourhood = Neighbourhood(default_examples(), settings.measure)

    def paraphrase(compound: Compound) -> list[Paraphrase]:
        pair = NounPair(compound.modifier, compound.head)
        answer = neighbourhood.predict(pair, settings)
        scores = neighbourhood.nearness(pair, settings) | dict.fromkeys(
            answer.relations, answer.score
        )
        order = sorted(scores, key=lambda name: (name not in answer.relations, -scores[name]))
        return [
            Paraphrase(
                phrase=PHRASES[relation],
                text=render(compound, PHRASES[relation]),
                score=scores[relation],
                doubtful=bool(answer.evidence["not_in_wordnet"]),
                evidence={"relation": relation, "their answer": relation in answer.relations},
            )
            for relation in order[:top]
        ]

    return map(paraphrase, compounds)


def rank(compound: Compound, phrases: Sequence[str], **options: Any) -> list[Paraphrase]:
    raise ParaphraserError(
        "Kim and Baldwin's method chooses among 20 relations, and cannot score other phrases."
    )
