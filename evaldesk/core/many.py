"""Metrics of a matrix with more than two classes."""

from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, dot
from evaldesk.core.confusion import Confusion
from evaldesk.core.intervals import wilson
from evaldesk.core.measure import NO_ROWS, proportion
from evaldesk.core.values import Value, undefined
from evaldesk.messages import msg

PER_CLASS = ("precision", "recall", "f1")
MANY_MAIN = ("accuracy", "precision_macro", "recall_macro", "f1_macro", "mcc")
MANY = (*MANY_MAIN, "balanced_accuracy", "kappa", "precision_weighted", "recall_weighted", "f1_weighted")

_NO_CLASS_VALUE = {
    "precision": msg("This class was never predicted."),
    "recall": msg("No row is actually of this class."),
    "f1": msg("This class is neither in the truth nor in the predictions."),
}


@dataclass(frozen=True, eq=False)
class ClassValues:
    """One metric for every class, NaN where it is undefined."""

    key: str
    values: Floats
    low: Floats
    high: Floats

    def __getitem__(self, index: int) -> Value:
        if np.isnan(self.values[index]):
            return undefined(_NO_CLASS_VALUE[self.key])
        return Value(float(self.values[index]), float(self.low[index]), float(self.high[index]))


def per_class(matrix: Confusion, key: str, level: float) -> ClassValues:
    cells = matrix.class_cells.as_floats()
    trials = {"precision": cells.flagged, "recall": cells.positives, "f1": cells.positives + cells.fp}[key]
    with np.errstate(invalid="ignore"):
        shares = (cells.tp / trials, *wilson(cells.tp, trials, level))
    if key == "f1":  # F1 is 2J/(1+J) for the proportion J = TP/(TP+FN+FP), so J's interval gives F1's
        return ClassValues(key, *(2 * share / (1 + share) for share in shares))
    return ClassValues(key, *shares)


@dataclass(frozen=True, eq=False)
class _Estimate:
    """A value, and its derivatives by each class's diagonal count, actual total and predicted total."""

    value: float
    by_hits: Floats
    by_actual: Floats
    by_predicted: Floats
    trials: float  # what it is worth where the rows show no variance, as when every one is right
    bias: float = 0.0
    unseen_variance: float = 0.0
    left_out: tuple[str, ...] = ()


def _average(matrix: Confusion, key: str, weighted: bool) -> _Estimate | None:
    cells = matrix.class_cells.as_floats()
    on_actual, on_predicted = {"precision": (0.0, 1.0), "recall": (1.0, 0.0), "f1": (0.5, 0.5)}[key]
    trials = on_actual * cells.positives + on_predicted * cells.flagged
    defined = trials > 0
    weights = (cells.positives if weighted else 1.0) * defined
    if not weights.any():
        return None
    trials = np.where(defined, trials, 1.0)
    values = cells.tp / trials
    value = float(values @ weights / weights.sum())
    shares = weights / weights.sum()
    by_count = shares / trials
    by_weight = (values - value) * defined / weights.sum() if weighted else 0.0
    # Second-order terms: over many small classes the error averages away, but each class's bias does not.
    lost = cells.tp * (1 - values)
    bias = by_count @ ((values * (on_actual**2 * cells.fn + on_predicted**2 * cells.fp) - lost) / trials)
    if weighted:
        bias += ((lost - on_actual * values * cells.fn) / trials).sum() / weights.sum()
    by_hits = by_count * np.sqrt(trials / np.maximum(trials - 1, trials / 2))  # n − 1, as for any sample variance
    return _Estimate(
        value,
        by_hits,
        by_weight - by_hits * values * on_actual,
        -by_hits * values * on_predicted,
        trials=1 / float(shares @ by_count),
        bias=float(bias),
        # A small class often shows no mistake at all, so half of one is allowed for where it would weigh most.
        unseen_variance=float(by_count.max()) ** 2 / 2,
        left_out=tuple(matrix.classes[index] for index in np.flatnonzero(~defined)),
    )


def _agreement(matrix: Confusion, key: str) -> _Estimate | None:
    """Kappa or MCC. They share a numerator, summed by class so that huge counts do not cancel."""
    c = matrix.class_cells.as_floats()
    total, actual, predicted = float(matrix.total), c.positives, c.flagged
    excess = float((c.tp * c.tn - c.fp * c.fn).sum())
    if key == "kappa":
        scale = float(actual @ c.passed)
        if not scale:
            return None
        log_by_actual, log_by_predicted = (2 * total - predicted) / scale, -actual / scale
    else:
        spread_actual, spread_predicted = float(actual @ c.negatives), float(predicted @ c.passed)
        scale = float(np.sqrt(spread_actual * spread_predicted))
        if not scale:
            return None
        log_by_actual, log_by_predicted = (total - actual) / spread_actual, (total - predicted) / spread_predicted
    value = max(-1.0, min(1.0, excess / scale))
    return _Estimate(
        value,
        np.full(len(actual), total / scale),
        (c.tp.sum() - predicted) / scale - value * log_by_actual,
        -actual / scale - value * log_by_predicted,
        trials=total / 2,
    )


def _variance(matrix: Confusion, estimate: _Estimate) -> float:
    """The delta method. No metric changes when all counts are scaled, so the derivatives average to zero."""
    rows, columns, hits = estimate.by_actual, estimate.by_predicted, estimate.by_hits
    actual, predicted, counts = matrix.occupied
    return dot(counts, np.square(rows[actual] + columns[predicted] + hits[actual] * (actual == predicted)))


def overall(matrix: Confusion, key: str, level: float) -> Value:
    """Intervals are Wilson's, for as many trials as would give a proportion the same variance."""
    if not matrix.total:
        return undefined(NO_ROWS)
    if key in ("accuracy", "recall_weighted"):
        return proportion(int(matrix.counts.trace()), matrix.total, level)
    if key in ("mcc", "kappa"):
        estimate, lowest = _agreement(matrix, key), -1.0
    else:
        name, _, how = ("recall_macro" if key == "balanced_accuracy" else key).partition("_")
        estimate, lowest = _average(matrix, name, how == "weighted"), 0.0
    if estimate is None:
        if key.endswith("weighted"):
            return undefined(msg("No class that is in the truth was ever predicted."))
        if np.count_nonzero(matrix.actual_totals) == 1:
            return undefined(msg("Only one class is in the truth."))
        return undefined(msg("Only one class was predicted."))
    span = 1 - lowest
    share = min(1.0, max(0.0, (estimate.value - estimate.bias - lowest) / span))
    variance = (_variance(matrix, estimate) + estimate.unseen_variance) / span**2
    trials = share * (1 - share) / variance if variance > 1e-30 and 0 < share < 1 else estimate.trials
    low, high = (lowest + span * float(end) for end in wilson(share * trials, trials, level))
    return Value(estimate.value, min(low, estimate.value), max(high, estimate.value), left_out=estimate.left_out)
