"""What each column of a table looks like, judged from a sample of its rows."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, TypeVar, cast

import numpy as np
import polars as pl

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.core.data.labels import label_key
from evaldesk.lazy import cached_property
from evaldesk.load import vocabulary, words
from evaldesk.load.tables.labels import (
    MISSING,
    are_continuous,
    are_sets,
    distinct_of,
    ignored_keys,
    label_cells,
    spelled,
)
from evaldesk.load.tables.numbers import Numbers, cell_number, to_numbers
from evaldesk.load.tables.table import Table, is_unnamed

T = TypeVar("T")

_MOST_DISTINCT = 2 * MAX_CLASSES
_MOST_WORDS = 8  # in the average name of a class; more are sentences


class Column:
    """A sample of one column. `whole` is all of it, where that has been read: a sample can miss a rare class."""

    def __init__(
        self, cells: pl.Series, decimal: str = ".", whole: pl.Series | None = None, ignore: Collection[str] = ()
    ) -> None:
        self.name = cells.name
        self._cells = cells
        self._decimal = decimal
        self._whole = whole
        self._ignore = ignore

    @cached_property
    def _numbers(self) -> Numbers:
        return to_numbers(self._cells, self._decimal)

    @property
    def values(self) -> Floats:
        return self._numbers.values

    @cached_property
    def ranks(self) -> Floats:
        """Each value's place among the others, from 0 to 1."""
        ordered = np.sort(self.values[~np.isnan(self.values)])
        ranks = np.searchsorted(ordered, self.values, "left") + np.searchsorted(ordered, self.values, "right")
        return np.asarray(ranks / max(1, 2 * len(ordered)))

    @cached_property
    def _distinct(self) -> pl.Series:
        return distinct_of(label_cells(self._cells if self._whole is None else self._whole)).head(_MOST_DISTINCT)

    @cached_property
    def _known(self) -> Floats:
        values = self.values if self._whole is None else to_numbers(self._distinct, self._decimal).values
        values = values[np.isfinite(values)]
        for label in self._ignore:
            values = values[values != cell_number(label)]
        return values

    @cached_property
    def numeric(self) -> bool:
        """Mostly numbers, or lists of them."""
        if self._cells.dtype == pl.Boolean or self._cells.dtype.is_temporal():
            return False
        numbers = int((~np.isnan(self.values)).reshape(len(self.values), -1).any(axis=1).sum())
        unreadable = 0 if self._numbers.unreadable is None else int(self._numbers.unreadable.sum())
        return numbers > 0 and numbers >= unreadable and not self._is_ranges()

    def _is_ranges(self) -> bool:
        """Bins such as `(0, 10]` and `(10, 20]` are classes, and no lists of scores."""
        if self.values.shape[1:] != (2,) or self._cells.dtype != pl.String:
            return False
        bins = np.unique(self.values[~np.isnan(self.values).any(axis=1)], axis=0)
        return len(bins) > 1 and bool((bins[:, 0] < bins[:, 1]).all() and (bins[:-1, 1] <= bins[1:, 0]).all())

    @property
    def listed(self) -> bool:
        return self.numeric and self.values.ndim == 2

    @property
    def scalar(self) -> bool:
        return self.numeric and self.values.ndim == 1

    @cached_property
    def fractional(self) -> bool:
        return self.numeric and bool((self._known != np.floor(self._known)).any())

    @cached_property
    def unit_range(self) -> bool:
        return self.numeric and bool(((self._known >= 0) & (self._known <= 1)).all())

    @property
    def probability(self) -> bool:
        return self.fractional and self.unit_range

    @cached_property
    def labels(self) -> dict[str, str]:
        """The classes that the column would give, by their keys."""
        names = (spelled(cell, self._decimal) for cell in self._distinct)
        found = {label_key(name): name for name in names if name.casefold() not in vocabulary.ERRORS}
        for key in ignored_keys(found, self._ignore):
            del found[key]
        real = {key: name for key, name in found.items() if key not in vocabulary.MISSING}
        return found if len(real) == 1 and not self.numeric else real

    @cached_property
    def codes(self) -> Ints:
        """Each sampled row's place among `labels`, or MISSING."""
        cells = label_cells(self._cells)
        places = {key: place for place, key in enumerate(self.labels)}
        distinct = cells.unique().drop_nulls()
        codes = [places.get(label_key(spelled(cell, self._decimal)), MISSING) for cell in distinct]
        if not codes:
            return np.full(len(cells), MISSING)
        return cells.replace_strict(distinct, codes, default=MISSING, return_dtype=pl.Int64).to_numpy()

    @cached_property
    def truth_rank(self) -> int:
        """A joined or nested column, `answers.label`, counts by either half. One of a list of records does not."""
        if words.says_true(self.name) and not self.fractional and not self.listed:
            return 3
        stem, dot, own = self.name.partition(".")
        either = dot and not own[:1].isdigit() and not words.says_predicted(stem) and not words.score_rank(stem)
        return max(words.truth_rank(self.name), words.truth_rank(own) if either else 0)

    @property
    def may_be_answer(self) -> bool:
        """Beside a column that is more surely the truth, a plain `label` is the model's."""
        return self.truth_rank == 2 or self.name == "response"

    @cached_property
    def serial(self) -> bool:
        """An ID or a row number."""
        if self.fractional or self.listed:
            return False
        if words.says_id(self.name):  # but `case` and Spark's `churn_idx` are classes
            return not (self.unit_range and len(self._cells) > 2 and self.labels.keys() == {"0", "1"})
        if words.names_a_role(self.name) and words.tokens(self.name) != ("obs",):
            return False
        return self._counts_up()

    def _counts_up(self) -> bool:
        """Whole numbers that never repeat, and are in order, or fill their range, or are as long as IDs are."""
        if not self.numeric or len(self._known) < 3:
            return False
        values = self.values[np.isfinite(self.values)].astype(np.float64)
        steps = np.diff(values)
        if len(steps) > 5 and (steps == 1).mean() > 0.8:
            return True
        if not len(steps) or len(np.unique(values)) < len(values):
            return False
        filled = values.max() - values.min() < len(values)
        return bool(filled or values.min() >= 1e5 or (len(values) > 5 and (steps > 0).all()) or self.name == "Column 1")

    @cached_property
    def label_like(self) -> bool:
        """It could hold classes. Without a name that says so, they must repeat, and be no sentences."""
        if self.serial or (self.listed and not self._is_one_hot()):
            return False
        rows = len(self._cells if self._whole is None else self._whole)
        if self.fractional:  # such as 0.5 for a draw
            return words.truth_rank(self.name) > 1 and not are_continuous(self.labels, rows, self._decimal)
        if words.truth_rank(self.name) > 1 or words.says_predicted(self.name):
            return 0 < len(self.labels) <= MAX_CLASSES
        if not 0 < len(self.labels) <= min(MAX_CLASSES, max(2, 0.8 * rows)):
            return False
        return sum(len(name.split()) for name in self.labels.values()) <= _MOST_WORDS * len(self.labels)

    def _is_one_hot(self) -> bool:
        return self.listed and not self.fractional and self.unit_range and sums_to_one([self])

    @property
    def may_hold_lists(self) -> bool:
        if self.listed or not (self.numeric or self._cells.dtype == pl.Boolean):
            return True
        return any(str(cell).startswith("[") for cell in self._distinct)  # lists of one number pass for numbers

    @cached_property
    def multi_label(self) -> bool:
        return not self.fractional and not self._is_one_hot() and are_sets(list(self.labels.values()))

    @cached_property
    def is_split(self) -> bool:
        """It tells training rows from test rows."""
        if words.says_split_flag(self.name):
            return len(self.labels) == 2
        if not self._cells.len() or not words.is_split(str(self._cells[0])[:30]):
            return False  # and so most columns are spared a look at their classes
        return len(self.labels) > 1 and all(map(words.is_split, self.labels))

    @property
    def unnamed(self) -> bool:
        return is_unnamed(self.name) or self.name.isdigit()


class Survey:
    """The columns of one table, and what has been worked out about them. `ignore` are labels that are no class."""

    def __init__(self, table: Table, ignore: Collection[str] = ()) -> None:
        self.table = table
        self.place = {name: place for place, name in enumerate(table.columns)}
        self._ignore = ignore
        self._columns = {cells.name: self._column(cells) for cells in table.sample}
        self._learnt: set[str] = set(table.columns) if table.small else set()
        self._results: dict[Hashable, object] = {}

    def _column(self, cells: pl.Series, whole: pl.Series | None = None) -> Column:
        return Column(cells, self.table.decimal_of(cells.name), whole, self._ignore)

    def __getitem__(self, name: str) -> Column:
        return self._columns[name]

    def without(self, taken: Iterable[str | None] = ()) -> list[Column]:
        left_out = {*taken, *self.table.absorbed}
        return [column for name, column in self._columns.items() if name not in left_out]

    def once(self, work: Callable[..., T], *arguments: Any) -> T:
        """`work(*arguments)`, remembered: many readings share the same pair of columns."""
        key = (work, *arguments)
        if key not in self._results:
            self._results[key] = work(*arguments)
        return cast(T, self._results[key])

    def learn(self, wholes: Iterable[pl.Series]) -> bool:
        """Take note of whole columns, and tell whether they hold classes that the sample did not."""
        news = False
        for whole in wholes:
            if whole.name not in self._learnt:
                self._learnt.add(whole.name)
                column = self._column(self.table.sample.get_column(whole.name), whole)
                news |= column.labels.keys() != self[whole.name].labels.keys()
                self._columns[whole.name] = column
        self._results.clear()
        return news

    def read_in_full(self, columns: Iterable[Column]) -> bool:
        unknown = [column.name for column in columns if column.name not in self._learnt]
        return bool(unknown) and self.learn(self.table.read(unknown))

    def same_answer(self, first: Column, second: Column) -> bool:
        """Whether two columns give the same classes in every row, perhaps under other names."""
        if not _correspond(first, second):
            return False
        return self.table.small or _correspond(*map(self._column, self.table.read([first.name, second.name]).unique()))


def _correspond(first: Column, second: Column) -> bool:
    size = len(second.labels) + 1
    firsts, seconds = np.divmod(np.unique((first.codes + 1) * size + second.codes + 1), size)
    if not len(firsts) == len(set(firsts)) == len(set(seconds)):
        return False
    own, other = ["", *first.labels], ["", *second.labels]
    pairs = [(own[one], other[two]) for one, two in zip(firsts, seconds, strict=True)]
    if first.labels.keys() == second.labels.keys():
        return all(one == two for one, two in pairs)
    return all(bool(one) == bool(two) and words.polarity(one) * words.polarity(two) >= 0 for one, two in pairs)


def side_by_side(columns: Sequence[Column]) -> Floats:
    return np.column_stack([column.values for column in columns]).astype(np.float64)


def stacked(columns: Sequence[Column]) -> Floats:
    """The sampled rows that have a number in all these columns."""
    table = side_by_side(columns)
    return table[~np.isnan(table).any(axis=1)]


def sums_to_one(columns: Sequence[Column]) -> bool:
    """As probabilities, percentages or log-probabilities do, give or take their rounding."""
    table = stacked(columns)
    if not len(table):
        return False
    slack = min(0.05, 0.011 + 0.002 * table.shape[1])
    with np.errstate(all="ignore"):
        totals = (np.exp(table) if table.min() < 0 else table).sum(axis=1)
    if 1.5 < table.max() <= 100 and table.min() >= 0:
        totals, slack = totals / 100, 0.02
    return bool((abs(totals - 1) <= slack).mean() >= 0.9)
