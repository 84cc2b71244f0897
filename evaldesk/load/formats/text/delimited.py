"""Delimited text.

polars reads valid CSV as it lies: typed where it can, else as text. Anything else is first split by Python's
lenient parser and written out again, in memory.
"""

import codecs
import csv
import io
import os
import re
from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
from polars.exceptions import PanicException, PolarsError

from evaldesk import progress
from evaldesk.core.arrays import Ints
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load import limits
from evaldesk.load.formats.content import Content
from evaldesk.load.formats.text.encoding import DecodedText
from evaldesk.load.formats.text.quoting import quoted_breaks
from evaldesk.load.formats.text.records import SPACES, Record, lines_of, records, top_rows
from evaldesk.load.formats.text.separator import check_separator, find_separator
from evaldesk.load.loaded import Notice
from evaldesk.load.source import Reading
from evaldesk.load.tables.cell_table import CellTable
from evaldesk.load.tables.layout import HEAD_ROWS, TAIL_ROWS, is_comment
from evaldesk.load.tables.numbers import has_grouping_doubt
from evaldesk.load.tables.table import MATRIX_MARGIN, TextRows, named_columns
from evaldesk.messages import msg

SMALL_FILE = 2**20  # read whole, to guess from
_PIECES = 16
_LARGEST_MATRIX = 2**25
_SPARE = "spare"  # a column past the last, to catch rows with too many cells
_NO_SCORE = ["NA", "N/A", "n/a", "#N/A", "null", "NULL", "None"]
_UNEVEN_SPACING = re.compile(rb"\t|  |^ | \r?$|\[|inst#|\\", re.MULTILINE)
_LONE_RETURN = re.compile(rb"\r(?!\n)")

# polars otherwise reads ahead by some 250 MB of text, however few of its columns are wanted, and is no quicker for it.
os.environ.setdefault("POLARS_CSV_CHUNK_SIZE", str(2**22))


@dataclass(frozen=True)
class _ValidCsv:
    """The body rows, in a form that polars splits rightly."""

    data: Path | bytes
    separator: str
    skip: int  # the lines above the body
    lines: Callable[[Ints], Ints]  # where rows were in the source
    pieces: list[bytes] | None  # whole rows from start to end, to sample; None once tidied


class DelimitedTable(CellTable):
    def __init__(self, text: DecodedText, reading: Reading) -> None:
        self._content = content = text.content
        self.name = content.name
        pieces = _pieces(content)
        self._small = len(pieces) == 1
        top = pieces[0].decode("utf-8-sig", errors="replace")
        self._mark = check_separator(reading.separator) if reading.separator else find_separator(top)
        self.separator = self._mark
        self._lay_out(top_rows(top, self._mark, HEAD_ROWS), reading.decimal, named_columns(reading))
        self._width = len(self._layout.header)
        self._height = content.size * sum(piece.count(b"\n") for piece in pieces) // sum(map(len, pieces))
        limits.check_size(self.name, int(self._height * 0.9), 0)  # the height is an estimate
        body = islice(records(lines_of(top), self._mark), self._layout.first, None)
        first_line, _ = next(body, (top.count("\n") + 2, []))
        self._skip = first_line - 1
        self._csv = self._as_saved(pieces)

    @property
    def small(self) -> bool:
        return self._small

    @cached_property
    def sample(self) -> pl.DataFrame:
        if self._small:
            return self._read_text(self.columns)
        if self._csv and self._csv.pieces:
            with suppress(PolarsError, PanicException):
                cells = self._scan(b"".join(self._csv.pieces), {}).collect()
                cells = cells.head(cells.height - self._footer)
                if (cells[_SPARE].fill_null("") == "").all():
                    data = cells.filter(~self._is_filler(20))
                    self._filler_seen = data.height < cells.height
                    return data.select(self._named(self.columns)).rechunk()
        height = self._read_text(self.columns[:1]).height
        rows = np.linspace(0, height - 1, max(200, 50_000 // len(self.columns))).astype(np.int64)
        return self.rows_at(np.unique(np.concatenate([np.arange(min(height, 50)), rows])))

    def read(self, columns: Sequence[str], scores: Collection[str] = ()) -> pl.DataFrame:
        if self._small:
            return self.sample.select(pl.nth(self.columns.index(column)) for column in columns)
        limits.check_memory(self.name, self._height * len(columns))
        types = {self._cell_of[column]: kind for column in columns if (kind := self._type_of(column, column in scores))}
        if types:
            with suppress(PolarsError, PanicException):
                return self._collect(columns, types)
        return self._read_text(columns)

    def grid(self) -> TextRows | None:
        most = 2 * (self._width + MATRIX_MARGIN)
        if self._content.size > _LARGEST_MATRIX or self._height > most:
            return None
        rows = top_rows(self._content.read().decode("utf-8-sig"), self._mark, most + 1)
        return rows if len(rows) <= most else None

    def _as_saved(self, pieces: list[bytes]) -> _ValidCsv | None:
        """The file itself, unless polars would split it otherwise than the lenient parser does."""
        if not self._mark.isascii() or (self._mark == SPACES and any(map(_UNEVEN_SPACING.search, pieces))):
            return None
        heading = b"".join(islice(io.BytesIO(pieces[0]), self._skip))
        if _LONE_RETURN.search(heading):
            return None
        start = len(codecs.BOM_UTF8) if not heading and pieces[0].startswith(codecs.BOM_UTF8) else len(heading)
        breaks = quoted_breaks(self._content, start, self._mark, self._width)
        if breaks is None or (self._mark == SPACES and len(breaks.rows)):
            return None
        pieces = _pieces(self._content, breaks.offsets) if len(breaks.offsets) else pieces
        end = pieces[-1][start if self._small else 0 :].decode(errors="replace")
        self._find_footer(_last_rows(end, self._mark, has_breaks=len(breaks.rows) > 0))
        first_line = self._skip + 1
        return _ValidCsv(
            self._content.data, self._mark, self._skip, lambda rows: first_line + breaks.lines_before(rows), pieces
        )

    @property
    def _valid(self) -> _ValidCsv:
        """Tidying waits until rows are wanted: a saved matrix may be too ragged for it."""
        self._csv = self._csv or self._tidied()
        return self._csv

    def _type_of(self, column: str, score: bool) -> pl.DataType | None:
        """The type to try, where the sample gives reason to hope."""
        cells = self.sample.get_column(column)
        if score and self.decimal == "." and cells.cast(pl.Float64, strict=False).null_count() == cells.null_count():
            return pl.Float64()
        cells = cells.drop_nulls()
        if not score:
            kinds = (pl.Int16(), pl.Int64())
            exact = (kind for kind in kinds if cells.cast(kind, strict=False).cast(pl.String).equals(cells))
            return next(exact, None)
        if self.decimal == "," and has_grouping_doubt(cells.filter(cells.str.contains(".", literal=True))):
            return None
        plain = cells.str.replace(",", ".", literal=True) if self.decimal == "," else cells
        failed = cells.filter(plain.str.strip_chars_start().cast(pl.Float64, strict=False).is_null())
        return pl.Float64() if failed.is_empty() or failed.is_in(_NO_SCORE).all() else None

    def _read_text(self, columns: Sequence[str]) -> pl.DataFrame:
        if self._csv and self._csv.pieces:
            with suppress(PolarsError, PanicException):
                return self._collect(columns, {})
            self._csv = None  # a row has too many cells, and tidying tells whether that matters
        return self._collect(columns, {})

    def _collect(self, columns: Sequence[str], types: Mapping[str, pl.DataType]) -> pl.DataFrame:
        # As a Boolean, the spare column takes no memory; any text in it fails the read.
        cells = self._scan(self._valid.data, {**types, _SPARE: pl.Boolean()})
        body = cells.select(*(self._cell_of[column] for column in columns), _SPARE).collect()
        limits.check_size(self.name, body.height, 0)
        if body[_SPARE].null_count() < body.height:
            raise PolarsError("a row has too many cells")
        return self._data_rows(body.select(self._named(columns)))

    def _body(self) -> pl.LazyFrame:
        return self._scan(self._valid.data, {})

    def _body_lines(self, rows: Ints) -> Ints:
        return self._valid.lines(rows)

    def _scan(self, data: Path | bytes, types: Mapping[str, pl.DataType]) -> pl.LazyFrame:
        names = [*(f"c{index}" for index in range(self._width)), _SPARE]
        floats = [name for name, kind in types.items() if kind == pl.Float64]
        return pl.scan_csv(
            data if isinstance(data, bytes) else str(data),
            has_header=False,
            separator=self._valid.separator,
            skip_lines=self._valid.skip,
            schema={name: types.get(name, pl.String()) for name in names},
            null_values=self._no_score(floats),
            decimal_comma=self.decimal == "," and bool(floats),
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
            raise_if_empty=False,
            glob=False,
        )

    def _no_score(self, floats: Sequence[str]) -> dict[str, str] | None:
        """The word that each column of scores uses for a missing one. polars takes one word a column."""
        columns = {
            cell: self.sample.get_column(column) for column, cell in self._cell_of.items() if cell in floats[:20]
        }
        found = {cell: cells.filter(cells.is_in(_NO_SCORE)) for cell, cells in columns.items()}
        return {cell: cells[0] for cell, cells in found.items() if len(cells)} or None

    def _tidied(self) -> _ValidCsv:
        progress.report(msg("Tidying “{name}”…", name=self.name))
        text = self._content.read().decode("utf-8-sig")

        def body() -> Iterable[str]:
            return islice(lines_of(text), self._skip, None)

        # Where every line has all its cells, a quotation mark that is not closed on its line is only text.
        even = all(line.count(self._mark) == self._width - 1 for line in body() if line.strip())
        try:
            rows = records(body(), self._mark, strict=True)
            return self._written_out(self._checked_for_merges(rows, even) if self._width > 1 else rows)
        except csv.Error as error:
            if even:
                return self._written_out(records(body(), self._mark, quoted=False))
            raise InputError(
                msg(
                    "“{name}”, line {line}: a quotation mark is not closed where its cell ends. "
                    "The file may be cut short.",
                    name=self.name,
                    line=error.args[0] + self._skip,
                )
            ) from None

    def _checked_for_merges(self, rows: Iterable[Record], even: bool) -> Iterable[Record]:
        """The rows, with a notice if every one that spans lines could also be several rows."""
        first_doubtful, all_doubtful = 0, True
        for line, cells in rows:
            if "\n" in (joined := self._mark.join(cells)):
                if even:
                    raise csv.Error(line)
                first_doubtful = first_doubtful or line + self._skip
                all_doubtful &= all(part.count(self._mark) == self._width - 1 for part in joined.split("\n") if part)
            yield line, cells
        if first_doubtful and all_doubtful:
            message = msg(
                "“{name}”, line {line}: quotation marks join several lines into one row, though each could be a row. "
                "If they are separate rows, remove the marks.",
                name=self.name,
                line=first_doubtful,
            )
            self.notices = (*self.notices, Notice("lines_joined", message))

    def _written_out(self, rows: Iterable[Record]) -> _ValidCsv:
        width = self._width
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter="\t", lineterminator="\n")
        writer.writerow(["first"] * width)  # so that polars cannot take a cell for a compressed file's signature
        lines = array("q")
        tail = deque[list[str]](maxlen=TAIL_ROWS)
        overlong = []
        for line, cells in rows:
            if len(lines) % 2**17 == 0:
                progress.report(msg("Tidying “{name}”…", name=self.name), min(1, line / max(1, self._height)))
            if len(cells) > width and any(cells[width:]) and not is_comment(cells):
                overlong.append((len(lines), len(cells)))
            lines.append(line + self._skip)
            tail.append(cells)
            writer.writerow(cells[:width])
        self._find_footer(list(tail))
        if overlong and overlong[0][0] < len(lines) - self._footer:
            raise InputError(
                msg(
                    "“{name}”, line {line}: the row has {found} cells, where the table has {width} columns. "
                    "A cell that holds the separator needs quotation marks around it.",
                    name=self.name,
                    line=lines[overlong[0][0]],
                    found=overlong[0][1],
                    width=width,
                )
            )
        return _ValidCsv(buffer.getvalue().encode(), "\t", 1, np.frombuffer(lines, dtype=np.int64).take, None)


def _last_rows(text: str, separator: str, has_breaks: bool) -> TextRows:
    lines = lines_of(text) if has_breaks else deque(lines_of(text), TAIL_ROWS)
    return [cells for _, cells in deque(records(lines, separator), TAIL_ROWS)]


def _pieces(content: Content, quoted: Ints | None = None) -> list[bytes]:
    """The whole of a small file; of a large one, whole rows from its start to its end, for it may be sorted.

    `quoted` are the offsets of the line breaks that end no row.
    """
    size = content.size
    top = content.read(0, SMALL_FILE // 4)
    length = max(SMALL_FILE // 32, 3 * len(top) // (top.count(b"\n") + top.count(b"\r") + 1))
    if size <= max(SMALL_FILE, 2 * (_PIECES + 12) * length):
        return [content.read()]

    def whole_rows(start: int, length: int) -> bytes:
        piece = content.read(start, length)
        ends = np.flatnonzero(np.frombuffer(piece, np.uint8) == ord("\n"))
        if quoted is not None:
            near = quoted[slice(*np.searchsorted(quoted, [start, start + length]))]
            ends = np.setdiff1d(ends, near - start, assume_unique=True)
        if not len(ends):
            return b"" if start else piece
        first = ends[0] + 1 if start else 0
        last = len(piece) if start + length >= size else ends[-1] + 1
        return piece[first:last]

    starts = np.linspace(12 * length, size - length, _PIECES).astype(np.int64)
    return [whole_rows(0, 12 * length), *(whole_rows(int(start), length) for start in starts)]
