"""How good each system is, by the measures of Dobó (2010, 6.2) and Darbinyan (2010, 6.3)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from judging.reports.agreement import NOT_NUMBERS
from judging.reports.arrays import Arrays
from judging.reports.scores import Scored
from judging.stats import correlation
from judging.stats.estimate import (
    ROUNDING,
    Estimate,
    Floats,
    mean_over_prompts,
    proportion,
    undefined,
)
from judging.stats.kappa import UNKNOWN_JUDGES

MOST_SYSTEMS = 500
MOST_RANKS = 100
# Darbinyan's 1.5, 1.4 … 1.0 on her 1–3 scale, as shares of the range from the good end.
THRESHOLD_SHARES = (0.25, 0.2, 0.15, 0.1, 0.05, 0)
RANK_SETS = {"1st": (1,), "2nd": (2,), "3rd": (3,), "1st or 2nd": (1, 2), "any": ()}
NO_SCORES = "No rated output has a system score."
NOTHING_VARIES = "No prompt has two rated outputs that differ both in score and in rating."
NEGATIVE_WEIGHTS = "KL needs weights of zero and up, and some of these scores are negative."


@dataclass(frozen=True)
class Reach:
    """The share of prompts on which an output at these ranks reaches each threshold."""

    ranks: str
    prompts: int
    shares: tuple[Estimate, ...]


@dataclass(frozen=True)
class Correlations:
    """Means over the prompts that could be compared, then one figure over all outputs.

    `by_prompt` has a row for each prompt with a mean rating: `prompt`, `mean`, and `spearman`,
    `pearson` and `kl`, which are NaN where it could not be compared.
    """

    spearman: Estimate
    pearson: Estimate
    kl: Estimate
    compounds_compared: int
    pooled_spearman: Estimate
    pooled_pearson: Estimate
    by_prompt: pd.DataFrame


@dataclass(frozen=True)
class System:
    name: str
    prompts: int
    outputs: int
    missing_outputs: int
    coverage: Estimate
    mean: Estimate
    standardised_mean: Estimate
    ranks: tuple[int, ...]
    rank_means: tuple[Estimate, ...]
    standardised_rank_means: tuple[Estimate, ...]
    correlations: Correlations
    reach: tuple[Reach, ...]


def by_system(data: Arrays, scored: Scored) -> dict[str, Scored]:
    if len(data.system_names) > MOST_SYSTEMS:
        return {}
    edges = np.searchsorted(scored.outputs.system, np.arange(len(data.system_names) + 1))
    return {
        name: scored.select(slice(edges[i], edges[i + 1]))
        for i, name in enumerate(data.system_names)
    }


def describe_system(data: Arrays, name: str, scored: Scored) -> System:
    outputs, ranks = scored.outputs, scored.ranks[:MOST_RANKS]
    at_ranks = [scored.at_rank(rank) for rank in ranks]
    prompts, given = len(np.unique(outputs.prompt)), outputs.item >= 0
    return System(
        name=name,
        prompts=prompts,
        outputs=int(given.sum()),
        missing_outputs=int((~given).sum()),
        coverage=proportion(len(np.unique(outputs.prompt[given])), prompts),
        mean=raw_mean(data, scored),
        standardised_mean=standardised_mean(data, scored),
        ranks=tuple(map(int, ranks)),
        rank_means=tuple(raw_mean(data, part) for part in at_ranks),
        standardised_rank_means=tuple(standardised_mean(data, part) for part in at_ranks),
        correlations=correlate(data, scored),
        reach=reach(data, scored) if data.numeric else (),
    )


def raw_mean(data: Arrays, scored: Scored) -> Estimate:
    if not data.numeric:
        return undefined(NOT_NUMBERS)
    return mean_over_prompts(scored.mean, scored.outputs.prompt, (data.scale.low, data.scale.high))


def standardised_mean(data: Arrays, scored: Scored) -> Estimate:
    if not data.numeric or not data.ratings.judges_known:
        return undefined(UNKNOWN_JUDGES if data.numeric else NOT_NUMBERS)
    return mean_over_prompts(scored.standardised, scored.outputs.prompt)


def correlate(data: Arrays, scored: Scored) -> Correlations:
    prompts, means = scored.by_prompt
    usable = (scored.outputs.item >= 0) & ~np.isnan(scored.mean + scored.outputs.score)
    group = np.searchsorted(prompts, scored.outputs.prompt[usable])
    judged, given = data.goodness(scored.mean[usable]), scored.outputs.score[usable]
    pairs = (group, judged, given, len(prompts))
    comparable = correlation.varies(group, judged, len(prompts))
    comparable &= correlation.varies(group, given, len(prompts))
    weights = data.scale.low >= 0 and bool((given >= 0).all())
    spearman, pearson, kl = (
        np.where(comparable, figures, np.nan)
        for figures in (
            correlation.spearman_by(*pairs),
            correlation.pearson_by(*pairs),
            correlation.kl_by(*pairs) if weights else np.nan,
        )
    )
    unscored = None if usable.any() else undefined(NO_SCORES if data.numeric else NOT_NUMBERS)
    incomparable = unscored or (None if comparable.any() else undefined(NOTHING_VARIES))
    unweighted = incomparable or (None if weights else undefined(NEGATIVE_WEIGHTS))
    columns = {"mean": means, "spearman": spearman, "pearson": pearson, "kl": kl}
    return Correlations(
        spearman=incomparable or mean_over_prompts(spearman, prompts, (-1, 1)),
        pearson=incomparable or mean_over_prompts(pearson, prompts, (-1, 1)),
        kl=unweighted or mean_over_prompts(kl, prompts, (0, np.inf)),
        compounds_compared=int(comparable.sum()),
        pooled_spearman=unscored or correlation.pooled_spearman(judged, given, group),
        pooled_pearson=unscored or correlation.pooled_pearson(judged, given, group),
        by_prompt=pd.DataFrame({"prompt": data.prompt_name(prompts)} | columns),
    )


def thresholds(data: Arrays) -> Floats:
    """On the scale as the judges saw it."""
    return data.goodness(data.scale.high - np.array(THRESHOLD_SHARES) * data.span).round(12)


def reach(data: Arrays, scored: Scored) -> tuple[Reach, ...]:
    """Darbinyan's table 6.5. A prompt with no output at a rank fails there; one whose outputs
    there are unrated or dropped is not counted."""
    prompts, _ = scored.by_prompt
    scored = scored.select(np.isin(scored.outputs.prompt, prompts))
    position, given = np.searchsorted(prompts, scored.outputs.prompt), scored.outputs.item >= 0
    goodness = np.where(given, data.goodness(scored.mean), np.nan)
    bars = data.goodness(thresholds(data)) - ROUNDING * data.span

    def row(name: str, ranks: tuple[int, ...]) -> Reach:
        here = given & np.isin(scored.outputs.rank, ranks) if ranks else given
        best = np.full(len(prompts), np.nan)
        np.fmax.at(best, position[here], goodness[here])
        counted = len(prompts) - int(np.isnan(best[np.unique(position[here])]).sum())
        shares = tuple(proportion(int((best >= bar).sum()), counted) for bar in bars)
        return Reach(name, counted, shares)

    offered = set(scored.ranks)
    return tuple(row(name, ranks) for name, ranks in RANK_SETS.items() if offered >= set(ranks))


def prompt_means(data: Arrays, scored: Scored, item_means: Floats) -> pd.DataFrame:
    """Each named prompt's mean over its items and missing outputs, best first."""
    missing = scored.outputs.item < 0
    prompt = np.append(data.item_prompt, scored.outputs.prompt[missing])
    values = pd.Series(np.append(item_means, scored.mean[missing]))
    means = values.groupby(prompt).mean().dropna().round(12)
    means = means[means.index < (len(data.prompt_names) if data.numeric else 0)]
    means = means.sort_values(ascending=data.scale.lower_is_better, kind="stable")
    return pd.DataFrame({"prompt": data.prompt_names[means.index], "mean": means.to_numpy()})
