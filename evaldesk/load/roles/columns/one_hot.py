"""A truth spread over a column of 0 and 1 for each class, as one more column of the table."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints, Mask
from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.core.data.labels import label_key, tidy_label
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.load import words
from evaldesk.load.roles.columns import outputs
from evaldesk.load.roles.columns.class_columns import classes_by_name
from evaldesk.load.roles.columns.class_sets import named_sets
from evaldesk.load.roles.columns.survey import Column, Survey, stacked
from evaldesk.load.source import Reading
from evaldesk.load.tables.labels import multi_label
from evaldesk.load.tables.numbers import to_numbers
from evaldesk.load.tables.table import Table, is_unnamed
from evaldesk.messages import Message, first_few

_EDGES = "_.:= -"
_BIT = re.compile(r"(?i)\s*([01]([.,]0*(e\+?0+)?)?|true|false)\s*")


class OneHotTable(Table):
    """`members` gives the class of each column of the truth."""

    def __init__(self, table: Table, truth: str, members: dict[str, str]) -> None:
        self.name = table.name
        self.encoding = table.encoding
        self.separator = table.separator
        self.decimal = table.decimal
        self.notices = table.notices
        self.skipped = table.skipped
        self.columns = (*table.columns, truth)
        self.absorbed = tuple(members)
        self.truth = truth
        self._table, self._members = table, members

    @property
    def small(self) -> bool:
        return self._table.small

    @cached_property
    def sample(self) -> pl.DataFrame:
        return self._with_truth(self._table.sample)

    def read(self, columns: Sequence[str], scores: Collection[str] = ()) -> pl.DataFrame:
        if self.truth not in columns:
            return self._table.read(columns, scores)
        own = [column for column in dict.fromkeys([*columns, *self._members]) if column != self.truth]
        frame = self._with_truth(self._table.read(own, {*scores, *self._members}))
        return pl.DataFrame([frame.get_column(column) for column in columns])

    def rows_at(self, rows: Ints) -> pl.DataFrame:
        return self._with_truth(self._table.rows_at(rows))

    def lines(self, rows: Ints) -> Ints:
        return self._table.lines(rows)

    def decimal_of(self, column: str) -> str:
        return self._table.decimal_of(column)

    def unusable(self) -> list[tuple[Mask, str, Message]]:
        return self._table.unusable()

    def place(self, row: int, column: str) -> Message:
        return self._table.place(row, column)

    def _with_truth(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A row without a 1 has no true label."""
        codes = np.full(frame.height, len(self._members), dtype=np.int16)
        for code, column in enumerate(self._members):
            ones = _bits(frame.get_column(column), self.decimal_of(column)) == 1
            if (codes[ones] < code).any():
                raise multi_label(self, self.truth)
            codes[ones] = code
        return frame.with_columns(pl.Series(self.truth, [*self._members.values(), None]).gather(codes))


def with_one_hot_truth(table: Table, reading: Reading) -> tuple[Table, Reading]:
    """The table as it is, unless one set of such columns is plainly the truth and no other was asked for."""
    with suppress(InputError):
        if reading.labels or (reading.truth is not None and table.find(reading.truth)):
            return table, reading
    top = zip(*table.sample.head(20).rows(), strict=True)
    bits = [name for name, cells in zip(table.sample.columns, top, strict=False) if _are_bits(cells)]
    if len(bits) < 2:
        return table, reading
    survey = Survey(table)
    given = {reading.predicted, *reading.sampling_columns, *reading.scores, *reading.class_scores}
    found = [
        (name, members)
        for name, members in _families([name for name in bits if name not in given])
        if name not in table.columns and _is_one_hot(survey, members) and _is_truth(survey, name, members)
    ]
    distinct = {tuple(members): (name, members) for name, members in reversed(found)}
    if len(distinct) != 1:
        return table, reading
    truth, members = distinct.popitem()[1]
    return OneHotTable(table, truth, members), replace(reading, truth=reading.truth or truth)


def _are_bits(cells: Sequence[object]) -> bool:
    filled = [cell for cell in cells if cell is not None]
    return bool(filled) and all(_BIT.fullmatch(str(cell)) for cell in filled)


def _bits(cells: pl.Series, decimal: str) -> np.ndarray:
    if cells.dtype == pl.String:
        cells = cells.str.to_lowercase().replace({"true": "1", "false": "0"})
    return to_numbers(cells, decimal).values


def _families(names: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Columns that share the start or the end of their names, as `true_*`; then all that say nothing of a role."""
    found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name in names:
        for at, letter in enumerate(name[:-1]):
            if at and letter in _EDGES:
                found[name[: at + 1], ""][name] = name[at + 1 :]
                found["", name[at:]][name] = name[:at]
            elif name[at + 1 :].isdigit() and not letter.isdigit():
                found[name[: at + 1], ""][name] = name[at + 1 :]
    for (before, after), members in sorted(found.items(), key=lambda item: -len("".join(item[0]))):
        yield f"{before}*{after}", {name: tidy_label(label) for name, label in members.items()}
    bare = [name for name in names if not (words.names_a_role(name) or words.says_aside(name) or is_unnamed(name))]
    yield "/".join(first_few(bare, 3)), {name: name for name in bare}


def _is_one_hot(survey: Survey, members: dict[str, str]) -> bool:
    if not 1 < len(members) == len(set(map(label_key, members.values()))) <= MAX_CLASSES:
        return False
    sample = survey.table.sample
    first = [str(sample[name][0]).strip().casefold() for name in members]
    if sum(cell[:1] in ("1", "t") for cell in first) > 1:  # spares most sets of features the rest
        return False
    table = stacked(
        [Column(pl.Series(name, _bits(sample[name], survey.table.decimal_of(name))), ".") for name in members]
    )
    return len(table) > 2 and bool(np.isin(table, (0, 1)).all() and (table.sum(axis=1) == 1).all())


def _is_truth(survey: Survey, name: str, members: dict[str, str]) -> bool:
    """Features are encoded in this way too: the names must say "truth", or the outputs name the same classes."""
    others, labels = survey.without(members), list(members.values())
    rank = words.truth_rank(name) if "*" in name else 0
    keys = set(map(label_key, labels))
    rivals = [
        column
        for column in others
        if column.label_like
        and not outputs.is_output(column)
        and (
            words.truth_rank(column.name) >= max(2, rank)
            or (rank < 3 and column.labels.keys() == keys and not words.says_aside(column.name))
        )
    ]
    if rivals or words.says_predicted(name) or ("*" in name and words.score_rank(name)):
        return False
    if not rank and (all(map(str.isdigit, labels)) or words.named_positive(labels) is not None):
        return False  # any feature has such values
    predicted = [column for column in others if words.says_predicted(column.name) and column.label_like]
    if rank == 3 or any(len(column.labels) > 1 and column.labels.keys() <= keys for column in predicted):
        return True
    scores = [column for column in others if column.scalar and (column.fractional or words.score_rank(column.name))]
    for family in named_sets(scores, labels):
        if set(map(label_key, classes_by_name([column.name for column in family], labels) or ())) == keys:
            return True
    return False
