"""What each row carries: how many it stands for, which others it belongs with, and its amounts of money."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, overload

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints


class Tally(Enum):
    """What a matrix adds up. Without weights, all three give the same."""

    AMOUNTS = auto()
    ROWS = auto()
    SQUARES = auto()


@dataclass(frozen=True, eq=False)
class Sampling:
    """Each array has an entry a row.

    A count is so many observations. A weight is one observation that stands for many of the population, and so makes
    no interval narrower.
    """

    counts: Ints | None = None
    weights: Floats | None = None  # of a row with all of its count
    clusters: Ints | None = None  # codes from 0; rows that share one are not independent

    money: Mapping[str, Floats] = field(default_factory=dict)  # by column, of each of a row's observations

    @classmethod
    def joined(cls, parts: Sequence["Sampling"]) -> "Sampling":
        """Of the parts' rows, one after another. All must have the same arrays."""
        arrays = zip(*((part.counts, part.weights, part.clusters) for part in parts), strict=True)
        counts, weights, clusters = (None if each[0] is None else np.concatenate(each) for each in arrays)
        money = {column: np.concatenate([part.money[column] for part in parts]) for column in parts[0].money}
        return cls(counts, weights, clusters, money)

    def __getitem__(self, rows: Any) -> "Sampling":
        arrays = (self.counts, self.weights, self.clusters)
        counts, weights, clusters = (None if each is None else each[rows] for each in arrays)
        return Sampling(counts, weights, clusters, {column: each[rows] for column, each in self.money.items()})

    @property
    def is_plain(self) -> bool:
        """The observations are independent, and all count alike."""
        return self.weights is None and self.clusters is None

    @property
    def amounts(self) -> Amounts | None:
        """What each row adds to its cell. None where that is 1."""
        return self.counts if self.weights is None else self.weights

    @property
    def observations(self) -> Ints | None:
        """A row with no weight tells nothing, and is none. None where each row is one."""
        if self.weights is None or self.weights.all():
            return self.counts
        return (self.weights > 0) * (1 if self.counts is None else self.counts)

    @property
    def weights_of_one(self) -> Floats | float:
        """Of each observation."""
        if self.weights is None:
            return 1.0
        return self.weights if self.counts is None else self.weights / self.counts

    @property
    def squares(self) -> Amounts | None:
        """The sum of the squared weights of each row's observations. None where that is 1."""
        return self.counts if self.weights is None else self.weights * self.weights_of_one

    def tallied(self, tally: Tally) -> Amounts | None:
        if tally is Tally.AMOUNTS:
            return self.amounts
        return self.observations if tally is Tally.ROWS else self.squares

    def times(self, values: Floats) -> Floats:
        return values if self.amounts is None else values * self.amounts


PLAIN = Sampling()


def sums_by(codes: Ints, amounts: Amounts | None, size: int) -> Amounts:
    """As `bincount`, but integers stay integers."""
    sums = np.zeros(size, dtype=np.int64 if amounts is None else amounts.dtype)
    np.add.at(sums, codes, 1 if amounts is None else amounts)
    return sums


@overload
def running_sums(amounts: Amounts) -> Amounts: ...
@overload
def running_sums(amounts: None) -> None: ...
def running_sums(amounts: Amounts | None) -> Amounts | None:
    """Entry i is the sum of the first i."""
    return None if amounts is None else np.concatenate([[0], np.cumsum(amounts)])


def possible_squares(squares: Amounts, totals: Floats, rows: Amounts) -> Floats:
    """A difference of running sums can lose the squares of light rows, but each cell's must lie between these two."""
    return np.asarray(np.clip(squares, totals**2 / np.maximum(rows, 1), totals**2))


def exactly_addable(weights: Floats) -> Floats:
    """Each rounded to the last binary digit that their total can hold, and never to 0.

    Every sum and difference of them is then exact, in any order. So an empty cell is 0 and not 10⁻¹³, and the
    histogram, the grid and the curves agree to the last digit.
    """
    step = 2 * math.ulp(float(weights.sum()))
    return np.asarray(np.maximum(np.round(weights / step), weights > 0) * step)
