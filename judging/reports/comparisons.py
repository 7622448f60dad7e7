"""Whether one system, or one rank, is really rated better than another."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from judging.reports.arrays import Arrays
from judging.reports.scores import Scored
from judging.stats.estimate import Estimate, mean_over_prompts, undefined
from judging.stats.permutation import effect_size, holm, paired_permutation_p

SIGNIFICANCE = 0.05
# Beyond these, Holm's correction leaves a test with 9,999 draws no p-value below 0.05.
MOST_COMPARED_SYSTEMS = 30
COMPARED_RANKS = 5


@dataclass(frozen=True)
class Comparison:
    """First minus second, on the scale as the judges saw it, over the prompts that both have.

    `system` is set where two of its ranks are compared. `better` is set where `p_holm` is at
    most 0.05. `sd` is that of the differences from prompt to prompt.
    """

    system: str | None
    first: str
    second: str
    prompts: int
    difference: Estimate
    sd: float | None = None
    effect_size: float | None = None
    p: float | None = None
    p_holm: float | None = None
    better: str | None = None


def compare_all(data: Arrays, systems: dict[str, Scored], seed: int) -> tuple[Comparison, ...]:
    """The pairs of systems are one family of tests, and each system's pairs of ranks another."""
    if not data.numeric or len(systems) > MOST_COMPARED_SYSTEMS:
        return ()
    found = compare_family(data, None, systems, seed)
    for name, scored in systems.items():
        ranks = {f"rank {rank:.0f}": scored.at_rank(rank) for rank in scored.ranks[:COMPARED_RANKS]}
        found += compare_family(data, name, ranks, seed)
    return tuple(found)


def compare_family(
    data: Arrays, system: str | None, sides: dict[str, Scored], seed: int
) -> list[Comparison]:
    def compare(first: str, second: str) -> Comparison:
        pair = (sides[first], sides[second])
        (ours, our_means), (theirs, their_means) = (
            side.by_prompt for side in (to_same_depth(*pair) if system is None else pair)
        )
        shared, here, there = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        if len(shared) < 2:
            reason = "Fewer than two prompts have a rating on both sides."
            return Comparison(system, first, second, len(shared), undefined(reason))
        gaps = our_means[here] - their_means[there]
        return Comparison(
            *(system, first, second, len(shared)),
            difference=mean_over_prompts(gaps, shared, (-data.span, data.span)),
            sd=float(gaps.std(ddof=1)),
            effect_size=effect_size(gaps),
            p=paired_permutation_p(gaps, seed),
        )

    family = [compare(*pair) for pair in combinations(sides, 2)]
    adjusted = iter(holm(np.array([test.p for test in family if test.p is not None])))
    return [test if test.p is None else decided(data, test, next(adjusted)) for test in family]


def to_same_depth(first: Scored, second: Scored) -> tuple[Scored, ...]:
    """A system is not marked down for giving a third choice where its rival gave only one."""
    if not len(first.ranks) or not len(second.ranks) or first.ranks[-1] == second.ranks[-1]:
        return first, second
    depth = min(first.ranks[-1], second.ranks[-1])
    return tuple(side.select(side.outputs.rank <= depth) for side in (first, second))


def decided(data: Arrays, test: Comparison, p_holm: float) -> Comparison:
    first_ahead = ((test.difference.value or 0) > 0) != data.scale.lower_is_better
    ahead = test.first if first_ahead else test.second
    return replace(test, p_holm=float(p_holm), better=ahead if p_holm <= SIGNIFICANCE else None)
