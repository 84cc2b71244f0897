"""Saving the workspace, and asking before work is lost."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from evaldesk.errors import InputError
from evaldesk.export.outputs import write_report
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.dialogs.questions import Answer, ask
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.files.recovery import RecoveryFile
from evaldesk.gui.files.watching import Fingerprinter
from evaldesk.gui.widgets.asking import ask_where
from evaldesk.gui.widgets.banner import Banner
from evaldesk.messages import tr
from evaldesk.workspace.document import Document, OnDisk, typed_work
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.saving.workspace_file import SUFFIX, hash_on_disk
from evaldesk.workspace.state import Workspace

Then = Callable[[], object]

_RECOVERY_DELAY = 1000  # milliseconds from an edit until the recovery file is brought up to date


def _write_unless_changed(evaluation: Evaluation, path: Path, known: OnDisk | None) -> OnDisk | None:
    """Writes the workspace. If someone else has written the `known` file since, writes nothing and returns None."""
    if known and hash_on_disk(path) not in (known.sha256, None):
        return None
    write_report(evaluation, path)
    return OnDisk(path, hash_on_disk(path) or "", evaluation.workspace)


class Saver(QObject):
    """Holds the window's document, saves it, and keeps a recovery file while it is unsaved."""

    changed = Signal()

    def __init__(self, window: QWidget, desk: Desk, banner: Banner, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._desk = desk
        self._banner = banner
        self._preferences = preferences
        self.document = Document(safe=typed_work(desk.evaluation.workspace))
        self._fingerprinter = Fingerprinter(self, desk)

        self._recovery = RecoveryFile(desk.workers, self)
        self._recovery.written.connect(self._recovery_written)
        self._recovery.failed.connect(self._recovery_failed)
        self._recovery_timer = QTimer(self, singleShot=True, interval=_RECOVERY_DELAY)
        self._recovery_timer.timeout.connect(self._update_recovery)
        desk.changed.connect(self._update_recovery_soon)

    @property
    def path(self) -> Path | None:
        return self.document.file.path if self.document.file else None

    @property
    def unsaved(self) -> bool:
        return self.document.is_unsaved(self._desk.own.workspace)

    def begin(self, document: Document) -> None:
        self.document = document
        self._update_recovery()
        self.changed.emit()

    def close(self) -> None:
        self._recovery_timer.stop()
        self._recovery.close()

    # Saving

    def save(self, then: Then | None = None) -> None:
        if self._desk.workers.writing:  # an earlier save would look like someone else's
            self._desk.workers.after_writing(partial(self.save, then))
        elif file := self.document.file:
            self._write(file.path, then, known=file)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        if self._desk.workers.writing:
            self._desk.workers.after_writing(partial(self.save_as, then))
            return
        source_name = getattr(self._desk.own.workspace.source, "name", "workspace")
        proposed = self.path or self._preferences.folder / f"{Path(source_name).stem}{SUFFIX}"
        if path := ask_where(self._window, tr("Save the workspace"), proposed, {SUFFIX: tr("Workspace")}):
            self._write(path, then)

    def _write(self, path: Path, then: Then | None, known: OnDisk | None = None) -> None:
        document = self.document  # another may have been opened by the time that this is written

        def written(file: OnDisk | None) -> None:
            if file is None:
                self._ask_about_conflict(path, then)
                return
            document.file = file
            _delete_recovered_copy(document)
            self._preferences.note_recent(path)
            self._desk.noted.emit(tr("Saved “{name}”.", name=path.name))
            self._update_recovery()
            self.changed.emit()
            if then:
                then()

        work = partial(_write_unless_changed, self._desk.own, path, known)
        self._desk.workers.write(work, written, self._desk.refused.emit)

    # Asking

    def _ask_about_conflict(self, path: Path, then: Then | None) -> None:
        question = tr("“{name}” was changed by another window or program after you opened it.", name=path.name)
        answers: list[Answer] = [
            (tr("Save as…"), partial(self.save_as, then)),
            (tr("Overwrite"), partial(self._write, path, then)),
        ]
        ask(self._window, question, answers)

    def before_replacing(self, following: Workspace, proceed: Then) -> None:
        if self.document.would_lose(self._desk.own.workspace, following):
            self.ask_before_losing(proceed)
        else:
            proceed()

    def ask_before_losing(self, proceed: Then) -> None:
        """Offers to save, and proceeds unless the user cancels or the save fails."""

        def discard() -> None:
            _delete_recovered_copy(self.document)
            proceed()

        if self.path:
            question = tr("The changes to “{name}” have not been saved.", name=self.path.name)
        else:
            question = tr("The counts, scenarios or notes that you typed have not been saved.")
        answers: list[Answer] = [
            (QMessageBox.StandardButton.Save, partial(self.save, then=proceed)),
            (QMessageBox.StandardButton.Discard, discard),
        ]
        ask(self._window, question, answers)

    # The recovery file

    def _update_recovery_soon(self) -> None:
        if not self._recovery_timer.isActive():
            self._recovery_timer.start()

    def _update_recovery(self) -> None:
        if self._desk.dragging or self._recovery.busy:
            self._recovery_timer.start()
        elif self.unsaved:
            self._recovery.write(self._desk.own)
        else:
            self._recovery.remove()

    def _recovery_written(self, workspace: Workspace) -> None:
        if workspace is self._desk.own.workspace:
            _delete_recovered_copy(self.document)

    def _recovery_failed(self, error: InputError) -> None:
        message = tr("Your unsaved work could not be recovered after a crash. {problem}", problem=error.message)
        self._banner.tell(message, "warning", [(tr("Save"), self.save)])


def _delete_recovered_copy(document: Document) -> None:
    """Deletes the file that a crash left behind, once its work is kept elsewhere or has been discarded."""
    if document.recovered_from:
        with suppress(OSError):
            document.recovered_from.unlink()
