"""Edits of the pinned scenarios."""

from dataclasses import replace

from evaldesk.core.confusion import Confusion
from evaldesk.core.values import Basis
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import KeptCounts, Scenario, View, Workspace


def _checked_name(now: Evaluation, name: str, own: int | None = None) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError(msg("A scenario needs a name."))
    if any(name == other.name for index, other in enumerate(now.workspace.scenarios) if index != own):
        raise InputError(msg("There is already a scenario “{name}”.", name=name))
    return name


def pin(now: Evaluation, name: str) -> Workspace:
    workspace = now.workspace
    state = replace(workspace, scenarios=(), baseline=None, notes="", view=View())
    scenario = Scenario(_checked_name(now, name), state, now.matrix, None if now.what_if else now.threshold)
    return replace(workspace, scenarios=(*workspace.scenarios, scenario))


def restore(now: Evaluation, index: int) -> Workspace:
    old = now.workspace
    kept = old.scenarios[index].workspace
    view = old.view if kept.source == old.source else replace(old.view, zooms=())
    return replace(kept, scenarios=old.scenarios, baseline=old.baseline, notes=old.notes, view=view)


def restore_counts(now: Evaluation, index: int) -> Workspace:
    """For a scenario whose file can no longer be read."""
    return counts_alone(restore(now, index), now.workspace.scenarios[index].counts)


def counts_alone(workspace: Workspace, counts: Confusion) -> Workspace:
    """In place of a workspace whose file cannot be read. The counts still say how they depart from the plain data."""
    kept = {name: getattr(workspace, name) for name in ("terms", "scenarios", "baseline", "notes", "view")}
    about = KeptCounts(
        getattr(workspace.source, "name", workspace.example or ""),
        what_if=Basis.WHAT_IF in workspace.basis,
        simulated=Basis.SIMULATED in workspace.basis,
        tuned=workspace.tuned,
        filters=workspace.filters,
    )
    return Workspace(counts, kept_counts=about, **kept)


def is_of_this_data(now: Evaluation, scenario: Scenario) -> bool:
    """Whether the data on show gives its counts, at its threshold if it has one."""
    if scenario.threshold is None or now.sweep is None:
        return now.observed == scenario.counts
    there = Evaluation(replace(now.workspace, threshold=scenario.threshold, rule=None, what_if=False))
    return there.matrix == scenario.counts


def rename(now: Evaluation, index: int, name: str) -> Workspace:
    workspace, name = now.workspace, _checked_name(now, name, index)
    scenarios = list(workspace.scenarios)
    baseline = name if workspace.baseline == scenarios[index].name else workspace.baseline
    scenarios[index] = replace(scenarios[index], name=name)
    return replace(workspace, scenarios=tuple(scenarios), baseline=baseline)


def move(now: Evaluation, index: int, by: int) -> Workspace:
    scenarios = list(now.workspace.scenarios)
    scenarios.insert(max(0, index + by), scenarios.pop(index))
    return replace(now.workspace, scenarios=tuple(scenarios))


def remove(now: Evaluation, index: int) -> Workspace:
    scenarios = now.workspace.scenarios
    baseline = None if now.workspace.baseline == scenarios[index].name else now.workspace.baseline
    return replace(now.workspace, scenarios=scenarios[:index] + scenarios[index + 1 :], baseline=baseline)


def baseline_of(workspace: Workspace) -> Scenario:
    return next((kept for kept in workspace.scenarios if kept.name == workspace.baseline), workspace.scenarios[0])
