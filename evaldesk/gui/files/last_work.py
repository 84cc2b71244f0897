"""What was open when the window last closed, kept in the settings as the options that give it again."""

from contextlib import suppress
from pathlib import Path

from evaldesk.errors import InputError
from evaldesk.gui.files.preferences import Preferences
from evaldesk.load.source import FileSource
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.options.applying import workspace_for
from evaldesk.workspace.options.catalog import options_of
from evaldesk.workspace.store import Store


def remember(preferences: Preferences, evaluation: Evaluation, saved_as: Path | None) -> None:
    """Typed work that has no file was discarded by the user, and data that has none is never copied here."""
    workspace = evaluation.workspace
    if saved_as:
        preferences.last_work = {"source": str(saved_as)}
    elif all(isinstance(source, FileSource) for source in workspace.origins):
        preferences.last_work = {"source": str(workspace.files[0].path)}
        with suppress(InputError):  # the file has changed
            preferences.last_work = options_of(
                evaluation.varied(typed=None, what_if=False, scenarios=(), title="", notes="")
            )


def file_of(preferences: Preferences) -> Path | None:
    """None unless it is still there."""
    source = preferences.last_work.get("source")
    return Path(source) if isinstance(source, str) and FileSource.at(source).stamp else None


def restored(preferences: Preferences, store: Store) -> Evaluation:
    options = dict(preferences.last_work)
    return prepared(workspace_for(options.pop("source"), options, store), store)
