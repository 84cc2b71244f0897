"""Columns of labels to classes and their codes."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints, Mask
from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.core.data.labels import label_key, tidy_label
from evaldesk.core.sorting import looked_up
from evaldesk.errors import InputError
from evaldesk.load import vocabulary, words
from evaldesk.load.tables.numbers import as_array, cell_number, to_numbers
from evaldesk.load.tables.table import Table
from evaldesk.messages import msg

MISSING = -1
_MOST_SPELLINGS = 10 * MAX_CLASSES
_MOST_FRACTIONAL_CLASSES = 20
_BITS = r"^\s*[\[(]\s*[01](\.0*)?([\s,]+[01](\.0*)?)+\s*[\])]\s*$"
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\u200b\ufeff]")


@dataclass(frozen=True)
class Labels:
    """A column of labels, as each row's position among its distinct spellings."""

    column: str
    keys: list[str]  # of the spellings; the last is the empty one
    names: dict[str, str]  # how each key is shown
    positions: Ints
    has_nulls: bool

    def codes(self, code_of: dict[str, int]) -> Ints:
        """Each row's class, or MISSING for a key that `code_of` lacks."""
        return looked_up(np.array([code_of.get(key, MISSING) for key in self.keys], dtype=np.int16), self.positions)

    def rows_with(self, keys: Collection[str]) -> Mask | None:
        """None where there is no such row, which spares a pass over millions."""
        wanted = np.array([key in keys for key in self.keys])
        if not wanted[:-1].any() and not (wanted[-1] and self.has_nulls):
            return None
        return wanted[self.positions]

    def without_rows(self, rows: Mask | None) -> "Labels":
        """Without the names that only these rows have."""
        if rows is None:
            return self
        present = {self.keys[place] for place in np.flatnonzero(np.bincount(self.positions[~rows]))}
        return replace(self, names={key: name for key, name in self.names.items() if key in present})


def label_cells(column: pl.Series) -> pl.Series:
    """The column as whole numbers or as text. A one-hot list becomes its position."""
    if column.dtype.is_integer():
        return column
    if column.dtype == pl.String:
        first = column.head(20).drop_nulls()
        positions = _hot_positions(column) if len(first) and first.str.contains(_BITS).all() else None
        return column if positions is None else positions
    if column.dtype == pl.Boolean:
        return column.cast(pl.String).str.to_titlecase()
    if column.dtype.is_float():
        whole = column.cast(pl.Int64, strict=False)
        exact = (whole == column).fill_null(False) | column.is_nan().fill_null(True)
        return whole if exact.all() else column.cast(pl.String)
    if isinstance(column.dtype, pl.List | pl.Array):
        if (positions := _hot_positions(column)) is not None:
            return positions
        lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
        if (lists.list.len() <= 1).all():
            return label_cells(lists.list.first())
    return as_text(column)


def as_text(column: pl.Series) -> pl.Series:
    """Also for the types that polars will not cast."""
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        texts = [cell.decode(errors="replace") if isinstance(cell, bytes) else cell for cell in column.to_list()]
        return pl.Series(column.name, [None if cell is None else str(cell) for cell in texts], dtype=pl.String)
    return column.cast(pl.String)


def _hot_positions(column: pl.Series) -> pl.Series | None:
    """Where each list has its one 1. None unless all lists are of that kind."""
    if column.dtype == pl.String:  # few lists differ, and reading one is slow
        distinct = column.unique().drop_nulls()
        numbers = to_numbers(distinct, ".")
    else:
        numbers = to_numbers(column, ".")
    table = numbers.values
    if table.ndim != 2 or numbers.unreadable is not None:
        return None
    absent = np.asarray(np.isnan(table).all(axis=1))
    if not (absent | (((table == 1).sum(axis=1) == 1) & ((table != 0).sum(axis=1) == 1))).all():
        return None
    positions = pl.Series(column.name, table.argmax(axis=1)).set(pl.Series(absent), None)
    return column.replace_strict(distinct, positions, default=None) if column.dtype == pl.String else positions


def are_sets(names: Collection[str]) -> bool:
    """Whether labels are lists that give some rows several classes. Ranges such as `[0, 10]` are classes."""
    lists = [name for name in names if re.fullmatch(r"[\[{(].*[\]})]", name) and not re.match(r"\[.*\)|\(.*\]", name)]
    if len(lists) < len(names) / 2:
        return False
    items = [re.findall(r"'[^']*'|\"[^\"]*\"|[^\s,]+", name[1:-1]) for name in lists]
    if all(re.fullmatch(r"[01](\.0*)?", item) for row in items for item in row):
        return any(sum(item[0] == "1" for item in row) > 1 for row in items)
    several = [row for row in items if len(row) > 1]
    quoted = all(item[0] in "'\"" for row in several for item in row)
    return bool(several) and (quoted or (len(several) < len(names) and any("," in name for name in lists)))


def distinct_of(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_integer():
        ends = pl.Series(cells.name, [cells.min(), cells.max()], cells.dtype).unique().drop_nulls().sort()
        if not len(ends) or ends[-1] - ends[0] <= 1:  # two classes in a row: no need to hash millions of cells
            return ends
    return cells.unique().drop_nulls()


def spelled(cell: object, decimal: str) -> str:
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", str(cell))).strip()
    if wrapped := re.fullmatch(r"""tensor\(([^,()]*)(?:,.*)?\)|\[([^,\s\[\]]+)\]|b'(.*)'""", text):
        text = (wrapped[1] or wrapped[2] or wrapped[3] or "").strip("'\"")
    if re.fullmatch(r"[+-]?\d+,0+(e\+?0+)?", text, re.IGNORECASE) and (decimal == "," or not text.endswith(",000")):
        text = text.replace(",", ".")
    return tidy_label(text) if len(text) < 200 else text


def read_labels(table: Table, column: pl.Series) -> Labels:
    cells = label_cells(column)
    distinct = distinct_of(cells).sort()
    decimal = table.decimal_of(column.name)
    names = _without_full_stops([spelled(cell, decimal) for cell in distinct.head(_MOST_SPELLINGS)])
    keys = [label_key(name) for name in names]
    if are_sets(names):
        raise multi_label(table, column.name)
    real = set(keys) - vocabulary.MISSING
    if are_continuous(real, len(column), decimal):
        raise _continuous(table, column.name)
    if len(real) > MAX_CLASSES + 1 or len(distinct) > _MOST_SPELLINGS:  # one may be a mark to ignore
        raise too_many(table, column.name)
    positions = _positions(cells, distinct)
    shown = dict(zip(keys, names, strict=True))
    if len(shown) < len(set(names)):  # of several spellings, show the commonest
        sizes = np.bincount(positions, minlength=len(names) + 1)[:-1]
        shown = {keys[index]: names[index] for index in np.argsort(sizes, kind="stable")}
    return Labels(column.name, [*keys, ""], shown, positions, cells.has_nulls())


def _without_full_stops(names: list[str]) -> list[str]:
    """`cat.` beside `cat` is a slip, or a language model's answer."""
    known = set(map(label_key, names)) - {""}
    return [short if (short := name.rstrip(".。")) != name and label_key(short) in known else name for name in names]


def _positions(cells: pl.Series, distinct: pl.Series) -> Ints:
    """A null stands after the last spelling."""
    count = len(distinct)
    if cells.dtype.is_integer() and count and not cells.null_count() and distinct[-1] - distinct[0] == count - 1:
        return as_array((cells - distinct[0] if distinct[0] else cells).cast(pl.Int16))
    if cells.dtype == pl.String:
        return cells.cast(pl.Enum(distinct)).to_physical().cast(pl.Int16).fill_null(count).to_numpy()
    return cells.replace_strict(distinct, range(count), default=count, return_dtype=pl.Int16).to_numpy()


def are_continuous(keys: Collection[str], rows: int, decimal: str) -> bool:
    fractions = sum(bool((cell_number(key, decimal) or 0) % 1) for key in keys)
    return fractions > 1 and len(keys) > min(_MOST_FRACTIONAL_CLASSES, rows / 2)


def ignored_keys(keys: Collection[str], asked: Collection[str]) -> set[str]:
    """Those of these classes whose rows are left out. PyTorch marks such rows with −100, unless 100 is its opposite."""
    unasked = ["-100"] if "100" not in keys or "99" in keys else []
    return {key for key in map(label_key, [*asked, *unasked]) if key in keys}


def _continuous(table: Table, column: str) -> InputError:
    return InputError(
        msg(
            "In “{name}”, the column “{column}” holds continuous numbers, not classes. "
            "Labels must name classes: regression cannot be judged here.",
            name=table.name,
            column=column,
        )
    )


class SeveralLabels(InputError):
    """A truth that was taken for one class a row gives some rows more."""


def multi_label(table: Table, column: str) -> InputError:
    return SeveralLabels(
        msg(
            "In “{name}”, “{column}” gives some rows more than one class. If it is multi-label output, "
            "pair each truth with its output, as in --labels TRUTH=SCORE.",
            name=table.name,
            column=column,
        )
    )


def too_many(table: Table, column: str) -> InputError:
    return InputError(
        msg(
            "In “{name}”, the column “{column}” has more than the limit of {limit:,} classes. "
            "It may be an ID, or a continuous number.",
            name=table.name,
            column=column,
            limit=MAX_CLASSES,
        )
    )


def missing_keys(
    truth: Collection[str], predicted: Collection[str], scored: Collection[str] | None, lone_score: bool
) -> set[str]:
    """Which labels mean "missing". `NA` or `None` is a class unless the other labels leave no room for one.

    `scored` are the classes with a score column of their own, if any has.
    `lone_score` says that one score must tell two classes apart.
    """
    real = sorted(set(truth) - vocabulary.MISSING)
    numbers = bool(real) and all(cell_number(key) is not None for key in real)
    closed = numbers or words.named_positive(real) is not None
    missing = set(vocabulary.ERRORS)
    for key in ({*truth, *predicted} & vocabulary.MISSING) - set(scored or ()):
        both = key in truth and key in predicted
        crowded = scored is not None or (lone_score and len(real) == 2) or key != "none"
        if closed or (key not in truth and key != "none") or (len(real) > 1 and not both and crowded):
            missing.add(key)
    return missing


def translation(foreign: Iterable[str], keys: Collection[str]) -> dict[str, str]:
    """Keys of classes for labels that say the same in other words: `1` for `True`, `LABEL_2` for `2`."""
    others = [key for key in foreign if key not in keys]
    found = {key: number[1] for key in others if (number := re.fullmatch(r"label[ _](\d+)", key)) and number[1] in keys}
    found |= {key: key.rstrip(".。") for key in others if key.rstrip(".。") in keys}
    signs = {words.polarity(key): key for key in keys}
    own = [key for key in foreign if key not in vocabulary.MISSING]
    if len(keys) == 2 and signs.keys() == {1, -1} and len({words.polarity(key) for key in own} - {0}) == len(own):
        found |= {key: signs[words.polarity(key)] for key in others if key in own}
    return found
