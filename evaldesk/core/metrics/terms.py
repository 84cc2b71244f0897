"""What a metric may depend on besides the counts."""

from dataclasses import dataclass

import numpy as np

from evaldesk.core.data.confusion import Cells


@dataclass(frozen=True)
class Terms:
    beta: float = 2.0
    level: float = 0.95
    costs: Cells | None = None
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
                up = down = size / cells.total
            else:
                up = size * self.prevalence / cells.positives
                down = size * (1 - self.prevalence) / cells.negatives
            return Cells(cells.tp * up, cells.fn * up, cells.fp * down, cells.tn * down)

    def class_weights(self, positives: int, negatives: int) -> tuple[float, float]:
        """What one row of each class counts for, so that all rows together count for 1."""
        if self.prevalence is None:
            return 1 / (positives + negatives), 1 / (positives + negatives)
        return self.prevalence / positives, (1 - self.prevalence) / negatives


def prevalence_before_sampling(positives: int, negatives: int, kept_one_in: float) -> float:
    """The share of positives in the population from which one in so many negatives was kept."""
    return positives / (positives + negatives * kept_one_in)
