"""How many days the rows span, which turns their totals into a day's."""

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.predictions import Predictions
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.caching import reads_the_file, stage
from evaldesk.workspace.evaluation.filters import filtered, rows_by_group
from evaldesk.workspace.state import Filter, Split


def days_spanned(loaded: Loaded, column: str, filters: tuple[Filter, ...] = ()) -> int:
    """From the first date to the last. Only a filter on that same column leaves fewer days."""
    own = tuple(each for each in filters if each.split.column == column)
    of_group = _days_by_group(loaded, own[:-1], own[-1].split).get(own[-1].group) if own else None
    return of_group or _all_days(loaded, column)


@stage(keep=2, work=reads_the_file)
def _all_days(loaded: Loaded, column: str) -> int:
    return _span(_day_numbers(loaded, column), filtered(loaded, ())) or 1


@stage(keep=4, work=reads_the_file)
def _days_by_group(loaded: Loaded, filters: tuple[Filter, ...], split: Split) -> dict[str, int | None]:
    days = _day_numbers(loaded, split.column)
    return {name: _span(days, group) for name, group in rows_by_group(loaded, filters, split).items()}


def _day_numbers(loaded: Loaded, column: str) -> Floats:
    if loaded.rows is None:
        raise InputError(msg("“{column}” is no number, and a table of counts has no columns.", column=column))
    return loaded.rows.days(column)


def _span(days: Floats, of: Predictions) -> int | None:
    """None where no row has a date."""
    own = days if of.rows is None else days[of.rows]
    return None if np.isnan(own).all() else int(np.nanmax(own) - np.nanmin(own)) + 1
