"""Undo and redo, as kept workspaces."""

from dataclasses import dataclass

from evaldesk.core.data.confusion import Confusion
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
        """With `workspace` as a new step, or in place of the last one if the same gesture made both."""
        if workspace == self.present:
            return self
        if gesture is not None and gesture == self.gesture:
            return History(workspace, self.past, gesture=gesture)
        past = (*self.past, self.present)
        return History(workspace, past[-_steps_to_keep(workspace) :], gesture=gesture)

    def undone(self) -> "History":
        if not self.past:
            return self
        return History(self.past[-1], past=self.past[:-1], future=(self.present, *self.future))

    def redone(self) -> "History":
        if not self.future:
            return self
        return History(self.future[0], past=(*self.past, self.present), future=self.future[1:])


def _steps_to_keep(workspace: Workspace) -> int:
    matrices = (part for part in (workspace.typed, workspace.source) if isinstance(part, Confusion))
    cells = max((matrix.counts.size for matrix in matrices), default=1)
    return min(_MOST_STEPS, _MOST_CELLS // cells)
