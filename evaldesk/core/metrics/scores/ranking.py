"""How well scores order the rows, whatever the threshold: ROC AUC and average precision."""

import math
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, dot
from evaldesk.core.data.sampling import Tally, running_sums
from evaldesk.core.inference.intervals import on_logit_scale, wilson
from evaldesk.core.inference.sampled.at_thresholds import weight_ratio
from evaldesk.core.inference.sampled.spread import Spread, spread_of, within_classes
from evaldesk.core.metrics.terms import ClassWeights, Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.ranked import Ranked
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
    if not sweep.is_plain:
        return _sampled_auc(sweep, value, area, terms.level)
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
    return _without_error(value, se, min(positives, negatives), terms.level)


def _without_error(value: float, se: float, pairs: float, level: float) -> Value:
    """Perfect separation, or nothing but ties, has no DeLong error, and yet is no certainty."""
    low, high = wilson(value * pairs, pairs, level)
    return Value(value, min(float(low), value), max(float(high), value), se=se)


def auc_influences(sweep: Sweep, area: float) -> list[Floats]:
    """How far one unit of each row's weight moves the area under which high scores are positive."""
    outranked = sweep.negatives.share_below(sweep.positives.values)
    outranking = 1 - sweep.positives.share_below(sweep.negatives.values)
    return [(outranked - area) / sweep.positives.total, (outranking - area) / sweep.negatives.total]


def _sampled_auc(sweep: Sweep, value: float, area: float, level: float) -> Value:
    spread = spread_of(auc_influences(sweep, area), sweep.samplings)
    if not spread.is_known:
        return Value(value)
    se = math.sqrt(spread.variance)
    if se <= 1e-15 or not 0 < value < 1:
        return _without_error(value, se, spread.units, level)
    unseen = _unseen_share(sweep, weight_ratio(sweep))  # such a row could have ranked anywhere
    low = _wary_ends(value, spread, -value * unseen, level)[0]
    high = _wary_ends(value, spread, (1 - value) * unseen, level)[1]
    return Value(value, low, high, se=se)


def _wary_ends(value: float, spread: Spread, pull: float, level: float) -> tuple[float, float]:
    """With half of a row that happened not to be sampled, and that would have moved the value by `pull`."""
    wary = spread._replace(variance=spread.variance + pull**2 / 2)
    return on_logit_scale(value + pull / 2, wary.error(level), level)


def _unseen_share(sweep: Sweep, ratio: float) -> float:
    """The most of a class that one more row could be, beyond a usual one, if it weighed as the other class's do."""
    positive, negative = (
        squared.total / side.total
        for squared, side in zip(sweep.tallied(Tally.SQUARES).sides, sweep.sides, strict=True)
    )
    excesses = (max(0.0, ratio * negative - positive), max(0.0, positive / ratio - negative))
    return float(max(excess / (side.total + excess) for excess, side in zip(excesses, sweep.sides, strict=True)))


def average_precision(sweep: Sweep, terms: Terms) -> Value:
    """The step sum. Its interval is Boyd, Eng and Page's: a proportion of the positives, on the logit scale."""
    positives = sweep.positives.total
    scores, counts = sweep.positives.distinct()
    observed = sweep.cells_along(scores)
    cells = terms.restated(observed)
    precision: Floats = cells.tp / cells.flagged
    value = min(1.0, dot(counts, precision) / positives)
    if not sweep.is_plain:
        return _sampled_average_precision(sweep, value, terms)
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


class _Steps(NamedTuple):
    """At each positive's score, as shares of the population."""

    weights: ClassWeights
    caught: Floats
    flagged: Floats

    @classmethod
    def of(cls, sweep: Sweep, terms: Terms) -> "_Steps":
        weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)
        cells = sweep.cells_along(sweep.positives.values)
        caught = cells.tp * weights.positive
        return cls(weights, caught, caught + cells.fp * weights.negative)


def _sampled_average_precision(sweep: Sweep, value: float, terms: Terms) -> Value:
    """The linearised error, or that of a proportion of the positives if it is larger."""
    steps = _Steps.of(sweep, terms)
    influences = _precision_influences(sweep, value, steps)
    spread = spread_of(within_classes(influences, sweep) if terms.fixes_prevalence else influences, sweep.samplings)
    if not spread.is_known:
        return Value(value)
    if value > 1 - 1e-12:
        return Value(value, float(wilson(spread.units, spread.units, terms.level)[0]), 1.0)
    as_proportion = value * (1 - value) * sweep.tallied(Tally.SQUARES).positives.total / sweep.positives.total**2
    spread = spread._replace(variance=max(spread.variance, as_proportion))
    ratio = weight_ratio(sweep)
    pull = min(value, value * _unseen_share(sweep, ratio) + _unseen_alarm(sweep.positives, steps, ratio))
    low = _wary_ends(value, spread, -pull, terms.level)[0]
    return Value(value, low, _wary_ends(value, spread, 0.0, terms.level)[1])


def _unseen_alarm(positives: Ranked, steps: _Steps, ratio: float) -> float:
    """What one more false alarm would take from it, as far as a negative outweighs a positive with the same score."""
    weights, caught, flagged = steps
    excess = max(0.0, weights.negative / ratio - weights.positive) * positives.sampling.weights_of_one
    return float(positives.sampling.times(caught / flagged - caught / (flagged + excess)).sum() / positives.total)


def precision_influences(sweep: Sweep, value: float, terms: Terms) -> list[Floats]:
    return _precision_influences(sweep, value, _Steps.of(sweep, terms))


def _precision_influences(sweep: Sweep, value: float, steps: _Steps) -> list[Floats]:
    """A row is flagged at every positive score that it reaches, and so moves the precision there."""
    positives, negatives = sweep.sides
    weights, caught, flagged = steps
    precision = caught / flagged
    shares = positives.sampling.times(1 / flagged) / positives.total

    def over_scores_reached(side: Ranked, terms_of_positives: Floats) -> Floats:
        summed = Ranked(positives.values, running_sums(terms_of_positives))
        under, through = summed.around(side.values)
        return summed.total - under if sweep.lower_is_positive else through

    raised = weights.positive * over_scores_reached(positives, shares * (1 - precision))
    lowered = weights.negative * over_scores_reached(negatives, shares * precision)
    return [(precision - value) / positives.total + raised, -lowered]
