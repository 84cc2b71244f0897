"""Workspaces whose data is read otherwise than when they were saved."""

from dataclasses import replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.errors import InputError
from evaldesk.workspace.evaluation import evaluation_of
from evaldesk.workspace.state import Scenario, Workspace
from evaldesk.workspace.store import Store


def for_saved_classes(workspace: Workspace, saved_classes: tuple[str, ...], store: Store) -> Workspace:
    """The workspace, with its costs, threshold and typed counts still meaning the classes that were on show.

    A guessed positive class therefore stays, even where the guess would now fall on the other. A class whose rows are
    now left out, such as −100, goes from the typed counts too.
    """
    try:
        present_classes = evaluation_of(workspace, store).classes
    except InputError:
        return workspace  # evaluating it will say what is wrong
    if present_classes == saved_classes or not set(present_classes) <= set(saved_classes):
        return workspace

    def mended(old: Workspace) -> Workspace:
        if len(saved_classes) == 2:
            return replace(old, positive=saved_classes[0])
        if old.typed is None or len(old.typed.classes) != len(saved_classes):
            return old
        places = [saved_classes.index(label) for label in present_classes]
        return replace(old, typed=Confusion(saved_classes, old.typed.counts).reordered(places))

    def mended_scenario(scenario: Scenario) -> Scenario:
        same_data = scenario.workspace.source == workspace.source and scenario.counts.classes == saved_classes
        return replace(scenario, workspace=mended(scenario.workspace)) if same_data else scenario

    return replace(mended(workspace), scenarios=tuple(map(mended_scenario, workspace.scenarios)))
