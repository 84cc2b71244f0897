"""Saving the workspace, asking before typed work is lost, and offering it back after a crash."""

import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from evaldesk.core.confusion import Confusion
from evaldesk.export.outputs import write_report
from evaldesk.gui.desk import Desk
from evaldesk.gui.preferences import Preferences, own_folder
from evaldesk.gui.strips import Banner
from evaldesk.gui.widgets import ask_where
from evaldesk.gui.workers import Job
from evaldesk.messages import tr
from evaldesk.workspace.saving import SUFFIX
from evaldesk.workspace.state import Workspace


def _typed_work(workspace: Workspace) -> set[object]:
    """What no file or option could give back."""
    source = workspace.source
    table = source if isinstance(source, Confusion) and source.total and not workspace.example else None
    scenarios = ((each.name, each.counts) for each in workspace.scenarios)
    return set(filter(None, (table, workspace.typed, workspace.notes, *scenarios)))


def _recovery_folder() -> Path:
    folder = own_folder() / "recovery"
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    return folder


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock


def abandoned() -> Iterator[Path]:
    """Recovery files whose windows are no longer running, the newest first."""
    for path in sorted(_recovery_folder().glob(f"[!.]*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
        lock = _lock_for(path)
        if lock.tryLock(0):
            lock.unlock()
            yield path


class Keeper(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, desk: Desk, banner: Banner, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._desk, self._banner, self._preferences = window, desk, banner, preferences
        self.path: Path | None = None
        self._safe = _typed_work(desk.now.workspace)
        self._recovery = _recovery_folder() / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self._recovery)
        self._recorded: Workspace | None = None
        self._recording: Job | None = None
        self.inherited: Path | None = None  # a recovery file that was opened; it goes once this window has its own
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self._record)
        desk.changed.connect(self._record_soon)

    @property
    def unsaved(self) -> bool:
        return not _typed_work(self._desk.own.workspace) <= self._safe

    def start_afresh(self) -> None:
        """Other data is no longer the workspace that was saved, so Save must ask where."""
        self.path = None
        self.changed.emit()

    def adopt(self, path: Path | None, unsaved: bool) -> None:
        self.path = path
        self._safe = set() if unsaved else _typed_work(self._desk.own.workspace)
        self.changed.emit()

    def save(self, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        now, path = self._desk.own, self.path
        if ask or path is None:
            stem = Path(getattr(now.workspace.source, "name", "workspace")).stem
            start = path or self._preferences.folder / f"{stem}{SUFFIX}"
            path = ask_where(self._window, tr("Save the workspace"), start, {SUFFIX: tr("Workspace")})
        if path is None:
            return

        def saved(_: object) -> None:
            self.path, self._safe = path, _typed_work(now.workspace)
            self._preferences.note_recent(path)
            self._banner.noted.emit(tr("Saved “{name}”.", name=path.name))
            self._record()
            self.changed.emit()
            if then:
                then()

        self._desk.workers.write(partial(write_report, now, path), saved, self._desk.refused.emit)

    def ask_before_closing(self, close: Callable[[], object]) -> None:
        buttons = QMessageBox.StandardButton
        box = QMessageBox(self._window)
        box.setWindowTitle("evaldesk")
        box.setText(tr("The counts, scenarios or notes that you typed have not been saved."))
        box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(buttons.Save).clicked.connect(lambda: QTimer.singleShot(0, self, partial(self.save, then=close)))
        box.button(buttons.Discard).clicked.connect(lambda: QTimer.singleShot(0, self, close))
        box.open()

    def _record_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _record(self) -> None:
        now = self._desk.own
        if self._desk.dragging or (self._recording and not self._recording.future.done()):
            self._soon.start()
        elif not self.unsaved:
            self._forget()
        elif now.workspace is not self._recorded and (self._lock.isLocked() or self._lock.tryLock(0)):
            self._recorded = now.workspace
            work = partial(write_report, now, self._recovery)
            self._recording = self._desk.workers.run(work, lambda _: self._disinherit(), lambda _: None, quiet=True)

    def _disinherit(self) -> None:
        if self.inherited:
            self.inherited.unlink(missing_ok=True)
            self.inherited = None

    def _forget(self) -> None:
        self._recorded = None
        with suppress(OSError):
            self._recovery.unlink(missing_ok=True)

    def close(self) -> None:
        self._soon.stop()
        if self._recording:
            wait([self._recording.future])
        self._forget()
        self._lock.unlock()
