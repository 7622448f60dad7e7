"""How often the 95% intervals hold the truth, and how often the system test cries wolf.

    python -m benchmarks.coverage [--runs 2000] [--seed 1]

All ratings are simulated: a judge sees an item's true quality plus normal noise, and cuts what
they see into five points of unequal width. The true alpha comes from numerical integration.
"""

import argparse
import itertools
import sys

import numpy as np
from scipy.special import ndtr
from tqdm import tqdm

from judging.stats.alpha import alpha
from judging.stats.estimate import Estimate, Floats, mean_over_prompts
from judging.stats.permutation import paired_permutation_p
from judging.stats.tally import Ratings

CUTS = np.array([-1.1, -0.4, 0.2, 0.9])
LEVELS = ("nominal", "ordinal", "interval")
# (judges, the share of what a judge sees that is the item's true quality)
PANELS = ((5, 0.5), (3, 0.8))


def true_alpha(level: str, signal: float) -> float:
    quality, weight = np.polynomial.hermite_e.hermegauss(120)
    below = ndtr((CUTS - np.sqrt(signal) * quality[:, None]) / np.sqrt(1 - signal))
    chances = np.diff(below, prepend=0, append=1)
    together = chances.T @ (chances * weight[:, None]) / weight.sum()
    margins = together.sum(axis=0)
    position = np.cumsum(margins) - margins / 2 if level == "ordinal" else np.arange(5)
    distance = 1 - np.eye(5) if level == "nominal" else np.subtract.outer(position, position) ** 2
    return float(1 - (together * distance).sum() / (margins @ distance @ margins))


def rate(random: np.random.Generator, quality: Floats, judges: int, signal: float) -> Floats:
    noise = random.normal(size=(*quality.shape, judges))
    seen = np.sqrt(signal) * quality[..., None] + np.sqrt(1 - signal) * noise
    return 1.0 + np.searchsorted(CUTS, seen)


def holds(estimate: Estimate, truth: float) -> bool:
    """A missing interval counts as a miss."""
    if estimate.low is None or estimate.high is None:
        return False
    return estimate.low <= truth <= estimate.high


def alpha_coverage(
    random: np.random.Generator, runs: int, items: int, missing: float, judges: int, signal: float
) -> Floats:
    """For each of `LEVELS`."""
    truths, hits = [true_alpha(level, signal) for level in LEVELS], np.zeros(len(LEVELS))
    item, judge = np.indices((items, judges)).reshape(2, -1)
    for _ in range(runs):
        score = rate(random, random.normal(size=items), judges, signal).ravel()
        score[random.random(len(score)) < missing] = np.nan
        tally = Ratings.of(item, judge, score).by_item
        hits += [holds(alpha(tally, at), truth) for at, truth in zip(LEVELS, truths, strict=True)]
    return hits / runs


def equal_systems(random: np.random.Generator, runs: int, prompts: int) -> tuple[float, float]:
    """The test's false-positive rate, and the coverage of a system's mean.

    Two equally good systems give three outputs a prompt, and some prompts are harder for both.
    """
    truth, alarms, hits = 5 - ndtr(CUTS).sum(), 0, 0
    prompt = np.repeat(np.arange(prompts), 3)
    for _ in range(runs):
        quality = random.normal(size=(prompts, 1)) + random.normal(size=(2, prompts, 3))
        first, second = rate(random, quality / np.sqrt(2), 3, 0.5).mean(axis=-1)
        seed = int(random.integers(2**31))
        alarms += paired_permutation_p((first - second).mean(axis=1), seed) <= 0.05
        hits += holds(mean_over_prompts(first.ravel(), prompt), truth)
    return alarms / runs, hits / runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random, runs = np.random.default_rng(options.seed), options.runs
    cases = list(itertools.product(PANELS, (50, 150), (0, 0.3)))
    rates = [
        alpha_coverage(random, runs, items, missing, *panel)
        for panel, items, missing in tqdm(cases, leave=False, disable=None)
    ]
    print("| Judges | True ordinal alpha | Items | Missing | Nominal | Ordinal | Interval |")
    print("|---|---|---|---|---|---|---|")
    for ((judges, signal), items, missing), row in zip(cases, rates, strict=True):
        cells = " | ".join(f"{share:.1%}" for share in row)
        truth = true_alpha("ordinal", signal)
        print(f"| {judges} | {truth:.2f} | {items} | {missing:.0%} | {cells} |")
    print("\n| Prompts | False positives at 5% | Coverage of a system's mean |\n|---|---|---|")
    for prompts in (50, 150):
        alarms, covered = equal_systems(random, 2 * runs, prompts)
        print(f"| {prompts} | {alarms:.1%} | {covered:.1%} |")
    if not 0.93 <= np.min(rates) <= np.max(rates) <= 0.97:
        sys.exit("Some of alpha's coverage lies outside 93–97%.")


if __name__ == "__main__":
    main()
