"""The numbers that the explanation of a policy's metric is filled in with."""

from collections.abc import Iterator

from evaldesk.core.data.zones import Zones
from evaldesk.core.metrics.values import Basis, Value
from evaldesk.messages import tr
from evaldesk.present.text import numbers
from evaldesk.workspace.evaluation import TwoClass

_COUNTS = (*Zones._fields, "positives", "negatives", "total", "acted", "reviewed", "cleared", "decided", "caught")


def policy_facts(evaluation: TwoClass, key: str, value: Value) -> dict[str, str]:
    terms, view = evaluation.terms, evaluation.view
    facts = {"column": terms.money_column or ""}
    if evaluation.policy is None:
        return facts
    ledger = evaluation.policy.ledger
    is_restated = Basis.RESTATED in value.basis or key in numbers.TOTAL_KEYS
    if is_restated and value.value is not None and all(evaluation.matrix.actual_totals):
        ledger = terms.restated_ledger(ledger)
    zones = ledger.zones()
    counts = {name: getattr(zones, name) for name in _COUNTS} | {"errors": zones.fn + zones.fp}
    facts |= {name: numbers.count(float(count)) for name, count in counts.items()}
    facts["at_stake"] = numbers.money(float(ledger.zones(terms.money_column).positives), view)
    facts["nothing"] = numbers.money(float(terms.cost_of(ledger.constant_answer(flagged=False))), view)
    return facts


def cost_parts(evaluation: TwoClass, key: str) -> Iterator[tuple[str, str | None]]:
    """What each priced outcome adds to a cost, with the cell whose colour it has."""
    assert evaluation.policy
    terms = evaluation.terms
    ledger = terms.restated_ledger((evaluation.policy.at_first_line if key == "cost" else evaluation.policy).ledger)
    priced = {outcome: price for outcome, price in terms.prices.items() if price.factor}
    for number, (outcome, price) in enumerate(priced.items()):
        cost = numbers.money(float(terms.with_prices({outcome: price}).cost_of(ledger)), evaluation.view)
        if number:
            yield " + ", None
        yield (f"{tr('reviews')} {cost}", "rp") if outcome == "review" else (f"{outcome.upper()} {cost}", outcome)
