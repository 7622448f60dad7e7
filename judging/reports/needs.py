"""Taking these ratings as a pilot: how large the next study has to be."""

from dataclasses import dataclass

import numpy as np

from judging.reports.arrays import Arrays
from judging.reports.plan import Plan
from judging.reports.results import Results
from judging.stats import planning
from judging.stats.estimate import mean_by
from judging.stats.planning import Spread
from judging.stats.variance_filter import sample_sd

PANEL_SIZES = (2, 3, 5, 10, 20)


@dataclass(frozen=True)
class Need:
    """Prompts needed with this many judges an item. Categories have no mean or difference."""

    judges: int
    for_alpha: int
    for_mean: int | None
    for_difference: int | None


@dataclass(frozen=True)
class Needs:
    width: float
    difference: float | None
    rows: tuple[Need, ...] = ()
    reason: str | None = None


def needs_of(data: Arrays, plan: Plan, level: str, results: Results) -> Needs:
    alpha, sizes = results.alpha[level], data.ratings.by_item.sizes
    difference = (plan.difference or data.span / 16) if data.numeric else None
    prompts = len(np.unique(data.item_prompt[sizes >= 2]))
    if alpha.value is None or alpha.low is None or alpha.high is None or prompts < 5:
        reason = "Planning needs an interval for alpha, and five prompts rated by two judges."
        return Needs(plan.width, difference, reason=reason)
    pilot_judges = float(sizes[sizes >= 2].mean())
    pilot = (alpha.value, alpha.high - alpha.low, prompts, pilot_judges)
    mean, gap = spreads(data, results)
    rows = tuple(
        Need(
            judges,
            planning.prompts_for_alpha(*pilot, judges, plan.width),
            planning.prompts_for_mean(mean, judges, difference) if difference else None,
            planning.prompts_for_difference(gap, judges, difference) if difference else None,
        )
        for judges in sorted({*PANEL_SIZES, round(pilot_judges)})
    )
    return Needs(plan.width, difference, rows)


def spreads(data: Arrays, results: Results) -> tuple[Spread, Spread]:
    """Of one system's mean on a prompt, and of the difference between two systems' means."""
    tally = data.ratings.by_item
    rated = tally.sizes > 0
    judges = float(1 / (1 / tally.sizes[rated]).mean())
    systems = [system for system in results.systems if len(system.correlations.by_prompt) > 1]
    if systems:
        variance = np.mean([system.correlations.by_prompt["mean"].var() for system in systems])
        per_prompt = np.mean([max(system.outputs / system.prompts, 1) for system in systems])
    else:
        prompts, position = np.unique(data.item_prompt[rated], return_inverse=True)
        variance = mean_by(position, data.item_means[rated], len(prompts)).var(ddof=1)
        per_prompt = rated.sum() / len(prompts)
    noise = float(np.nanmean(sample_sd(tally) ** 2) / (judges * per_prompt))
    gaps = [test.sd**2 for test in results.comparisons if test.system is None and test.sd]
    # With no second system in the pilot, take one that is unrelated to the first: the costly case.
    gap_variance = np.mean(gaps) if gaps else 2 * variance
    return Spread(float(variance), noise, judges), Spread(float(gap_variance), 2 * noise, judges)
