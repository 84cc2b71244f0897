"""The pinned scenarios, beside the data on show."""

from collections.abc import Iterable
from dataclasses import replace

from evaldesk.core.metrics.any_matrix import of_matrix
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import SAMPLED, Value
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.kinds.base import Evaluation, Scored
from evaldesk.workspace.state import Scenario, View, Workspace


def is_of_this_data(evaluation: Evaluation, scenario: Scenario) -> bool:
    """Whether the data on show gives its counts, at its threshold if it has one."""
    if scenario.threshold is not None and isinstance(evaluation, Scored):
        evaluation = evaluation.varied(threshold=scenario.threshold, rule=None)
    return evaluation.observed == scenario.counts


def scenario_value(scenario: Scenario, key: str, terms: Terms) -> Value:
    """Only its counts are kept, which give no interval for weighted or clustered rows."""
    value = of_matrix(key, scenario.counts, terms)
    return value.without_interval() if scenario.workspace.basis & SAMPLED else value


def baseline_of(workspace: Workspace) -> Scenario:
    return next((kept for kept in workspace.scenarios if kept.name == workspace.baseline), workspace.scenarios[0])


def threshold_of_counts(evaluation: Evaluation) -> float | None:
    """The one that gives the counts on show. Typed counts have none."""
    return None if evaluation.what_if else evaluation.threshold


def as_scenario(evaluation: Evaluation, name: str) -> Scenario:
    """What is on show, to be pinned."""
    workspace = evaluation.workspace
    kept = replace(workspace, scenarios=(), baseline=None, notes="", view=View())
    return Scenario(unused_name(name, workspace.scenarios), kept, evaluation.matrix, threshold_of_counts(evaluation))


def unused_name(name: str, others: Iterable[Scenario]) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError(msg("A scenario needs a name."))
    if any(name == other.name for other in others):
        raise InputError(msg("There is already a scenario “{name}”.", name=name))
    return name
