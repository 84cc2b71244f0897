"""The pinned scenarios, beside the data on show."""

from evaldesk.workspace.evaluation.base import Evaluation, Scored
from evaldesk.workspace.state import Scenario, Workspace


def is_of_this_data(evaluation: Evaluation, scenario: Scenario) -> bool:
    """Whether the data on show gives its counts, at its threshold if it has one."""
    if scenario.threshold is not None and isinstance(evaluation, Scored):
        evaluation = evaluation.varied(threshold=scenario.threshold, rule=None)
    return evaluation.observed == scenario.counts


def baseline_of(workspace: Workspace) -> Scenario:
    return next((kept for kept in workspace.scenarios if kept.name == workspace.baseline), workspace.scenarios[0])
