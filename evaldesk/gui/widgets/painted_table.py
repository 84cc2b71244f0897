"""The base of the two tables that are pictures: the grid, and the metrics with their bars."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QAbstractTableModel, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from evaldesk.gui.widgets.copying_table import LEFT, PADDING, ROOT, CopyingTable, Index
from evaldesk.gui.widgets.text import elided
from evaldesk.gui.widgets.theme import color


class ShapedModel(QAbstractTableModel):
    """Keeps the selection and the scroll position for as long as the table keeps its shape."""

    def __init__(self) -> None:
        super().__init__()
        self._rows = 0
        self._columns = 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    @contextmanager
    def changing(self, rows: int, columns: int) -> Iterator[None]:
        """Around a change of the content, which then has this shape."""
        if (rows, columns) == (self._rows, self._columns):
            yield
        else:
            self.beginResetModel()
            yield
            self._rows, self._columns = rows, columns
            self.endResetModel()
        if rows:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))


class PaintedTable(CopyingTable):
    """Paints all its cells in one go. Its model serves the keys, the editor, tooltips and screen readers."""

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_cells(painter)

    def paint_cells(self, painter: QPainter) -> None:
        raise NotImplementedError

    def cell_rect(self, row: int, column: int) -> QRect:
        left = self.columnViewportPosition(column)
        top = self.rowViewportPosition(row)
        return QRect(left, top, self.columnWidth(column), self.rowHeight(row))


def write(
    painter: QPainter, rect: QRect, text: str, role: str, side: Qt.AlignmentFlag = LEFT, *, padding: int = PADDING
) -> None:
    """One line in the colour of `role`, shortened to fit."""
    if text:
        rect = rect.adjusted(padding, 0, -padding, 0)
        painter.setPen(color(role))
        painter.drawText(rect, side, elided(text, painter.fontMetrics(), rect.width()))
