"""A column of any kind, to a readable number of groups."""

from itertools import pairwise

import numpy as np
import polars as pl

from evaldesk.core.arrays import Ints
from evaldesk.core.grouping import MISSING, OTHER, Grouping
from evaldesk.core.labels import label_key, natural_order, tidy_label

MOST_GROUPS = 20
_MOST_PERIODS = 60
_MOST_NUMBERS_AS_THEY_ARE = 12
_QUANTILES = 4
_MOST_SPELLINGS = 10_000
_PERIODS = {"day": ("1d", "%Y-%m-%d"), "week": ("1w", "%G-W%V"), "month": ("1mo", "%Y-%m")}
# Only with the year first: 01/02/2024 could be either of two days.
_DATE = r"^\s*(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?:\D|$)"
_NO_NUMBER = ("", "na", "n/a", "nan", "null", "none", "#n/a", "-")


def group_by(column: pl.Series, used: Ints | None, period: str | None) -> Grouping:
    """Sizes and quantiles are those of the `used` rows."""
    column = _typed(column)
    if column.dtype == pl.Date:
        period = period or next((name for name in _PERIODS if _periods(column, name).n_unique() <= 24), "month")
        starts = _periods(column, period)
        distinct = starts.drop_nulls().unique()
        labels = starts.replace_strict(distinct, distinct.dt.strftime(_PERIODS[period][1]), default=None)
        return Grouping(*_categories(labels.cast(pl.String), used, _MOST_PERIODS), period)
    if column.dtype.is_numeric():
        column = column.fill_nan(None) if column.dtype.is_float() else column
        distinct_numbers = column.drop_nulls().n_unique()
        if distinct_numbers > (MOST_GROUPS if column.dtype.is_integer() else _MOST_NUMBERS_AS_THEY_ARE):
            return Grouping(*_quantiles(column, used))
    return Grouping(*_categories(column.cast(pl.String), used, MOST_GROUPS))


def _periods(dates: pl.Series, period: str) -> pl.Series:
    return dates.dt.truncate(_PERIODS[period][0])


def _typed(column: pl.Series) -> pl.Series:
    """Dates as dates and numbers as numbers, where every filled cell of a text column is one."""
    if isinstance(column.dtype, pl.Datetime):
        return column.dt.date()
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        return pl.Series([None if cell is None else str(cell) for cell in column.to_list()], dtype=pl.String)
    if column.dtype != pl.String:
        return column
    for part in (column.head(200), column):  # the top alone settles most text columns, and quickly
        text = part.str.strip_chars()
        filled = (~text.str.to_lowercase().is_in(_NO_NUMBER)).sum()
        typed = text.str.replace(r"^([+-]?\d+),(\d+)$", "$1.$2").cast(pl.Float64, strict=False).fill_nan(None)
        if typed.count() < filled:
            typed = text.str.replace(_DATE + ".*", "$1-$2-$3").str.to_date("%Y-%m-%d", strict=False)
        if typed.count() < filled:
            return column
    return typed if filled else column


def _categories(labels: pl.Series, used: Ints | None, most: int) -> tuple[tuple[str, ...], Ints]:
    counted = (labels if used is None else labels.gather(used)).drop_nulls().rename("label").value_counts()
    counted = counted.sort("count", "label", descending=[True, False])
    spellings: dict[str, list[str]] = {}
    sizes: dict[str, int] = {}
    for label, size in counted.head(_MOST_SPELLINGS).iter_rows():
        key = label_key(label)
        spellings.setdefault(key, []).append(label)
        sizes[key] = sizes.get(key, 0) + size
    blank = spellings.pop("", [])
    largest = sorted(spellings, key=lambda key: -sizes[key])
    kept = {
        tidy_label(spellings[key][0]): spellings[key] for key in largest[: most if len(largest) <= most else most - 1]
    }
    names = tuple(dict.fromkeys((*natural_order(kept), OTHER, MISSING)))
    places = {label: names.index(name) for name, labels_of in (kept | {MISSING: blank}).items() for label in labels_of}
    other, missing = names.index(OTHER), names.index(MISSING)
    codes = labels.fill_null("").replace_strict(places | {"": missing}, default=other, return_dtype=pl.Int16)
    return names, codes.to_numpy()


def _quantiles(column: pl.Series, used: Ints | None) -> tuple[tuple[str, ...], Ints]:
    values = column.cast(pl.Float64).to_numpy()
    seen = values if used is None else values[used]
    seen = seen[~np.isnan(seen)]
    if not len(seen):
        return (MISSING,), np.zeros(len(values), dtype=np.int16)
    cuts = np.unique(np.quantile(seen, np.arange(1, _QUANTILES) / _QUANTILES, method="lower"))
    # Cut where the names say, so that a name is exact and not rounded.
    rounded = next(
        np.array(tried)
        for digits in range(4, 18)
        if len(set(tried := [float(f"{cut:.{digits}g}") for cut in cuts])) == len(cuts)
    )
    texts = [np.format_float_positional(cut, trim="-") for cut in rounded]
    names = (f"x ≤ {texts[0]}", *(f"{low} < x ≤ {high}" for low, high in pairwise(texts)), f"x > {texts[-1]}", MISSING)
    return names, np.where(np.isnan(values), len(names) - 1, rounded.searchsorted(values)).astype(np.int16)
