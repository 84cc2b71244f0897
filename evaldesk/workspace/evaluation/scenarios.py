"""The pinned scenarios, beside the data on show."""

from collections.abc import Iterable
from dataclasses import replace

from evaldesk.core.data.zones import Ledger, Zones
from evaldesk.core.inference.intervals import DRAWS
from evaldesk.core.metrics.any_matrix import of_matrix
from evaldesk.core.metrics.policy import COST, POLICY_METRICS, of_ledger
from evaldesk.core.metrics.values import SAMPLED, Basis, Value
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.kinds.base import Evaluation, Scored
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels, needs_one_label
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass
from evaldesk.workspace.evaluation.policy import goes_by_ledger
from evaldesk.workspace.state import Scenario, View, Workspace


def _at_its_lines(evaluation: Evaluation, scenario: Scenario) -> Evaluation:
    if scenario.threshold is None or not isinstance(evaluation, Scored):
        return evaluation
    review = scenario.review if isinstance(evaluation, TwoClass) else None
    return evaluation.varied(threshold=scenario.threshold, rule=None, review=review, review_rule=None)


def is_of_this_data(evaluation: Evaluation, scenario: Scenario) -> bool:
    """Whether the data on show gives its counts, at its lines if it has any."""
    here = _at_its_lines(evaluation.without_what_if, scenario)
    if here.observed != scenario.counts:
        return False
    return scenario.review is None or _kept_ledger(here)[0] == scenario.cases


def ledger_of(scenario: Scenario, evaluation: Evaluation) -> Ledger:
    """It may have been pinned before these amounts were in use. If it is of this data, that gives them."""
    money = dict(scenario.money)
    lacks_amounts = not money.keys() >= set(evaluation.terms.amount_columns)
    is_observed = Basis.WHAT_IF not in scenario.workspace.basis
    if is_observed and lacks_amounts and is_of_this_data(evaluation, scenario):
        money = dict(_kept_ledger(_at_its_lines(evaluation.without_what_if, scenario))[1])
    return Ledger(scenario.cases or scenario.counts.cells, money)


def scenario_value(scenario: Scenario, key: str, evaluation: Evaluation, *, in_full: bool = False) -> Value:
    """Under the present terms. Unless `in_full`, it has only an interval that its counts give at once.

    Only its sums are kept, so weights, clusters and amounts have an interval only while its rows are on show.
    """
    terms = evaluation.terms
    by_ledger = scenario.counts.binary and goes_by_ledger(key, terms)
    is_sampled = scenario.workspace.basis & SAMPLED
    needs_rows = by_ledger or is_sampled or evaluation.is_sampled
    if in_full and needs_rows and (own := _on_its_rows(evaluation, scenario)) and key in own.keys:
        return replace(own.value(key), optimistic=False)
    if by_ledger:
        ledger = ledger_of(scenario, evaluation)
        if key == "cost":
            return of_ledger(COST, ledger.mapped(lambda cells: Zones.of(cells).at_first_line), terms)
        return of_ledger(POLICY_METRICS[key], ledger, terms)
    value = of_matrix(key, scenario.counts, terms, DRAWS if in_full else 0)
    return value.without_interval() if is_sampled else value


def _on_its_rows(evaluation: Evaluation, scenario: Scenario) -> Evaluation | None:
    if Basis.WHAT_IF in scenario.workspace.basis or not is_of_this_data(evaluation, scenario):
        return None
    return _at_its_lines(evaluation.without_what_if, scenario)


def compared_keys(evaluation: Evaluation) -> tuple[str, ...]:
    """Once any has a second line, all are compared as policies. One line is a policy that reviews nothing."""
    if isinstance(evaluation, TwoClass) and any(each.review is not None for each in evaluation.workspace.scenarios):
        return evaluation.count_keys if evaluation.has_band else evaluation.usual_keys_with_band
    return evaluation.count_keys


def baseline_of(workspace: Workspace) -> Scenario:
    return next((kept for kept in workspace.scenarios if kept.name == workspace.baseline), workspace.scenarios[0])


def as_scenario(evaluation: Evaluation, name: str) -> Scenario:
    """What is on show, to be pinned."""
    if isinstance(evaluation, ManyLabels):
        raise needs_one_label("--scenario")
    workspace = evaluation.workspace
    kept = replace(workspace.without_work(), view=View())
    return replace(on_show(evaluation, unused_name(name, workspace.scenarios)), workspace=kept)


def on_show(evaluation: Evaluation, name: str) -> Scenario:
    threshold = None if evaluation.what_if else evaluation.threshold  # typed counts have none
    return Scenario(
        name, evaluation.workspace, evaluation.matrix, threshold, evaluation.review, *_kept_ledger(evaluation)
    )


def _kept_ledger(evaluation: Evaluation) -> tuple[tuple[float, ...], tuple[tuple[str, tuple[float, ...]], ...]]:
    """The cases and the money, as a scenario holds them."""
    if not (isinstance(evaluation, TwoClass) and evaluation.policy):
        return (), ()
    ledger = evaluation.policy.ledger
    return tuple(ledger.cases), tuple((column, tuple(sums)) for column, sums in ledger.money.items())


def unused_name(name: str, others: Iterable[Scenario]) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError(msg("A scenario needs a name."))
    if any(name == other.name for other in others):
        raise InputError(msg("There is already a scenario “{name}”.", name=name))
    return name
