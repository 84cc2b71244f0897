"""A copy of unsaved work, kept up to date so that it can be offered back after a crash."""

import uuid
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal

from evaldesk.errors import InputError
from evaldesk.export.outputs import write_report
from evaldesk.gui.desk.workers import Job, Workers
from evaldesk.gui.files import preferences
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.saving.workspace_file import SUFFIX
from evaldesk.workspace.state import Workspace


def _folder() -> Path:
    folder = preferences.own_folder() / "recovery"
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    return folder


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock


def abandoned() -> Iterator[Path]:
    """Recovery files whose windows are no longer running, the newest first."""
    finished = _folder().glob(f"[!.]*{SUFFIX}")  # a file that is still being written starts with a dot
    for path in sorted(finished, key=lambda path: path.stat().st_mtime, reverse=True):
        lock = _lock_for(path)
        if lock.tryLock(0):
            lock.unlock()
            yield path


class RecoveryFile(QObject):
    """One window's copy. It is locked while the window runs, so that no other window takes it for abandoned."""

    written = Signal(object)  # the workspace
    failed = Signal(object)  # an InputError; not again until a write has succeeded

    def __init__(self, workers: Workers, parent: QObject) -> None:
        super().__init__(parent)
        self._workers = workers
        self._path = _folder() / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock_for(self._path)
        self._last_attempted: Workspace | None = None
        self._job: Job | None = None
        self._failing = False

    @property
    def busy(self) -> bool:
        return self._job is not None and not self._job.future.done()

    def write(self, evaluation: Evaluation) -> None:
        if evaluation.workspace is self._last_attempted:
            return
        self._last_attempted = evaluation.workspace
        if self._lock.isLocked() or self._lock.tryLock(0):
            work = partial(write_report, evaluation, self._path)
            self._job = self._workers.run(work, lambda _: self._succeed(evaluation.workspace), self._fail, quiet=True)
        else:
            self._fail(InputError(msg("Nothing can be written in “{folder}”.", folder=self._path.parent)))

    def _succeed(self, workspace: Workspace) -> None:
        self._failing = False
        self.written.emit(workspace)

    def _fail(self, error: InputError) -> None:
        if not self._failing:
            self._failing = True
            self.failed.emit(error)

    def remove(self) -> None:
        self._last_attempted = None
        with suppress(OSError):
            self._path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._job:
            wait([self._job.future])
        self.remove()
        self._lock.unlock()
