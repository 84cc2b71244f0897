"""What a metric may depend on besides the counts."""

from dataclasses import dataclass, replace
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
    negatives_kept: float | None = None  # the share that was sampled; each then weighs more, whatever `prevalence` is

    @property
    def fixes_prevalence(self) -> bool:
        """It is given, and not estimated from the rows."""
        return self.prevalence is not None and self.negatives_kept is None

    def for_classes(self, positives: float, negatives: float) -> "Terms":
        """With the prevalence that thinned negatives imply for these rows. One class alone is not restated."""
        if self.negatives_kept is None:
            return self
        if not (positives and negatives):
            return replace(self, prevalence=None, negatives_kept=None)
        return replace(self, prevalence=positives / (positives + negatives / self.negatives_kept))

    def for_scores(self) -> "Terms":
        """Only those that a metric of all the scores depends on."""
        return Terms(level=self.level, prevalence=self.prevalence, negatives_kept=self.negatives_kept)

    def restated(self, observed: Cells) -> Cells:
        """The expected cells of the population that these terms describe, as floats."""
        cells = observed.as_floats()
        if self.prevalence is None and self.population is None and self.negatives_kept is None:
            return cells
        size = cells.total if self.population is None else self.population
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.negatives_kept is not None:
                per_positive = size / (cells.positives + cells.negatives / self.negatives_kept)
                per_negative = per_positive / self.negatives_kept
            elif self.prevalence is None:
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

    def class_weights(self, positives: float, negatives: float) -> ClassWeights:
        """What one row of each class counts for, so that all rows together count for 1."""
        if self.prevalence is not None and self.fixes_prevalence:
            return ClassWeights(self.prevalence / positives, (1 - self.prevalence) / negatives)
        kept = self.negatives_kept or 1
        whole = positives + negatives / kept
        return ClassWeights(1 / whole, 1 / whole / kept)
