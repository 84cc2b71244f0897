"""The confusion matrix, and the four cells of a two-class one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Ints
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
        """Of the same rows, if everything were flagged and if nothing were."""
        return Cells(self.positives, 0, self.negatives, 0), Cells(0, self.positives, 0, self.negatives)

    def as_floats(self) -> "Cells":
        """Products of counts overflow 64-bit integers from about 55,000 rows a margin."""
        return Cells(*(np.asarray(cell, dtype=np.float64) for cell in self))


@dataclass(frozen=True, eq=False)
class Confusion:
    """K×K counts: rows are actual, columns predicted. Of two classes, the first is the positive one."""

    classes: tuple[str, ...]
    counts: Ints

    def __post_init__(self) -> None:
        self.counts.setflags(write=False)

    @classmethod
    def of(cls, classes: Sequence[str], counts: Sequence[Sequence[int]] | Ints) -> "Confusion":
        """A matrix from counts that come from outside, refused if their sum cannot be held."""
        array = np.array(counts, dtype=np.int64)
        if array.sum(dtype=np.float64) > _MAX_TOTAL:
            raise InputError(msg("The counts add up to more than the limit of {limit:,}.", limit=_MAX_TOTAL))
        return cls(tuple(classes), array)

    @classmethod
    def from_cells(cls, classes: Sequence[str], cells: Cells) -> "Confusion":
        return cls.of(classes, [[cells.tp, cells.fn], [cells.fp, cells.tn]])

    @classmethod
    def from_occupied(cls, classes: tuple[str, ...], places: Ints, counts: Ints) -> "Confusion":
        """From the cells that are not empty, in order, at row × K + column. It spares a search for them."""
        size = len(classes)
        table = np.zeros(size * size, dtype=np.int64)
        table[places] = counts
        matrix = cls(classes, table.reshape(size, size))
        vars(matrix)["occupied"] = (*np.divmod(places, size), counts)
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

    @cached_property
    def actual_totals(self) -> Ints:
        return self._totals(0)

    @cached_property
    def predicted_totals(self) -> Ints:
        return self._totals(1)

    def _totals(self, side: int) -> Ints:
        if "occupied" not in vars(self):
            return np.asarray(self.counts.sum(axis=1 - side))
        totals = np.zeros(len(self.classes), dtype=np.int64)
        np.add.at(totals, self.occupied[side], self.occupied[2])
        return totals

    @cached_property
    def total(self) -> int:
        return int(self.actual_totals.sum())

    @cached_property
    def occupied(self) -> tuple[Ints, Ints, Ints]:
        """The row, column and count of each cell that is not empty: few, among a thousand classes."""
        flat = np.flatnonzero(self.counts.ravel() > 0)
        rows, columns = np.divmod(flat, len(self.classes))
        return rows, columns, self.counts.ravel()[flat]

    @cached_property
    def class_cells(self) -> Cells:
        """Every class's own 2×2 against the rest, as arrays."""
        tp = self.counts.diagonal()
        fn, fp = self.actual_totals - tp, self.predicted_totals - tp
        return Cells(tp, fn, fp, self.total - tp - fn - fp)

    def cells_of(self, index: int) -> Cells:
        return Cells(*(int(cell[index]) for cell in self.class_cells))

    @cached_property
    def cells(self) -> Cells:
        return self.cells_of(0)

    def reordered(self, order: Sequence[int] | Ints) -> "Confusion":
        places = np.asarray(order)
        return Confusion(tuple(self.classes[index] for index in order), self.counts[np.ix_(places, places)])

    def transposed(self) -> "Confusion":
        return Confusion(self.classes, self.counts.T.copy())
