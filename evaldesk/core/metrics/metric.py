"""What the records of all metrics have in common."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum


class Needs(Enum):
    """What the data must have for a metric to be offered."""

    COUNTS = "counts"
    COSTS = "costs"
    SCORES = "scores"
    PROBABILITIES = "probabilities"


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


SIGNED = (-1.0, 1.0)
