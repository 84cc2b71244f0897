"""Rows that are not independent, since a column that is named like an ID repeats its values."""

import polars as pl

from evaldesk.core.arrays import Ints
from evaldesk.load import words
from evaldesk.load.loaded import RepeatedId
from evaldesk.load.predictions.sampling import id_cells
from evaldesk.load.roles.columns.survey import Survey
from evaldesk.load.roles.given import columns_taken
from evaldesk.load.source import Reading

_MOST_TRIED = 5  # columns


def repeated_id(survey: Survey, reading: Reading, used: Ints | None) -> RepeatedId | None:
    """Of several, the one with the most values: a patient rather than a site."""
    if reading.cluster:
        return None
    table = survey.table
    free = [column.name for column in survey.without(columns_taken(table, reading))]
    names = [name for name in free if words.says_subject(name)][:_MOST_TRIED]
    # A large file's IDs are read only for a reason. Runs that follow one another may not meet in its sample.
    if not any(map(words.says_repeat, free)):
        names = [name for name in names if _repeats(table.sample[name])]
    if not names:
        return None
    found = (_repeats(column if used is None else column.gather(used)) for column in table.read(names))
    return max(filter(None, found), key=lambda each: each.values, default=None)


def _repeats(column: pl.Series) -> RepeatedId | None:
    cells = id_cells(column).drop_nulls()
    values = cells.n_unique()
    return RepeatedId(column.name, values, len(cells)) if 1 < values < len(cells) else None
