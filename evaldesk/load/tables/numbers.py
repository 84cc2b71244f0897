"""Columns of cells to numbers, however they are written."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evaldesk.core.arrays import Floats, Mask
from evaldesk.load import vocabulary, words
from evaldesk.load.counts import exact_number, narrow

# The one spelling that the two conventions read differently: 1,234 or 1.234.
_EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_COMMA_DECIMAL = r"^[+-]?[\d.]*,\d+([eE][+-]?\d+)? ?%?$"
_POINT_DECIMAL = r"^[+-]?[\d,]*\.\d+([eE][+-]?\d+)? ?%?$"
_GROUPS = r"^[+-]?\d{1,3}([.,]\d{3}){2,}$"
LIST = r"^\s*(?:[a-z.]+\()?[\[({]\[?\s*([^\[\]]*?)\s*\]?[\])}](?:.*\))?\s*$"


@dataclass(frozen=True)
class Numbers:
    values: Floats  # NaN where there is no number; two-dimensional for a column of lists
    unreadable: Mask | None = None  # the rows with text that is neither a number nor a word for "missing"


def cell_number(cell: str, decimal: str = ".") -> float | None:
    plain = narrow(cell).replace("\0", "").lstrip("*'")  # Weka stars the winner; a spreadsheet marks text
    if re.fullmatch(r"(?i)[+-]?(inf|infinity|∞)", plain):
        return -np.inf if plain[0] == "-" else np.inf
    if wrapped := re.fullmatch(r"(?:tensor|np\.float\d+)\(([^,]*)(?:,.*)?\)", plain):
        plain = wrapped[1]
    digits = plain.removesuffix("%")
    number = exact_number(digits, decimal)
    return None if number is None else float(number if digits == plain else number.scaleb(-2))


def decimal_mark(cells: Iterable[str] | pl.Series) -> str | None:
    """The decimal mark that most of these cells use, counting only those that leave no doubt."""
    text = (cells if isinstance(cells, pl.Series) else pl.Series(list(cells), dtype=pl.String)).str.strip_chars()
    text = text.filter(~text.str.contains(_EITHER) & ~text.str.contains(_GROUPS))
    commas, points = (text.str.contains(pattern).sum() for pattern in (_COMMA_DECIMAL, _POINT_DECIMAL))
    if commas == points:
        return None
    return "," if commas > points else "."


def has_grouping_doubt(cells: pl.Series) -> bool:
    return bool(cells.str.contains(_EITHER).any())


def as_array(column: pl.Series) -> NDArray[Any]:
    """`to_numpy`, for numbers. numpy joins a long column's chunks in a third of the time that polars takes."""
    if column.n_chunks() < 2:
        return column.to_numpy()
    return np.concatenate([chunk.to_numpy() for chunk in column.get_chunks()])


def to_numbers(column: pl.Series, decimal: str) -> Numbers:
    if column.dtype.is_float() or column.dtype.is_integer() or column.dtype in (pl.Boolean, pl.Null):
        single = column.dtype in (pl.Float32, pl.Float16)
        return Numbers(as_array(column.cast(pl.Float32 if single else pl.Float64)))
    if isinstance(column.dtype, pl.List | pl.Array):
        return _from_lists(column, decimal)
    if column.dtype.is_nested():
        return Numbers(np.full(len(column), np.nan), column.is_not_null().to_numpy())
    text = column.cast(pl.String)
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() == text.null_count() and (decimal == "." or not has_grouping_doubt(text)):
        return Numbers(values.to_numpy())
    filled = text.drop_nulls().head(50)
    if filled.str.contains(LIST).sum() > len(filled) / 2:
        return _from_text_lists(text)
    return _from_text(text.str.strip_chars(), decimal)


def _from_text(text: pl.Series, decimal: str) -> Numbers:
    decimal = decimal_mark(text.gather_every(len(text) // 5000 + 1)) or decimal
    plain = text.str.strip_chars_start("*").str.replace(r" ?%$", "e-2")  # exact, where dividing by 100 is not
    if decimal == ",":
        plain = plain.str.replace(",", ".", literal=True)
    values = plain.cast(pl.Float64, strict=False)
    odd = values.is_null()
    if decimal == ",":
        odd |= text.str.contains(".", literal=True)
    rows = (odd & text.is_not_null()).arg_true()
    cells = text.gather(rows)
    numbers = {
        cell: cell_number(cell, decimal) if re.search(r"[\d∞]|(?i:inf)", cell) else None for cell in cells.unique()
    }
    if not numbers:
        return Numbers(values.to_numpy())
    result = values.to_numpy(writable=True)
    result[rows.to_numpy()] = cells.replace_strict(numbers, return_dtype=pl.Float64).to_numpy()
    bad = [cell for cell, number in numbers.items() if number is None and not words.is_missing(cell.replace("\0", ""))]
    return Numbers(result, text.is_in(bad).fill_null(False).to_numpy() if bad else None)


def _from_text_lists(text: pl.Series) -> Numbers:
    inner = text.str.replace_all(r"np\.float\d+\(([^)]*)\)", "$1").str.replace_all(r"\s+", " ").str.extract(LIST)
    numbers = _from_lists(inner.str.extract_all(r"""[^\s,;"']+"""), ".")
    missing = text.str.strip_chars().str.to_lowercase().is_in(vocabulary.MISSING).fill_null(True)
    unreadable = (inner.is_null() & ~missing).to_numpy()
    if numbers.unreadable is not None:
        unreadable = unreadable | numbers.unreadable
    return Numbers(numbers.values, unreadable if unreadable.any() else None)


def _from_lists(column: pl.Series, decimal: str) -> Numbers:
    """A row of the result for each list. A list of another length than most is unreadable."""
    lists = column.arr.to_list() if isinstance(column.dtype, pl.Array) else column
    lengths = lists.list.len().fill_null(0).to_numpy()
    if not lengths.any():
        return Numbers(np.full(len(column), np.nan))
    width = int(np.bincount(lengths[lengths > 0]).argmax())
    whole = lengths == width
    cells = to_numbers((lists if whole.all() else lists.filter(pl.Series(whole))).explode(), decimal)
    if cells.values.ndim > 1:
        return Numbers(np.full(len(column), np.nan), lengths > 0)
    values = cells.values.reshape(-1, width)
    unreadable = ~whole & (lengths > 0)
    if cells.unreadable is not None:
        unreadable[whole] = cells.unreadable.reshape(-1, width).any(axis=1)
    if not whole.all():
        values, found = np.full((len(column), width), np.nan, dtype=values.dtype), values
        values[whole] = found
    return Numbers(values[:, 0] if width == 1 else values, unreadable if unreadable.any() else None)
