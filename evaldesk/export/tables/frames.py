"""A table as a polars frame. It loads polars, which is slow, so import it only when a frame is wanted."""

import polars as pl

from evaldesk.export.tables.as_text import sheet_rows
from evaldesk.export.tables.long_tables import unused_heading
from evaldesk.messages import tr
from evaldesk.present.tables.description import ResultTable


def frame_of(table: ResultTable) -> pl.DataFrame:
    """With the columns of its CSV. In a column of numbers, a cell without one is null."""
    columns: dict[str, pl.Series] = {}
    for heading, *cells in zip(*sheet_rows(table), strict=True):
        numbers = [None if isinstance(cell, str) else cell for cell in cells]
        if all(number is None for number in numbers):
            series = pl.Series([cell or None for cell in cells], dtype=pl.String)
        else:
            is_whole = all(number is None or isinstance(number, int) for number in numbers)
            series = pl.Series(numbers, dtype=pl.Int64 if is_whole else pl.Float64)
        columns[unused_heading(str(heading) or tr("Metric"), list(columns))] = series
    return pl.DataFrame(columns)
