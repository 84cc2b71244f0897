"""Tests of whether two models, or a group and the rest, differ by more than chance."""

import math
from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.intervals import z_for
from evaldesk.core.sweep import Ranked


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
    order = np.argsort(scores)  # searching for sorted scores is several times quicker
    for own, reverse in ((is_positive, False), (~is_positive, True)):
        other, rows = Ranked.of(scores, ~own, counts), order[own[order]]
        share = (other.below(scores[rows]) / 2 + other.below(scores[rows], inclusive=True) / 2) / other.total
        result[rows] = 1 - share if reverse else share
    return result


def paired_delong(
    first: Floats, second: Floats, is_positive: Mask, counts: Ints | None, lower_is_positive: bool, level: float
) -> Difference | None:
    """The second model's AUC less the first's, on the rows that both scored. None without both classes."""
    both = ~np.isnan(first) & ~np.isnan(second)
    first, second, is_positive = first[both], second[both], is_positive[both]
    counts = None if counts is None else counts[both]
    weights = np.ones(len(first)) if counts is None else counts.astype(np.float64)
    sizes = [float(weights[side].sum()) for side in (is_positive, ~is_positive)]
    if not min(sizes):
        return None
    gaps = _placements(second, is_positive, counts) - _placements(first, is_positive, counts)
    gaps *= -1 if lower_is_positive else 1
    value = float(gaps[is_positive] @ weights[is_positive]) / sizes[0]
    if min(sizes) < 2:
        return Difference(value)
    sides = zip((is_positive, ~is_positive), sizes, strict=True)
    se = math.sqrt(sum(float((gaps[side] - value) ** 2 @ weights[side]) / (size - 1) / size for side, size in sides))
    if se < 1e-15:
        return Difference(0.0, 0.0, 0.0, 0.0, 1.0) if abs(value) < 1e-15 else Difference(value)
    half = z_for(level) * se
    return Difference(value, value - half, value + half, value / se, math.erfc(abs(value / se) / math.sqrt(2)))


def mcnemar_p(fixed: int, broken: int) -> float:
    """The exact two-sided test that a row is as likely to be fixed as broken."""
    from scipy.special import betainc

    fewer, more = sorted((fixed, broken))
    return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def excess_errors_p(errors: int, rows: int, all_errors: int, all_rows: int) -> float:
    """Fisher's exact one-sided test that a group has more than its share of all errors."""
    from scipy.special import gammaln

    if errors * all_rows <= all_errors * rows:
        return 1.0  # at or below its share, which nobody would point out
    share = rows / all_rows
    spread = math.sqrt(all_errors * share * (1 - share) * (1 - all_errors / all_rows))
    if spread > 100 or all_rows > 10**10:  # the normal curve is as good here, and the terms are too many to add
        return math.erfc((errors - 0.5 - all_errors * share) / spread / math.sqrt(2)) / 2

    def log_choose(n: float, k: Floats | float) -> Floats:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    tail = np.arange(errors, min(rows, all_errors, errors + 30 + int(8 * spread)) + 1, dtype=np.float64)
    terms = log_choose(all_errors, tail) + log_choose(all_rows - all_errors, rows - tail) - log_choose(all_rows, rows)
    return min(1.0, float(np.exp(terms).sum()))
