"""A metric's change from one model to another, with its interval, and with a test where it has one."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Floats, Mask
from evaldesk.core.data.confusion import Crossed
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.group_tests import excess_errors_p
from evaldesk.core.inference.intervals import z_for
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.inference.sampled.spread import spread_of
from evaldesk.core.inference.significance import mcnemar_p
from evaldesk.core.metrics.measure import NO_ROWS, of_cells
from evaldesk.core.metrics.scores.of_rows import Linearised
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Basis, Value, undefined

# For each rate that is tested by itself, the cells of `Crossed` in which it gains and loses.
GAINS = {
    "recall": Crossed(1, -1, 0, 0, 0, 0, 0, 0),
    "specificity": Crossed(0, 0, 0, 0, -1, 1, 0, 0),
    "accuracy": Crossed(1, -1, 0, 0, -1, 1, 0, 0),
}
_DIFFERING = (0, 1, 4, 5)
# Rows are right or wrong: fixed, right under both models, broken, wrong under both.
RIGHT_GAINS = (1, 0, -1, 0)


def without_change(old: Value, new: Value) -> Value | None:
    """The reason why there is no change to give, if either value is undefined."""
    return next((undefined(each.undefined) for each in (new, old) if each.undefined), None)


def paired_p(sample: Sample, gains: Sequence[float], *, is_plain: bool) -> float | None:
    """McNemar's exact test, or its sandwich form where the rows have weights or clusters."""
    if not is_plain:
        return sample.contrast_p(gains)
    signs = np.array(gains)
    return mcnemar_p(int(sample.rows[signs > 0].sum()), int(sample.rows[signs < 0].sum()))


def change_of_cells(key: str, sample: Sample, terms: Terms, *, is_plain: bool, interval: bool = True) -> Value:
    """Of a metric of four counts. The sample has the cells of `Crossed`."""
    crossed = Crossed(*sample.totals.tolist())
    old, new = (of_cells(key, cells, terms, draws=0) for cells in (crossed.old, crossed.new))
    if old.value is None or new.value is None:
        return without_change(old, new) or old
    value = new.value - old.value
    found = Value(value, basis=new.basis)
    if key in GAINS and found.basis is Basis.OBSERVED:
        found = replace(found, p=paired_p(sample, GAINS[key], is_plain=is_plain))

    def statistic(tables: Floats) -> Floats:
        drawn = Crossed(*tables)
        return TWO_CLASS_METRICS[key].of(drawn.new, terms) - TWO_CLASS_METRICS[key].of(drawn.old, terms)

    ends = sample.change_interval(statistic, value, terms.level, _DIFFERING, among=None) if interval else None
    return replace(found, low=ends[0], high=ends[1]) if ends else found


def right_or_not(old_right: Mask, new_right: Mask, sampling: Sampling) -> Sample:
    """With the cells of `RIGHT_GAINS`."""
    return Sample.of_rows(2 * ~new_right + (old_right == new_right), sampling, weight_ratio=1.0)


def change_in_share_right(sample: Sample, level: float, *, is_plain: bool) -> Value:
    if not sample.totals.any():
        return undefined(NO_ROWS)

    def statistic(tables: Floats) -> Floats:
        return np.asarray((tables[0] - tables[2]) / tables.sum(axis=0))

    value = float(statistic(sample.totals))
    low, high = sample.change_interval(statistic, value, level, differing=(0, 2), among=range(4)) or (None, None)
    return Value(value, low, high, p=paired_p(sample, RIGHT_GAINS, is_plain=is_plain))


def change_of_rows(
    old: Linearised, new: Linearised, sampling: Sampling, level: float, strata: Mask | None = None
) -> Value:
    """From each row's move of the difference, and half a row more that moves it as far as any moves either model."""
    moves = new.moves - old.moves
    parts = [slice(None)] if strata is None else [strata, ~strata]
    spread = spread_of([moves[part] for part in parts], [sampling[part] for part in parts])
    value = new.value - old.value
    if not spread.is_known:
        return Value(value)
    pull = max(float(np.abs(each.moves * sampling.weights_of_one).max()) for each in (old, new))
    half = z_for(level) * spread._replace(variance=spread.variance + pull**2 / 2).error(level)
    return Value(value, value - half, value + half)


def change_between(old: Value, new: Value) -> Value:
    """Of independent rows. Newcombe's method adds, in squares, the two intervals' reaches toward each end."""
    if old.value is None or new.value is None:
        return without_change(old, new) or old
    value = new.value - old.value
    if old.low is None or old.high is None or new.low is None or new.high is None:
        return Value(value, basis=new.basis)
    low = value - math.hypot(new.value - new.low, old.high - old.value)
    high = value + math.hypot(new.high - new.value, old.value - old.low)
    return Value(value, low, high, basis=new.basis)


def p_between(old: Value, new: Value, level: float, *, is_plain: bool) -> float | None:
    """Of two proportions of independent rows: twice Fisher's one-sided p, or else that which the interval implies."""
    if is_plain and old.fraction and new.fraction:
        (hits, trials), (other_hits, other_trials) = old.fraction, new.fraction
        together = int(hits + other_hits), int(trials + other_trials)
        one_sided = min(excess_errors_p(int(own), int(rows), *together) for own, rows in (old.fraction, new.fraction))
        return min(1.0, 2 * one_sided)
    change = change_between(old, new)
    if change.value is None or change.low is None or change.high is None:
        return None
    reach = change.value - change.low if change.value > 0 else change.high - change.value
    return math.erfc(z_for(level) * abs(change.value) / reach / math.sqrt(2)) if reach else None


def sure_part(change: Value, level: float) -> float:
    """The change where it is beyond chance, and else 0. Its test decides, or without one its interval."""
    if change.p is not None:
        is_sure = change.p < 1 - level
    else:
        is_sure = change.low is not None and change.high is not None and not change.low <= 0 <= change.high
    return (change.value or 0.0) if is_sure else 0.0
