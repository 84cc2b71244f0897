"""What two lines make of two classes: rows that are acted on, rows that go to review, and rows that are cleared."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evaldesk.core.data.confusion import Cells


class Lines(NamedTuple):
    """The second lies on the side that flags more, and the rows between the two go to review."""

    first: float
    second: float | None = None

    @property
    def thresholds(self) -> tuple[float, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)


class Zones(NamedTuple):
    """Each class's rows that are acted on, reviewed and cleared: six numbers, or six arrays."""

    tp: Any
    rp: Any
    fn: Any
    fp: Any
    rn: Any
    tn: Any

    @classmethod
    def of(cls, cells: Any) -> "Zones":
        """From these six, or from the four cells of one line, which reviews nothing."""
        if len(cells) == len(cls._fields):
            return cls(*cells)
        tp, fn, fp, tn = cells
        return cls(tp, 0, fn, fp, 0, tn)

    @property
    def positives(self) -> Any:
        return self.tp + self.rp + self.fn

    @property
    def negatives(self) -> Any:
        return self.fp + self.rn + self.tn

    @property
    def total(self) -> Any:
        return self.positives + self.negatives

    @property
    def acted(self) -> Any:
        return self.tp + self.fp

    @property
    def reviewed(self) -> Any:
        return self.rp + self.rn

    @property
    def cleared(self) -> Any:
        return self.fn + self.tn

    @property
    def decided(self) -> Any:
        """By the model alone."""
        return self.acted + self.cleared

    @property
    def caught(self) -> Any:
        """A reviewed row counts as rightly decided."""
        return self.tp + self.rp

    @property
    def at_first_line(self) -> Cells:
        return Cells(self.tp, self.rp + self.fn, self.fp, self.rn + self.tn)

    @property
    def rows(self) -> list[list[Any]]:
        return [list(self[:3]), list(self[3:])]


@dataclass(frozen=True)
class Ledger:
    """The cases in each cell, and each cell's sum of every column of amounts.

    The positives' cells come first: four in all for one line, and six for two. A cell is a number or an array.
    """

    cases: Any
    money: Mapping[str, Any] = field(default_factory=dict)

    def zones(self, column: str | None = None) -> Zones:
        """The sums of a column, or else the cases."""
        return Zones.of(self.cases if column is None else self.money[column])

    def mapped(self, change: Callable[[Any], Any]) -> "Ledger":
        """With the same change to the cells of the cases and to those of each column."""
        return Ledger(change(self.cases), {column: change(cells) for column, cells in self.money.items()})

    def constant_answer(self, *, flagged: bool) -> "Ledger":
        """Of the same rows if everything were flagged, or if nothing were."""
        return self.mapped(lambda cells: Zones.of(cells).at_first_line.constant_answers()[not flagged])
