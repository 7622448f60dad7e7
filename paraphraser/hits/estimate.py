"""Hit counts estimated by the language model."""

import math
from collections.abc import Sequence

from paraphraser.hits.base import Query, check_wildcards, sum_over_determiners

CORPUS_WORDS = 10**13
"""The power of ten that comes nearest the Yahoo counts in Darbinyan's Tables 3.1 and 5.2."""
# Queries start with a noun, which a text seldom does without an article.
PROMPT = "The"


class Estimate:
    label = "a language model's estimate for ten trillion words"
    most_wildcards = 1

    def counts(self, queries: Sequence[Query]) -> list[int]:
        """floor(probability × corpus size), which can be zero, as the papers' filters need."""
        check_wildcards(self, max((query.wildcards for query in queries), default=0))
        probabilities = sum_over_determiners(queries, _probabilities)
        return [math.floor(probability * CORPUS_WORDS) for probability in probabilities]


def _probabilities(texts: list[str]) -> list[float]:
    from paraphraser.models.language_model import log_probabilities

    return [math.exp(score) for score in log_probabilities([f" {text}" for text in texts], PROMPT)]
