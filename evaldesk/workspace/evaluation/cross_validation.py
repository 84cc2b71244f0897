"""What a rule gives on rows that it was not tuned on, with how much that rests on."""

from dataclasses import dataclass

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS, cell_sum
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.picks import Rule
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.kinds.two_class import TwoClassScores


@dataclass(frozen=True)
class HeldOut:
    cells: Cells  # of the five folds together
    terms: Terms

    def value(self, key: str) -> Value:
        return measure.of_cells(key, self.cells, self.terms)

    def rows_behind(self, key: str) -> int:
        """A proportion rests on the rows that it is a share of, and any other metric on all."""
        share = TWO_CLASS_METRICS[key].share
        return int(cell_sum(self.cells, share[1]) if share else self.cells.total)


def held_out(evaluation: TwoClassScores, rule: Rule) -> HeldOut | None:
    """None if some fold cannot meet the rule."""
    cells = stages.held_out_cells(evaluation.unfiltered.sweep, rule, evaluation.terms)
    return None if cells is None else HeldOut(cells, evaluation.terms)
