"""Ranking within a long list that people wrote, where the list itself shows the meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from paraphraser.language.phrase import main_verb
from paraphraser.methods.neural.candidates import Inventory
from paraphraser.methods.neural.features import Features
from paraphraser.methods.neural.predictors import Linear

# A list this short says nothing about the compound; the shortest in training have about 30.
SHORT_LIST, LONG_LIST = 10, 30
ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Company:
    """From which phrases are in a list, how many votes each is likely to have."""

    votes: Linear

    def features(
        self,
        phrases: Sequence[str],
        vectors: np.ndarray,
        features: Features,
        inventory: Inventory,
        profile: np.ndarray,
    ) -> Features:
        expected = self.votes(list_profile(phrases, vectors, inventory, profile))
        clause, verbs = features["clause"], _groups([main_verb(phrase) for phrase in phrases])
        endings = _groups([f"{each.startswith('be ')} {each.split()[1:][-1:]}" for each in phrases])
        best_of_verb = np.full(len(phrases), -np.inf)
        np.maximum.at(best_of_verb, verbs, clause)
        return {
            **features,
            **_likeness(vectors, clause),
            "expected_in_list": inventory.pick(expected, phrases),
            "same_verb": np.bincount(verbs)[verbs],
            "same_ending": np.bincount(endings)[endings] / len(phrases),
            "behind_same_verb": clause - best_of_verb[verbs],
            "share_of_list": clause - np.logaddexp.reduce(clause),
            "place": np.searchsorted(np.sort(clause), clause) / len(phrases),
            "length": np.full(len(phrases), len(phrases)),
        }


def list_profile(
    phrases: Sequence[str], vectors: np.ndarray, inventory: Inventory, profile: np.ndarray
) -> np.ndarray:
    members = np.isin(inventory.phrases, phrases)
    return np.concatenate([profile, members / np.sqrt(members.sum() + 1), vectors.mean(axis=0)])


def trust(length: int) -> float:
    """How far a list of this length decides the scores, from 0 to 1."""
    return float(np.interp(length, [SHORT_LIST, LONG_LIST], [0, 1]))


def _groups(keys: list[str]) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


def _likeness(vectors: np.ndarray, clause: np.ndarray) -> Features:
    weights = np.exp(0.4 * (clause - clause.max()))
    blocks = []
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        cosines = vectors[start : start + ROWS_AT_ONCE] @ vectors.T
        np.fill_diagonal(cosines[:, start:], 0)
        crowding = (np.clip((cosines - 0.4) / 0.6, 0, 1) ** 2).mean(axis=1)
        nearest = np.sort(cosines, axis=1)[:, -3:].mean(axis=1)
        blocks.append([cosines.mean(axis=1), cosines @ weights / weights.sum(), crowding, nearest])
    names = ("like_all", "like_likeliest", "crowding", "like_nearest")
    return dict(zip(names, np.hstack(blocks), strict=True))
