"""From the language model's readings to scores and confidences."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from paraphraser.language.compound import Compound
from paraphraser.language.noun_phrases import is_adjective, is_only_adjective
from paraphraser.methods.neural.candidates import SHORTLIST, Expectation, Style
from paraphraser.methods.neural.company import Listing, trust
from paraphraser.methods.neural.features import Features, matrix, phrase_features
from paraphraser.methods.neural.parameters import Parameters
from paraphraser.methods.neural.predictors import Trees, logistic
from paraphraser.methods.neural.reading import Evidence, Glance
from paraphraser.methods.neural.variety import varied

# A paraphrase that we offer should say more than a plain preposition does. Of a phrase that we
# are given, the only question is whether it is apt.
OFFERING = {Style.VERBS: 0.7, Style.SPECIFIC: 0.3}
JUDGING = dict.fromkeys(Style, 1 / 3)
SPARE_CANDIDATES = 10
# With this power, an even chance of an idiom brings a typical first phrase down to about 0.5,
# and the slight doubt that every compound has costs almost nothing.
DOUBT_POWER = 4


@dataclass(frozen=True)
class Scored:
    phrase: str
    score: float
    confidence: float
    evidence: Evidence


@dataclass(frozen=True)
class Scorer:
    """One compound's phrases under one set of parameters."""

    parameters: Parameters
    compound: Compound
    glance: Glance

    @cached_property
    def doubt(self) -> float:
        return self.parameters.doubt(self.compound, self.glance)

    @cached_property
    def expected(self) -> Expectation:
        return self.parameters.first_stage.expect(self.compound, self.glance)

    def shortlist(self, top: int) -> list[str]:
        size = max(SHORTLIST, top + SPARE_CANDIDATES)
        stage = self.parameters.first_stage
        phrases = stage.shortlist(self.compound, self.glance, self.expected, size)
        return sorted({*phrases, "be"}) if is_adjective(self.compound.modifier) else phrases

    def best(self, evidence: Mapping[str, Evidence], top: int) -> list[Scored]:
        """The phrases to offer, best first."""
        scores = expected_shares(self.parameters.ranker, self._features(evidence), OFFERING)
        if is_only_adjective(self.compound.modifier):
            # The ranker has seen only nouns. Of an adjective, "be" is the one sure thing to say.
            scores[list(evidence).index("be")] = scores.sum()
        scored = {each.phrase: each for each in self._scored(evidence, scores)}
        chosen = varied(dict(zip(evidence, scores.tolist(), strict=True)), top)
        return [replace(scored[phrase], score=score) for phrase, score in chosen]

    def rank(
        self, evidence: Mapping[str, Evidence], read_list: Callable[[tuple[str, ...]], Listing]
    ) -> list[Scored]:
        """Every given phrase, in the order given."""
        features = self._features(evidence)
        scores = expected_shares(self.parameters.ranker, features, JUDGING)
        if weight := trust(len(evidence)):
            in_list = scores.sum() * self._shares_of_list(read_list(tuple(evidence)), features)
            scores = scores ** (1 - weight) * in_list**weight
        return self._scored(evidence, scores)

    def _features(self, evidence: Mapping[str, Evidence]) -> Features:
        inventory = self.parameters.first_stage.inventory
        return phrase_features(self.compound, evidence, inventory, self.expected)

    def _shares_of_list(self, listing: Listing, features: Features) -> np.ndarray:
        fitted, inventory = self.parameters, self.parameters.first_stage.inventory
        profile = inventory.profile(self.compound, self.glance)
        rows = matrix(fitted.company.features(listing, features, inventory, profile))
        votes = np.exp(fitted.list_slope * fitted.list_ranker(rows))
        return votes / votes.sum()

    def _scored(self, evidence: Mapping[str, Evidence], scores: np.ndarray) -> list[Scored]:
        odds = np.polyval(self.parameters.calibration, np.log(scores))
        confidences = logistic(odds + DOUBT_POWER * np.log1p(-self.doubt)).tolist()
        return list(map(Scored, evidence, scores.tolist(), confidences, evidence.values()))


def expected_shares(ranker: Trees, features: Features, styles: Mapping[Style, float]) -> np.ndarray:
    """About what share of the votes each phrase would get from this mix of annotators."""
    roots = [
        weight * np.exp(ranker(matrix(features, **style_columns(style))))
        for style, weight in styles.items()
    ]
    return np.sum(roots, axis=0) ** 2


def style_columns(style: Style) -> dict[str, float]:
    return {each.name: float(each == style) for each in Style}
