"""How well scores order the rows, whatever the threshold: ROC AUC and average precision."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, dot
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.sampling import Tally, running_sums
from evaldesk.core.inference.intervals import on_logit_scale, wilson
from evaldesk.core.inference.sampled.at_thresholds import weight_ratio
from evaldesk.core.inference.sampled.spread import Spread, spread_of, within_classes
from evaldesk.core.metrics.terms import ClassWeights, Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.parallel import side_by_side
from evaldesk.core.thresholds.ranked import Ranked
from evaldesk.core.thresholds.sweep import Sweep


class _Placements(NamedTuple):
    """Of some cases, the shares of the other class that they are rightly ordered against."""

    cases: float
    total: float
    squares: float  # about their own mean

    @classmethod
    def of(cls, counts: Amounts, shares: Floats) -> "_Placements":
        cases, total = float(counts.sum()), dot(counts, shares)
        return cls(cases, total, dot(counts, (shares - total / cases) ** 2) if cases else 0.0)

    def squares_about(self, centre: float) -> float:
        return self.squares + self.cases * (self.total / self.cases - centre) ** 2 if self.cases else 0.0


def _placements(sweep: Sweep, run: slice) -> tuple[_Placements, _Placements]:
    """Of a run of the positives, and of the negatives from there up to the next run."""
    positives, negatives = sweep.sides
    scores, before = positives.distinct(run)
    under, through = negatives.around(scores)
    outranked = (under + (through - under) / 2) / negatives.total
    # All negatives between two neighbouring positive scores share one placement, so they are taken together.
    is_last = run.stop == len(positives.values)
    end = negatives.total if is_last else negatives.below(positives.values[run.stop])
    between = np.append(under, end) - np.insert(through, 0, under[0] if run.start else 0)
    above = (positives.total - before) / positives.total
    tied = (above[:-1] + above[1:]) / 2
    of_negatives = _Placements.of(np.concatenate([between, through - under]), np.concatenate([above, tied]))
    return _Placements.of(np.diff(before), outranked), of_negatives


def roc_auc(sweep: Sweep, terms: Terms) -> Value:
    """Ties count half. The error is DeLong's, from the share of the other class that each row outranks."""
    positives = sweep.positives.total
    negatives = sweep.negatives.total
    of_positives, of_negatives = zip(*side_by_side(partial(_placements, sweep), sweep.positives.runs()), strict=True)
    area = min(1.0, math.fsum(run.total for run in of_positives) / positives)
    value = 1 - area if sweep.lower_is_positive else area
    if not sweep.is_plain:
        return _sampled_auc(sweep, value, area, terms.level)
    if min(positives, negatives) < 2:
        return Value(value)
    spread_positive = sum(run.squares_about(area) for run in of_positives)
    spread_negative = sum(run.squares_about(area) for run in of_negatives)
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


def _mean_over_positives(sweep: Sweep, formula: Callable[[Cells], Floats]) -> float:
    """Of a formula of the cells at each positive's own score."""

    def of_run(run: slice) -> float:
        scores, before = sweep.positives.distinct(run)
        cells = sweep.cells_around((before[:-1], before[1:]), sweep.negatives.around(scores))
        return dot(np.diff(before), formula(cells))

    return float(math.fsum(side_by_side(of_run, sweep.positives.runs())) / sweep.positives.total)


def _precision(terms: Terms, observed: Cells) -> Floats:
    cells = terms.restated(observed)
    return np.asarray(cells.tp / cells.flagged)


def _precision_at_end(terms: Terms, end: int, observed: Cells) -> Floats:
    """With the false positive rate at the lower end of its interval, or at the upper."""
    cells = terms.restated(observed)
    rate = wilson(observed.fp, observed.negatives, terms.level)[end]
    return np.asarray(cells.tp / (cells.tp + rate * cells.negatives))


def average_precision(sweep: Sweep, terms: Terms) -> Value:
    """The step sum. Its interval is Boyd, Eng and Page's: a proportion of the positives, on the logit scale."""
    positives = sweep.positives.total
    value = min(1.0, _mean_over_positives(sweep, partial(_precision, terms)))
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
        best, worst = (_mean_over_positives(sweep, partial(_precision_at_end, terms, end)) for end in (0, 1))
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
