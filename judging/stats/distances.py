"""Distances between ratings.

Each function gives, for every cell of a tally, the summed distance from its value to all the
ratings in its row. None builds a table of all pairs of values, which for scores with two decimals
would hold a hundred million entries.
"""

from collections.abc import Callable

import numpy as np

from judging.stats.estimate import Floats, divide
from judging.stats.tally import Tally

Distance = Callable[[Tally], Floats]


def nominal(tally: Tally) -> Floats:
    return tally.sizes[tally.row] - tally.count


def squared(tally: Tally) -> Floats:
    value = above_lowest_in_row(tally)
    deviation = (value - divide(tally.row_sums(value), tally.sizes)[tally.row]) ** 2
    return tally.sizes[tally.row] * deviation + tally.row_sums(deviation)[tally.row]


def absolute(tally: Tally) -> Floats:
    def above_less_below(weight: Floats) -> Floats:
        row_ends = np.cumsum(tally.row_sums(weight))
        running = np.cumsum(tally.count * weight)
        return 2 * (row_ends[tally.row] - running) - tally.row_sums(weight)[tally.row]

    value = above_lowest_in_row(tally)
    return above_less_below(value) - value * above_less_below(np.ones_like(value))


def above_lowest_in_row(tally: Tally) -> Floats:
    """Shifting each row keeps sums small, and makes a unanimous row's distance exactly zero."""
    value = tally.values[tally.code]
    cells = np.bincount(tally.row, minlength=tally.rows)
    return value - value[(np.cumsum(cells) - cells)[tally.row]]


def ratio(tally: Tally) -> Floats:
    """((c - k) / (c + k))², for values of zero and up."""
    cells = np.bincount(tally.row)
    if cells @ cells <= 200 * len(tally.row):
        return pair_by_pair(tally, lambda c, k: ((c - k) / (c + k)) ** 2)
    # Long rows: 4ck / (c + k)² = 4 ∫ (ct e^-ct)(kt e^-kt) d(log t), which separates c from k.
    # At this step the trapezoid rule is right to about 1e-13.
    step, positive = 0.25, tally.values[tally.values > 0]
    zero = tally.values[tally.code] == 0
    likeness = zero * tally.row_sums(zero.astype(float))[tally.row]
    for t in np.exp(np.arange(-17 - np.log(positive[-1]), 4 - np.log(positive[0]), step)):
        term = (tally.values * t * np.exp(-tally.values * t))[tally.code]
        likeness += 4 * step * term * tally.row_sums(term)[tally.row]
    return np.where(cells[tally.row] > 1, tally.sizes[tally.row] - likeness, 0)


def masi(tally: Tally) -> Floats:
    """Passonneau's (2006) distance between sets of labels, which are bit masks here."""

    def distance(first: Floats, second: Floats) -> Floats:
        a, b = first.astype(np.int64), second.astype(np.int64)
        jaccard = np.bitwise_count(a & b) / np.bitwise_count(a | b)
        return 1 - jaccard * np.where((a & b == a) | (a & b == b), 2 / 3, 1 / 3)

    return pair_by_pair(tally, distance)


def disjoint(tally: Tally) -> Floats:
    """1 between different sets of labels that have none in common."""
    return pair_by_pair(tally, lambda a, b: 1.0 * (a.astype(np.int64) & b.astype(np.int64) == 0))


def pair_by_pair(tally: Tally, distance: Callable[[Floats, Floats], Floats]) -> Floats:
    """`distance` only ever sees two different values."""
    value, row = tally.values[tally.code], np.append(tally.row, -1)
    total, first, gap = np.zeros_like(value), np.arange(len(value)), 1
    while len(first := first[row[first + gap] == row[first]]):
        second = first + gap
        apart = distance(value[first], value[second])
        total[first] += apart * tally.count[second]
        total[second] += apart * tally.count[first]
        gap += 1
    return total
