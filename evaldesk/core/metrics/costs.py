"""What one way of flagging costs beyond another. Both face the same rows, so the intervals are of the difference."""

from dataclasses import replace

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.inference.intervals import from_draws, plausible_cells, plausible_counts
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value


def _excess(observed: tuple[Cells, Cells], drawn: tuple[Cells, Cells], terms: Terms) -> Value:
    """The first's cost less the second's."""
    first, second = (of_cells("cost", cells, terms, draws=0) for cells in observed)
    if first.value is None or second.value is None:
        return first
    gaps: Floats = TWO_CLASS_METRICS["cost"].of(drawn[0], terms) - TWO_CLASS_METRICS["cost"].of(drawn[1], terms)
    value = first.value - second.value
    low, high = from_draws(gaps, value, terms.level)
    return replace(first, value=value, low=low, high=high)


def constant_costs(cells: Cells, terms: Terms) -> list[float | None]:
    """Of flagging everything, and of flagging nothing."""
    return [of_cells("cost", each, terms, draws=0).value for each in cells.constant_answers()]


def savings(cells: Cells, terms: Terms) -> list[Value]:
    """Over flagging everything, and over flagging nothing."""
    drawn = plausible_cells(cells)
    pairs = zip(cells.constant_answers(), drawn.constant_answers(), strict=True)
    return [_excess((constant, cells), (drawn_constant, drawn), terms) for constant, drawn_constant in pairs]


def cost_change(old: Cells, new: Cells, both: Cells, terms: Terms) -> Value:
    """The new model's cost less the old one's. In `both` a row is flagged only if both flag it."""
    gained = new.tp - both.tp, new.fp - both.fp
    lost = old.tp - both.tp, old.fp - both.fp
    agreed = old.positives - gained[0] - lost[0], old.negatives - gained[1] - lost[1]
    draws = plausible_counts((*gained, *lost, *agreed))
    (new_tp, new_fp), (old_tp, old_fp), (positives, negatives) = draws.reshape(3, 2, -1)
    # Rows on which the two agree add nothing to the difference, whichever answer they got.
    drawn_new = Cells(new_tp, old_tp + positives, new_fp, old_fp + negatives)
    drawn_old = Cells(old_tp, new_tp + positives, old_fp, new_fp + negatives)
    return _excess((new, old), (drawn_new, drawn_old), terms)
