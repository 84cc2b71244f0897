"""How much an estimate varies where rows have weights or come in clusters, and how well that is known."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.intervals import z_for
from evaldesk.core.thresholds.sweep import Sweep

_ONE_UNIT = 1 + 1e-9


class Spread(NamedTuple):
    """Numbers, or arrays of them."""

    variance: Any
    units: Any  # the independent clusters or rows that it is estimated from, as if all were of one size

    @property
    def is_known(self) -> Any:
        """A single cluster shows nothing of how clusters differ."""
        return self.units > _ONE_UNIT

    @property
    def _degrees(self) -> Any:
        return np.maximum(self.units - 1, 1)

    def widening(self, level: float) -> Any:
        """Student's t over the normal z: the price of knowing the variance only roughly."""
        from scipy.special import stdtrit

        return -stdtrit(self._degrees, (1 - level) / 2) / z_for(level)

    def design_effect(self, independent: float, level: float) -> float | None:
        """How many rows are worth one, where independent rows would have that variance. None if it is not known."""
        if not self.is_known:
            return None
        return float((self.variance / independent if independent > 0 else 1.0) * self.widening(level) ** 2)

    def error(self, level: float) -> float:
        """The standard error, widened so that a normal interval of it is Student's."""
        return math.sqrt(self.variance) * float(self.widening(level))

    def p(self, difference: float) -> float:
        """Two-sided, that there is none."""
        from scipy.special import stdtr

        if not (self.is_known and self.variance):
            return 1.0
        return 2 * float(stdtr(self._degrees, -abs(difference) / math.sqrt(self.variance)))


def small_sample_factor(units: Any) -> Any:
    """n / (n − 1), as for any sample variance."""
    return units / np.maximum(units - 1, 1)


def within_classes(influences: Sequence[Floats], sweep: Sweep) -> list[Floats]:
    """Where the prevalence is given, the classes' sizes move nothing."""
    sides = zip(influences, sweep.sides, strict=True)
    return [moves - side.sampling.times(moves).sum() / side.total for moves, side in sides]


def spread_of(influences: Sequence[Floats], samplings: Sequence[Sampling]) -> Spread:
    """Of an estimate, from how far one unit of each row's weight moves it. Both have an entry for each class.

    Among clusters it is Obuchowski's (1997) variance, and never less than that of independent rows.
    """
    classes = [(moves, sampling) for moves, sampling in zip(influences, samplings, strict=True) if len(moves)]
    independent = [_of_independent_rows(*each) for each in classes]
    variance = sum(each.variance for each in independent)
    if samplings[0].clusters is None:
        return Spread(variance, min(each.units for each in independent))
    clustered = _of_clusters(classes)
    return Spread(max(variance, clustered.variance), clustered.units)


def _of_independent_rows(moves: Floats, sampling: Sampling) -> Spread:
    rows, amounts, squares = (
        np.ones(len(moves)) if each is None else each.astype(np.float64)
        for each in (sampling.observations, sampling.amounts, sampling.squares)
    )
    variance = (squares * np.square(moves)).sum() * small_sample_factor(rows.sum())
    return Spread(float(variance), float(amounts.sum() ** 2 / squares.sum()))


def _of_clusters(classes: Sequence[tuple[Floats, Sampling]]) -> Spread:
    codes = [sampling.clusters for _, sampling in classes if sampling.clusters is not None]
    size = 1 + max(int(each.max()) for each in codes)
    sums = np.array([np.bincount(own, of.times(moves), size) for own, (moves, of) in zip(codes, classes, strict=True)])
    sizes = np.array([np.bincount(own, of.amounts, size) for own, (_, of) in zip(codes, classes, strict=True)], float)
    of_each_class = np.square(sums).sum(axis=1)
    between_classes = np.square(sums.sum(axis=0)).sum() - of_each_class.sum()
    variance = of_each_class @ small_sample_factor(np.count_nonzero(sizes, axis=1))
    variance += between_classes * small_sample_factor(np.count_nonzero(sizes.sum(axis=0)))
    return Spread(float(variance), float((sizes.sum(axis=1) ** 2 / np.square(sizes).sum(axis=1)).min()))
