"""How many rows arrive a day, which turns shares and totals into a day's."""

from typing import Any

from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.load.counts import exact_number, parse_count
from evaldesk.workspace.edits.general import change_terms
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.ranges import within
from evaldesk.workspace.state import Workspace


def set_per_day(evaluation: Evaluation, text: str) -> Workspace:
    return change_terms(evaluation, **terms_of_day(evaluation, text))


def terms_of_day(evaluation: Evaluation, text: str) -> dict[str, Any]:
    """The fields of `Terms` for a day, from the number of its rows or from the name of a column of dates."""
    no_day = {"population": None, "per_day": False, "day_column": None}
    if not text.strip():
        return no_day
    if exact_number(text) is None and evaluation.has_rows:
        return no_day | {"day_column": text.strip()}
    return no_day | {"population": int(within("--per-day", parse_count(text), 1, MAX_COUNT)), "per_day": True}
