"""The metrics of a whole policy: one line or two, with costs that may go by each row's amount."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evaldesk.core.data.zones import Ledger, Zones
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.metrics.measure import NO_AMOUNTS, NO_ROWS, ONE_CLASS_RESTATED, WHY_EMPTY, proportion
from evaldesk.core.metrics.metric import ANY_NUMBER, UNBOUNDED, Metric, Needs
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import Share, cell_sum, ratio_interval
from evaldesk.core.metrics.values import Basis, Value, undefined
from evaldesk.messages import Message, msg

_CELLS_OF_MARGIN = {
    "total": Zones._fields,
    "positives": ("tp", "rp", "fn"),
    "acted": ("tp", "fp"),
    "reviewed": ("rp", "rn"),
    "cleared": ("fn", "tn"),
    "decided": ("tp", "fn", "fp", "tn"),
}
_WHY_EMPTY = WHY_EMPTY | {
    "acted": msg("No row is acted on."),
    "reviewed": msg("No row is reviewed."),
    "cleared": msg("No row is cleared."),
    "decided": msg("Every row is reviewed."),
    "rn": msg("There is no reviewed negative to divide by."),
}


@dataclass(frozen=True)
class PolicyMetric(Metric):
    formula: Callable[[Ledger, Terms], Any]
    nonzero: tuple[str, ...] = ()  # the cells or margins that it is undefined without
    share: Share | None = None  # where it is a plain proportion of cases
    restates: bool = True  # whether it changes with the prevalence
    is_money: bool = False  # it is written with the unit
    ratio: tuple[str, str] | None = None  # the two cells of a likelihood ratio

    def of(self, ledger: Ledger, terms: Terms) -> Any:
        """Its value for an observed ledger. NaN or infinite where it is undefined."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.formula(terms.restated_ledger(ledger) if self.restates else ledger, terms)


def _proportion(key: str, numerator: tuple[str, ...], *, among: str, **rest: Any) -> PolicyMetric:
    share = Share(numerator, _CELLS_OF_MARGIN[among])

    def formula(ledger: Ledger, _: Terms) -> Any:
        return np.divide(*(cell_sum(ledger.zones(), part) for part in share))

    return PolicyMetric(key, formula, (among,), share, needs=Needs.BAND, **rest)


def _likelihood_ratio(key: str, of_positives: str, of_negatives: str, better: int) -> PolicyMetric:
    def formula(ledger: Ledger, _: Terms) -> Any:
        zones = ledger.zones()
        return (getattr(zones, of_positives) / zones.positives) / (getattr(zones, of_negatives) / zones.negatives)

    nonzero = ("positives", "negatives", of_negatives)
    cells = (of_positives, of_negatives)
    return PolicyMetric(
        key, formula, nonzero, restates=False, ratio=cells, needs=Needs.BAND, range=UNBOUNDED, better=better
    )


def _money(key: str, cells: tuple[str, ...], better: int) -> PolicyMetric:
    def formula(ledger: Ledger, terms: Terms) -> Any:
        return cell_sum(ledger.zones(terms.money_column), cells)

    return PolicyMetric(key, formula, is_money=True, needs=Needs.MONEY, range=ANY_NUMBER, better=better)


def _share_of_money(ledger: Ledger, terms: Terms) -> Any:
    money = ledger.zones(terms.money_column)
    return np.divide(money.caught, money.positives)


def _saving(key: str, *, flagged: bool) -> PolicyMetric:
    def formula(ledger: Ledger, terms: Terms) -> Any:
        return terms.cost_of(ledger.constant_answer(flagged=flagged)) - terms.cost_of(ledger)

    return PolicyMetric(key, formula, is_money=True, needs=Needs.PRICED_POLICY, range=ANY_NUMBER)


COST = PolicyMetric(
    "policy_cost",
    lambda ledger, terms: terms.cost_of(ledger),
    is_money=True,
    needs=Needs.BAND_AND_COSTS,
    range=ANY_NUMBER,
    better=-1,
)
SAVINGS = (_saving("saving_over_everything", flagged=True), _saving("saving", flagged=False))

_RECORDS = (
    _proportion("reviewed", ("rp", "rn"), among="total", better=0),
    PolicyMetric("reviews", lambda ledger, _: ledger.zones().reviewed, needs=Needs.BAND, range=UNBOUNDED, better=0),
    _proportion("recall_reviewed", ("tp", "rp"), among="positives", restates=False),
    _proportion("errors_left", ("fn", "fp"), among="decided", better=-1),
    _proportion("pv_acted", ("tp",), among="acted"),
    _proportion("pv_reviewed", ("rp",), among="reviewed", better=0),
    _proportion("pv_cleared", ("tn",), among="cleared"),
    _likelihood_ratio("lr_acted", "tp", "fp", better=1),
    _likelihood_ratio("lr_reviewed", "rp", "rn", better=0),
    _likelihood_ratio("lr_cleared", "fn", "tn", better=-1),
    COST,
    _money("money_caught", ("tp", "rp"), better=1),
    _money("money_missed", ("fn",), better=-1),
    _money("money_blocked", ("fp",), better=-1),
    PolicyMetric("money_share", _share_of_money, ("positives",), restates=False, needs=Needs.MONEY),
    SAVINGS[1],
)
POLICY_METRICS = {metric.key: metric for metric in _RECORDS}


def _obstacle(metric: PolicyMetric, ledger: Ledger, terms: Terms) -> Message | None:
    zones = ledger.zones()
    if not zones.total:
        return NO_ROWS
    if metric.restates and terms.prevalence is not None and not (zones.positives and zones.negatives):
        return ONE_CLASS_RESTATED
    if metric.needs is not Needs.BAND and not ledger.money.keys() >= set(terms.amount_columns):
        return NO_AMOUNTS
    return next((_WHY_EMPTY[name] for name in metric.nonzero if not getattr(zones, name)), None)


def of_ledger(metric: PolicyMetric, ledger: Ledger, terms: Terms, sample: LedgerSample | None = None) -> Value:
    """Without a sample it has no interval."""
    if reason := _obstacle(metric, ledger, terms):
        return undefined(reason)
    value = float(metric.of(ledger, terms))
    if not math.isfinite(value):
        return undefined(msg("The positives' amounts add up to 0."))
    found = Value(value, basis=Basis.RESTATED if metric.restates and terms.prevalence is not None else Basis.OBSERVED)
    share = metric.share if found.basis is Basis.OBSERVED else None
    if share:
        found = replace(found, fraction=(cell_sum(ledger.zones(), share[0]), cell_sum(ledger.zones(), share[1])))
    if sample is None:
        return found

    def of_cases(tables: Any) -> Any:
        return metric.of(Ledger(tables), terms)

    if found.fraction and sample.cases.is_plain:
        return proportion(*found.fraction, terms)
    if share:
        among = [Zones._fields.index(name) for name in share.denominator]
        ends = sample.cases.share_interval(of_cases, value, terms.level, among)
    elif metric.needs is Needs.BAND:
        by_formula = metric.ratio and ratio_interval(metric.ratio, ledger.zones(), terms)
        ends = by_formula or sample.cases.interval(of_cases, value, terms.level)
    else:
        ends = sample.interval(lambda drawn: metric.of(drawn, terms), value, terms.level)
    return replace(found, low=ends[0], high=ends[1]) if ends else found


def policy_cost_change(crossed: LedgerSample, terms: Terms) -> Value:
    """A new policy's cost less an old one's. A cell of `crossed` is a class, an old zone and a new zone."""
    zones = math.isqrt(len(crossed.cases.totals) // 2)

    def of_one(ledger: Ledger, other_axis: int) -> Ledger:
        def summed(cells: Any) -> Any:
            draws = cells.shape[1:]
            return cells.reshape(2, zones, zones, *draws).sum(axis=other_axis).reshape(2 * zones, *draws)

        return ledger.mapped(summed)

    def change(ledger: Ledger) -> Any:
        return COST.of(of_one(ledger, 1), terms) - COST.of(of_one(ledger, 2), terms)

    found = of_ledger(COST, of_one(crossed.ledger, 1), terms)
    if found.value is None:
        return found
    value = float(change(crossed.ledger))
    low, high = crossed.interval(change, value, terms.level) or (None, None)
    return replace(found, value=value, low=low, high=high)
