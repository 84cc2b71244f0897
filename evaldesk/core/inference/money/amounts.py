"""What is known of a column's amounts in each cell, and the draws of each cell's mean that follow."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.intervals import DRAWS, SEED
from evaldesk.core.inference.sampled.sample import Sample, half_rows
from evaldesk.core.sorting import sort_in_place

_RARITY = 4  # an unseen row is as large as one in this many cells of its size would hold


@dataclass(frozen=True, eq=False)
class Tails:
    """A class's amounts at the ranks 1, 2, 4, 8, … from each end."""

    ranks: Floats
    highest: Floats
    lowest: Floats
    rows: int
    mean: float

    @classmethod
    def of(cls, amounts: Floats, sampling: Sampling) -> "Tails":
        if not len(amounts):
            return cls(np.ones(1), np.zeros(1), np.zeros(1), 0, 0.0)
        ordered = amounts.copy()
        sort_in_place(ordered)
        ranks = 2 ** np.arange(len(ordered).bit_length())
        mean = float(np.average(amounts, weights=sampling.amounts))
        return cls(ranks.astype(np.float64), ordered[-ranks], ordered[ranks - 1], len(ordered), mean)

    def unseen(self, rows_in_cells: Floats) -> tuple[Floats, Floats]:
        """How low, and how high, the amount of one more row in each of these cells might be."""
        ranks = self.rows / (_RARITY * (rows_in_cells + 1))
        return np.interp(ranks, self.ranks, self.lowest), np.interp(ranks, self.ranks, self.highest)


class Moments(NamedTuple):
    """Of weights w and amounts a: an entry for each row, or their sums in each cell."""

    totals: Floats  # w·a
    cross: Floats  # w²·a
    squares: Floats  # w²·a²

    @classmethod
    def of_rows(cls, amounts: Floats, sampling: Sampling) -> "Moments":
        cross = amounts if sampling.squares is None else sampling.squares * amounts
        return cls(sampling.times(amounts), cross, cross * amounts)


@dataclass(frozen=True, eq=False)
class CellAmounts:
    """One column's amounts, in the cells of a sample."""

    sample: Sample
    moments: Moments
    tails: tuple[Tails, ...]  # of the two classes

    def _of_class(self, values: list[float]) -> Floats:
        return np.repeat(values, len(self.sample.totals) // 2)

    def _per_case(self, sums: Floats) -> Floats:
        cases = self.sample.totals
        return np.asarray(np.divide(sums, cases, out=np.zeros(len(cases)), where=cases > 0))

    @property
    def _means(self) -> Floats:
        """An empty cell takes its class's."""
        of_class = self._of_class([tails.mean for tails in self.tails])
        return np.where(self.sample.totals > 0, self._per_case(self.moments.totals), of_class)

    def mean_draws(self, column_number: int, design_effect: float) -> Floats:
        """On the log scale, since a mean of skewed amounts is more often too low than too high."""
        means = self._means
        deviations = self.moments.squares - 2 * means * self.moments.cross + means**2 * self.sample.squares
        errors = self._per_case(np.sqrt(np.maximum(deviations, 0) * design_effect))
        floors = self._of_class([min(0.0, float(tails.lowest[0])) for tails in self.tails])
        heights = means - floors
        relative = np.minimum(np.divide(errors, heights, out=np.zeros(len(means)), where=heights > 0), 1)
        growth = np.exp(relative[:, None] * _normal_draws(len(means), column_number))
        return np.asarray(floors[:, None] + heights[:, None] * growth)

    def unseen_draws(self, design_effect: float) -> tuple[Floats, Floats]:
        """What each cell loses if its unseen row is a large negative one, and what it gains if that is large."""
        means = self._means
        rows = self.sample.rows.reshape(2, -1).astype(np.float64)
        low, high = np.hstack([tails.unseen(own) for tails, own in zip(self.tails, rows, strict=True)])
        cross = self.moments.cross
        own_large = np.divide(self.moments.squares, cross, out=np.zeros(len(means)), where=(cross > 0) & (low >= 0))
        losses = np.where(low < 0, np.minimum(low - means, 0), 0)
        gains = np.maximum(np.maximum(high, own_large) - means, 0)
        # The draws of the cases allow for a heavy row. That it is also a large one would be too much to fear.
        weights = np.where(self.sample.totals > 0, self.sample.typical_weights, self.sample.unseen_weights)
        unseen = design_effect * weights[:, None] * half_rows(len(means))
        return losses[:, None] * unseen, gains[:, None] * unseen


@cache
def _normal_draws(cells: int, column_number: int) -> Floats:
    return np.random.default_rng([SEED, column_number]).standard_normal((cells, DRAWS))
