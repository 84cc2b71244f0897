"""Scores cut by one line or two, with what the outcomes cost."""

from dataclasses import dataclass

from evaldesk.core.data.sampling import Tally
from evaldesk.core.data.zones import Ledger, Lines, Zones
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.metric import Needs
from evaldesk.core.metrics.policy import COST, POLICY_METRICS, PolicyMetric, of_ledger
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.lazy import cached_property
from evaldesk.workspace.evaluation.samples import ledger_sample_at


@dataclass(frozen=True, eq=False)
class Policy:
    sweep: Sweep
    lines: Lines
    terms: Terms

    @cached_property
    def ledger(self) -> Ledger:
        return self.sweep.ledger(self.lines)

    @property
    def zones(self) -> Zones:
        return self.ledger.zones()

    @cached_property
    def rows(self) -> Zones:
        """Without weights."""
        return self.sweep.tallied(Tally.ROWS).ledger(self.lines).zones()

    @cached_property
    def sample(self) -> LedgerSample:
        return ledger_sample_at(self.sweep, self.lines)

    @cached_property
    def at_first_line(self) -> "Policy":
        return self if self.lines.second is None else Policy(self.sweep, Lines(self.lines.first), self.terms)

    def measured(self, metric: PolicyMetric, *, interval: bool = True) -> Value:
        return of_ledger(metric, self.ledger, self.terms, self.sample if interval else None)

    def value(self, key: str, *, interval: bool = True) -> Value:
        """Of a metric of the decisions. One that four counts give has only the interval that they give at once."""
        if not goes_by_ledger(key, self.terms):
            return of_cells(key, self.zones.at_first_line, self.terms, draws=0)
        if key == "cost":
            return self.at_first_line.measured(COST, interval=interval)
        return self.measured(POLICY_METRICS[key], interval=interval)


def goes_by_ledger(key: str, terms: Terms) -> bool:
    """Whether four counts are not enough for it."""
    return key in POLICY_METRICS or (key == "cost" and bool(terms.cost_columns))


def policy_needs_met(terms: Terms, has_band: bool) -> set[Needs]:
    met = set()
    if has_band:
        met |= {Needs.BAND, Needs.BAND_AND_COSTS, Needs.PRICED_POLICY} if terms.costs else {Needs.BAND}
    if terms.cost_columns:
        met.add(Needs.PRICED_POLICY)
    if terms.money_column:
        met.add(Needs.MONEY)
    return met
