"""One piece of work and the file that it is kept in, which together say whether there is anything unsaved."""

from dataclasses import dataclass, field
from pathlib import Path

from evaldesk.core.data.confusion import Confusion
from evaldesk.workspace.state import Workspace


def typed_work(workspace: Workspace) -> set[object]:
    """The counts, notes and scenarios that the user entered, which no data file or option could give back."""
    work: set[object] = {(scenario.name, scenario.counts) for scenario in workspace.scenarios}
    source = workspace.source
    if isinstance(source, Confusion) and source.total and not workspace.example:
        work.add(source)
    if workspace.typed is not None:
        work.add(workspace.typed)
    work.update(filter(None, (workspace.title, workspace.notes)))
    return work


@dataclass(frozen=True)
class OnDisk:
    """A workspace's file, as this window last read or wrote it."""

    path: Path
    sha256: str
    workspace: Workspace


@dataclass(eq=False)
class Document:
    """The work in a window, and its file. Opening anything makes a new one, so no work is saved into another's file."""

    file: OnDisk | None = None
    safe: set[object] = field(default_factory=set)  # without a file: the typed work that can be had again
    recovered_from: Path | None = None  # work that came back after a crash is unsaved, whatever it holds

    def is_unsaved(self, workspace: Workspace) -> bool:
        """Until there is a file, a threshold or a cost is part of exploring, and only typed work counts."""
        if self.file:
            return workspace != self.file.workspace
        return self.recovered_from is not None or not typed_work(workspace) <= self.safe

    def would_lose(self, workspace: Workspace, following: Workspace) -> bool:
        """Whether going on to `following` loses work. Notes and scenarios that it carries over are not lost."""
        if self.file or self.recovered_from:
            return self.is_unsaved(workspace)
        return not typed_work(workspace) <= self.safe | typed_work(following)

    def followed_by_data(self) -> "Document":
        """The document for other data that is opened next, to which the notes and scenarios are carried over."""
        safe = typed_work(self.file.workspace) if self.file else self.safe
        return Document(safe=safe)
