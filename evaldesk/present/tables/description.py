"""The vocabulary of tables."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from evaldesk.core.metrics.values import Value
from evaldesk.present.text import numbers
from evaldesk.workspace.state import View


class Cell(NamedTuple):
    text: str
    number: float | None = None  # in full, for spreadsheets and for sorting
    color: str | None = None
    interval: tuple[float, float] | None = None  # shown in `text` too; a spreadsheet gives it columns of its own
    tip: str | None = None

    def with_aside(self, aside: str) -> "Cell":
        return self._replace(text=f"{self.text}, {aside}" if self.interval else f"{self.text} ({aside})")

    @property
    def parts(self) -> tuple[str, str]:
        """A number, and what follows it from its first bracket on."""
        if self.number is None:
            return self.text, ""
        value, bracket, rest = self.text.partition(" (")
        return value, bracket.strip() + rest

    @property
    def places(self) -> int | None:
        """How many decimals of its number the text shows. None where it shows no plain number, as in p < 0.001."""
        found = re.search(r"[\d,]+(?:\.(\d+))?", self.parts[0])
        if self.number is None or not found:
            return None
        shown, places = float(found[0].replace(",", "") or 0), len(found[1] or "")
        for scale, more in ((1, 0), (100, 2)):  # a percentage shows two more
            if math.isclose(shown, scale * abs(self.number), abs_tol=0.51 * 10**-places) and "<" not in self.text:
                return places + more
        return None


class LazyRows(Sequence[tuple[Cell, ...]]):
    """Rows that are written out only when looked at, since a drag shows a dozen of maybe a thousand."""

    def __init__(self, length: int, row: Callable[[int], tuple[Cell, ...]]) -> None:
        self._places = range(length)
        self._row = cache(row)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, place: Any) -> Any:
        return list(map(self._row, self._places[place])) if isinstance(place, slice) else self._row(self._places[place])


@dataclass(frozen=True, eq=False)
class ResultTable:
    name: str
    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[Cell, ...]]
    notes: tuple[str, ...] = ()
    basis: str = ""  # how it departs from the plain data
    saved_corner: str | None = None  # the first heading in a file that can be opened again; it holds the basis

    def numeric(self, column: int) -> bool:
        return any(row[column].number is not None for row in self.rows)


def count_cell(count: float, color: str | None = None) -> Cell:
    return Cell(numbers.count(count), count, color)


def value_cell(key: str, value: Value, view: View, interval: bool = False) -> Cell:
    if interval and value.low is not None and value.high is not None:
        ends = (value.low, value.high) if value.p is None else None
        return Cell(numbers.with_interval(key, value, view), value.value, interval=ends)
    return Cell(numbers.value_text(key, value, view), value.value, "muted" if value.value is None else None)
