"""The confusion matrix, and the four cells of a two-class one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Ints, as_floats
from evaldesk.core.data.sampling import sums_by
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.messages import msg

MAX_COUNT = 10**15
MAX_CLASSES = 1000
_MAX_TOTAL = 9 * 10**18  # what a 64-bit sum holds


class Cells(NamedTuple):
    """TP, FN, FP and TN: four numbers for one matrix, or four arrays for many matrices at once."""

    tp: Any
    fn: Any
    fp: Any
    tn: Any

    @property
    def positives(self) -> Any:
        return self.tp + self.fn

    @property
    def negatives(self) -> Any:
        return self.fp + self.tn

    @property
    def flagged(self) -> Any:
        return self.tp + self.fp

    @property
    def passed(self) -> Any:
        return self.fn + self.tn

    @property
    def total(self) -> Any:
        return self.positives + self.negatives

    def constant_answers(self) -> tuple["Cells", "Cells"]:
        """The cells of the same rows if everything were flagged, and if nothing were."""
        everything = Cells(tp=self.positives, fn=0, fp=self.negatives, tn=0)
        nothing = Cells(tp=0, fn=self.positives, fp=0, tn=self.negatives)
        return everything, nothing

    def as_floats(self) -> "Cells":
        """For formulas, since products of counts overflow 64-bit integers from about 55,000 rows a margin."""
        return Cells(*map(as_floats, self))


class Changes(NamedTuple):
    """Each class's rows that only a new model flags, that only the old one does, and on which they agree."""

    caught: float
    lost: float
    same_positives: float
    new_alarms: float
    ended_alarms: float
    same_negatives: float

    @property
    def fixed(self) -> float:
        return self.caught + self.ended_alarms

    @property
    def broken(self) -> float:
        return self.lost + self.new_alarms


class Crossed(NamedTuple):
    """As `Changes`, with the rows on which the models agree told apart. Numbers, or arrays of them."""

    caught: Any
    lost: Any
    both_caught: Any
    both_missed: Any
    new_alarms: Any
    ended_alarms: Any
    both_alarms: Any
    both_passed: Any

    @classmethod
    def of(cls, old: Cells, new: Cells, both: Cells) -> "Crossed":
        """The TP and FP of `both` are the rows that both flag."""
        caught, begun = new.tp - both.tp, new.fp - both.fp
        return cls(caught, old.tp - both.tp, both.tp, old.fn - caught, begun, old.fp - both.fp, both.fp, old.tn - begun)

    @property
    def old(self) -> Cells:
        caught, lost, tp, fn, begun, ended, fp, tn = self
        return Cells(tp + lost, fn + caught, fp + ended, tn + begun)

    @property
    def new(self) -> Cells:
        caught, lost, tp, fn, begun, ended, fp, tn = self
        return Cells(tp + caught, fn + lost, fp + begun, tn + ended)

    @property
    def changes(self) -> Changes:
        caught, lost, tp, fn, begun, ended, fp, tn = self
        return Changes(caught, lost, tp + fn, begun, ended, fp + tn)


class Occupied(NamedTuple):
    """The cells of a matrix that are not empty. Among a thousand classes they are few, and quicker to go through."""

    actual: Ints
    predicted: Ints
    counts: Amounts


@dataclass(frozen=True, eq=False)
class Confusion:
    """K×K counts: rows are actual, columns predicted. Of two classes, the first is the positive one.

    Those of weighted rows are sums of weights, as floats.
    """

    classes: tuple[str, ...]
    counts: Amounts

    def __post_init__(self) -> None:
        self.counts.setflags(write=False)

    @classmethod
    def of(cls, classes: Sequence[str], counts: Sequence[Sequence[float]] | Amounts) -> "Confusion":
        """A matrix from counts that come from outside, refused if their sum cannot be held."""
        given = np.asarray(counts)
        if given.dtype.kind == "f":
            return cls(tuple(classes), given.astype(np.float64))
        array = given.astype(np.int64)
        if array.sum(dtype=np.float64) > _MAX_TOTAL:
            raise InputError(msg("The counts add up to more than the limit of {limit:,}.", limit=_MAX_TOTAL))
        return cls(tuple(classes), array)

    @classmethod
    def from_cells(cls, classes: Sequence[str], cells: Cells) -> "Confusion":
        return cls.of(classes, [[cells.tp, cells.fn], [cells.fp, cells.tn]])

    @classmethod
    def from_occupied(cls, classes: tuple[str, ...], places: Ints, counts: Amounts) -> "Confusion":
        """A matrix from its cells that are not empty, at the ascending `places` row × K + column."""
        size = len(classes)
        table = np.zeros(size * size, dtype=counts.dtype)
        table[places] = counts
        matrix = cls(classes, table.reshape(size, size))
        actual, predicted = np.divmod(places, size)
        vars(matrix)["occupied"] = Occupied(actual, predicted, counts)  # fills the cached property, to spare its search
        return matrix

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Confusion) and self.classes == other.classes and np.array_equal(self.counts, other.counts)
        )

    def __hash__(self) -> int:
        return hash((self.classes, self.total))

    @property
    def binary(self) -> bool:
        return len(self.classes) == 2

    @property
    def is_weighted(self) -> bool:
        return self.counts.dtype.kind == "f"

    @cached_property
    def actual_totals(self) -> Amounts:
        return self._sums_by(self.occupied.actual) if self._knows_occupied else np.asarray(self.counts.sum(axis=1))

    @cached_property
    def predicted_totals(self) -> Amounts:
        return self._sums_by(self.occupied.predicted) if self._knows_occupied else np.asarray(self.counts.sum(axis=0))

    @property
    def _knows_occupied(self) -> bool:
        """Adding up the occupied cells alone is quicker, unless they must first be searched for."""
        return "occupied" in vars(self)

    def _sums_by(self, class_of_cell: Ints) -> Amounts:
        return sums_by(class_of_cell, self.occupied.counts, len(self.classes))

    @cached_property
    def total(self) -> float:
        total: float = self.actual_totals.sum().item()
        return total

    @property
    def right(self) -> float:
        right: float = self.counts.trace().item()
        return right

    @cached_property
    def occupied(self) -> Occupied:
        places = np.flatnonzero(self.counts.ravel() > 0)
        actual, predicted = np.divmod(places, len(self.classes))
        return Occupied(actual, predicted, self.counts.ravel()[places])

    @cached_property
    def class_cells(self) -> Cells:
        """Every class's own 2×2 against the rest, as arrays."""
        tp = self.counts.diagonal()
        fn = self.actual_totals - tp
        fp = self.predicted_totals - tp
        return Cells(tp, fn, fp, self.total - tp - fn - fp)

    def cells_of(self, index: int) -> Cells:
        return Cells(*(cell[index].item() for cell in self.class_cells))

    @cached_property
    def cells(self) -> Cells:
        """Those of the first class, which of two is the positive one."""
        return Cells(*self.counts.ravel().tolist()) if self.binary else self.cells_of(0)

    def reordered(self, order: Sequence[int] | Ints) -> "Confusion":
        places = np.asarray(order)
        return Confusion(tuple(self.classes[index] for index in order), self.counts[np.ix_(places, places)])

    def rounded(self) -> "Confusion":
        """In whole cases."""
        return Confusion(self.classes, np.round(self.counts).astype(np.int64)) if self.is_weighted else self

    def transposed(self) -> "Confusion":
        return Confusion(self.classes, self.counts.T.copy())
