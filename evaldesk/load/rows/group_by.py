"""A column of any kind, to a readable number of groups."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.grouping import MISSING, OTHER, Grouping
from evaldesk.core.data.labels import label_key, natural_order, tidy_label
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.thresholds.ranked import Ranked, as_threshold, in_precision
from evaldesk.errors import InputError
from evaldesk.load.tables.labels import as_text
from evaldesk.messages import msg

MOST_GROUPS = 20
CODE = r"^\s*(0\d|\d{16})"  # such as `007`, or a long ID: digits that are no quantity
_MOST_PERIODS = 60
_MOST_PERIODS_UNASKED = 24
_MOST_FRACTIONS_AS_THEY_ARE = 12
_QUANTILES = 4
_MOST_SPELLINGS = 10_000
_GLANCE = 200  # cells at the top, which settle most questions about a column, and quickly
_PERIODS = {"day": ("1d", "%Y-%m-%d"), "week": ("1w", "%G-W%V"), "month": ("1mo", "%Y-%m")}
# Only with the year first: 01/02/2024 could be either of two days.
_DATE = r"^\s*(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})(?:\D|$)"
_VERSION = r"^([1-9]\d*\.\d\d?)?$"
_NO_NUMBER = ("", "na", "n/a", "nan", "null", "none", "#n/a", "-")


@dataclass(frozen=True)
class _Judged:
    """The rows that decide what the groups are, and how many cases each stands for."""

    rows: Ints | None
    counts: Ints | None

    def of(self, column: pl.Series) -> pl.Series:
        return column if self.rows is None else column.gather(self.rows)

    def sizes(self, column: pl.Series) -> pl.DataFrame:
        """Each value with its cases, the commonest first."""
        frame, size = self.of(column).to_frame("value"), pl.len()
        if self.counts is not None:
            frame, size = frame.with_columns(cases=pl.Series(self.counts)), pl.col("cases").sum()
        sizes = frame.group_by("value").agg(size=size).drop_nulls()
        return sizes.sort("size", "value", descending=[True, False])


def group_by(column: pl.Series, used: Ints | None, period: str | None, counts: Ints | None = None) -> Grouping:
    """Sizes and quantiles are those of the `used` rows, each standing for its count."""
    column, judged = _typed(column), _Judged(used, counts)
    if column.dtype == pl.Date:
        return _by_period(column, judged, period)
    if column.dtype.is_numeric() and _has_many_numbers(judged.of(column)):
        return Grouping(*_quantiles(column, judged), of_ranges=True)
    return Grouping(*_categories(column.cast(pl.String), judged, MOST_GROUPS))


def are_dates(cells: pl.Series) -> bool:
    """By the cells at the top."""
    return _typed(cells.head(_GLANCE)).dtype == pl.Date


def day_numbers(column: pl.Series) -> Floats:
    dates = _typed(column)
    if dates.dtype != pl.Date or not dates.count():
        raise InputError(msg("“{column}” holds no dates that have the year first.", column=column.name))
    return dates.to_physical().cast(pl.Float32).to_numpy()


def _typed(column: pl.Series) -> pl.Series:
    """Dates as dates and numbers as numbers, where every filled cell of a text column is one."""
    if isinstance(column.dtype, pl.Datetime):
        return column.dt.date()
    if column.dtype.is_float():
        return column.fill_nan(None)
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        return as_text(column)
    if not isinstance(column.dtype, pl.String | pl.Categorical | pl.Enum):
        return column
    text = column.cast(pl.String)
    if _parsed(text.head(_GLANCE)) is None or are_versions(text):
        return text
    distinct = text.unique().drop_nulls()
    parsed = _parsed(distinct)
    return text if parsed is None or not parsed.count() else text.replace_strict(distinct, parsed, default=None)


def are_versions(cells: pl.Series) -> bool:
    """`3.1` beside `3.10`, among a few such, are not one number."""
    if cells.dtype != pl.String or not cells.head(_GLANCE).str.contains(_VERSION).all():
        return False
    distinct = cells.unique().drop_nulls()
    if len(distinct) > _GLANCE or not distinct.str.contains(_VERSION).all():
        return False
    fractions = [version.rstrip("0") for version in distinct if version.partition(".")[2].strip("0")]
    return len(set(fractions)) < len(fractions)


def _parsed(cells: pl.Series) -> pl.Series | None:
    text = cells.str.strip_chars()
    filled = (~text.str.to_lowercase().is_in(_NO_NUMBER)).sum()
    numbers = text.str.replace(r"^([+-]?\d+),(\d+)$", "$1.$2").cast(pl.Float64, strict=False).fill_nan(None)
    if numbers.count() == filled:
        return None if text.str.contains(CODE).any() else numbers
    dates = text.str.replace(_DATE + ".*", "$1-$2-$3")
    dates = dates.zip_with(text.str.contains(_DATE), pl.Series([""])).str.to_date("%Y-%m-%d", strict=False)
    return dates if dates.count() == filled else None


def _by_period(dates: pl.Series, judged: _Judged, period: str | None) -> Grouping:
    days = judged.of(dates).unique().drop_nulls()
    few = (name for name, (span, _) in _PERIODS.items() if days.dt.truncate(span).n_unique() <= _MOST_PERIODS_UNASKED)
    period = period or next(few, "month")
    labels = dates.replace_strict(days, days.dt.strftime(_PERIODS[period][1]), default=None, return_dtype=pl.String)
    return Grouping(*_categories(labels, judged, _MOST_PERIODS), period)


def _has_many_numbers(numbers: pl.Series) -> bool:
    if numbers.head(_GLANCE).drop_nulls().n_unique() > MOST_GROUPS:
        return True
    distinct = numbers.unique().drop_nulls().cast(pl.Float64)
    return len(distinct) > (MOST_GROUPS if (distinct == distinct.floor()).all() else _MOST_FRACTIONS_AS_THEY_ARE)


def _categories(labels: pl.Series, judged: _Judged, most: int) -> tuple[tuple[str, ...], Ints]:
    commonest = judged.sizes(labels).head(_MOST_SPELLINGS)
    versions = are_versions(commonest["value"])

    def is_code(label: str) -> bool:
        return versions or bool(re.match(r"\s*0\d", label))

    spellings: dict[str, list[str]] = {}
    sizes: dict[str, int] = {}
    for label, size in commonest.iter_rows():
        key = label.strip().casefold() if is_code(label) else label_key(label)
        spellings.setdefault(key, []).append(label)
        sizes[key] = sizes.get(key, 0) + size
    blank = spellings.pop("", [])
    largest = sorted(spellings, key=lambda key: -sizes[key])
    chosen = (spellings[key] for key in largest[: most if len(largest) <= most else most - 1])
    kept = {each[0].strip() if is_code(each[0]) else tidy_label(each[0]): each for each in chosen}
    names = (*natural_order(name for name in kept if name not in (OTHER, MISSING)), OTHER, MISSING)
    other, missing = len(names) - 2, len(names) - 1
    places = {label: names.index(name) for name, each in kept.items() for label in each}
    places |= dict.fromkeys([*blank, ""], missing)
    codes = labels.fill_null("").replace_strict(places, default=other, return_dtype=pl.Int16)
    return names, codes.to_numpy()


def _quantiles(column: pl.Series, judged: _Judged) -> tuple[tuple[str, ...], Ints]:
    values: Floats = (column if column.dtype == pl.Float32 else column.cast(pl.Float64)).to_numpy()
    seen = values if judged.rows is None else values[judged.rows]
    cuts = _cuts(Ranked.of(seen, np.isfinite(seen), Sampling(judged.counts)))
    texts = [repr(cut).removesuffix(".0") for cut in cuts]
    names = (f"x ≤ {texts[0]}", *(f"{low} < x ≤ {high}" for low, high in pairwise(texts)), f"x > {texts[-1]}", MISSING)
    codes = np.zeros(len(values), dtype=np.int16)
    for text in texts:  # cut where the names say, so that a name is exact and not rounded
        codes += values > in_precision(float(text), values)
    codes[np.isnan(values)] = len(names) - 1
    return names, codes


def _cuts(ranked: Ranked) -> list[float]:
    """The quantiles, in as few digits as leave the groups' sizes much as they are."""
    exact = ranked.at_rank([(ranked.total - 1) * share // _QUANTILES for share in range(1, _QUANTILES)])
    # A cut at the highest value, where most rows have it, would part nothing.
    below_top = ranked.neighbour(ranked.values[-1], upward=False, inclusive=False)
    cuts = []
    for cut in np.unique(np.minimum(exact, below_top) if len(below_top) else exact):
        rows = ranked.below(cut, inclusive=True)
        short = (float(f"{cut:.{digits}g}") for digits in range(4, 16))
        near = (each for each in short if abs(ranked.below(each, inclusive=True) - rows) <= ranked.total / 100)
        cuts.append(next(near, as_threshold(cut)) + 0.0)
    return sorted(set(cuts))
