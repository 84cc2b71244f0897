"""Every column of a table, read only when someone wants to see the rows."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evaldesk import progress
from evaldesk.core.arrays import Ints
from evaldesk.core.data.grouping import Grouping
from evaldesk.errors import InputError
from evaldesk.load.formats.python_data import frame_of
from evaldesk.load.loaded import RowSource
from evaldesk.load.rows.group_by import CODE, are_versions, group_by
from evaldesk.load.source import FileSource, Source
from evaldesk.load.tables.labels import as_text
from evaldesk.load.tables.numbers import to_numbers
from evaldesk.messages import msg

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_CELLS_A_BLOCK = 2**21

Extra = Mapping[str, NDArray[Any] | tuple[Sequence[str], Ints]]


class FrameRows:
    """A `RowSource` over a frame that is made on first use. `read` gives the column that is named, or else all."""

    def __init__(self, read: Callable[[str | None], pl.DataFrame], sources: Sequence[Source] = ()) -> None:
        self._read = read
        self._files = [source for source in sources if isinstance(source, FileSource)]
        self._kept: pl.DataFrame | None = None
        self._lock = threading.Lock()

    def prepare(self) -> None:
        self._frame()

    def take(self, rows: Ints) -> list[tuple[object, ...]]:
        return self._frame()[_positions(rows)].rows()

    def sorted_by(self, column: str, rows: Ints, descending: bool) -> Ints:
        values = self._frame().get_column(column).gather(_positions(rows))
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
        frame = self._frame()
        for number, column in enumerate(frame):
            progress.report(msg("Searching the rows…"), number / frame.width)
            cells = as_text(column.gather(positions)).str.to_lowercase()
            found |= cells.str.contains(text.lower(), literal=True).fill_null(False).to_numpy()
        return np.flatnonzero(found)

    def grouping(self, column: str, used: Ints | None, period: str | None, counts: Ints | None = None) -> Grouping:
        self._refuse_if_changed()
        return group_by(self._read(column).to_series(), used, period, counts)

    def write(self, path: Path, rows: Ints, extra: Extra) -> None:
        whole = self._frame()
        if any(path.resolve() == file.path.resolve() for file in self._files):
            raise InputError(msg("“{name}” is the file being evaluated. Choose another name.", name=path.name))

        def blocks() -> Iterator[pl.DataFrame]:
            step = max(1, _CELLS_A_BLOCK // (whole.width + len(extra)))
            for start in range(0, max(1, len(rows)), step):
                progress.report(msg("Writing the rows…"), start / max(1, len(rows)))
                part = slice(start, start + step)
                yield _with_extra(whole[_positions(rows[part])], extra, part)

        try:
            with path.open("wb") as file:
                if path.suffix.lower() == ".parquet":
                    pl.concat(blocks()).write_parquet(file)
                else:
                    for number, block in enumerate(blocks()):
                        _for_spreadsheets(block).write_csv(file, include_bom=not number, include_header=not number)
        except OSError as error:
            cause = error.strerror or str(error)
            raise InputError(msg("“{name}” cannot be written: {cause}.", name=path.name, cause=cause)) from error

    def _refuse_if_changed(self) -> None:
        for file in self._files:
            if file.changed():
                raise InputError(msg("“{name}” has changed since it was opened. Reload it.", name=file.name))

    def _frame(self) -> pl.DataFrame:
        self._refuse_if_changed()
        with self._lock:
            if self._kept is None:
                self._kept = self._read(None)
            return self._kept


def memory_rows(columns: Mapping[str, NDArray[Any]]) -> RowSource:
    frame = frame_of(columns)

    def read(only: str | None) -> pl.DataFrame:
        if only is not None and only not in frame.columns:
            raise InputError(
                msg("There is no column “{wanted}”. The columns are {columns}.", wanted=only, columns=frame.columns)
            )
        return frame if only is None else frame[[only]]

    return FrameRows(read)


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


def _with_extra(frame: pl.DataFrame, extra: Extra, part: slice) -> pl.DataFrame:
    for name, values in extra.items():
        while name in frame.columns:
            name += "_"
        if isinstance(values, tuple):
            column = pl.Series(list(values[0]), dtype=pl.String).gather(_positions(values[1][part]))
        else:
            column = pl.Series(values[part])
        frame = frame.with_columns(column.alias(name))
    return frame


def _positions(rows: Ints) -> pl.Series:
    return pl.Series(np.asarray(rows, dtype=np.int64))


def _for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    names = _defused(pl.Series(frame.columns, dtype=pl.String))
    columns = (column if column.dtype.is_numeric() else _defused(as_text(column)) for column in frame)
    return pl.DataFrame([column.alias(name) for name, column in zip(names, columns, strict=True)])


def _defused(text: pl.Series) -> pl.Series:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    # Most columns repeat a few words, or hold nothing of the kind.
    if not text.unique().str.contains(_FORMULA).any():
        return text
    risky = (text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)).fill_null(False)
    return ("'" + text).zip_with(risky, text)
