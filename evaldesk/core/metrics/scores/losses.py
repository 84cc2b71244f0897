"""The Brier score and the log loss: the mean, over the rows, of a penalty for each one's probability."""

import math
from collections.abc import Callable

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.inference.intervals import z_for
from evaldesk.core.inference.sampled.spread import spread_of, within_classes
from evaldesk.core.metrics.scores.chunks import counted_sum, sum_in_chunks
from evaldesk.core.metrics.scores.condensing import condensed
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.ranked import Ranked
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.messages import msg

SURELY_WRONG = msg("A wrong answer was given with a probability of exactly 0 or 1.")

_FARTHEST = 100.0  # on the log scale, so that an end stays finite
Loss = Callable[[Floats], Floats]  # of each of one class's scores


# Of the positives, and of the negatives.
LOSSES: dict[str, tuple[Loss, Loss]] = {
    "brier": (lambda scores: np.square(scores - 1), np.square),
    "log_loss": (lambda scores: -np.log(scores), lambda scores: -np.log1p(-scores)),
}


def brier(sweep: Sweep, terms: Terms) -> Value:
    return _mean_loss(sweep, terms, *LOSSES["brier"], most=1.0)


def log_loss(sweep: Sweep, terms: Terms) -> Value:
    if has_sure_mistake(sweep):
        return undefined(SURELY_WRONG)
    return _mean_loss(sweep, terms, *LOSSES["log_loss"], most=math.inf)


def has_sure_mistake(sweep: Sweep) -> bool:
    """Whether a positive has a probability of 0, or a negative one of 1. The likelihood is then 0."""
    return bool(sweep.positives.below(0.0, inclusive=True) or sweep.negatives.below(1.0) < sweep.negatives.total)


def _mean_loss(sweep: Sweep, terms: Terms, of_positives: Loss, of_negatives: Loss, most: float) -> Value:
    """`most` is the largest loss that a row can have."""
    weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)
    sums, squares = np.column_stack([_sums(sweep.positives, of_positives), _sums(sweep.negatives, of_negatives)])
    mean = float(sums @ weights)
    if not sweep.is_plain:
        return _sampled(sweep, terms, mean, (of_positives, of_negatives), most)
    if sweep.total < 2:
        return Value(mean)
    if terms.prevalence is None:
        variance = (squares.sum() / sweep.total - mean**2) / (sweep.total - 1)
        worst = 0.0
    else:
        sizes = np.array([side.total for side in sweep.sides])
        centres = sums / sizes if terms.fixes_prevalence else mean
        variance = (squares - 2 * centres * sums + centres**2 * sizes) @ np.square(weights)
        # It can hang on a few badly scored rows of one class, so the upper end allows for half an unseen one.
        worst_positive = of_positives(sweep.positives.values[:1].astype(np.float64)).item()
        worst_negative = of_negatives(sweep.negatives.values[-1:].astype(np.float64)).item()
        worst = max(worst_positive * weights.positive, worst_negative * weights.negative)
    return loss_with_interval(mean, variance, worst, most, terms.level)


def _sampled(sweep: Sweep, terms: Terms, mean: float, losses: tuple[Loss, Loss], most: float) -> Value:
    weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)
    influences, worst = [], 0.0
    for side, loss, weight in zip(sweep.sides, losses, weights, strict=True):
        of_rows = loss(side.values.astype(np.float64))
        influences.append((of_rows - mean) * weight)
        if sweep.is_weighted or terms.prevalence is not None:
            worst = max(worst, float((of_rows * side.sampling.weights_of_one).max(initial=0)) * weight)
    spread = spread_of(within_classes(influences, sweep) if terms.fixes_prevalence else influences, sweep.samplings)
    if not spread.is_known:
        return Value(mean)
    return loss_with_interval(mean, spread.error(terms.level) ** 2, worst, most, terms.level)


def loss_with_interval(mean: float, variance: float, worst: float, most: float, level: float) -> Value:
    """`worst` is what an unseen row might add to the mean."""
    low = mean / _interval_factor(mean, variance, level)
    raised = mean + worst / 2
    high = raised * _interval_factor(raised, variance + worst**2 / 2, level)
    return Value(mean, low, min(most, high))


def _sums(side: Ranked, loss: Loss) -> Floats:
    """The sum of one class's losses, and the sum of their squares."""

    def of_chunk(scores: Floats, counts: Floats | None) -> Floats:
        losses = loss(scores)
        return np.array([counted_sum(losses, counts), counted_sum(losses * losses, counts)])

    scores = condensed(side)
    return sum_in_chunks(of_chunk, scores, 0, len(scores.values)) if side.total else np.zeros(2)


def _interval_factor(mean: float, variance: float, level: float) -> float:
    """A mean of losses is skewed upward, so its interval is taken on the log scale: the mean times or over this."""
    return math.exp(min(_FARTHEST, z_for(level) * math.sqrt(max(0.0, variance)) / mean)) if mean else 1.0
