"""From a pilot, how large a study has to be."""

import math
from dataclasses import dataclass

from scipy.special import ndtri

from judging.stats.estimate import UPPER_QUANTILE

POWER = 0.8
# Below this the normal approximations behind these sums promise too much.
FEWEST_PROMPTS = 10


@dataclass(frozen=True)
class Spread:
    """The variance of a figure from prompt to prompt in the pilot.

    `noise` is the part of `variance` that came from having only `judges` ratings an item.
    """

    variance: float
    noise: float
    judges: float

    def with_judges(self, judges: int) -> float:
        noise = min(self.noise, self.variance)
        return self.variance - noise + noise * self.judges / judges


def prompts_for_alpha(
    alpha: float, pilot_width: float, prompts: int, pilot_judges: float, judges: int, width: float
) -> int:
    """Scales the pilot's interval by Fisher's variance of an intraclass correlation."""

    def variance(k: float) -> float:
        return (1 + (k - 1) * max(alpha, 0)) ** 2 / (k * (k - 1))

    return enough(prompts * (pilot_width / width) ** 2 * variance(judges) / variance(pilot_judges))


def prompts_for_mean(spread: Spread, judges: int, margin: float) -> int:
    """For a 95% interval of the mean ± margin."""
    return enough(ndtri(UPPER_QUANTILE) ** 2 * spread.with_judges(judges) / margin**2)


def prompts_for_difference(spread: Spread, judges: int, difference: float) -> int:
    """For a paired test at 5% to find a true difference of this size four times in five."""
    z = ndtri(UPPER_QUANTILE)
    # The last term is Guenther's allowance for estimating the variance.
    return enough((z + ndtri(POWER)) ** 2 * spread.with_judges(judges) / difference**2 + z**2 / 2)


def enough(prompts: float) -> int:
    return max(math.ceil(prompts), FEWEST_PROMPTS)
