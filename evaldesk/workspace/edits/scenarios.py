"""Edits of the pinned scenarios."""

from dataclasses import replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.metrics.values import Basis
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.scenarios import as_scenario, unused_name
from evaldesk.workspace.state import KeptCounts, Workspace


def pin(evaluation: Evaluation, name: str) -> Workspace:
    workspace = evaluation.workspace
    return replace(workspace, scenarios=(*workspace.scenarios, as_scenario(evaluation, name)))


def restore(evaluation: Evaluation, index: int) -> Workspace:
    old = evaluation.workspace
    kept = old.scenarios[index].workspace
    view = old.view if kept.source == old.source else replace(old.view, zooms=())
    return replace(kept.with_work_of(old), view=view)


def restore_counts(evaluation: Evaluation, index: int) -> Workspace:
    """Restores only the counts of a scenario whose file can no longer be read."""
    return counts_alone(restore(evaluation, index), evaluation.workspace.scenarios[index].counts)


def counts_alone(workspace: Workspace, counts: Confusion) -> Workspace:
    """A table of counts in place of a workspace whose file cannot be read. It is marked as the workspace was."""
    kept_counts = KeptCounts(
        name=getattr(workspace.source, "name", workspace.example or ""),
        what_if=Basis.WHAT_IF in workspace.basis,
        simulated=Basis.SIMULATED in workspace.basis,
        tuned=workspace.tuned,
        filters=workspace.filters,
        weight=workspace.reading.weight,
        cluster=workspace.reading.cluster,
    )
    terms = replace(workspace.with_one_line().terms, day_column=None)
    return Workspace(
        counts,
        kept_counts=kept_counts,
        terms=terms.with_prices(None) if terms.cost_columns else terms,
        view=workspace.view,
    ).with_work_of(workspace)


def rename(evaluation: Evaluation, index: int, name: str) -> Workspace:
    workspace = evaluation.workspace
    name = unused_name(name, workspace.scenarios[:index] + workspace.scenarios[index + 1 :])
    scenarios = list(workspace.scenarios)
    baseline = name if workspace.baseline == scenarios[index].name else workspace.baseline
    scenarios[index] = replace(scenarios[index], name=name)
    return replace(workspace, scenarios=tuple(scenarios), baseline=baseline)


def move(evaluation: Evaluation, index: int, by: int) -> Workspace:
    scenarios = list(evaluation.workspace.scenarios)
    moved = scenarios.pop(index)
    scenarios.insert(max(0, index + by), moved)
    return replace(evaluation.workspace, scenarios=tuple(scenarios))


def remove(evaluation: Evaluation, index: int) -> Workspace:
    workspace = evaluation.workspace
    scenarios = list(workspace.scenarios)
    removed = scenarios.pop(index)
    baseline = None if workspace.baseline == removed.name else workspace.baseline
    return replace(workspace, scenarios=tuple(scenarios), baseline=baseline)
