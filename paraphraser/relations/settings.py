"""The variants of Kim and Baldwin's method. S1 is the modifiers' similarity, S2 the heads'."""

import math
from dataclasses import dataclass

import numpy as np

from paraphraser.errors import ParaphraserError
from paraphraser.language.wordnet.similarity import MEASURES


def s_a(s1: np.ndarray, s2: np.ndarray, alpha: float) -> np.ndarray:
    """Kim and Baldwin's equation 1, as printed. α rescales it, so cannot change the winner."""
    return (alpha * s1 + s1) * ((1 - alpha) * s2 + s2) / 2


def s_b(s1: np.ndarray, s2: np.ndarray, alpha: float) -> np.ndarray:
    """Their equation 2, the F-score, with its denominator's (1 − αS2) read as (1 − α)S2."""
    modifier, head = s1 + alpha * s1, s2 + (1 - alpha) * s2
    return 2 * modifier * head / (modifier + head)


def weighted_product(s1: np.ndarray, s2: np.ndarray, alpha: float) -> np.ndarray:
    """Only the head counts at α = 0, only the modifier at 1, and at 0.5 it ranks as S_A does."""
    return s1 ** (2 * alpha) * s2 ** (2 * (1 - alpha))


FORMULAS = {"a": s_a, "b": s_b, "weighted": weighted_product}


@dataclass(frozen=True)
class WordNetSettings:
    """The defaults are the paper's best version."""

    measure: str = "wup"
    formula: str = "a"
    alpha: float = 0.5
    neighbours: int = 1
    bootstrap: float | None = None
    """The similarity from which a newly labelled compound joins the training set."""

    def __post_init__(self) -> None:
        rules = {
            "measure": (self.measure in MEASURES, f"one of {', '.join(MEASURES)}"),
            "formula": (self.formula in FORMULAS, f"one of {', '.join(FORMULAS)}"),
            "alpha": (0 <= self.alpha <= 1, "from 0 to 1"),
            "neighbours": (self.neighbours >= 1, "1 or more"),
            "bootstrap": (self.bootstrap is None or 0 < self.bootstrap < math.inf, "above 0"),
        }
        for name, (holds, expected) in rules.items():
            if not holds:
                raise ParaphraserError(f"{name} must be {expected}, not {getattr(self, name)!r}.")
