"""Pictures from disk, read and shrunk off the UI thread."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QImage, QImageReader, QPainter

from evaldesk import progress
from evaldesk.gui.desk.workers import LatestJob, Workers
from evaldesk.gui.widgets.theme import color
from evaldesk.load.rows.pictures import is_file
from evaldesk.messages import msg, tr

_AT_ONCE = 8  # so that a screenful appears bit by bit


def _read(path: Path, side: int) -> QImage:
    """Null if it cannot be read."""
    progress.report(msg("Working…"))
    if not is_file(path):  # opening a pipe would wait for ever
        return QImage()
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    size = reader.size()
    if max(size.width(), size.height()) > side:
        reader.setScaledSize(size.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)))
    return reader.read()


def _read_all(paths: Sequence[Path], side: int) -> dict[Path, QImage]:
    return {path: _read(path, side) for path in paths}


class Pictures(QObject):
    """The latest few, each shrunk to fit a square."""

    arrived = Signal()

    def __init__(self, workers: Workers, parent: QObject, side: int, most_kept: int) -> None:
        super().__init__(parent)
        self._job = LatestJob(workers)
        self._side = side
        self._most_kept = most_kept
        self._kept: OrderedDict[Path, QImage] = OrderedDict()
        self._reading: list[Path] = []
        self.destroyed.connect(self._job.cancel)

    def get(self, path: Path) -> QImage | None:
        """None until it has been read."""
        return self._kept.get(path)

    def want(self, paths: Sequence[Path]) -> None:
        """These are in view. Whatever else was being read is given up."""
        for path in paths:
            if path in self._kept:
                self._kept.move_to_end(path)
        while len(self._kept) > max(self._most_kept, len(paths)):
            self._kept.popitem(last=False)
        missing = [path for path in dict.fromkeys(paths) if path not in self._kept][:_AT_ONCE]
        if missing and not (missing == self._reading and self._job.running):
            self._reading = missing
            unreadable = dict.fromkeys(missing, QImage())
            read = partial(_read_all, missing, self._side)
            self._job.run(read, self._keep, lambda _: self._keep(unreadable), quiet=True)

    def _keep(self, images: dict[Path, QImage]) -> None:
        self._kept.update(images)
        self.arrived.emit()

    def paint(self, painter: QPainter, rect: QRect, path: Path | None) -> None:
        image = self.get(path) if path else QImage()
        if image is None or image.isNull():
            painter.fillRect(rect, color("track"))
            painter.setPen(color("muted"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(rect, flags, "…" if image is None else tr("No picture"))
            return
        target = QRect(rect.topLeft(), image.size().scaled(rect.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(rect.center())
        # A small picture keeps its pixels, which are what the model saw.
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.width() > target.width() / 2)
        painter.drawImage(target, image)
