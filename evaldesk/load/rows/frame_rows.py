"""Every column of a table, read only when someone wants to see the rows."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evaldesk import progress
from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.grouping import Grouping
from evaldesk.errors import InputError
from evaldesk.load.formats.python_data import frame_of
from evaldesk.load.loaded import RowSource
from evaldesk.load.rows.group_by import CODE, are_versions, day_numbers, group_by
from evaldesk.load.source import FileSource, Source
from evaldesk.load.tables.join import as_keys
from evaldesk.load.tables.labels import as_text
from evaldesk.load.tables.numbers import to_numbers
from evaldesk.messages import msg


class FrameRows:
    """A table's rows, held in a polars frame.

    An evaluation needs few of the columns, so all of them are read only when the rows are first asked for.
    `read` is given the name of one column to read, or None for all.
    """

    def __init__(
        self,
        read: Callable[[str | None], pl.DataFrame],
        read_amounts: Callable[[str, Ints | None], Floats],
        sources: Sequence[Source] = (),
    ) -> None:
        self._read = read
        self._read_amounts = read_amounts
        self._files = [source for source in sources if isinstance(source, FileSource)]
        self._kept: pl.DataFrame | None = None
        self._lock = threading.Lock()

    def frame(self) -> pl.DataFrame:
        self._refuse_if_changed()
        with self._lock:
            if self._kept is None:
                self._kept = self._read(None)
            return self._kept

    def take(self, rows: Ints) -> list[tuple[object, ...]]:
        return self.frame()[_positions(rows)].rows()

    def sorted_by(self, column: str, rows: Ints, descending: bool) -> Ints:
        values = self.frame().get_column(column).gather(_positions(rows))
        if values.dtype.is_float():
            values = values.fill_nan(None)
        elif not values.dtype.is_numeric() and not values.dtype.is_temporal():
            values = as_text(values).str.to_lowercase()
        order = values.alias("key").to_frame().with_row_index()
        order = order.sort("key", descending=descending, nulls_last=True, maintain_order=True)
        return order["index"].to_numpy().astype(np.int64)

    def containing(self, text: str, rows: Ints) -> Ints:
        positions = _positions(rows)
        found = np.zeros(len(rows), dtype=bool)
        frame = self.frame()
        for number, column in enumerate(frame):
            progress.report(msg("Searching the rows…"), number / frame.width)
            cells = as_text(column.gather(positions)).str.to_lowercase()
            found |= cells.str.contains(text.lower(), literal=True).fill_null(False).to_numpy()
        return np.flatnonzero(found)

    def grouping(self, column: str, used: Ints | None, period: str | None, counts: Ints | None = None) -> Grouping:
        self._refuse_if_changed()
        return group_by(self._read(column).to_series(), used, period, counts)

    def amounts(self, column: str, used: Ints | None) -> Floats:
        self._refuse_if_changed()
        return self._read_amounts(column, used)

    def keys(self, column: str) -> pl.Series:
        self._refuse_if_changed()
        return as_keys(self._read(column).to_series())

    def days(self, column: str) -> Floats:
        self._refuse_if_changed()
        return day_numbers(self._read(column).to_series())

    def _refuse_if_changed(self) -> None:
        for file in self._files:
            if file.changed():
                raise InputError(msg("“{name}” has changed since it was opened. Reload it.", name=file.name))


def memory_rows(columns: Mapping[str, NDArray[Any]]) -> RowSource:
    """The rows of data that has no file, such as a simulation."""
    frame = frame_of(columns)

    def read(only: str | None) -> pl.DataFrame:
        if only is not None and only not in frame.columns:
            raise InputError(
                msg("There is no column “{wanted}”. The columns are {columns}.", wanted=only, columns=frame.columns)
            )
        return frame if only is None else frame[[only]]

    def read_amounts(column: str, _: Ints | None) -> Floats:
        raise InputError(msg("“{column}” is no number, and simulated rows have no amounts.", column=column))

    return FrameRows(read, read_amounts)


def with_numbers(frame: pl.DataFrame, decimal_of: Callable[[str], str]) -> pl.DataFrame:
    """Columns of text that hold only numbers, as numbers. A code such as `007`, or a long ID, stays text."""

    def typed(column: pl.Series) -> pl.Series:
        if column.dtype != pl.String or column.null_count() == len(column):
            return column
        decimal = decimal_of(column.name)
        if to_numbers(column.head(100), decimal).unreadable is not None:
            return column
        whole = column.cast(pl.Int64, strict=False)
        if whole.count() == column.count() and (whole.cast(pl.String) == column).all():
            return whole
        if column.str.contains(CODE).any() or are_versions(column):
            return column
        numbers = to_numbers(column, decimal)
        plain = numbers.unreadable is None and numbers.values.ndim == 1 and not np.isnan(numbers.values).all()
        return pl.Series(column.name, numbers.values, nan_to_null=True) if plain else column

    return pl.DataFrame([typed(column) for column in frame])


def _positions(rows: Ints) -> pl.Series:
    return pl.Series(np.asarray(rows, dtype=np.int64))
