"""Keeping track of the open files on disk, which other programs may write at any time."""

from collections import deque

from PySide6.QtCore import QObject, QTimer

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.banner import Banner
from evaldesk.load.source import FileSource
from evaldesk.messages import tr
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation.stages import MOST_MODELS

_MOST_FILES = 2 * MOST_MODELS + 1  # each model's file and the one joined to it, and a test set


class ChangeWatcher(QObject):
    """Offers to reload a file that has changed on disk, once for each change."""

    def __init__(self, parent: QObject, desk: Desk, banner: Banner) -> None:
        super().__init__(parent)
        self._desk = desk
        self._banner = banner
        self._offered: deque[FileSource] = deque(maxlen=_MOST_FILES)
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._check)
        timer.start()

    def _check(self) -> None:
        changed = self._first_changed()
        if changed and changed not in self._offered:
            self._offered.append(changed)
            message = tr("“{name}” has changed on disk.", name=changed.name)
            self._banner.tell(message, "warning", [(tr("Reload"), self._reload)])

    def _first_changed(self) -> FileSource | None:
        """That file as it is now. One that is gone does not count."""
        for as_read in self._desk.evaluation.workspace.files:
            current = FileSource.at(as_read.path)
            if current.stamp and current != as_read:
                return current
        return None

    def _reload(self) -> None:
        self._desk.apply(edits.reload)


class Fingerprinter(QObject):
    """Hashes the open files as soon as the workers are free. By the time of a save, they may have changed."""

    def __init__(self, parent: QObject, desk: Desk) -> None:
        super().__init__(parent)
        self._desk = desk
        self._started_for: tuple[FileSource, ...] = ()
        desk.workers.progressed.connect(self._start_if_free)
        self._start_if_free()

    def _start_if_free(self) -> None:
        files = self._desk.own.workspace.files
        if not files or files == self._started_for or self._desk.workers.current is not None:
            return
        self._started_for = files

        def hash_files() -> None:
            for file in files:
                self._desk.store.fingerprints.of(file)  # the store keeps the result

        self._desk.workers.run(hash_files, done=lambda _: None, failed=lambda _: None, quiet=True)
