"""Precision, recall and F1 of each of many classes, against the rest."""

from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.inference.sampled.class_sample import ClassSample
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import cell_sum
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.messages import msg

PER_CLASS = ("precision", "recall", "f1")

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
        if np.isnan(self.low[index]):
            return Value(float(self.values[index]))
        return Value(float(self.values[index]), float(self.low[index]), float(self.high[index]))

    def without_intervals(self) -> "ClassValues":
        unknown = np.full(len(self.values), np.nan)
        return replace(self, low=unknown, high=unknown)


def per_class(matrix: Confusion, key: str, terms: Terms, sample: ClassSample | None = None) -> ClassValues:
    cells = matrix.class_cells.as_floats()
    mistakes = {"precision": ("fp",), "recall": ("fn",), "f1": ("fn", "fp")}[key]
    totals = cell_sum(cells, ("tp", *mistakes))
    with np.errstate(invalid="ignore"):
        values = cells.tp / totals
        trials = sample.trials(matrix, mistakes, terms.level) if sample else totals
        low, high = terms.of_proportion(values * trials if sample else cells.tp, trials)
    shares = (values, np.minimum(low, values), np.maximum(high, values))
    if key == "f1":  # F1 is 2J/(1+J) for the proportion J = TP/(TP+FN+FP), so J's interval gives F1's
        return ClassValues(key, *(2 * share / (1 + share) for share in shares))
    return ClassValues(key, *shares)
