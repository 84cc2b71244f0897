"""How well scores order the rows, whatever the threshold: ROC AUC and average precision."""

import math

import numpy as np

from evaldesk.core.arrays import Floats, dot
from evaldesk.core.inference.intervals import on_logit_scale, wilson
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep


def roc_auc(sweep: Sweep, terms: Terms) -> Value:
    """Ties count half. The error is DeLong's, from the share of the other class that each row outranks."""
    positives = sweep.positives.total
    negatives = sweep.negatives.total
    scores, counts = sweep.positives.distinct()
    under, through = sweep.negatives.around(scores)
    outranked = (under + (through - under) / 2) / negatives
    area = min(1.0, dot(counts, outranked) / positives)
    value = 1 - area if sweep.lower_is_positive else area
    if min(positives, negatives) < 2:
        return Value(value)

    # All negatives between two neighbouring positive scores share one placement, so they are taken as a run.
    above = (positives - np.concatenate([[0], np.cumsum(counts)])) / positives
    between = np.append(under, negatives) - np.insert(through, 0, 0)
    tied = (above[:-1] + above[1:]) / 2
    spread_positive = dot(counts, (outranked - area) ** 2)
    spread_negative = dot(between, (above - area) ** 2) + dot(through - under, (tied - area) ** 2)
    se = math.sqrt(spread_positive / (positives - 1) / positives + spread_negative / (negatives - 1) / negatives)
    if se > 1e-15 and 0 < value < 1:
        return Value(value, *on_logit_scale(value, se, terms.level), se=se)
    # Perfect separation, or nothing but ties, has no DeLong error, and yet is no certainty.
    pairs = min(positives, negatives)
    low, high = wilson(value * pairs, pairs, terms.level)
    return Value(value, float(low), float(high), se=se)


def average_precision(sweep: Sweep, terms: Terms) -> Value:
    """The step sum. Its interval is Boyd, Eng and Page's: a proportion of the positives, on the logit scale."""
    positives = sweep.positives.total
    scores, counts = sweep.positives.distinct()
    observed = sweep.cells_along(scores)
    cells = terms.restated(observed)
    precision: Floats = cells.tp / cells.flagged
    value = min(1.0, dot(counts, precision) / positives)
    if positives < 2:
        return Value(value)
    if value > 1 - 1e-12:
        low, _ = map(float, wilson(positives, positives, terms.level))
        high = 1.0
    else:
        low, high = on_logit_scale(value, math.sqrt(value * (1 - value) / positives), terms.level)
    if terms.prevalence is not None:
        # Each negative may now stand for many, so the doubt about the false positive rate is added to the positives'.
        rates = wilson(observed.fp, sweep.negatives.total, terms.level)
        best, worst = (dot(counts, cells.tp / (cells.tp + rate * cells.negatives)) / positives for rate in rates)
        low = value * math.exp(-math.hypot(math.log(low / value), math.log(worst / value)))
        high = min(1.0, value + math.hypot(high - value, best - value))
    return Value(value, low, high)
