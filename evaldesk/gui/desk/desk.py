"""The one workspace that a window shows, with its history. Panes send it edits, and draw what it derives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from evaldesk.errors import InputError
from evaldesk.gui.desk.workers import Failed, Job, Workers
from evaldesk.present.text.lessons import LESSONS
from evaldesk.present.text.rows import ListedRow
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.evaluation.rows import RowChoice, have_same_listings
from evaldesk.workspace.history import History
from evaldesk.workspace.options.catalog import checked
from evaldesk.workspace.pending import Pending, impatient
from evaldesk.workspace.state import Workspace

PATIENCE = 60_000  # rows that the UI thread may pass over itself: a few milliseconds' worth


class LessonStep(NamedTuple):
    name: str
    step: int


@dataclass(frozen=True)
class _OwnWork:
    """The user's work, set aside while a lesson is on show."""

    history: History
    evaluation: Evaluation


@dataclass
class _Request:
    """A change to the desk. If it needs slow work, it is attempted again when that is done."""

    next_history: Callable[[], History]
    failed: Failed
    done: Callable[[], object] | None = None
    replaces_data: bool = False  # a mere edit in the meantime does not overtake such a request
    job: Job | None = None
    held: list[object] = field(default_factory=list)  # what has been read for it, so that the store keeps it


class Desk(QObject):
    """An edit takes effect only once its matrix is computed, so one that fails or is cancelled changes nothing."""

    changed = Signal()
    lines_moved = Signal()  # in place of `changed`, in a drag that has changed nothing else
    refused = Signal(object)  # an InputError
    noted = Signal(str)  # news that needs no answer, and so needs no banner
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
        self.row: ListedRow | None = None  # the one that is being read
        self.dismissed: set[str] = set()  # warnings, by their codes
        self.dragging = False
        self.lesson: LessonStep | None = None
        self._set_aside: _OwnWork | None = None
        self._waiting: _Request | None = None

    @property
    def own(self) -> Evaluation:
        """The user's own work, also while a lesson is on show."""
        return self._set_aside.evaluation if self._set_aside else self.evaluation

    def apply(
        self,
        edit: Callable[..., Workspace],
        *arguments: Any,
        gesture: object = None,
        failed: Failed | None = None,
        **fields: Any,
    ) -> None:
        """Edits with the same `gesture`, such as the moves of one drag, make one undo step."""

        def edited() -> History:
            workspace = edit(self.evaluation, *arguments, **fields)
            return self.history.then(checked(workspace), gesture)  # or it could be saved, and then not be opened

        self._attempt(_Request(edited, failed or self.refused.emit))

    def open(self, workspace: Workspace, done: Callable[[], object]) -> None:
        """Replaces the user's work with another document, which has a history of its own. This ends a lesson."""

        def opened() -> None:
            self.lesson = None
            self._set_aside = None
            self.dismissed = set()
            done()

        self._attempt(_Request(partial(History, workspace), self.refused.emit, opened, replaces_data=True))

    def can_undo(self) -> bool:
        return bool(self.history.past)

    def can_redo(self) -> bool:
        return bool(self.history.future)

    def undo(self) -> None:
        self._attempt(_Request(lambda: self.history.undone(), self.refused.emit))

    def redo(self) -> None:
        self._attempt(_Request(lambda: self.history.redone(), self.refused.emit))

    def go_to_lesson(self, name: str, step: int = 0) -> None:
        own_work = self._set_aside or _OwnWork(self.history, self.evaluation)
        target = LESSONS[name][step]

        def entered() -> None:
            self._set_aside = own_work
            self.lesson = LessonStep(name, step)
            self.focus = target.focus

        def history() -> History:
            return History(target.with_pins(self.store))

        self._attempt(_Request(history, self.refused.emit, entered, replaces_data=True))

    def leave_lesson(self) -> None:
        own_work = self._set_aside
        if own_work is None:
            return
        self._cancel_waiting()
        self._set_aside = None
        self.lesson = None
        self.focus = None
        self.history = own_work.history
        self._show(own_work.evaluation)
        self.changed.emit()

    def look_at(self, key: str | None) -> None:
        self.focus = key
        self.row = None
        self.changed.emit()

    def read_row(self, row: ListedRow) -> None:
        self.row = row
        self.focus = None
        self.changed.emit()

    def dismiss(self, code: str) -> None:
        self.dismissed.add(code)
        self.changed.emit()

    def choose_rows(self, choice: RowChoice, show: bool = False) -> None:
        self.rows = choice
        self.row = None
        self.workers.failures.clear()
        if show:
            self.rows_wanted.emit()
        self.changed.emit()

    def set_dragging(self, dragging: bool) -> None:
        self.dragging = dragging
        if not dragging:
            self.changed.emit()

    def _cancel_waiting(self) -> None:
        if self._waiting and self._waiting.job:
            self._waiting.job.cancel()
        self._waiting = None

    def _overtake_waiting(self, request: _Request) -> None:
        """Cancels the request that is waiting, unless that one opens other data and this one is a mere edit."""
        if self._waiting and (request.replaces_data or not self._waiting.replaces_data):
            self._cancel_waiting()

    def _attempt(self, request: _Request) -> None:
        if self._waiting and self._waiting.job and self._waiting.job.cancelled:
            self._waiting = None
        try:
            with impatient(PATIENCE):
                history = request.next_history()
                evaluation = self._evaluation_of(history.present)
        except Pending as pending:
            self._overtake_waiting(request)
            self._wait(request, pending)
            return
        except InputError as error:
            request.failed(error)
        else:
            self._overtake_waiting(request)
            before = self.evaluation.workspace
            self.history = history
            self._show(evaluation)
            if request.done:
                request.done()
            elif self.dragging and evaluation.workspace.differs_only_in_lines(before):
                self.lines_moved.emit()
                return
        self.changed.emit()

    def _evaluation_of(self, workspace: Workspace) -> Evaluation:
        if workspace is self.evaluation.workspace:
            return self.evaluation
        return prepared(workspace, self.store)

    def _wait(self, request: _Request, pending: Pending) -> None:
        def stop_waiting() -> None:
            if self._waiting is request:
                self._waiting = None

        def resume(result: object) -> None:
            stop_waiting()
            request.held.append(result)
            self._attempt(request)

        def give_up(error: InputError) -> None:
            stop_waiting()
            request.failed(error)
            self.changed.emit()

        request.job = self.workers.run(pending.work, resume, give_up)
        if self._waiting is None:
            self._waiting = request

    def _show(self, evaluation: Evaluation) -> None:
        before = self.evaluation
        self.evaluation = evaluation
        has_other_cells = (evaluation.classes, evaluation.cell_keys) != (before.classes, before.cell_keys)
        if has_other_cells or evaluation.loaded.columns != before.loaded.columns:
            self.rows = RowChoice()
        if self.row and not have_same_listings(evaluation, before):
            self.row = None
        if self.focus not in (*evaluation.keys, *evaluation.cell_keys):
            self.focus = None
        self.workers.failures.clear()
