"""What one way of flagging costs beyond another. Both face the same rows, so the intervals are of the difference."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells, Changes
from evaldesk.core.inference.intervals import from_draws, plausible_counts
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value

# From cells, or from draws of them, to the two matrices whose costs are compared.
_Rivals = Callable[[Any], tuple[Cells, Cells]]


def _excess(rivals: _Rivals, counts: tuple[Any, ...], terms: Terms, sample: Sample | None) -> Value:
    """The cost of the first matrix less that of the second."""
    first, second = (of_cells("cost", cells, terms, draws=0) for cells in rivals(counts))
    if first.value is None or second.value is None:
        return first

    def statistic(tables: Floats) -> Floats:
        of_first, of_second = (TWO_CLASS_METRICS["cost"].of(cells, terms) for cells in rivals(tables))
        return of_first - of_second

    value = first.value - second.value
    if sample:
        ends = sample.interval(statistic, value, terms.level)
    else:
        ends = from_draws(statistic(plausible_counts(counts)), value, terms.level)
    low, high = ends or (None, None)
    return replace(first, value=value, low=low, high=high)


def constant_costs(cells: Cells, terms: Terms) -> list[float | None]:
    """The cost of flagging everything, and that of flagging nothing."""
    return [of_cells("cost", each, terms, draws=0).value for each in cells.constant_answers()]


def savings(cells: Cells, terms: Terms, sample: Sample | None = None) -> list[Value]:
    """What these cells save over flagging everything, and over flagging nothing."""

    def rivals(constant: int, counts: Any) -> tuple[Cells, Cells]:
        return Cells(*counts).constant_answers()[constant], Cells(*counts)

    return [_excess(partial(rivals, constant), cells, terms, sample) for constant in range(2)]


def cost_change(changes: Changes, terms: Terms, sample: Sample | None = None) -> Value:
    """The new model's cost less the old one's."""

    def rivals(counts: Any) -> tuple[Cells, Cells]:
        """Rows on which the two agree add nothing to the difference, whichever answer they got."""
        new_tp, old_tp, agreed_positives, new_fp, old_fp, agreed_negatives = counts
        new = Cells(tp=new_tp, fn=old_tp + agreed_positives, fp=new_fp, tn=old_fp + agreed_negatives)
        old = Cells(tp=old_tp, fn=new_tp + agreed_positives, fp=old_fp, tn=new_fp + agreed_negatives)
        return new, old

    return _excess(rivals, changes, terms, sample)
