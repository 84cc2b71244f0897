"""How many rows arrive a day, which turns shares and totals into a day's."""

from evaldesk.core.data.predictions import Predictions
from evaldesk.load.counts import exact_number, parse_count
from evaldesk.load.loaded import Loaded
from evaldesk.workspace.edits.general import change_terms
from evaldesk.workspace.evaluation import Evaluation, TwoClass
from evaldesk.workspace.evaluation.caching import reads_the_file, stage
from evaldesk.workspace.state import Workspace


def set_per_day(evaluation: Evaluation, text: str) -> Workspace:
    if not text.strip():
        return change_terms(evaluation, population=None)
    return change_terms(evaluation, population=cases_a_day(evaluation, text), per_day=True)


def cases_a_day(evaluation: Evaluation, text: str) -> int:
    """From their number, or from a column of dates: all the cases, over the days from the first to the last."""
    if exact_number(text) is not None or not evaluation.has_rows:
        return parse_count(text)
    whole = evaluation.unfiltered
    cases = whole.cases_at_large if isinstance(whole, TwoClass) else whole.cases
    return max(1, round(float(cases) / _days(evaluation.loaded, text.strip())))


@stage(keep=2, work=reads_the_file)
def _days(loaded: Loaded, column: str) -> int:
    assert loaded.rows and isinstance(loaded.data, Predictions)
    return loaded.rows.days(column, loaded.data.rows)
