"""A table found among rows of text cells, as a sheet or a delimited file holds them."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load import limits
from evaldesk.load.loaded import Notice
from evaldesk.load.tables.layout import HEAD_ROWS, TAIL_ROWS, count_footer, find_layout
from evaldesk.load.tables.numbers import decimal_mark
from evaldesk.load.tables.table import MATRIX_MARGIN, Table, TextRows, as_grid, column_names, empty, gather
from evaldesk.messages import counted, msg

_BLANK = " \t\r\u00a0\u3000\0\x1a"


class CellTable(Table):
    """Body rows are all those from the first row of data on; the table's rows are those of them that are data."""

    def _lay_out(self, head: TextRows, decimal: str | None, named: Collection[str]) -> None:
        if not any(map(any, head)):
            raise empty(self.name)
        limits.check_size(self.name, 0, max(map(len, head)))
        self._layout = layout = find_layout(head, named)
        self.columns = column_names([layout.header[index] for index in layout.used])
        self._cell_of = {column: f"c{index}" for column, index in zip(self.columns, layout.used, strict=True)}
        self._head = head[layout.first :]
        self._footer = 0
        self._kept: Ints | None = None
        self._sifted = self._filler_seen = False
        cells = (cell for row in self._head for cell in row[:200])
        self.decimal = decimal or decimal_mark(cells) or self._likelier_decimal()
        if layout.numbered:
            message = msg("The first row only numbers the columns, so it was taken for their names.")
            self.notices = (Notice("numbered_header", message),)

    def _likelier_decimal(self) -> str:
        """Where only numbers like `1.375` could tell: a whole column of them is decimals, and `;` goes with commas."""
        columns = [cells for cells in zip(*filter(any, self._head), strict=False) if len(cells) > 3]
        for mark in "." if self.separator == "," else ".,":
            if any(all(re.fullmatch(rf"-?\d+[{mark}]\d{{3}}", cell) for cell in cells) for cells in columns):
                return mark
        return "," if self.separator == ";" else "."

    def _find_footer(self, tail: TextRows) -> None:
        self._footer = count_footer(self._head, tail)
        notes = [next(filter(None, row)) for row in tail[len(tail) - self._footer :] if any(row)]
        notices = [notice for notice in self.notices if notice.code != "summary_left_out"]
        if notes:
            message = counted(
                "The line below the table that starts with “{text}” was left out.",
                "{n} lines below the table were left out, the first starting with “{text}”.",
                len(notes),
                text=notes[0][:40],
            )
            notices.append(Notice("summary_left_out", message))
        self.notices = tuple(notices)

    def _body(self) -> pl.LazyFrame:
        """The body rows as text, in columns `c0`, `c1`, …"""
        raise NotImplementedError

    def _body_lines(self, rows: Ints) -> Ints:
        return rows + self._layout.first + 1

    def lines(self, rows: Ints) -> Ints:
        return self._body_lines(self._in_body(rows))

    def rows_at(self, rows: Ints) -> pl.DataFrame:
        return gather(self._body().select(self._named(self.columns)), self._in_body(rows))

    def _in_body(self, rows: Ints) -> Ints:
        return rows if self._kept is None else self._kept[rows]

    def _named(self, columns: Sequence[str]) -> list[pl.Expr]:
        return [pl.col(self._cell_of[column]).alias(column) for column in columns]

    def _data_rows(self, body: pl.DataFrame) -> pl.DataFrame:
        """Of some columns of all body rows, the rows that are data."""
        body = body.head(max(0, body.height - self._footer))
        if not self._sifted and (self._filler_seen or self._may_hold_filler(body)):
            filler = self._body().select(self._is_filler()).collect(engine="streaming").to_series().head(body.height)
            self._kept = np.flatnonzero(~filler.to_numpy()) if filler.any() else None
        self._sifted = True  # once only, so that every read numbers the rows alike
        data = body if self._kept is None else body[self._kept]
        if not data.height:
            raise InputError(msg("“{name}” is empty: it has a header, but no rows below it.", name=self.name))
        return data

    def _may_hold_filler(self, body: pl.DataFrame) -> bool:
        """A column of numbers without a gap proves that there is none, and saves a pass over the file."""
        return not any(column.dtype.is_numeric() and not column.null_count() for column in body)

    def _is_filler(self, columns: int | None = None) -> pl.Expr:
        """Blank rows, ruled lines, comments, and the header again where files were put end to end.

        A sample may be judged by its first few `columns`.
        """
        cells = [pl.col(name).fill_null("").str.strip_chars(_BLANK) for name in [*self._cell_of.values()][:columns]]
        filler = pl.all_horizontal(cell == "" for cell in cells)
        filler |= pl.all_horizontal(cell.str.contains(r"^([-+:]{3,}|={3,})?$") for cell in cells[:3]) & (cells[0] != "")
        comment = cells[0].str.contains(r"^(#($|[\s#])|//|```)")
        if len(cells) > 1:
            comment |= cells[0].str.starts_with("#") & pl.all_horizontal(cell == "" for cell in cells[1:])
        header = [self._layout.header[index] for index in self._layout.used[:columns]]
        if any(header) and not self._layout.numbered:
            again = (cell.str.strip_chars_start("\ufeff") == name for cell, name in zip(cells, header, strict=True))
            filler |= pl.all_horizontal(again)
        comments_are_data = sum(row[0].startswith(("#", "//")) for row in self._head if row) > len(self._head) / 2
        return (filler if comments_are_data else filler | comment).alias("filler")


class SheetTable(CellTable):
    def __init__(self, name: str, cells: pl.DataFrame, decimal: str | None, named: Collection[str] = ()) -> None:
        self.name = name
        self._cells = cells.rename({old: f"c{index}" for index, old in enumerate(cells.columns)})
        self._lay_out(as_grid(cells.head(HEAD_ROWS)), decimal, named)
        self._find_footer(as_grid(cells.slice(self._layout.first).tail(TAIL_ROWS)))

    @classmethod
    def of(cls, name: str, grid: TextRows) -> "SheetTable":
        width = max(map(len, grid))
        return cls(name, pl.DataFrame([row + [""] * (width - len(row)) for row in grid], orient="row"), ".")

    @property
    def small(self) -> bool:
        return True

    @cached_property
    def sample(self) -> pl.DataFrame:
        return self.read(self.columns)

    def read(self, columns: Sequence[str], scores: Collection[str] = ()) -> pl.DataFrame:
        return self._data_rows(self._body().select(self._named(columns)).collect())

    def grid(self) -> TextRows | None:
        return as_grid(self._cells) if self._cells.height <= self._cells.width + MATRIX_MARGIN else None

    def _body(self) -> pl.LazyFrame:
        return self._cells.slice(self._layout.first).lazy()
