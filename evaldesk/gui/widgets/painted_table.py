"""A table view that paints its own cells. Qt's way asks the model seven times a cell, which a drag cannot afford."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from evaldesk.gui.widgets.text import elided
from evaldesk.gui.widgets.theme import color

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
PADDING = 6


class ShapedModel(QAbstractTableModel):
    """Keeps the selection and the scroll position for as long as the table keeps its shape."""

    def __init__(self) -> None:
        super().__init__()
        self.shape = (0, 0)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.shape[1]

    def renew(self, shape: tuple[int, int], change: Callable[[], Any]) -> bool:
        """Whether the shape changed."""
        if shape == self.shape:
            change()
            return False
        self.beginResetModel()
        change()
        self.shape = shape
        self.endResetModel()
        return True


class PaintedTable(QTableView):
    def __init__(self, model: ShapedModel, name: str) -> None:
        super().__init__()
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def in_view(self) -> tuple[range, range]:
        model, corner = self.model(), self.viewport().rect().bottomRight()
        last_row, last_column = self.rowAt(corner.y()), self.columnAt(corner.x())
        return (
            range(max(0, self.rowAt(0)), model.rowCount() if last_row < 0 else last_row + 1),
            range(max(0, self.columnAt(0)), model.columnCount() if last_column < 0 else last_column + 1),
        )

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_cells(painter, *self.in_view())

    def paint_cells(self, painter: QPainter, rows: range, columns: range) -> None:
        raise NotImplementedError

    def cell_rect(self, row: int, column: int) -> QRect:
        left, top = self.columnViewportPosition(column), self.rowViewportPosition(row)
        return QRect(left, top, self.columnWidth(column), self.rowHeight(row))

    def copy(self) -> None:
        """What the Copy key does here."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


def write(
    painter: QPainter, rect: QRect, text: str, role: str, side: Qt.AlignmentFlag = LEFT, padding: int = PADDING
) -> None:
    if text:
        rect = rect.adjusted(padding, 0, -padding, 0)
        painter.setPen(color(role))
        painter.drawText(rect, side, elided(text, painter.fontMetrics(), rect.width()))
