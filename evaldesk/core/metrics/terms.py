"""What a metric may depend on besides the counts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaldesk.core.data.confusion import Cells


class ClassWeights(NamedTuple):
    positive: float
    negative: float


@dataclass(frozen=True)
class Terms:
    """The settings under which metrics are measured."""

    beta: float = 2.0  # of F-beta
    level: float = 0.95  # of the intervals
    costs: Cells | None = None  # of one row in each cell
    prevalence: float | None = None  # restate for this share of positives
    population: int | None = None  # rows of the restated population; by default as many as were observed

    def restated(self, observed: Cells) -> Cells:
        """The expected cells of the population that these terms describe, as floats."""
        cells = observed.as_floats()
        if self.prevalence is None and self.population is None:
            return cells
        size = cells.total if self.population is None else self.population
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.prevalence is None:
                per_positive = per_negative = size / cells.total
            else:
                per_positive = size * self.prevalence / cells.positives
                per_negative = size * (1 - self.prevalence) / cells.negatives
            return Cells(
                tp=cells.tp * per_positive,
                fn=cells.fn * per_positive,
                fp=cells.fp * per_negative,
                tn=cells.tn * per_negative,
            )

    def class_weights(self, positives: int, negatives: int) -> ClassWeights:
        """What one row of each class counts for, so that all rows together count for 1."""
        if self.prevalence is None:
            return ClassWeights(1 / (positives + negatives), 1 / (positives + negatives))
        return ClassWeights(self.prevalence / positives, (1 - self.prevalence) / negatives)


def prevalence_before_sampling(positives: int, negatives: int, kept_one_in: float) -> float:
    """The share of positives in the population from which one in so many negatives was kept."""
    return positives / (positives + negatives * kept_one_in)
