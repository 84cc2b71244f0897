"""Thresholds of their own, for compared models whose scores are on another scale than the first's."""

from contextlib import suppress
from dataclasses import replace

from evaldesk.errors import InputError
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores, evaluation_of
from evaldesk.workspace.evaluation.comparing.models import scored_models
from evaldesk.workspace.state import Workspace


def keeping_own_thresholds(before: Evaluation, workspace: Workspace) -> Workspace:
    """The workspace, with each model on another scale than the first left at the threshold that it had."""
    same_models = _whose(workspace) == _whose(before.workspace)
    compared = _compared(before if same_models else evaluation_of(workspace, before.store))
    own = {name: threshold for name, threshold in workspace.own_thresholds if name in compared}
    if workspace.threshold is not None:
        for name, model in compared.items():
            if name not in own and not model.is_on_scale_of_first:
                had = _threshold_of(before, name)
                own[name] = model.unfiltered.first_threshold if had is None else had
    return replace(workspace, own_thresholds=tuple(own.items()))


def _whose(workspace: Workspace) -> object:
    return workspace.reading, workspace.comparing, workspace.positive


def set_own_threshold(evaluation: Evaluation, name: str, threshold: float | None) -> Workspace:
    """It ends a rule, with every other model left at its pick. None gives this one the usual threshold again."""
    workspace = evaluation.workspace
    compared = _compared(evaluation)
    own = dict(workspace.own_thresholds)
    if workspace.rule:
        picks = {other: _threshold_of(evaluation, other) for other in compared}
        own = {other: pick for other, pick in picks.items() if pick is not None}
        workspace = replace(workspace, rule=None, threshold=evaluation.threshold)
    if threshold is not None:
        own[name] = threshold
    elif compared[name].is_on_scale_of_first:
        own.pop(name, None)
    else:
        own[name] = compared[name].unfiltered.first_threshold
    return replace(workspace, own_thresholds=tuple(own.items()))


def set_first_threshold(evaluation: Evaluation, name: str) -> Workspace:
    """Gives a compared model the threshold that it would have alone."""
    return set_own_threshold(evaluation, name, _compared(evaluation)[name].unfiltered.first_threshold)


def _by_name(evaluation: Evaluation) -> dict[str, TwoClassScores]:
    return {model.model_name: model for model in scored_models(evaluation)}


def _compared(evaluation: Evaluation) -> dict[str, TwoClassScores]:
    """The models after the first."""
    return {name: model for name, model in _by_name(evaluation).items() if model.model}


def _threshold_of(evaluation: Evaluation, name: str) -> float | None:
    """None if it was not there, or cannot meet the rule."""
    model = _by_name(evaluation).get(name)
    with suppress(InputError):
        return model.threshold if model else None
    return None
