"""Files that have gone or changed since their workspace was saved, and putting others in their place."""

from contextlib import suppress
from dataclasses import dataclass, replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.errors import InputError
from evaldesk.load.source import FileSource
from evaldesk.messages import Message, msg
from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store


@dataclass(frozen=True)
class LostFile(FileSource):
    """A saved source that is missing or has changed. It keeps its hash, so that saving again still records it."""

    sha256: str | None = None


@dataclass(frozen=True)
class Trouble:
    """A lost file that the numbers on show depend on."""

    source: LostFile
    missing: bool

    @property
    def message(self) -> Message:
        if self.missing:
            return msg("The workspace's file “{path}” is missing.", path=self.source.path)
        return msg("The file “{path}” has changed since the workspace was saved.", path=self.source.path)


def troubles_of(workspace: Workspace) -> tuple[Trouble, ...]:
    lost_files = (file for file in workspace.files if isinstance(file, LostFile))
    return tuple(Trouble(file, missing=not file.path.exists()) for file in lost_files)


def with_replacement(workspace: Workspace, lost: LostFile, new: FileSource, store: Store) -> Workspace:
    """With `new` in place of `lost`. The scenarios take it only if it is the very file that gave their counts."""
    scenarios = workspace.scenarios
    if scenarios and lost.sha256 and store.fingerprints.of(new) == lost.sha256:
        scenarios = tuple(replace(each, workspace=_swapped(each.workspace, lost, new)) for each in scenarios)
    return replace(_swapped(workspace, lost, new), scenarios=scenarios)


def _swapped(workspace: Workspace, lost: LostFile, new: FileSource) -> Workspace:
    return workspace.with_files(lambda file: new if file == lost else file)


def with_unhashed_files(workspace: Workspace, saved_counts: Confusion, store: Store) -> Workspace:
    """A file that was saved with no hash may only have been touched. It is taken if it gives the saved counts."""
    mended = workspace
    for trouble in troubles_of(workspace):
        lost = trouble.source
        gave_the_counts = lost in (workspace.source, workspace.reading.join) and not workspace.what_if
        if trouble.missing or lost.sha256 or not gave_the_counts:
            return workspace
        mended = with_replacement(mended, lost, FileSource.at(lost.path), store)
    with suppress(InputError):
        if prepared(mended, store).matrix == saved_counts:
            return mended
    return workspace
