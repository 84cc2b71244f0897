"""What one way of flagging costs beyond another. Both face the same rows, so the intervals are of the difference."""

from dataclasses import replace

from evaldesk.core.data.confusion import Cells
from evaldesk.core.inference.intervals import from_draws, plausible_cells, plausible_counts
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value


def _excess(observed: tuple[Cells, Cells], drawn: tuple[Cells, Cells], terms: Terms) -> Value:
    """The cost of the first matrix less that of the second. The interval comes from the draws of the same two."""
    first, second = (of_cells("cost", cells, terms, draws=0) for cells in observed)
    if first.value is None or second.value is None:
        return first
    first_draws, second_draws = (TWO_CLASS_METRICS["cost"].of(cells, terms) for cells in drawn)
    value = first.value - second.value
    low, high = from_draws(first_draws - second_draws, value, terms.level)
    return replace(first, value=value, low=low, high=high)


def constant_costs(cells: Cells, terms: Terms) -> list[float | None]:
    """The cost of flagging everything, and that of flagging nothing."""
    return [of_cells("cost", each, terms, draws=0).value for each in cells.constant_answers()]


def savings(cells: Cells, terms: Terms) -> list[Value]:
    """What these cells save over flagging everything, and over flagging nothing."""
    drawn = plausible_cells(cells)
    pairs = zip(cells.constant_answers(), drawn.constant_answers(), strict=True)
    return [_excess((constant, cells), (drawn_constant, drawn), terms) for constant, drawn_constant in pairs]


def cost_change(old: Cells, new: Cells, both: Cells, terms: Terms) -> Value:
    """The new model's cost less the old one's. In `both` a row is flagged only if both flag it."""
    # The positives and the negatives that only the new model flags, that only the old one does, and the others.
    only_new = (new.tp - both.tp, new.fp - both.fp)
    only_old = (old.tp - both.tp, old.fp - both.fp)
    agreed = (old.positives - (new.tp + old.tp - 2 * both.tp), old.negatives - (new.fp + old.fp - 2 * both.fp))
    draws = plausible_counts((*only_new, *only_old, *agreed))
    new_tp, new_fp, old_tp, old_fp, agreed_positives, agreed_negatives = draws
    # Rows on which the two agree add nothing to the difference, whichever answer they got.
    drawn_new = Cells(tp=new_tp, fn=old_tp + agreed_positives, fp=new_fp, tn=old_fp + agreed_negatives)
    drawn_old = Cells(tp=old_tp, fn=new_tp + agreed_positives, fp=old_fp, tn=new_fp + agreed_negatives)
    return _excess((new, old), (drawn_new, drawn_old), terms)
