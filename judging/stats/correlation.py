"""How closely a system's scores follow the judges: the SemEval-2010 Task 9 measures."""

import numpy as np
from scipy.special import rel_entr

from judging.stats.estimate import (
    ROUNDING,
    Estimate,
    Floats,
    Indices,
    Mask,
    divide,
    jackknife,
    mean_by,
    sum_by,
    undefined,
)

# What the task's scorer puts in place of a zero, which would make the divergence infinite.
ZERO_WEIGHT = 0.001
TINY = np.finfo(float).tiny


def mid_ranks(group: Indices, values: Floats) -> Floats:
    """Ranks that rise with the values inside each group. Ties share their mean rank."""
    distinct, order = np.unique(values, return_inverse=True)
    _, tie, sizes = np.unique(
        group * len(distinct) + order, return_inverse=True, return_counts=True
    )
    return (np.cumsum(sizes) - sizes / 2)[tie]


def varies(group: Indices, values: Floats, groups: int) -> Mask:
    some = np.zeros(groups)
    some[group] = values
    return np.bincount(group[values != some[group]], minlength=groups) > 0


def rescaled(group: Indices, values: Floats, groups: int) -> Floats:
    """At most 1 in size, so that scores as small as probabilities survive being squared."""
    largest = np.full(groups, TINY)
    np.maximum.at(largest, group, np.abs(values))
    return values / largest[group]


def pearson_by(group: Indices, x: Floats, y: Floats, groups: int) -> Floats:
    x, y = rescaled(group, x, groups), rescaled(group, y, groups)
    x, y = x - mean_by(group, x, groups)[group], y - mean_by(group, y, groups)[group]
    spread = np.sqrt(sum_by(group, x * x, groups) * sum_by(group, y * y, groups))
    return np.clip(divide(sum_by(group, x * y, groups), spread), -1, 1)


def spearman_by(group: Indices, x: Floats, y: Floats, groups: int) -> Floats:
    return pearson_by(group, mid_ranks(group, x), mid_ranks(group, y), groups)


def kl_by(group: Indices, judges: Floats, system: Floats, groups: int) -> Floats:
    """KL(judges ‖ system) in bits, for weights of zero and up."""
    system = rescaled(group, np.where(system == 0, ZERO_WEIGHT, system), groups)
    p = divide(judges, sum_by(group, judges, groups)[group])
    q = np.maximum(system / sum_by(group, system, groups)[group], TINY)
    return np.maximum(sum_by(group, rel_entr(p, q), groups) / np.log(2), 0)


def pooled_pearson(x: Floats, y: Floats, prompt: Indices) -> Estimate:
    """One correlation over all outputs. Its interval resamples prompts, on Fisher's z scale."""
    x, y = (rescaled(np.zeros_like(prompt), values, 1) for values in (x, y))
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return undefined("This needs three rated outputs whose scores and ratings both vary.")
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    prompts, cluster = np.unique(prompt, return_inverse=True)
    n, sx, sy, sxx, syy, sxy = (
        term.sum() - sum_by(cluster, term, len(prompts))
        for term in (np.ones_like(x), x, y, x * x, y * y, x * y)
    )
    spread = (n * sxx - sx**2) * (n * syy - sy**2)
    left_out = divide(n * sxy - sx * sy, np.sqrt(np.where(spread > ROUNDING * n**4, spread, 0)))
    value, edge = float(np.clip((x * y).mean(), -1, 1)), 1 - 1e-6
    z = np.arctanh(np.clip(np.append(left_out, value), -edge, edge))
    interval = jackknife(z[-1], z[:-1], unit="prompt")
    if interval.low is None or interval.high is None:
        return Estimate(value, reason=interval.reason)
    return Estimate(value, float(np.tanh(interval.low)), float(np.tanh(interval.high)))


def pooled_spearman(x: Floats, y: Floats, prompt: Indices) -> Estimate:
    together = np.zeros_like(prompt)
    return pooled_pearson(mid_ranks(together, x), mid_ranks(together, y), prompt)
