"""A file read on trial, for the import dialog: what could be made of it, and what stood in the way."""

from dataclasses import dataclass, replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.errors import Doubt, InputError
from evaldesk.load.loaded import Preview
from evaldesk.load.source import Reading, Source
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store


@dataclass(frozen=True)
class Trial:
    workspace: Workspace  # with the likeliest roles filled in
    preview: Preview
    doubt: Doubt | None  # what was unsure before they were
    evaluation: Evaluation | None
    error: InputError | None
    classes: tuple[str, ...]
    is_matrix: bool
    keys: tuple[str, ...]  # the columns that a joined file has too
    join_sheets: tuple[str, ...]


def try_reading(workspace: Workspace, store: Store) -> Trial:
    from evaldesk.load.reader import preview

    source = workspace.source
    assert isinstance(source, Source)
    given = workspace.reading
    top = preview(source, given)
    keys, join_sheets = _ways_to_join(source, given, top)
    error = _obstacle(workspace, store)
    doubt = error if isinstance(error, Doubt) else None
    if doubt:
        workspace = replace(workspace, reading=_likeliest(top, doubt))
        error = _obstacle(workspace, store)
        top = preview(source, workspace.reading)
    try:
        loaded = store.loaded(source, workspace.reading)
    except InputError:
        unread = replace(workspace, reading=given if given.settled else top.reading)
        return Trial(unread, top, doubt, None, error, (), False, keys, join_sheets)
    workspace = replace(workspace, reading=loaded.reading)
    ready = None if error else prepared(workspace, store)
    is_matrix = isinstance(loaded.data, Confusion)
    return Trial(
        workspace, top, doubt, ready, error, loaded.label_names or loaded.data.classes, is_matrix, keys, join_sheets
    )


def _ways_to_join(source: Source, given: Reading, top: Preview) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The columns that both files have, and the second one's sheets."""
    from evaldesk.load.reader import preview

    if given.join is None:
        return (), ()
    own = preview(source, given.without_roles().joined_to(None))
    other = preview(given.join, Reading(sheet=top.reading.join_sheet))
    return tuple(name for name in own.columns if name in other.columns), other.sheets


def _likeliest(top: Preview, doubt: Doubt) -> Reading:
    return replace(top.reading, on=doubt.candidates[0]) if doubt.option == "on" and doubt.candidates else top.reading


def _obstacle(workspace: Workspace, store: Store) -> InputError | None:
    try:
        prepared(workspace, store)
    except InputError as error:
        return error
    return None
