"""The metrics of a whole matrix of many classes, with intervals by the delta method."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.inference.intervals import wilson
from evaldesk.core.inference.sampled.class_sample import ClassSample, Gradient
from evaldesk.core.metrics.measure import proportion
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.messages import msg


@dataclass(frozen=True, eq=False)
class _Estimate:
    value: float
    gradient: Gradient
    trials: float  # that the interval rests on where the rows show no variance, as when every one is right
    bias: float = 0.0
    unseen_variance: float = 0.0
    left_out: tuple[str, ...] = ()
    most_trials: float = math.inf  # heavy rows may hold no mistake by luck alone


def _average_estimate(matrix: Confusion, squares: Confusion, key: str, weighted: bool) -> _Estimate | None:
    cells = matrix.class_cells.as_floats()
    noise = squares.class_cells.as_floats()  # the variance of each cell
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
    return _Estimate(
        value,
        Gradient(by_hits, by_weight - by_hits * values * on_actual, -by_hits * values * on_predicted),
        trials=1 / float(shares @ by_row),
        bias=float(bias),
        # A small class often shows no mistake at all, so half of one is allowed for where it would weigh most.
        unseen_variance=float(by_row.max()) ** 2 / 2,
        left_out=tuple(matrix.classes[index] for index in np.flatnonzero(~defined)),
    )


def _agreement_estimate(
    matrix: Confusion, squares: Confusion, scale: float, log_by_actual: Floats, log_by_predicted: Floats
) -> _Estimate:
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
    return _Estimate(value, gradient, trials=total**2 / squares.total / 2)


def _with_interval(
    matrix: Confusion, sample: ClassSample | None, estimate: _Estimate, lowest: float, level: float
) -> Value:
    """The interval is Wilson's, for as many trials as would give a proportion the same variance."""
    span = 1 - lowest
    share = min(1.0, max(0.0, (estimate.value - estimate.bias - lowest) / span))
    spread = sample.spread(matrix, estimate.gradient) if sample else None
    variance = spread.variance if spread else estimate.gradient.variance(matrix)
    variance = (variance + estimate.unseen_variance) / span**2
    trials = share * (1 - share) / variance if variance > 1e-30 and 0 < share < 1 else estimate.trials
    if spread:
        if not spread.is_known:
            return Value(estimate.value, left_out=estimate.left_out)
        trials = min(trials, estimate.most_trials) / float(spread.widening(level)) ** 2
    low, high = (lowest + span * float(end) for end in wilson(share * trials, trials, level))
    return Value(estimate.value, min(low, estimate.value), max(high, estimate.value), left_out=estimate.left_out)


def _squares(matrix: Confusion, sample: ClassSample | None) -> Confusion:
    return sample.squares if sample else matrix


def _only_one_class(matrix: Confusion) -> Value:
    if np.count_nonzero(matrix.actual_totals) == 1:
        return undefined(msg("Only one class is in the truth."))
    return undefined(msg("Only one class was predicted."))


def accuracy(matrix: Confusion, level: float, sample: ClassSample | None = None) -> Value:
    if sample is None:
        return proportion(matrix.right, matrix.total, level)
    value = matrix.right / matrix.total
    per_case = np.full(len(matrix.classes), 1 / matrix.total)
    trials = float(matrix.total) ** 2 / sample.squares.total
    estimate = _Estimate(value, Gradient(per_case, -value * per_case, 0 * per_case), trials, most_trials=trials)
    found = _with_interval(matrix, sample, estimate, lowest=0.0, level=level)
    return replace(found, fraction=(matrix.right, matrix.total))


def average(
    key: str, matrix: Confusion, level: float, sample: ClassSample | None = None, weighted: bool = False
) -> Value:
    """Precision, recall or F1, averaged over the classes for which it is defined."""
    estimate = _average_estimate(matrix, _squares(matrix, sample), key, weighted)
    if estimate is None:
        return undefined(msg("No class that is in the truth was ever predicted."))
    return _with_interval(matrix, sample, estimate, lowest=0.0, level=level)


def kappa(matrix: Confusion, level: float, sample: ClassSample | None = None) -> Value:
    cells = matrix.class_cells.as_floats()
    scale = float(cells.positives @ cells.passed)
    if not scale:
        return _only_one_class(matrix)
    log_by_actual = (2 * float(matrix.total) - cells.flagged) / scale
    log_by_predicted = -cells.positives / scale
    estimate = _agreement_estimate(matrix, _squares(matrix, sample), scale, log_by_actual, log_by_predicted)
    return _with_interval(matrix, sample, estimate, lowest=-1.0, level=level)


def mcc(matrix: Confusion, level: float, sample: ClassSample | None = None) -> Value:
    cells = matrix.class_cells.as_floats()
    spread_of_actual = float(cells.positives @ cells.negatives)
    spread_of_predicted = float(cells.flagged @ cells.passed)
    scale = float(np.sqrt(spread_of_actual * spread_of_predicted))
    if not scale:
        return _only_one_class(matrix)
    log_by_actual = (float(matrix.total) - cells.positives) / spread_of_actual
    log_by_predicted = (float(matrix.total) - cells.flagged) / spread_of_predicted
    estimate = _agreement_estimate(matrix, _squares(matrix, sample), scale, log_by_actual, log_by_predicted)
    return _with_interval(matrix, sample, estimate, lowest=-1.0, level=level)
