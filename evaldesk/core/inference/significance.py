"""Tests of whether two models, or a group and the rest, differ by more than chance."""

import math
from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, Ints, Mask, dot
from evaldesk.core.inference.intervals import z_for
from evaldesk.core.sorting import stable_order
from evaldesk.core.thresholds.sweep import Ranked


@dataclass(frozen=True)
class Difference:
    value: float
    low: float | None = None
    high: float | None = None
    z: float | None = None
    p: float | None = None


def _placements(scores: Floats, is_positive: Mask, counts: Ints | None) -> Floats:
    """For each row, the share of the other class with which it is in the right order; a tie counts half."""
    result = np.empty(len(scores))
    order = stable_order(scores)
    positive = is_positive[order]
    positive_rows = order[positive]
    negative_rows = order[~positive]
    positives = scores[positive_rows]
    negatives = scores[negative_rows]

    def share_below(ascending: Floats, others: Floats, other_rows: Ints) -> Floats:
        other = Ranked(others) if counts is None else Ranked.counted(others, counts[other_rows])
        under, through = other.around(ascending)
        return (under / 2 + through / 2) / other.total

    result[positive_rows] = share_below(positives, negatives, negative_rows)
    result[negative_rows] = 1 - share_below(negatives, positives, positive_rows)
    return result


def paired_delong(
    first: Floats, second: Floats, is_positive: Mask, counts: Ints | None, lower_is_positive: bool, level: float
) -> Difference | None:
    """The second model's AUC less the first's, on the rows that both scored. None without both classes."""
    both = ~np.isnan(first) & ~np.isnan(second)
    first, second, is_positive = first[both], second[both], is_positive[both]
    counts = None if counts is None else counts[both]
    weights = np.ones(len(first)) if counts is None else counts.astype(np.float64)
    positives, negatives = (float(weights[side].sum()) for side in (is_positive, ~is_positive))
    if not positives or not negatives:
        return None
    gaps = _placements(second, is_positive, counts) - _placements(first, is_positive, counts)
    if lower_is_positive:
        gaps *= -1
    value = dot(gaps[is_positive], weights[is_positive]) / positives
    if min(positives, negatives) < 2:
        return Difference(value)

    def variance_of_mean(side: Mask, size: float) -> float:
        return dot((gaps[side] - value) ** 2, weights[side]) / (size - 1) / size

    se = math.sqrt(variance_of_mean(is_positive, positives) + variance_of_mean(~is_positive, negatives))
    if se < 1e-15:
        return Difference(0.0, low=0.0, high=0.0, z=0.0, p=1.0) if abs(value) < 1e-15 else Difference(value)
    half = z_for(level) * se
    z = value / se
    return Difference(value, low=value - half, high=value + half, z=z, p=math.erfc(abs(z) / math.sqrt(2)))


def chi_square_p(statistic: float) -> float:
    """With one degree of freedom."""
    return math.erfc(math.sqrt(statistic / 2))


def mcnemar_p(fixed: int, broken: int) -> float:
    """The exact two-sided test that a row is as likely to be fixed as broken."""
    from scipy.special import betainc

    fewer, more = sorted((fixed, broken))
    return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def excess_errors_p(errors: int, rows: int, all_errors: int, all_rows: int) -> float:
    """Fisher's exact one-sided test that a group has more than its share of all errors."""
    errors, rows, all_errors, all_rows = map(int, (errors, rows, all_errors, all_rows))  # products pass 64 bits
    if errors * all_rows <= all_errors * rows:
        return 1.0  # at or below its share, which nobody would point out
    expected = all_errors * rows / all_rows
    spread = math.sqrt(expected * (all_rows - rows) / all_rows * (all_rows - all_errors) / all_rows)
    if spread > 100:  # the normal curve is as good here, and the terms are too many to add
        return math.erfc((errors - 0.5 - expected) / spread / math.sqrt(2)) / 2
    reach = 200 + int(40 * spread)  # further from the mean than this, a count has no chance to speak of
    if errors > expected + reach:
        return 0.0
    # Each count's chance follows from the last one's, where logarithms of factorials would cancel for huge counts.
    spare = all_rows - all_errors - rows
    first = max(0, -spare, int(expected) - reach)
    last = min(rows, all_errors, errors + reach)
    counts = np.arange(first, last)
    ratios = (all_errors - counts) / (counts + 1) * ((rows - counts) / (spare + counts + 1))
    logs = np.concatenate([[0.0], np.cumsum(np.log(ratios))])
    chances = np.exp(logs - logs.max())
    return float(chances[errors - first :].sum() / chances.sum())
