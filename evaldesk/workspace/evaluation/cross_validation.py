"""What a rule gives on rows that it was not tuned on, with how much that rests on."""

from dataclasses import dataclass

from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Zones
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.policy import COST, POLICY_METRICS, of_ledger
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS, cell_sum
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.held_out import FOLDS
from evaldesk.core.thresholds.picks import Rule
from evaldesk.core.thresholds.placing import Settings
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.evaluation.policy import goes_by_ledger


@dataclass(frozen=True)
class HeldOut:
    cells: Cells  # of the five folds together, at the first line
    sample: Sample | None
    policy: LedgerSample | None
    terms: Terms

    def value(self, key: str) -> Value:
        """With a second line, the cost is that of both."""
        if self.policy and goes_by_ledger(key, self.terms):
            return of_ledger(POLICY_METRICS.get(key, COST), self.policy.ledger, self.terms, self.policy)
        return measure.of_cells(key, self.cells, self.terms, sample=self.sample)

    @property
    def rows(self) -> Cells:
        """Without weights."""
        return Cells(*self.sample.rows.tolist()) if self.sample else self.cells

    def rows_behind(self, key: str) -> int:
        """A proportion rests on the rows that it is a share of, and any other metric on all."""
        if self.policy and key in POLICY_METRICS:
            share = POLICY_METRICS[key].share
            return int(cell_sum(Zones.of(self.policy.cases.rows), share.denominator if share else Zones._fields))
        share = TWO_CLASS_METRICS[key].share
        return int(cell_sum(self.rows, share[1]) if share else self.rows.total)


def has_too_few_clusters(evaluation: TwoClassScores) -> bool:
    clusters = evaluation.tuning.clusters
    return clusters is not None and clusters < FOLDS


def held_out(evaluation: TwoClassScores, rule: Rule) -> HeldOut | None:
    """Of a rule for the first line. None if some fold cannot meet it, or would be empty."""
    second = evaluation.settings.second if rule.key == "cost" else None  # no other rule minds it
    return _held_out(evaluation, Settings(rule, second))


def held_out_policy(evaluation: TwoClassScores) -> HeldOut | None:
    """Of the lines as they are set. One that was given stands in every fold, where it stands now."""
    first, second = evaluation.settings
    return _held_out(evaluation, Settings(first, second if isinstance(second, Rule) else evaluation.review))


def judged_key(evaluation: TwoClassScores, rule: Rule) -> str:
    """The metric that a rule for the first line is judged by."""
    return evaluation.cost_key if rule.key == "cost" else rule.judged_by


def _held_out(evaluation: TwoClassScores, settings: Settings) -> HeldOut | None:
    if has_too_few_clusters(evaluation):
        return None
    tuning = evaluation.tuning
    pooled = stages.pooled_folds(tuning.sweep, settings, tuning.terms)
    return None if pooled is None else HeldOut(*pooled, tuning.terms)
