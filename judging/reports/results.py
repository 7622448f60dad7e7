"""The figures that are given twice: for all items, and for those that the filter keeps."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from judging.reports.agreement import alphas
from judging.reports.arrays import Arrays
from judging.reports.comparisons import Comparison, compare_all
from judging.reports.scores import score_outputs
from judging.reports.systems import (
    Correlations,
    System,
    by_system,
    correlate,
    describe_system,
    prompt_means,
)
from judging.stats.estimate import Estimate, Mask


@dataclass(frozen=True)
class Results:
    """`across_systems` takes all systems' scores as one metric's, where there are several."""

    alpha: dict[str, Estimate]
    systems: tuple[System, ...]
    comparisons: tuple[Comparison, ...]
    across_systems: Correlations | None
    prompt_means: pd.DataFrame


def results_of(data: Arrays, dropped: Mask, level: str, seed: int) -> Results:
    scored = score_outputs(data, dropped)
    systems = by_system(data, scored)
    scoring_systems = np.unique(data.outputs.system[~np.isnan(data.outputs.score)])
    return Results(
        alpha=alphas(data.ratings.by_item.select(~dropped), data.scale, level),
        systems=tuple(describe_system(data, name, part) for name, part in systems.items()),
        comparisons=compare_all(data, systems, seed),
        across_systems=correlate(data, scored) if len(scoring_systems) > 1 else None,
        prompt_means=prompt_means(data, scored, np.where(dropped, np.nan, data.item_means)),
    )
