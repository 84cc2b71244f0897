"""What the records of all metrics have in common."""

import math
from dataclasses import KW_ONLY, dataclass
from enum import Enum


class Needs(Enum):
    """What the data must have for a metric to be offered."""

    COUNTS = "counts"
    COSTS = "costs"
    SCORES = "scores"
    PROBABILITIES = "probabilities"

    BAND = "band"  # a second line
    BAND_AND_COSTS = "band and costs"
    MONEY = "money"  # a cost that is a multiple of a column
    PRICED_POLICY = "priced policy"  # either of the last two


OF_SCORES = (Needs.SCORES, Needs.PROBABILITIES)


@dataclass(frozen=True)
class Metric:
    key: str
    _: KW_ONLY
    needs: Needs = Needs.COUNTS
    range: tuple[float, float] = (0.0, 1.0)
    better: int = 1  # +1 where higher is better, −1 where lower is, 0 where neither

    @property
    def of_counts_alone(self) -> bool:
        """Whether any matrix has it, also one that was typed."""
        return self.needs in (Needs.COUNTS, Needs.COSTS)

    @property
    def of_decisions(self) -> bool:
        """Whether it follows from what the rows were decided as, and so needs no pass over the scores."""
        return self.needs not in OF_SCORES


SIGNED = (-1.0, 1.0)
UNBOUNDED = (0.0, math.inf)
ANY_NUMBER = (-math.inf, math.inf)
