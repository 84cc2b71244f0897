"""The one workspace that a window shows, with its history. Panes send it edits, and draw what it derives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Signal

from evaldesk.errors import InputError
from evaldesk.gui.desk.workers import Job, Workers
from evaldesk.present.text.lessons import LESSONS
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.history import History
from evaldesk.workspace.pending import Pending, impatient
from evaldesk.workspace.state import Workspace

PATIENCE = 60_000  # rows that the UI thread may pass over itself: a few milliseconds' worth

Failed = Callable[[InputError], object]


@dataclass
class _Request:
    step: Callable[[], History]
    failed: Failed
    done: Callable[[], object] | None = None
    opening: bool = False  # it replaces the data, so a mere edit in the meantime does not overtake it
    job: Job | None = None
    held: list[object] = field(default_factory=list)  # what has been read for it, lest the store evict it


class Desk(QObject):
    """An edit takes effect only once its matrix is there, so what fails or is cancelled leaves everything as it was."""

    changed = Signal()
    refused = Signal(object)
    rows_wanted = Signal()

    def __init__(self, evaluation: Evaluation, parent: QObject) -> None:
        super().__init__(parent)
        self.evaluation = evaluation
        self.store = evaluation.store
        self.history = History(evaluation.workspace)
        self.workers = Workers(self)
        self.workers.stage_ready.connect(self.changed)
        # Where the user is looking. None of it is an edit, so none of it is undone or saved.
        self.focus: str | None = None
        self.rows = RowChoice()
        self.dragging = False
        self.lesson: tuple[str, int] | None = None
        self._set_aside: tuple[History, Evaluation] | None = None
        self._waiting: _Request | None = None

    @property
    def own(self) -> Evaluation:
        """The user's own work, also while a lesson is on show."""
        return self._set_aside[1] if self._set_aside else self.evaluation

    def apply(
        self,
        edit: Callable[..., Workspace],
        *arguments: Any,
        gesture: object = None,
        failed: Failed | None = None,
        **fields: Any,
    ) -> None:
        """Edits with the same `gesture`, such as the moves of one drag, make one undo step."""
        self._attempt(
            _Request(
                lambda: self.history.then(edit(self.evaluation, *arguments, **fields), gesture),
                failed or self.refused.emit,
            )
        )

    def open(self, workspace: Workspace, done: Callable[[], object]) -> None:
        """Another document in place of the user's own. It has a history of its own, and ends a lesson."""

        def opened() -> None:
            self.lesson = self._set_aside = None
            done()

        self._attempt(_Request(lambda: History(workspace), self.refused.emit, opened, opening=True))

    def undo(self) -> None:
        self._attempt(_Request(lambda: self.history.undone(), self.refused.emit))

    def redo(self) -> None:
        self._attempt(_Request(lambda: self.history.redone(), self.refused.emit))

    def go_to_lesson(self, name: str, step: int = 0) -> None:
        own, target = self._set_aside or (self.history, self.evaluation), LESSONS[name][step]

        def entered() -> None:
            self._set_aside, self.lesson, self.focus = own, (name, step), target.focus

        self._attempt(_Request(lambda: History(target.workspace), self.refused.emit, entered, opening=True))

    def leave_lesson(self) -> None:
        if self._set_aside:
            self._forget_waiting()
            (self.history, evaluation), self._set_aside, self.lesson, self.focus = self._set_aside, None, None, None
            self._show(evaluation)
            self.changed.emit()

    def look_at(self, key: str | None) -> None:
        self.focus = key
        self.changed.emit()

    def choose_rows(self, choice: RowChoice, show: bool = False) -> None:
        self.rows = choice
        self.workers.failures.clear()
        if show:
            self.rows_wanted.emit()
        self.changed.emit()

    def set_dragging(self, dragging: bool) -> None:
        self.dragging = dragging
        if not dragging:
            self.changed.emit()

    def _forget_waiting(self) -> None:
        if self._waiting and self._waiting.job:
            self._waiting.job.cancel()
        self._waiting = None

    def _attempt(self, request: _Request) -> None:
        if self._waiting and self._waiting.job and self._waiting.job.cancelled:
            self._waiting = None
        overtakes = self._waiting is not None and (request.opening or not self._waiting.opening)
        try:
            with impatient(PATIENCE):
                history = request.step()
                evaluation = (
                    self.evaluation
                    if history.present is self.evaluation.workspace
                    else prepared(history.present, self.store)
                )
        except Pending as pending:
            self._wait(request, pending, overtakes)
            return
        except InputError as error:
            request.failed(error)
        else:
            if overtakes:
                self._forget_waiting()
            self.history = history
            self._show(evaluation)
            if request.done:
                request.done()
        self.changed.emit()

    def _wait(self, request: _Request, pending: Pending, overtakes: bool) -> None:
        def resume(result: object) -> None:
            request.held.append(result)
            if self._waiting is request:
                self._waiting = None
            self._attempt(request)

        def give_up(error: InputError) -> None:
            if self._waiting is request:
                self._waiting = None
            request.failed(error)
            self.changed.emit()

        if overtakes:
            self._forget_waiting()
        request.job = self.workers.run(pending.work, resume, give_up)
        self._waiting = self._waiting or request

    def _show(self, evaluation: Evaluation) -> None:
        before, self.evaluation = self.evaluation, evaluation
        if evaluation.classes != before.classes or evaluation.loaded.columns != before.loaded.columns:
            self.rows = RowChoice()
        if self.focus not in (*evaluation.keys, *evaluation.cell_keys):
            self.focus = None
        self.workers.failures.clear()
