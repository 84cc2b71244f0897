"""Tests of whether two models differ, or a model and guessing, by more than chance."""

import math
from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, Ints, Mask, dot
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.intervals import z_for
from evaldesk.core.inference.sampled.spread import Spread, spread_of
from evaldesk.core.metrics.values import Value
from evaldesk.core.sorting import stable_order
from evaldesk.core.thresholds.ranked import Ranked


@dataclass(frozen=True)
class Difference:
    value: float
    low: float | None = None
    high: float | None = None
    z: float | None = None
    p: float | None = None


def _placements(scores: Floats, is_positive: Mask, sampling: Sampling) -> Floats:
    """For each row, the share of the other class with which it is in the right order; a tie counts half."""
    result = np.empty(len(scores))
    order = stable_order(scores)
    positive = is_positive[order]
    positive_rows = order[positive]
    negative_rows = order[~positive]
    positives = scores[positive_rows]
    negatives = scores[negative_rows]

    def share_below(ascending: Floats, others: Floats, other_rows: Ints) -> Floats:
        return Ranked.in_order(others, sampling[other_rows]).share_below(ascending)

    result[positive_rows] = share_below(positives, negatives, negative_rows)
    result[negative_rows] = 1 - share_below(negatives, positives, positive_rows)
    return result


def paired_delong(
    first: Floats, second: Floats, is_positive: Mask, sampling: Sampling, lower_is_positive: bool, level: float
) -> Difference | None:
    """The second model's AUC less the first's, on the rows that both scored. None without both classes."""
    both = ~np.isnan(first) & ~np.isnan(second)
    first, second, is_positive = first[both], second[both], is_positive[both]
    sampling = sampling[both]
    weights = sampling.times(np.ones(len(first)))
    positives, negatives = (float(weights[side].sum()) for side in (is_positive, ~is_positive))
    if not positives or not negatives:
        return None
    gaps = _placements(second, is_positive, sampling) - _placements(first, is_positive, sampling)
    if lower_is_positive:
        gaps *= -1
    value = dot(gaps[is_positive], weights[is_positive]) / positives
    if not sampling.is_plain:
        influences = [(gaps[is_positive] - value) / positives, (gaps[~is_positive] - value) / negatives]
        return _sampled_difference(value, spread_of(influences, [sampling[is_positive], sampling[~is_positive]]), level)
    if min(positives, negatives) < 2:
        return Difference(value)

    def variance_of_mean(side: Mask, size: float) -> float:
        return dot((gaps[side] - value) ** 2, weights[side]) / (size - 1) / size

    se = math.sqrt(variance_of_mean(is_positive, positives) + variance_of_mean(~is_positive, negatives))
    if se < 1e-15:
        return _without_error(value)
    half = z_for(level) * se
    z = value / se
    return Difference(value, low=value - half, high=value + half, z=z, p=math.erfc(abs(z) / math.sqrt(2)))


def _sampled_difference(value: float, spread: Spread, level: float) -> Difference:
    if not spread.is_known:
        return Difference(value)
    se = math.sqrt(spread.variance)
    if se < 1e-15:
        return _without_error(value)
    half = z_for(level) * spread.error(level)
    return Difference(value, low=value - half, high=value + half, z=value / se, p=spread.p(value))


def _without_error(value: float) -> Difference:
    return Difference(0.0, low=0.0, high=0.0, z=0.0, p=1.0) if abs(value) < 1e-15 else Difference(value)


def chi_square_p(statistic: float) -> float:
    """With one degree of freedom."""
    return math.erfc(math.sqrt(statistic / 2))


def mcnemar_p(fixed: int, broken: int) -> float:
    """The exact two-sided test that a row is as likely to be fixed as broken."""
    from scipy.special import betainc

    fewer, more = sorted((fixed, broken))
    return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def unpaired_delong(old: Value, new: Value, units: tuple[int, int], level: float) -> Difference | None:
    """The AUC of some rows less that of others, with Welch's degrees of freedom for so many rows or clusters."""
    if old.value is None or new.value is None:
        return None
    value = new.value - old.value
    if old.se is None or new.se is None or min(units) < 2:
        return Difference(value)
    variances = (old.se**2, new.se**2)
    if sum(variances) < 1e-30:
        return _without_error(value)
    degrees = sum(variances) ** 2 / sum(each**2 / (size - 1) for each, size in zip(variances, units, strict=True))
    return _sampled_difference(value, Spread(sum(variances), degrees + 1), level)
