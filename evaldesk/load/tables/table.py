"""A table of any format, whose columns are read only when they are asked for."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints, Mask
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load import limits
from evaldesk.load.counts import narrow
from evaldesk.load.loaded import Notice, Skipped
from evaldesk.load.source import Reading
from evaldesk.load.tables.nested import flatten, select
from evaldesk.messages import Message, msg, quoted

TextRows = list[list[str]]

_SAMPLE_CELLS = 200_000
LINES_SHOWN = 10  # of the rows that were left out for one cause
MATRIX_MARGIN = 40  # the rows that titles, totals and notes may add to a saved matrix


def column_names(header: Sequence[str]) -> tuple[str, ...]:
    """Tidy and distinct. A column without a name is called by its position, alike in every language."""
    names = (" ".join(name.split()) or f"Column {number}" for number, name in enumerate(header, 1))
    # polars takes `*` and `^…$` for patterns. Their full-width forms are still found by the plain name.
    return tuple(distinct_names("＊" if name == "*" else re.sub(r"^\^(?=.*\$$)", "＾", name) for name in names))


def distinct_names(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number: `score`, `score (2)`."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, number = name, 1
        while candidate in taken:
            number += 1
            candidate = f"{name} ({number})"
        taken[candidate] = None
    return list(taken)


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"(Column |column_|Unnamed: |V|_c|arr_)\d+", column))


def name_key(name: str) -> str:
    """What is left of a column's name when letter case, width and spacing do not count."""
    return " ".join(narrow(name).casefold().split())


def named_columns(reading: Reading) -> frozenset[str]:
    """The keys of the names that a reading gives to columns. A number may be a position, and is not among them."""
    # An entry is COL or LABEL=COL, and either part may hold "=".
    entries = [entry.split("=", cuts)[-1] for entry in reading.class_scores for cuts in range(entry.count("=") + 1)]
    given = (reading.truth, reading.predicted, reading.confidence, reading.on, *reading.scores, *entries)
    given += tuple(part for entry in reading.labels for part in entry.split("="))
    keys = (name_key(name) for name in (*given, *reading.sampling_columns) if name)
    return frozenset(key for key in keys if key and not key.isdecimal())


class Table:
    """Rows are counted from 0, and blank rows, comments and summaries are not among them."""

    name: str
    columns: tuple[str, ...]
    encoding: str | None = None
    separator: str | None = None
    decimal = "."
    notices: tuple[Notice, ...] = ()
    skipped: tuple[Skipped, ...] = ()  # rows that never became the table's
    absorbed: tuple[str, ...] = ()  # columns that another was made from, and that have no role of their own

    @cached_property
    def sample(self) -> pl.DataFrame:
        """Every column: all rows of a small table, else some from its start to its end."""
        raise NotImplementedError

    @property
    def small(self) -> bool:
        """The sample is the whole table."""
        raise NotImplementedError

    def read(self, columns: Sequence[str], scores: Collection[str] = ()) -> pl.DataFrame:
        """Whole columns. Those in `scores` may come as floats, and the others keep their spelling or value."""
        raise NotImplementedError

    def rows_at(self, rows: Ints) -> pl.DataFrame:
        """Every column of a few rows, after a `read`."""
        raise NotImplementedError

    def lines(self, rows: Ints) -> Ints:
        """Where rows are, as an editor or a spreadsheet counts."""
        return rows + 1

    def grid(self) -> TextRows | None:
        """Every cell as text, headings included, if there are few enough rows for a saved matrix."""
        return None

    def decimal_of(self, column: str) -> str:
        return self.decimal

    def own_name(self, column: str) -> str:
        """As its own file calls it."""
        return column

    def parts_of(self, column: str) -> list[str]:
        """The columns that a list of scores became, where its classes were listed beside it."""
        return []

    def unusable(self) -> list[tuple[Mask, str, Message]]:
        """Rows that cannot be judged whatever their cells hold, each kind with a code and a cause."""
        return []

    def place(self, row: int, column: str) -> Message:
        line = int(self.lines(np.array([row]))[0])
        return msg("“{name}”, line {line}, column “{column}”", name=self.name, line=line, column=column)

    def find(self, wanted: str) -> str:
        """The column with this name, or at this position from 1."""
        if wanted in self.columns:
            return wanted
        key = name_key(wanted)
        alike = [column for column in self.columns if name_key(column) == key]
        if len(alike) == 1:
            return alike[0]
        if re.fullmatch("[0-9]{1,9}", key) and 1 <= int(key) <= len(self.columns):
            return self.columns[int(key) - 1]
        raise InputError(
            msg(
                "“{name}” has no column “{wanted}”. Its columns are {columns}.",
                name=self.name,
                wanted=wanted,
                columns=quoted(self.columns),
            )
        )


def empty(name: str) -> InputError:
    return InputError(msg("“{name}” is empty.", name=name))


def as_grid(cells: pl.DataFrame) -> TextRows:
    return [["" if cell is None else str(cell).strip() for cell in row] for row in cells.iter_rows()]


def gather(frame: pl.LazyFrame, rows: Ints) -> pl.DataFrame:
    """A few rows of a frame that may be too large to hold."""
    wanted, order = np.unique(rows, return_inverse=True)
    chosen = pl.int_range(pl.len(), dtype=pl.Int64).is_in(pl.Series(wanted, dtype=pl.Int64).implode())
    return frame.filter(chosen).collect(engine="streaming")[order]


class TypedTable(Table):
    """Columns that come with their types: Parquet, Arrow, JSON and arrays."""

    def __init__(self, name: str, frame: pl.LazyFrame, lines: Ints | None = None) -> None:
        self.name = name
        self._lines = lines
        schema = frame.collect_schema()
        self._height: int = frame.select(pl.len()).collect().item() if schema else 0
        limits.check_size(name, self._height, len(schema))
        if not self._height:
            raise empty(name)
        fields = flatten(frame)
        limits.check_size(name, 0, len(fields))
        self.columns = column_names([field.name for field in fields])
        self._fields = dict(zip(self.columns, fields, strict=True))
        self._frame = frame
        self._sample_rows = max(200, _SAMPLE_CELLS // max(len(self.columns), 10))

    @property
    def small(self) -> bool:
        return self._height <= self._sample_rows

    @cached_property
    def sample(self) -> pl.DataFrame:
        frame = self._select(self.columns)
        if self.small:
            return frame.collect()
        # Each part costs a page of every column, so a wide table gives only its two ends.
        parts = 4 if len(self.columns) <= 10 else 2
        length = self._sample_rows // parts
        starts = np.linspace(0, self._height - length, parts).astype(int)
        return pl.concat((frame.slice(int(start), length).collect() for start in starts), rechunk=True)

    def read(self, columns: Sequence[str], scores: Collection[str] = ()) -> pl.DataFrame:
        limits.check_memory(self.name, self._height * len(columns))
        return self._select(columns).collect()

    def rows_at(self, rows: Ints) -> pl.DataFrame:
        return gather(self._select(self.columns), rows)

    def lines(self, rows: Ints) -> Ints:
        return rows + 1 if self._lines is None else self._lines[rows]

    def place(self, row: int, column: str) -> Message:
        if self._lines is not None:
            return super().place(row, column)
        return msg("“{name}”, row {row}, column “{column}”", name=self.name, row=row + 1, column=column)

    def grid(self) -> TextRows | None:
        if self._height > len(self.columns) + MATRIX_MARGIN:
            return None
        rows = as_grid(self.read(self.columns))
        classes = {row[0] for row in rows}  # one may be called V1, as R calls a column that has no name
        return [["" if is_unnamed(column) and column not in classes else column for column in self.columns], *rows]

    def parts_of(self, column: str) -> list[str]:
        return [name for name, field in self._fields.items() if field.origin == column]

    def _select(self, columns: Sequence[str]) -> pl.LazyFrame:
        return select(self._frame, {column: self._fields[column] for column in columns})
