"""One piece of work and the file that it is kept in: whether anything would be lost with it."""

from dataclasses import dataclass, field
from pathlib import Path

from evaldesk.core.data.confusion import Confusion
from evaldesk.workspace.state import Workspace


def typed_work(workspace: Workspace) -> set[object]:
    """What no file or option could give back."""
    source = workspace.source
    table = source if isinstance(source, Confusion) and source.total and not workspace.example else None
    scenarios = ((each.name, each.counts) for each in workspace.scenarios)
    return set(filter(None, (table, workspace.typed, workspace.notes, *scenarios)))


@dataclass(frozen=True)
class OnDisk:
    """A workspace's file, as this window last read or wrote it."""

    path: Path
    sha256: str
    workspace: Workspace


@dataclass(eq=False)
class Document:
    """Opening anything makes a new one, with a history of its own, so that no work is saved into another's file."""

    file: OnDisk | None = None
    safe: set[object] = field(default_factory=set)  # without a file: the typed work that can be had again
    recovered_from: Path | None = None  # work that came back after a crash is unsaved, whatever it holds

    def is_unsaved(self, workspace: Workspace) -> bool:
        """Until there is a file, a threshold or a cost is part of exploring, and only typed work counts."""
        if self.file:
            return workspace != self.file.workspace
        return self.recovered_from is not None or not typed_work(workspace) <= self.safe

    def would_lose(self, workspace: Workspace, following: Workspace) -> bool:
        """Notes and scenarios that go on into the following workspace are not lost."""
        if self.file or self.recovered_from:
            return self.is_unsaved(workspace)
        return not typed_work(workspace) <= self.safe | typed_work(following)

    def followed_by_data(self) -> "Document":
        """For other data, to which the notes and scenarios are carried over."""
        safe = typed_work(self.file.workspace) if self.file else self.safe
        return Document(safe=safe)
