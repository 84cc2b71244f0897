"""What a rule gives on rows that it was not tuned on, with how much that rests on."""

from dataclasses import dataclass

from evaldesk.core.data.confusion import Cells
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS, cell_sum
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.held_out import FOLDS
from evaldesk.core.thresholds.picks import Rule
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.kinds.two_class import TwoClassScores


@dataclass(frozen=True)
class HeldOut:
    cells: Cells  # of the five folds together
    sample: Sample | None
    terms: Terms

    def value(self, key: str) -> Value:
        return measure.of_cells(key, self.cells, self.terms, sample=self.sample)

    @property
    def rows(self) -> Cells:
        """Without weights."""
        return Cells(*self.sample.rows.tolist()) if self.sample else self.cells

    def rows_behind(self, key: str) -> int:
        """A proportion rests on the rows that it is a share of, and any other metric on all."""
        share = TWO_CLASS_METRICS[key].share
        return int(cell_sum(self.rows, share[1]) if share else self.rows.total)


def has_too_few_clusters(evaluation: TwoClassScores) -> bool:
    clusters = evaluation.tuning.clusters
    return clusters is not None and clusters < FOLDS


def held_out(evaluation: TwoClassScores, rule: Rule) -> HeldOut | None:
    """None if some fold cannot meet the rule, or would be empty."""
    if has_too_few_clusters(evaluation):
        return None
    tuning = evaluation.tuning
    pooled = stages.pooled_folds(tuning.sweep, rule, tuning.terms)
    return None if pooled is None else HeldOut(*pooled, tuning.terms)
