"""Reading a table's numbers while keeping count of the rows that must be left out, and why."""

import re

import numpy as np
import polars as pl

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.data.confusion import MAX_COUNT, Confusion
from evaldesk.errors import Doubt, InputError
from evaldesk.load import words
from evaldesk.load.counts import parse_count
from evaldesk.load.loaded import Skipped
from evaldesk.load.tables.labels import label_cells
from evaldesk.load.tables.numbers import to_numbers
from evaldesk.load.tables.table import LINES_SHOWN, Table
from evaldesk.messages import Message, msg

_COUNT_OR_WEIGHT = msg(
    "A count is so many rows that were each observed. "
    "Give a sampling weight, by which one row stands for many, with --weight."
)


class Omissions:
    """The rows that are left out, each counted under its first cause, as often as its count says."""

    def __init__(self, table: Table, skip_unreadable: bool, counts: pl.Series | None = None) -> None:
        self._table, self._counts = table, counts
        self._skip_unreadable = skip_unreadable
        self.dropped: Mask | None = None
        self.skipped: list[Skipped] = []

    def drop_unsaid(self, rows: Mask | None) -> None:
        """Rows that stand for no case, so that there is nothing to report."""
        if rows is not None:
            self.dropped = rows if self.dropped is None else self.dropped | rows

    def drop(self, rows: Mask | None, code: str, cause: Message) -> None:
        if rows is None:
            return
        fresh = rows if self.dropped is None else rows & ~self.dropped
        if not fresh.any():
            return
        self.drop_unsaid(fresh)
        positions = np.flatnonzero(fresh)
        count, lines = self._rows_at(positions), self._table.lines(positions[:LINES_SHOWN]).tolist()
        for earlier in [skipped for skipped in self.skipped if skipped.code == code]:
            self.skipped.remove(earlier)
            count, lines = count + earlier.count, sorted([*lines, *earlier.lines])[:LINES_SHOWN]
        self.skipped.append(Skipped(code, cause, count, tuple(lines)))

    def check_rows_left(self) -> None:
        if self.dropped is not None and self.dropped.all():
            causes = [skipped.cause for skipped in self.skipped]
            raise InputError(
                msg("No row of “{name}” can be used. The causes: {causes}.", name=self._table.name, causes=causes)
            )

    def kept(self, counts: Ints | None) -> Ints | None:
        """The positions of the rows that are left and stand for a case; None where all do."""
        self.check_rows_left()
        if counts is not None and not counts.all():
            self.drop_unsaid(counts == 0)
        if self.dropped is not None and self.dropped.all():
            raise InputError(msg("Every count in “{name}” is 0.", name=self._table.name))
        return None if self.dropped is None else np.flatnonzero(~self.dropped)

    def _rows_at(self, positions: Ints) -> int:
        if self._counts is None:
            return len(positions)
        total = 0
        cells = label_cells(self._counts.gather(positions)).cast(pl.String).fill_null("")
        for cell, times in cells.alias("cell").value_counts().iter_rows():
            try:
                total += times * parse_count(cell, self._table.decimal_of(self._counts.name))
            except InputError:
                total += times  # it is left out anyway, so it need not be refused
        return total

    def numbers(self, column: pl.Series, needed: bool = True) -> Floats:
        """Scores, with NaN for the missing ones. Text among them is refused, unless it may be skipped."""
        numbers = to_numbers(column, self._table.decimal_of(column.name))
        if numbers.unreadable is None:
            return numbers.values
        unreadable = numbers.unreadable if self.dropped is None else numbers.unreadable & ~self.dropped
        if unreadable.any() and not self._skip_unreadable:
            row = int(unreadable.argmax())
            raise _unreadable(
                self._table.place(row, column.name), column.slice(row, 1).to_list()[0], numbers.values.ndim == 2
            )
        if needed:
            self.drop(unreadable, "unreadable_score", msg("a score that is not a number"))
        return numbers.values

    def drop_unscored(self, values: Floats) -> None:
        gaps = np.isnan(values)
        self.drop(gaps if gaps.ndim == 1 else np.asarray(gaps.any(axis=1)), "no_score", msg("no score"))

    def counts(self, column: pl.Series) -> Ints:
        plain = column.cast(pl.Int64, strict=False) if column.dtype.is_integer() or column.dtype == pl.String else None
        if plain is not None and not plain.null_count() and plain.is_between(0, MAX_COUNT).all():
            counts = plain.to_numpy()
        else:
            counts = self._counts_one_by_one(label_cells(column).cast(pl.String).fill_null(""))
        Confusion.of(("",), counts[None])  # refuses a sum that is too large
        return counts

    def _counts_one_by_one(self, cells: pl.Series) -> Ints:
        if self.dropped is not None:
            cells = cells.set(pl.Series(self.dropped), "0")
        known = {}
        for cell in cells.unique(maintain_order=True):
            try:
                known[cell] = parse_count(cell, self._table.decimal_of(cells.name))
            except InputError as error:
                place = self._table.place((cells == cell).arg_true()[0], cells.name)
                fault = error.message
                if words.says_weight(cells.name):
                    fault = msg("{fault} {remark}", fault=fault, remark=_COUNT_OR_WEIGHT)
                raise InputError(msg("{place}: {fault}", place=place, fault=fault)) from None
        return cells.replace_strict(known, return_dtype=pl.Int64).to_numpy()


def _unreadable(place: Message, cell: object, listed: bool) -> InputError:
    text = str(cell).strip()[:60]
    if re.match(r"""\[?\{\s*['"]""", text):
        fault = msg("“{text}” holds named fields. Give each a column of its own, or save the file as JSON.", text=text)
        return InputError(msg("{place}: {fault}", place=place, fault=fault))
    if listed:
        fault = msg("“{text}” is not a list of as many numbers as the other rows have.", text=text)
    else:
        fault = msg("“{text}” is not a number.", text=text)
    return Doubt(
        msg("{place}: {fault} Correct it, or skip such rows with --skip-unreadable.", place=place, fault=fault),
        msg("{place}: {fault} Skip such rows?", place=place, fault=fault),
        "skip_unreadable",
    )
