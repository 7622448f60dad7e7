"""Kim and Baldwin (2005): a compound takes the relation of the most similar labelled one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from tqdm import tqdm

from paraphraser.language import wordnet
from paraphraser.language.wordnet.similarity import NounSimilarity
from paraphraser.relations.examples import (
    Example,
    NounPair,
    Prediction,
    commonest_first,
    dictionary_form,
)
from paraphraser.relations.settings import FORMULAS, WordNetSettings

# A product with 0 or with JCN's infinity would leave the other noun no say.
LEAST_SIMILARITY, MOST_SIMILARITY = 1e-6, 1e6
# Equal similarities can differ by rounding.
TOLERANCE = 1e-9
NEIGHBOURS_SHOWN = 10


class NounColumn:
    """The training set's modifiers, or its heads."""

    def __init__(self, nouns: Sequence[str], measure: str) -> None:
        forms = {noun: dictionary_form(noun) for noun in set(nouns)}
        self._numbers = {form: n for n, form in enumerate(sorted(set(forms.values())))}
        self._rows = np.array([self._numbers[forms[noun]] for noun in nouns])
        self._similarity = NounSimilarity(list(self._numbers), measure)
        self._identical = NounSimilarity(["entity"], measure).to("entity")[0]
        self._to_distinct = lru_cache(maxsize=4096)(self._compare)

    def similarities(self, noun: str) -> np.ndarray:
        return self._to_distinct(noun)[self._rows]

    def _compare(self, noun: str) -> np.ndarray:
        form = dictionary_form(noun)
        similarities = self._similarity.to(form)
        # WordNet may lack the noun, and nltk's WUP puts some senses below 1 with themselves.
        if form in self._numbers:
            similarities[self._numbers[form]] = self._identical
        return similarities.clip(LEAST_SIMILARITY, MOST_SIMILARITY)


class Neighbourhood:
    """Labelled compounds, indexed for comparison with new ones."""

    def __init__(self, examples: Sequence[Example], measure: str) -> None:
        self._examples = examples
        self._modifiers = NounColumn([example.pair.modifier for example in examples], measure)
        self._heads = NounColumn([example.pair.head for example in examples], measure)
        self._relations = commonest_first(examples)
        self._labels = np.array(
            [[name in example.relations for name in self._relations] for example in examples]
        )

    def _compare(self, pair: NounPair, settings: WordNetSettings) -> tuple[np.ndarray, ...]:
        s1, s2 = self._modifiers.similarities(pair.modifier), self._heads.similarities(pair.head)
        return s1, s2, FORMULAS[settings.formula](s1, s2, settings.alpha)

    def nearness(self, pair: NounPair, settings: WordNetSettings) -> dict[str, float]:
        """For each relation, the similarity of its nearest example."""
        *_, similarity = self._compare(pair, settings)
        best = (similarity[:, None] * self._labels).max(axis=0)
        return dict(zip(self._relations, best.tolist(), strict=True))

    def predict(self, pair: NounPair, settings: WordNetSettings) -> Prediction:
        """Equation 3, or section 8's vote. Whatever ties with the last neighbour votes too."""
        s1, s2, similarity = self._compare(pair, settings)
        nearest = _nearest(similarity, settings.neighbours)
        votes = self._labels[nearest].sum(axis=0)
        # Between relations with equal votes, the one with the nearer voters wins.
        support = (similarity[nearest] @ self._labels[nearest]) * (votes == votes.max())
        winners = np.flatnonzero(support >= support.max() * (1 - TOLERANCE))
        evidence: dict[str, Any] = {
            "neighbours": [
                self._examples[row].as_json()
                | {
                    "similarity": float(similarity[row]),
                    "modifier_similarity": float(s1[row]),
                    "head_similarity": float(s2[row]),
                }
                for row in nearest[:NEIGHBOURS_SHOWN]
            ],
            "votes": {self._relations[n]: int(votes[n]) for n in np.flatnonzero(votes)},
            "not_in_wordnet": [noun for noun in pair if not wordnet.lemmas(dictionary_form(noun))],
        }
        relations = tuple(self._relations[winner] for winner in winners)
        return Prediction(relations, float(similarity[nearest[0]]), evidence)


def classify(
    pairs: Sequence[NounPair], training: Sequence[Example], settings: WordNetSettings
) -> list[Prediction]:
    """With a threshold, section 8's bootstrapping: confident answers train the next round."""
    answers: dict[NounPair, Prediction] = {}
    examples, pending, round_number = list(training), sorted(set(pairs)), 1
    with tqdm(total=0, desc="Classifying", unit=" compounds", delay=1, leave=False) as bar:
        while pending:
            bar.total += len(pending)
            neighbourhood = Neighbourhood(examples, settings.measure)
            for pair in pending:
                answers[pair] = neighbourhood.predict(pair, settings)
                bar.update()
            if settings.bootstrap is None:
                break
            for pair in pending:
                evidence = {**answers[pair].evidence, "round": round_number}
                answers[pair] = replace(answers[pair], evidence=evidence)
            accepted = [pair for pair in pending if answers[pair].score >= settings.bootstrap]
            examples += [Example(pair, answers[pair].relations) for pair in accepted]
            pending = sorted(set(pending) - set(accepted)) if accepted else []
            round_number += 1
    return [answers[pair] for pair in pairs]


def _nearest(similarity: np.ndarray, count: int) -> np.ndarray:
    last = min(count, len(similarity))
    least = similarity.max() if last == 1 else np.partition(similarity, -last)[-last]
    rows = np.flatnonzero(similarity >= least * (1 - TOLERANCE))
    return rows[np.argsort(-similarity[rows], kind="stable")]
