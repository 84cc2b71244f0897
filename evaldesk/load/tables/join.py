"""Two tables side by side, matched by a key or by row order."""

from collections.abc import Collection, Sequence
from pathlib import PurePath

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints, Mask
from evaldesk.errors import Doubt, InputError
from evaldesk.lazy import cached_property
from evaldesk.load import words
from evaldesk.load.loaded import Skipped
from evaldesk.load.tables.labels import label_cells
from evaldesk.load.tables.table import LINES_SHOWN, Table, distinct_names, name_key
from evaldesk.messages import Message, msg

_SAMPLE_ROWS = 1000


class JoinedTable(Table):
    """The first table's rows, each with its partner's columns from the second."""

    def __init__(self, first: Table, second: Table, on: str | None) -> None:
        self.name = first.name
        self.encoding = first.encoding
        self.separator = first.separator
        self.decimal = first.decimal
        self._first, self._second = first, second
        key = None
        if on is None:
            self._partners = self._by_order()
        else:
            own, other = key_names(on, first.columns)
            self._partners = self._by_key(first.find(own), second.find(other))
            key = second.find(other) if own == other else None
        self.notices = first.notices + second.notices
        added = [column for column in second.columns if column != key]
        stem = file_stem(second.name)
        names = [f"{stem}.{column}" if column in first.columns else column for column in added]
        self.columns = tuple(distinct_names([*first.columns, *names]))
        self._added = dict(zip(self.columns[len(first.columns) :], added, strict=True))

    @property
    def small(self) -> bool:
        return self._first.small and self._second.small

    @cached_property
    def sample(self) -> pl.DataFrame:
        if self.small:
            return self.read(self.columns)
        matched = self._partners.is_not_null().arg_true().to_numpy()
        return self.rows_at(matched[:: len(matched) // _SAMPLE_ROWS + 1].astype(np.int64))

    def read(self, columns: Sequence[str], scores: Collection[str] = ()) -> pl.DataFrame:
        own = [column for column in columns if column not in self._added]
        added = {column: self._added[column] for column in columns if column in self._added}
        found = self._first.read(own, scores).to_dict() if own else {}
        if added:
            frame = self._second.read(list(added.values()), [added[column] for column in added if column in scores])
            found |= {column: cells.gather(self._partners) for column, cells in zip(added, frame, strict=True)}
        return pl.DataFrame([found[column].alias(column) for column in columns])

    def rows_at(self, rows: Ints) -> pl.DataFrame:
        partners = self._second.rows_at(self._partners.gather(rows).to_numpy())
        return self._first.rows_at(rows).hstack([partners[own].alias(column) for column, own in self._added.items()])

    def lines(self, rows: Ints) -> Ints:
        return self._first.lines(rows)

    def decimal_of(self, column: str) -> str:
        return (self._second if column in self._added else self._first).decimal

    def own_name(self, column: str) -> str:
        return self._added.get(column, column)

    def unusable(self) -> list[tuple[Mask, str, Message]]:
        return [(self._partners.is_null().to_numpy(), "unmatched", msg("no match in “{name}”", name=self._second.name))]

    def place(self, row: int, column: str) -> Message:
        if column in self._added:
            return self._second.place(self._partners[row], self._added[column])
        return self._first.place(row, column)

    def _by_order(self) -> pl.Series:
        first, second = self._first, self._second
        heights = [table.read(table.columns[:1]).height for table in (first, second)]
        keys = [column for column in first.columns if words.says_id(column) and namesake(column, second.columns)]
        names = {"first": first.name, "second": second.name}
        if heights[0] != heights[1]:
            fault = msg(
                "“{first}” has {rows:,} rows and “{second}” has {others:,}, so row order cannot match them.",
                rows=heights[0],
                others=heights[1],
                **names,
            )
            raise _needs_key(fault, keys or [column for column in first.columns if column in second.columns])
        if keys and not _keys(first, keys[0]).equals(_keys(second, second.find(keys[0]))):
            fault = msg(
                "“{first}” and “{second}” differ in “{key}”, so their rows are not in the same order.",
                key=keys[0],
                **names,
            )
            raise _needs_key(fault, keys)
        return pl.int_range(heights[0], eager=True)

    def _by_key(self, own: str, other: str) -> pl.Series:
        first, second = _unique_keys(self._first, own), _unique_keys(self._second, other)
        partners = partners_of(first, second)
        if partners.null_count() == len(partners):
            raise InputError(
                msg(
                    "“{first}” and “{second}” have no value of “{key}” in common. "
                    "They start with “{one}” and “{other}”.",
                    first=self._first.name,
                    second=self._second.name,
                    key=own,
                    one=first[0] or "",
                    other=second[0] or "",
                )
            )
        unused = np.ones(len(second), dtype=bool)
        unused[partners.drop_nulls().to_numpy()] = False
        if unused.any():
            rows = np.flatnonzero(unused)
            cause = msg("in “{second}”, with no match in “{first}”", second=self._second.name, first=self._first.name)
            lines = tuple(self._second.lines(rows[:LINES_SHOWN]).tolist())
            self.skipped = (Skipped("unmatched_in_second", cause, len(rows), lines),)
        return partners


def file_stem(name: str) -> str:
    """A join puts it before a column's name that both files have."""
    return PurePath(name.removesuffix(".gz")).stem


def key_names(on: str, columns: Sequence[str]) -> tuple[str, str]:
    """`COL`, or `COL=OTHER` where the second file calls it otherwise. `columns` are the first file's."""
    own, sign, other = on.partition("=")
    return (own, other) if sign and on not in columns else (on, on)


def namesake(name: str, columns: Sequence[str]) -> str | None:
    alike = (column for column in columns if name_key(column) == name_key(name))
    return name if name in columns else next(alike, None)


def partners_of(keys: pl.Series, among: pl.Series) -> pl.Series:
    """Each key's place among others that are distinct, or null."""
    pairs = keys.to_frame("key").join(
        among.to_frame("key").with_row_index(), on="key", how="left", maintain_order="left"
    )
    return pairs["index"].cast(pl.Int64)


def _keys(table: Table, column: str) -> pl.Series:
    return as_keys(table.read([column]).to_series())


def as_keys(column: pl.Series) -> pl.Series:
    """As text, in which `7`, `7.0` and ` 7` are one key. An empty key matches nothing."""
    cells = label_cells(column)
    if cells.dtype != pl.String:
        return cells.cast(pl.String)
    return cells.str.normalize("NFKC").str.strip_chars().str.replace(r"^(-?\d+)[.,]0{1,2}$", "$1").replace("", None)


def first_repeat(keys: pl.Series) -> int | None:
    """The first row whose key an earlier one has."""
    repeated = (~keys.is_first_distinct() & keys.is_not_null()).arg_true()
    return int(repeated[0]) if len(repeated) else None


def _unique_keys(table: Table, column: str) -> pl.Series:
    keys = _keys(table, column)
    if (row := first_repeat(keys)) is not None:
        raise InputError(
            msg(
                "{place}: the key “{key}” is there twice, so its rows cannot be matched.",
                place=table.place(row, column),
                key=keys[row],
            )
        )
    return keys


def _needs_key(fault: Message, candidates: Sequence[str]) -> Doubt:
    return Doubt(
        msg("{fault} Name the column to match them by with --on.", fault=fault),
        msg("{fault} Which column should they be matched by?", fault=fault),
        "on",
        tuple(candidates),
    )
