"""Undo and redo, as kept workspaces."""

from dataclasses import dataclass

from evaldesk.workspace.state import Workspace

_MOST_STEPS = 500
_MOST_CELLS = 20_000_000  # of typed matrices, which at a thousand classes take 8 MB a step


@dataclass(frozen=True)
class History:
    present: Workspace
    past: tuple[Workspace, ...] = ()
    future: tuple[Workspace, ...] = ()
    gesture: object = None  # what made the last step, if more of the same should join that step

    def then(self, workspace: Workspace, gesture: object = None) -> "History":
        if workspace == self.present:
            return self
        if gesture is not None and gesture == self.gesture:
            return History(workspace, self.past, (), gesture)
        cells = max(getattr(getattr(part, "counts", None), "size", 1) for part in (workspace.typed, workspace.source))
        kept = min(_MOST_STEPS, _MOST_CELLS // cells)
        return History(workspace, (*self.past, self.present)[-kept:], (), gesture)

    def undone(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.present, *self.future)) if self.past else self

    def redone(self) -> "History":
        return History(self.future[0], (*self.past, self.present), self.future[1:]) if self.future else self
