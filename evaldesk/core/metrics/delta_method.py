"""The metrics of a whole matrix of many classes, with intervals by the delta method."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, dot
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.labels import grades_of
from evaldesk.core.inference.intervals import wilson
from evaldesk.core.inference.sampled.class_sample import ClassSample, Gradient
from evaldesk.core.inference.sampled.spread import Spread
from evaldesk.core.metrics.measure import proportion
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.messages import Message, msg


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    gradient: Gradient
    trials: float  # that the interval rests on where the rows show no variance, as when every one is right
    bias: float = 0.0
    unseen_variance: float = 0.0
    left_out: tuple[str, ...] = ()
    most_trials: float = math.inf  # heavy rows may hold no mistake by luck alone


# From a matrix, and that of its squared weights, to an estimate or the reason why there is none.
Estimator = Callable[[Confusion, Confusion], Estimate | Message]


def average_of_cells(
    cells: Cells, noise: Cells, names: Sequence[str], key: str, weighted: bool = False
) -> Estimate | None:
    """Of each class's or label's cells, as arrays. `noise` is their variance. None where none of them has a value."""
    cells, noise = cells.as_floats(), noise.as_floats()
    # Each of the three is a class's hits over a blend of its actual and its predicted total.
    on_actual, on_predicted = {"precision": (0.0, 1.0), "recall": (1.0, 0.0), "f1": (0.5, 0.5)}[key]
    trials = on_actual * cells.positives + on_predicted * cells.flagged
    defined = trials > 0
    weights = np.where(defined, cells.positives if weighted else 1.0, 0.0)
    if not weights.any():
        return None
    trials = np.where(defined, trials, 1.0)
    values = cells.tp / trials
    value = float(values @ weights / weights.sum())
    shares = weights / weights.sum()
    by_count = shares / trials
    by_weight = (values - value) * defined / weights.sum() if weighted else 0.0
    # Second-order terms: over many small classes the error averages away, but each class's bias does not.
    lost = noise.tp * (1 - values)
    bias = by_count @ ((values * (on_actual**2 * noise.fn + on_predicted**2 * noise.fp) - lost) / trials)
    if weighted:
        bias += ((lost - on_actual * values * noise.fn) / trials).sum() / weights.sum()
    row_weights = (on_actual * noise.positives + on_predicted * noise.flagged) / trials
    by_row = by_count * row_weights
    by_hits = by_count * np.sqrt(trials / np.maximum(trials - row_weights, trials / 2))  # n − 1, as in any variance
    return Estimate(
        value,
        Gradient(by_hits, by_weight - by_hits * values * on_actual, -by_hits * values * on_predicted),
        trials=1 / float(shares @ by_row),
        bias=float(bias),
        # A small class often shows no mistake at all, so half of one is allowed for where it would weigh most.
        unseen_variance=float(by_row.max()) ** 2 / 2,
        left_out=tuple(names[index] for index in np.flatnonzero(~defined).tolist()),
    )


def _agreement_estimate(
    matrix: Confusion, squares: Confusion, scale: float, log_by_actual: Floats, log_by_predicted: Floats
) -> Estimate:
    """Kappa and MCC share a numerator, and differ in the `scale` that divides it, whose log-derivatives are given."""
    cells = matrix.class_cells.as_floats()
    total = float(matrix.total)
    excess = float((cells.tp * cells.tn - cells.fp * cells.fn).sum())  # by class, so that huge counts do not cancel
    value = max(-1.0, min(1.0, excess / scale))
    gradient = Gradient(
        by_hits=np.full(len(matrix.classes), total / scale),
        by_actual=(cells.tp.sum() - cells.flagged) / scale - value * log_by_actual,
        by_predicted=-cells.positives / scale - value * log_by_predicted,
    )
    return Estimate(value, gradient, trials=total**2 / squares.total / 2)


def with_interval(estimate: Estimate, spread: Spread, level: float, lowest: float = 0.0) -> Value:
    """The interval is Wilson's, for as many trials as would give a proportion the same variance."""
    if not spread.is_known:
        return Value(estimate.value, left_out=estimate.left_out)
    span = 1 - lowest
    share = min(1.0, max(0.0, (estimate.value - estimate.bias - lowest) / span))
    variance = (spread.variance + estimate.unseen_variance) / span**2
    # The unseen half mistake counts in the share too, or one just short of 1 would rest on next to no trials.
    rarer = max(min(share, 1 - share), min(0.5, math.sqrt(estimate.unseen_variance / 2) / span))
    trials = rarer * (1 - rarer) / variance if variance > 1e-30 and 0 < share < 1 else estimate.trials
    if math.isfinite(spread.units):
        trials = min(trials, estimate.most_trials) / float(spread.widening(level)) ** 2
    low, high = (lowest + span * float(end) for end in wilson(share * trials, trials, level))
    return Value(estimate.value, min(low, estimate.value), max(high, estimate.value), left_out=estimate.left_out)


def measured(estimator: Estimator, matrix: Confusion, terms: Terms, sample: ClassSample | None, lowest: float) -> Value:
    estimate = estimator(matrix, sample.squares if sample else matrix)
    if isinstance(estimate, Message):
        return undefined(estimate)
    if estimator is accuracy and sample is None:
        return proportion(matrix.right, matrix.total, terms)
    gradient = estimate.gradient
    spread = sample.spread(matrix, gradient) if sample else Spread(gradient.variance(matrix), math.inf)
    found = with_interval(estimate, spread, terms.level, lowest)
    return replace(found, fraction=(matrix.right, matrix.total)) if estimator is accuracy else found


def _only_one_class(matrix: Confusion) -> Message:
    if np.count_nonzero(matrix.actual_totals) == 1:
        return msg("Only one class is in the truth.")
    return msg("Only one class was predicted.")


def accuracy(matrix: Confusion, squares: Confusion) -> Estimate:
    value = matrix.right / matrix.total
    per_case = np.full(len(matrix.classes), 1 / matrix.total)
    trials = float(matrix.total) ** 2 / squares.total
    return Estimate(value, Gradient(per_case, -value * per_case, 0 * per_case), trials, most_trials=trials)


def average(key: str, matrix: Confusion, squares: Confusion, weighted: bool = False) -> Estimate | Message:
    """Precision, recall or F1, averaged over the classes for which it is defined."""
    estimate = average_of_cells(matrix.class_cells, squares.class_cells, matrix.classes, key, weighted)
    return estimate or msg("No class that is in the truth was ever predicted.")


def kappa(matrix: Confusion, squares: Confusion) -> Estimate | Message:
    cells = matrix.class_cells.as_floats()
    scale = float(cells.positives @ cells.passed)
    if not scale:
        return _only_one_class(matrix)
    log_by_actual = (2 * float(matrix.total) - cells.flagged) / scale
    log_by_predicted = -cells.positives / scale
    return _agreement_estimate(matrix, squares, scale, log_by_actual, log_by_predicted)


def mcc(matrix: Confusion, squares: Confusion) -> Estimate | Message:
    cells = matrix.class_cells.as_floats()
    spread_of_actual = float(cells.positives @ cells.negatives)
    spread_of_predicted = float(cells.flagged @ cells.passed)
    scale = float(np.sqrt(spread_of_actual * spread_of_predicted))
    if not scale:
        return _only_one_class(matrix)
    log_by_actual = (float(matrix.total) - cells.positives) / spread_of_actual
    log_by_predicted = (float(matrix.total) - cells.flagged) / spread_of_predicted
    return _agreement_estimate(matrix, squares, scale, log_by_actual, log_by_predicted)


class Gaps(NamedTuple):
    """Mean squared distances between grades."""

    observed: float  # from a row's actual grade to its predicted one
    to_predicted: Floats  # from each grade to all the predictions
    to_actual: Floats
    by_chance: float  # from any row's actual grade to any row's predicted one

    @classmethod
    def of(cls, matrix: Confusion, grades: Floats) -> "Gaps":
        actual, predicted, counts = matrix.occupied
        of_actual, of_predicted = matrix.actual_totals / matrix.total, matrix.predicted_totals / matrix.total

        def to_all(shares: Floats) -> Floats:
            mean = dot(shares, grades)
            return np.asarray((grades - mean) ** 2 + dot(shares, (grades - mean) ** 2))

        observed = dot(counts / matrix.total, (grades[actual] - grades[predicted]) ** 2)
        return cls(observed, to_all(of_predicted), to_all(of_actual), dot(of_actual, to_all(of_predicted)))


def quadratic_kappa(matrix: Confusion, squares: Confusion) -> Estimate | Message:
    """A mistake weighs the square of the number of grades by which it is off."""
    if (places := grades_of(matrix.classes)) is None:
        return msg("It needs classes that are numbers.")
    grades = np.array(places, dtype=np.float64)
    gaps = Gaps.of(matrix, grades)
    if gaps.by_chance < 1e-30:
        return _only_one_class(matrix)
    ratio = gaps.observed / gaps.by_chance
    per_case = 1 / (float(matrix.total) * gaps.by_chance)
    gradient = Gradient(
        by_hits=0 * grades,
        by_actual=(ratio * gaps.to_predicted - grades**2 - gaps.observed) * per_case,
        by_predicted=(ratio * gaps.to_actual - grades**2) * per_case,
        crossed=(grades, 2 * grades * per_case),
    )
    # It hangs on a few mistakes that are far off, so half of one that weighs twice as much as by chance is allowed for.
    row = float(squares.total) / float(matrix.total) ** 2
    return Estimate(max(-1.0, 1 - ratio), gradient, trials=1 / row / 2, unseen_variance=(2 * row) ** 2 / 2)
