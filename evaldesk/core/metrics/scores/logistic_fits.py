"""The calibration slope and intercept, from a logistic regression of the truth on the logit of the score."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.inference.intervals import z_for
from evaldesk.core.inference.sampled.at_thresholds import weight_ratio
from evaldesk.core.inference.sampled.spread import Spread, spread_of
from evaldesk.core.metrics.scores.chunks import Summand, sum_in_chunks
from evaldesk.core.metrics.scores.condensing import STEEPEST, condensed
from evaldesk.core.metrics.scores.losses import SURELY_WRONG, has_sure_mistake
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.ranked import Ranked, first_of_each
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.messages import Message, msg

_SUMMARY_POINTS = 2**14
_MOST_STEPS = 300


class _Class(NamedTuple):
    """The rows of one class, as a fit sees them."""

    sign: float  # +1 for the positives, −1 for the negatives
    weight: float  # of each row
    add_up: Callable[[Summand], Any]  # sums a function of logits and their counts over the rows


class _Summary(NamedTuple):
    """Runs of neighbouring scores, each as one point."""

    logits: Floats
    counts: Floats


class _Fit(NamedTuple):
    coefficients: Floats  # the intercept and the slope
    error: float  # of the last coefficient that was free, as if all rows together counted for 1


def calibration_slope(sweep: Sweep, terms: Terms) -> Value:
    return _coefficient(sweep, terms, free_slope=True)


def calibration_intercept(sweep: Sweep, terms: Terms) -> Value:
    """With the slope fixed at 1."""
    return _coefficient(sweep, terms, free_slope=False)


def _coefficient(sweep: Sweep, terms: Terms, free_slope: bool) -> Value:
    if reason := _obstacle(sweep, free_slope):
        return undefined(reason)
    summarised, centre = _summarised(sweep, terms, centred=free_slope)
    free = 2 if free_slope else 1
    start = np.array([0.0, 0.0 if free_slope else 1.0])
    # A fit on a summary starts the fit on all rows so near its answer that a pass or two finishes it.
    rough = _newton(summarised, start, free)
    is_smooth = rough is not None and abs(rough.coefficients[1]) < STEEPEST
    sides = zip(summarised, map(condensed, sweep.sides) if is_smooth else sweep.sides, strict=True)
    whole = [own._replace(add_up=partial(_over_rows, side, centre)) for own, side in sides]
    fit = rough and _newton(whole, rough.coefficients, free)
    if not fit:
        return undefined(msg("The fit did not converge."))
    intercept, slope = fit.coefficients
    value = float(slope if free_slope else intercept)
    if not sweep.is_plain:
        spread = _sampled_spread(sweep, whole, centre, fit.coefficients, free)
        if not spread.is_known:
            return Value(value)
        se = spread.error(terms.level)
    elif terms.prevalence is None:
        se = fit.error / math.sqrt(sweep.total)
    else:
        se = _robust_error(whole, fit.coefficients, free)
    half = z_for(terms.level) * se
    return Value(value, value - half, value + half)


def _obstacle(sweep: Sweep, free_slope: bool) -> Message | None:
    if has_sure_mistake(sweep):
        return SURELY_WRONG
    if free_slope and sweep.extent[0] == sweep.extent[1]:
        return msg("Every row has the same score, so there is no slope.")
    positives, negatives = (side.values[slice(*_unsure(side))] for side in sweep.sides)
    has_both = len(positives) and len(negatives)
    if not has_both or (free_slope and (positives[0] >= negatives[-1] or negatives[0] >= positives[-1])):
        return msg("The scores of the two classes do not overlap, so the fit has no finite answer.")
    return None


def _unsure(side: Ranked) -> tuple[int, int]:
    """Where the scores that are fitted start and stop. A right 0 or 1 adds nothing, and its logit is infinite."""
    return side.inside(0, 1)


def _summarised(sweep: Sweep, terms: Terms, centred: bool) -> tuple[list[_Class], float]:
    """The two classes as summaries, and what is taken from every logit."""
    summaries = [_summary(side) for side in sweep.sides]
    # Centring leaves the slope as it is, and keeps it apart from the intercept where the scores hardly vary.
    logits = np.sort(np.concatenate([summary.logits for summary in summaries]))
    centre = float(logits[len(logits) // 2]) if centred else 0.0  # np.median would import numpy.ma
    weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)
    classes = [
        _Class(sign, weight, partial(_over_summary, summary.logits - centre, summary.counts))
        for sign, weight, summary in zip((1.0, -1.0), weights, summaries, strict=True)
    ]
    return classes, centre


def _over_summary(logits: Floats, counts: Floats, summand: Summand) -> Any:
    return summand(logits, counts)


def _over_rows(side: Ranked, centre: float, summand: Summand) -> Any:
    return sum_in_chunks(lambda scores, counts: summand(_logit(scores) - centre, counts), side, *_unsure(side))


def _logit(scores: Floats) -> Floats:
    return np.asarray(np.log(scores / (1 - scores)))


def _summary(side: Ranked) -> _Summary:
    """The runs are shorter toward the ends, where logits spread out."""
    start, stop = _unsure(side)
    along = (1 - np.cos(np.linspace(0, np.pi, min(_SUMMARY_POINTS, 4 * (stop - start)) + 1))) / 2
    bounds = np.round(start + along * (stop - start)).astype(np.int64)
    bounds = bounds[first_of_each(bounds)]
    sums = np.add.reduceat(side.values[:stop], bounds[:-1], dtype=np.float64)
    means = np.clip(sums / np.diff(bounds), side.values[bounds[:-1]], side.values[bounds[1:] - 1])
    return _Summary(_logit(means), np.diff(side.rows_before(bounds)).astype(np.float64))


def _newton(classes: Sequence[_Class], start: Floats, free: int) -> _Fit | None:
    """Newton's method on the first `free` coefficients. None if it does not converge."""
    coefficients = start.copy()
    step = np.zeros(2)
    last_gradient: Floats = np.zeros(2)
    for _ in range(_MOST_STEPS):
        gradient, information = _derivatives(classes, coefficients)
        information = information[:free, :free]
        if np.linalg.det(information) <= 1e-300 or gradient @ step < -0.5 * (last_gradient @ step):
            if not step.any():
                return None
            step /= 2  # the last step went far past the maximum
            coefficients -= step
            continue
        last_gradient = gradient
        covariance = np.linalg.inv(information)
        step = np.zeros(2)
        step[:free] = covariance @ gradient[:free]
        length = np.abs(step).max()
        longest_allowed = max(2.0, np.abs(coefficients).max())
        step /= max(1.0, length / longest_allowed)
        coefficients += step
        if length < 1e-5 * max(1.0, np.abs(coefficients).max()):
            return _Fit(coefficients, math.sqrt(covariance[-1, -1]))
    return None


def _derivatives(classes: Sequence[_Class], coefficients: Floats) -> tuple[Floats, Floats]:
    """The gradient of the log-likelihood, and the information matrix."""

    def summand(sign: float, logits: Floats, counts: Floats | None) -> Floats:
        misses = _misses(logits, sign, coefficients)
        return np.array([sign * _moments(logits, misses, counts), _moments(logits, misses * (1 - misses), counts)])

    of_positives, of_negatives = (each.weight * each.add_up(partial(summand, each.sign)) for each in classes)
    gradient, information = of_positives + of_negatives
    return gradient[:2], _as_matrix(information)


def _robust_error(classes: Sequence[_Class], coefficients: Floats, free: int) -> float:
    """The sandwich error, since reweighted rows are not as many observations as their weights say."""

    def summand(sign: float, logits: Floats, counts: Floats | None) -> Floats:
        return _as_matrix(_moments(logits, np.square(_misses(logits, sign, coefficients)), counts))

    _, information = _derivatives(classes, coefficients)
    bread = np.linalg.inv(information[:free, :free])
    of_positives, of_negatives = (each.weight**2 * each.add_up(partial(summand, each.sign)) for each in classes)
    meat = (of_positives + of_negatives)[:free, :free]
    return math.sqrt((bread @ meat @ bread)[-1, -1])


def _sampled_spread(sweep: Sweep, classes: Sequence[_Class], centre: float, coefficients: Floats, free: int) -> Spread:
    """The sandwich variance of the last free coefficient, or what the fit expects of it if that is more.

    Heavy rows may all be right by luck alone, and the sandwich would then not know of their mistakes.
    """
    _, information = _derivatives(classes, coefficients)
    by_moment = np.linalg.inv(information[:free, :free])[-1]
    ratio = weight_ratio(sweep)
    influences: list[Floats] = []
    expected = 0.0
    for side, own, other in zip(sweep.sides, classes, classes[::-1], strict=True):
        fitted = slice(*_unsure(side))
        sampling = side.sampling[fitted]
        logits = _logit(side.values[fitted].astype(np.float64)) - centre
        misses = _misses(logits, own.sign, coefficients)
        levers = np.polyval(by_moment[::-1], logits)
        influences.append(np.zeros(len(side.values)))
        influences[-1][fitted] = own.sign * own.weight * misses * levers
        of_other_class = other.weight * ratio**other.sign
        weights = sampling.weights_of_one * (own.weight * misses + of_other_class * (1 - misses))
        expected += own.weight * float(sampling.times(weights * misses * (1 - misses) * levers**2).sum())
    spread = spread_of(influences, sweep.samplings)
    return spread._replace(variance=max(spread.variance, expected))


def _misses(logits: Floats, sign: float, coefficients: Floats) -> Floats:
    """The fitted probability of the other class. It is worked out in place, to spare temporary arrays."""
    intercept, slope = coefficients
    result = logits * (sign * slope)
    result += sign * intercept
    with np.errstate(over="ignore"):
        np.exp(result, out=result)
    result += 1
    return np.asarray(np.reciprocal(result, out=result))


def _moments(logits: Floats, values: Floats, counts: Floats | None) -> Floats:
    """The sums of the values times 1, the logit and its square."""
    weighted = values if counts is None else values * counts
    first = weighted * logits
    return np.array([weighted.sum(), first.sum(), np.einsum("i,i", first, logits)])


def _as_matrix(moments: Floats) -> Floats:
    return np.array([moments[:2], moments[1:]])
