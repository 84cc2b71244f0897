"""Which compared models share the threshold on show, and the edits that give one a threshold of its own."""

from contextlib import suppress
from dataclasses import replace

from evaldesk.core.predictions import ScoreKind
from evaldesk.errors import InputError
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_LEAST_OVERLAP = 0.8  # of the range that two scores of unknown kind cover together


def on_same_scale(now: Evaluation, model: int) -> bool:
    """Whether a number means the same for this model as for the first, as it does for two probabilities."""
    kind = now.models[0].kind
    if now.models[model].kind is not kind:
        return False
    if kind is not ScoreKind.OTHER:
        return True
    first, other = (_range_of(now, index) for index in (0, model))
    shared = min(first[1], other[1]) - max(first[0], other[0])
    covered = max(first[1], other[1]) - min(first[0], other[0])
    return shared >= _LEAST_OVERLAP * covered


def _range_of(now: Evaluation, model: int) -> tuple[float, float]:
    sweep = Evaluation(now.workspace, model).unfiltered.sweep
    assert sweep
    return sweep.extent


def missed_range(model: Evaluation) -> tuple[float, float] | None:
    """The range of a compared model's scores, if it was given a threshold that lies outside it."""
    sweep, given = model.unfiltered.sweep, model.given_threshold
    if given is None or sweep is None or not sweep.total or model.workspace.rule:
        return None
    low, high = sweep.extent
    return None if low <= given <= high else (low, high)


def keeping_own_thresholds(before: Evaluation, workspace: Workspace) -> Workspace:
    """The workspace, with each model on another scale than the first left at the threshold that it had."""
    after = Evaluation(workspace)
    names = [score.name for score in after.models]
    own = {name: threshold for name, threshold in workspace.own_thresholds if name in names[1:]}
    if workspace.threshold is not None:
        for model, name in enumerate(names[1:], 1):
            if name not in own and not on_same_scale(after, model):
                had = _threshold_of(before, name)
                own[name] = _first_threshold(after, model) if had is None else had
    return replace(workspace, own_thresholds=tuple(own.items()))


def _threshold_of(now: Evaluation, name: str) -> float | None:
    names = [score.name for score in now.models]
    if name in names:
        with suppress(InputError):  # it cannot meet the rule
            return Evaluation(now.workspace, names.index(name)).threshold
    return None


def _first_threshold(now: Evaluation, model: int) -> float:
    return Evaluation(now.workspace, model).unfiltered.first_threshold


def set_own_threshold(now: Evaluation, model: int, threshold: float | None) -> Workspace:
    """It ends a rule, with every other model left at its pick. None gives this one the usual threshold again."""
    workspace, name = now.workspace, now.models[model].name
    own = dict(workspace.own_thresholds)
    if workspace.rule:
        picks = {score.name: _threshold_of(now, score.name) for score in now.models[1:]}
        own = {other: pick for other, pick in picks.items() if pick is not None}
        workspace = replace(workspace, rule=None, threshold=now.threshold)
    if threshold is not None:
        own[name] = threshold
    elif on_same_scale(now, model):
        own.pop(name, None)
    else:
        own[name] = _first_threshold(now, model)
    return replace(workspace, own_thresholds=tuple(own.items()))


def set_first_threshold(now: Evaluation, model: int) -> Workspace:
    return set_own_threshold(now, model, _first_threshold(now, model))
