"""A metric of a matrix of any size, as where scenarios of different data stand side by side."""

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.metrics.many_class import MANY_CLASS_METRICS
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.messages import msg


def of_matrix(key: str, matrix: Confusion, terms: Terms, draws: int = 0) -> Value:
    """Without `draws`, an interval that would take them is left out. Sums of weights get none."""
    if matrix.binary and key in TWO_CLASS_METRICS:
        return of_cells(key, matrix.cells, terms, draws=draws)
    if key in MANY_CLASS_METRICS and MANY_CLASS_METRICS[key].of_counts_alone:
        value = MANY_CLASS_METRICS[key].of(matrix, terms)
        return value.without_interval() if matrix.is_weighted else value
    return undefined(msg("It needs two classes."))
