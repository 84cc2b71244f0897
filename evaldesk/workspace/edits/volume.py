"""How many rows arrive a day, which turns shares and totals into a day's."""

from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.load.counts import exact_number, parse_count
from evaldesk.workspace.edits.general import change_terms
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.ranges import within
from evaldesk.workspace.state import Workspace


def set_per_day(evaluation: Evaluation, text: str) -> Workspace:
    """From their number, or from the name of a column of dates."""
    if not text.strip():
        return change_terms(evaluation, population=None)
    if exact_number(text) is None and evaluation.has_rows:
        return change_terms(evaluation, population=None, day_column=text.strip())
    cases = within("--per-day", parse_count(text), 1, MAX_COUNT)
    return change_terms(evaluation, population=int(cases), per_day=True)
