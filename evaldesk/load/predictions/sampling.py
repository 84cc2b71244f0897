"""The columns that say how the rows were gathered, to a `Sampling`."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.core.data.sampling import Sampling, exactly_addable
from evaldesk.errors import InputError
from evaldesk.load import vocabulary
from evaldesk.load.loaded import Notice
from evaldesk.load.source import Reading
from evaldesk.load.tables.labels import as_text, label_cells
from evaldesk.load.tables.numbers import to_numbers
from evaldesk.load.tables.table import Table
from evaldesk.messages import Message, counted, msg

_WORTH_TELLING = 1e-4  # of a weight, by which it was rounded


def sampling_of(
    table: Table, columns: Mapping[str, pl.Series], reading: Reading, counts: Ints | None, kept: Ints | None
) -> tuple[Sampling, list[Notice]]:
    """Of the rows that are `kept`, whose `counts` these are. Another row's weight may be anything."""
    weights = clusters = None
    notices = []
    if reading.weight:
        given = _weights(table, columns[reading.weight], kept) * (1 if counts is None else counts)
        weights = exactly_addable(given)
        if rounded := int(np.count_nonzero(np.abs(weights - given) > _WORTH_TELLING * given)):
            notices.append(Notice("weights_rounded", _rounding_told(rounded, reading.weight)))
    if reading.cluster:
        column = columns[reading.cluster]
        cells = id_cells(column if kept is None else column.gather(kept))
        clusters = _cluster_codes(cells)
        if cells.null_count():
            notices.append(Notice("cluster_missing", _gaps_told(cells.null_count(), reading.cluster)))
    return Sampling(counts, weights, clusters), notices


def _weights(table: Table, column: pl.Series, kept: Ints | None) -> Floats:
    values = to_numbers(column, table.decimal_of(column.name)).values
    weights = values.astype(np.float64) if values.ndim == 1 else np.full(len(column), np.nan)
    rows = np.arange(len(column)) if kept is None else kept
    weights = weights[rows]
    unfit = ~((weights >= 0) & (weights <= MAX_COUNT))
    if unfit.any():
        row = int(rows[unfit.argmax()])
        text = (as_text(column.slice(row, 1)).item() or "").strip()[:60]
        raise InputError(msg("{place}: {fault}", place=table.place(row, column.name), fault=_fault(text)))
    if weights.max() < 1 / MAX_COUNT:
        raise InputError(msg("Every weight in “{column}” is 0, or as good as 0.", column=column.name))
    return weights


def _fault(text: str) -> Message:
    if not text:
        return msg("The weight is missing.")
    return msg("“{text}” is no weight. A weight is a number from 0 to {limit:,}.", text=text, limit=MAX_COUNT)


def _rounding_told(rows: int, column: str) -> Message:
    return counted(
        "{n:,} weight in “{column}” is so small beside their total that it was rounded. "
        "A cell that holds only such rows is not exact.",
        "{n:,} weights in “{column}” are so small beside their total that they were rounded. "
        "A cell that holds only such rows is not exact.",
        rows,
        column=column,
    )


def id_cells(column: pl.Series) -> pl.Series:
    """As text, and null where there is none. `007` is not `7`."""
    text = label_cells(column).cast(pl.String).str.strip_chars()
    return text.set(text.str.to_lowercase().is_in(vocabulary.MISSING).fill_null(False), None)


def _cluster_codes(cells: pl.Series) -> Ints:
    """In the order of their names, so that the order of the rows does not change the folds."""
    names = cells.drop_nulls().unique().sort()
    codes = cells.replace_strict(names, np.arange(len(names)), default=-1, return_dtype=pl.Int32).to_numpy(
        writable=True
    )
    codes[codes < 0] = len(names) + np.arange(cells.null_count())
    return codes


def _gaps_told(rows: int, column: str) -> Message:
    return counted(
        "{n:,} row has no “{column}”, and was taken as a cluster of its own.",
        "{n:,} rows have no “{column}”, and each was taken as a cluster of its own.",
        rows,
        column=column,
    )
