"""Workspaces whose data is read otherwise than when they were saved."""

from dataclasses import replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.errors import InputError
from evaldesk.workspace.evaluation import evaluation_of
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store


def for_saved_classes(workspace: Workspace, saved: tuple[str, ...], store: Store) -> Workspace:
    """Costs, a threshold and typed counts were meant for the classes that were on show, which are `saved`.

    A guessed positive class therefore stays, even where the guess would now fall on the other. A class whose rows are
    now left out, such as −100, goes from the typed counts too.
    """
    try:
        present = evaluation_of(workspace, store).classes
    except InputError:
        return workspace  # judging it will say what is wrong
    if present == saved or not set(present) <= set(saved):
        return workspace

    def mended(old: Workspace) -> Workspace:
        if len(saved) == 2:
            return replace(old, positive=saved[0])
        if old.typed is None or len(old.typed.classes) != len(saved):
            return old
        places = [saved.index(label) for label in present]
        return replace(old, typed=Confusion(saved, old.typed.counts).reordered(places))

    scenarios = tuple(
        replace(each, workspace=mended(each.workspace))
        if each.workspace.source == workspace.source and each.counts.classes == saved
        else each
        for each in workspace.scenarios
    )
    return replace(mended(workspace), scenarios=scenarios)
