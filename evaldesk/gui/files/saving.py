"""Saving the workspace, and asking before work is lost."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from evaldesk.errors import InputError
from evaldesk.export.outputs import write_report
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.files.recovery import RecoveryFile
from evaldesk.gui.widgets.asking import ask_where
from evaldesk.gui.widgets.banner import Banner
from evaldesk.load.source import FileSource
from evaldesk.messages import tr
from evaldesk.workspace.document import Document, OnDisk, typed_work
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.saving.workspace_file import SUFFIX, hash_on_disk
from evaldesk.workspace.state import Workspace

Then = Callable[[], object]

_BUTTONS = QMessageBox.StandardButton


def _write_unless_changed(evaluation: Evaluation, path: Path, known: OnDisk | None) -> OnDisk | None:
    """None, with nothing written, if someone else has written the `known` file since."""
    if known and hash_on_disk(path) not in (known.sha256, None):
        return None
    write_report(evaluation, path)
    return OnDisk(path, hash_on_disk(path) or "", evaluation.workspace)


class Saver(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, desk: Desk, banner: Banner, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._desk, self._banner, self._preferences = window, desk, banner, preferences
        self.document = Document(safe=typed_work(desk.evaluation.workspace))
        self._recovery = RecoveryFile(desk.workers, self)
        self._recovery.written.connect(self._recorded)
        self._recovery.failed.connect(self._warn_unprotected)
        self._fingerprinted: tuple[FileSource, ...] = ()
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self._record)
        desk.changed.connect(self._record_soon)
        desk.workers.progressed.connect(self._take_fingerprints)
        self._take_fingerprints()

    @property
    def path(self) -> Path | None:
        return self.document.file.path if self.document.file else None

    @property
    def unsaved(self) -> bool:
        return self.document.is_unsaved(self._desk.own.workspace)

    def begin(self, document: Document) -> None:
        self.document = document
        self._record()
        self.changed.emit()

    def save(self, ask: bool = False, then: Then | None = None) -> None:
        if self._desk.workers.writing:  # an earlier save would look like someone else's
            self._desk.workers.after_writing(partial(self.save, ask, then))
        elif self.path and not ask:
            self._write(self.path, self.document.file, then)
        else:
            stem = Path(getattr(self._desk.own.workspace.source, "name", "workspace")).stem
            start = self.path or self._preferences.folder / f"{stem}{SUFFIX}"
            if path := ask_where(self._window, tr("Save the workspace"), start, {SUFFIX: tr("Workspace")}):
                self._write(path, None, then)

    def _write(self, path: Path, known: OnDisk | None, then: Then | None) -> None:
        document = self.document

        def written(file: OnDisk | None) -> None:
            if file is None:
                self._ask_about_conflict(path, then)
                return
            document.file = file
            _drop_recovered(document)
            self._preferences.note_recent(path)
            self._banner.noted.emit(tr("Saved “{name}”.", name=path.name))
            self._record()
            self.changed.emit()
            if then:
                then()

        work = partial(_write_unless_changed, self._desk.own, path, known)
        self._desk.workers.write(work, written, self._desk.refused.emit)

    def _ask_about_conflict(self, path: Path, then: Then | None) -> None:
        said = tr("“{name}” was changed by another window or program after you opened it.", name=path.name)
        self._ask(
            said,
            [
                (tr("Save as…"), partial(self.save, True, then)),
                (tr("Overwrite"), partial(self._write, path, None, then)),
            ],
        )

    def before_replacing(self, following: Workspace, go_on: Then) -> None:
        if self.document.would_lose(self._desk.own.workspace, following):
            self.ask_before_losing(go_on)
        else:
            go_on()

    def ask_before_losing(self, go_on: Then) -> None:
        """Offers to save, and goes on unless the user cancels or the save fails."""

        def discard() -> None:
            _drop_recovered(self.document)
            go_on()

        if self.path:
            said = tr("The changes to “{name}” have not been saved.", name=self.path.name)
        else:
            said = tr("The counts, scenarios or notes that you typed have not been saved.")
        self._ask(said, [(_BUTTONS.Save, partial(self.save, then=go_on)), (_BUTTONS.Discard, discard)])

    def _ask(self, question: str, answers: Sequence[tuple[str | QMessageBox.StandardButton, Then]]) -> None:
        box = QMessageBox(self._window)
        box.setWindowTitle("evaldesk")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(question)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, act in answers:
            role = QMessageBox.ButtonRole.AcceptRole
            button = box.addButton(name, role) if isinstance(name, str) else box.addButton(name)
            button.clicked.connect(lambda _=False, act=act: QTimer.singleShot(0, self, act))  # once the box has gone
        box.addButton(_BUTTONS.Cancel)
        box.open()

    def _record_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _take_fingerprints(self) -> None:
        """As soon as nothing else is awaited, since a file that is touched later cannot show what was read."""
        files = self._desk.own.workspace.files
        if files and files != self._fingerprinted and self._desk.workers.current is None:
            self._fingerprinted = files
            self._desk.workers.run(
                lambda: list(map(self._desk.store.fingerprints.of, files)), lambda _: None, lambda _: None, quiet=True
            )

    def _record(self) -> None:
        if self._desk.dragging or self._recovery.busy:
            self._soon.start()
        elif self.unsaved:
            self._recovery.write(self._desk.own)
        else:
            self._recovery.remove()

    def _recorded(self, workspace: Workspace) -> None:
        if workspace is self._desk.own.workspace:
            _drop_recovered(self.document)

    def _warn_unprotected(self, error: InputError) -> None:
        said = tr("Your unsaved work could not be recovered after a crash. {problem}", problem=error.message)
        self._banner.tell(said, "warning", [(tr("Save"), self.save)])

    def close(self) -> None:
        self._soon.stop()
        self._recovery.close()


def _drop_recovered(document: Document) -> None:
    """Once the work is kept elsewhere, or discarded."""
    if document.recovered_from:
        with suppress(OSError):
            document.recovered_from.unlink()
