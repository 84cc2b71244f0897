"""The editable grid. With many classes it is a heat map that zooms from the whole matrix down to its numbers."""

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QToolTip

from evaldesk.errors import InputError
from evaldesk.export.tables.as_text import delimited
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.grid.model import CountEditor, GridModel
from evaldesk.gui.grid.painter import SMALLEST_WRITTEN, GridHeader, paint_cards, paint_heat, paint_many
from evaldesk.gui.widgets.painted_table import PaintedTable
from evaldesk.gui.widgets.text import tip
from evaldesk.gui.widgets.theme import color
from evaldesk.load.counts import parse_block
from evaldesk.messages import tr
from evaldesk.present.grid import Grid
from evaldesk.present.tables.matrix import matrix_table
from evaldesk.workspace import edits

_CELL_SIZES = (6, 13, 24, 36, 52)
_NAMED = 13  # the smallest cell whose class can be named beside it


class GridView(PaintedTable):
    cell_chosen = Signal(int, int)  # a row and a column, by a click or by the keys

    def __init__(self, desk: Desk) -> None:
        self.counts = GridModel(desk)
        super().__init__(self.counts, tr("Confusion matrix"))
        self.desk = desk
        self.cell_size: int | None = None  # None fits the whole matrix
        self._overview = False  # too small for Qt's sections: one picture of it all
        self._laid_out: object = None
        self._wheel = 0
        self._top = GridHeader(Qt.Orientation.Horizontal, self.counts, self)
        self._side = GridHeader(Qt.Orientation.Vertical, self.counts, self)
        self.setHorizontalHeader(self._top)
        self.setVerticalHeader(self._side)
        self.setObjectName("confusion_grid")
        self.setAccessibleDescription(tr("Type over a count, or step it with Page Up, Page Down or the wheel."))
        self.setItemDelegate(CountEditor(self))
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.clicked.connect(self._choose)

    @property
    def grid(self) -> Grid:
        return self.counts.grid

    def present(self, grid: Grid) -> None:
        if self.counts.present(grid):
            self.cell_size = self._laid_out = None
        self._lay_out()
        self.viewport().update()

    def _choose(self, index: QModelIndex) -> None:
        if self.counts.is_count(index):
            self.cell_chosen.emit(index.row(), index.column())

    def _lay_out(self) -> None:
        grid, metrics, room = self.grid, self.fontMetrics(), self.contentsRect().size()
        total = metrics.horizontalAdvance(
            "0"
            * len(f"{grid.evaluation.rows_used:,}" if not grid.evaluation.what_if else grid.text(grid.size, grid.size))
        )
        wanted = (grid.names, grid.evaluation.view.transposed, room, self.cell_size, total)
        if wanted == self._laid_out or not self.counts.shape[0]:
            return
        self._laid_out = wanted
        longest = max(map(metrics.horizontalAdvance, grid.names[:300]))
        headings = max(
            metrics.horizontalAdvance(each)
            for each in (tr("Total"), *((tr("Actually"), tr("Predicted")) if grid.size == 2 else ()))
        )
        side = min(max(longest, headings) + 8, room.width() // 4)
        totals = min(max(total, metrics.horizontalAdvance(tr("Total"))) + 14, room.width() // 5)
        line = metrics.height() + 6
        if grid.size == 2:
            top, self._top.upright, self._overview = 2 * metrics.height() + 4, False, False
            width, height = (room.width() - side - totals) // 2, (room.height() - top - line) // 2
        else:
            width = self.cell_size or min(160, (room.width() - side - totals) // grid.size)
            self._top.upright = longest * 0.88 > width - 4
            top = min(side, room.height() // 4) if self._top.upright else line
            height = self.cell_size or min(width, 96, (room.height() - top) // (grid.size + 1))
            self._overview = self.cell_size is None and min(width, height) < _NAMED
            line = height
        for header, thickness, each, last in ((self._top, top, width, totals), (self._side, side, height, line)):
            header.setVisible(min(width, height) >= _NAMED)
            (header.setFixedHeight if header is self._top else header.setFixedWidth)(thickness)
            header.setDefaultSectionSize(max(1, each))
            for section in range(grid.size + 1):  # one that has held the totals would keep their size
                header.resizeSection(section, max(1, each if section < grid.size else last))
            header.viewport().update()
        bars = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if self.cell_size is None else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.setHorizontalScrollBarPolicy(bars)
        self.setVerticalScrollBarPolicy(bars)
        self.updateGeometries()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _picture(self) -> QRect:
        room = self.viewport().rect()
        side = min(room.width(), room.height()) - 2
        return QRect((room.width() - side) // 2, 1, side, side)

    def cell_under(self, point: QPoint) -> QModelIndex:
        if not self._overview:
            return self.indexAt(point)
        picture, size = self._picture(), self.grid.size
        within = point - picture.topLeft()
        place = (within.y() * size // picture.height(), within.x() * size // picture.width())
        return self.counts.index(*place) if picture.contains(point) else QModelIndex()

    def paint_cells(self, painter: QPainter, rows: range, columns: range) -> None:
        grid, current = self.grid, self.currentIndex()
        if self._overview:
            paint_heat(painter, self._picture(), grid, range(grid.size), range(grid.size))
            painter.setPen(color("rule"))
            painter.drawRect(self._picture())
            return
        if grid.size == 2 and self.counts.shape[0]:
            paint_cards(painter, self, grid, self.desk.focus)
        else:
            paint_many(painter, self, grid, rows, columns)
        if current.isValid() and (self.hasFocus() or grid.size > 2):
            painter.setPen(QPen(color("ink"), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            radius = 7 if grid.size == 2 else 1
            painter.drawRoundedRect(self.visualRect(current).adjusted(1, 1, 0, 0), radius, radius)

    def zoom(self, closer: bool, around: QModelIndex | None = None) -> None:
        around = around if around and around.isValid() else self.cell_under(self.viewport().rect().center())
        fitted = max(1, self.contentsRect().height() // (self.grid.size + 2))
        sizes: list[int | None] = [None, *(size for size in _CELL_SIZES if size > 1.3 * fitted)]
        place = sizes.index(self.cell_size) if self.cell_size in sizes else 0
        self._show_at(sizes[max(0, min(len(sizes) - 1, place + (1 if closer else -1)))], around)

    def _show_at(self, size: int | None, around: QModelIndex) -> None:
        self.cell_size = size
        self._lay_out()
        self.scrollTo(around, self.ScrollHint.PositionAtCenter)
        self.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        """Near enough to read its number."""
        index = self.counts.index(row, column)
        legible = not self._overview and self.rowHeight(0) >= SMALLEST_WRITTEN
        self.setCurrentIndex(index)
        self._show_at(self.cell_size if legible else 24, index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.cell_under(event.position().toPoint())
        if not self._overview:
            super().mousePressEvent(event)
        elif index.isValid():
            self.go_to(index.row(), index.column())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            index = self.cell_under(event.pos())
            text = self.grid.describe(index.row(), index.column()) if self.counts.is_count(index) else ""
            QToolTip.showText(
                event.globalPos(), tip(text), self, QRect(event.pos(), event.pos()).adjusted(-2, -2, 2, 2)
            )
            return True
        return super().viewportEvent(event)

    def _step(self, index: QModelIndex, steps: int) -> None:
        if steps and self.counts.is_count(index):
            cell = self.grid.classes_at(index.row(), index.column())
            self.desk.apply(edits.step_count, *cell, steps, gesture=("step", cell), failed=self.counts.refused.emit)

    def wheelEvent(self, event: QWheelEvent) -> None:
        index, held = self.cell_under(event.position().toPoint()), event.modifiers()
        zooming = self.grid.size > 2 and (self._overview or held & Qt.KeyboardModifier.ControlModifier)
        if not zooming and self.cell_size is not None:
            super().wheelEvent(event)
            return
        self._wheel += event.angleDelta().y()  # a touchpad sends a notch in many small parts
        notches = int(self._wheel / 120)
        self._wheel -= 120 * notches
        if not zooming:
            self._step(index, notches * (10 if held & Qt.KeyboardModifier.ShiftModifier else 1))
        elif notches:
            self.zoom(notches > 0, index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before, steps = self.currentIndex(), {Qt.Key.Key_PageUp: 1, Qt.Key.Key_PageDown: -1}.get(Qt.Key(event.key()))
        if self._overview and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Down, Qt.Key.Key_Right):
            self.go_to(max(0, before.row()), max(0, before.column()))
        elif steps:
            self._step(before, steps * (10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1))
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.state() != self.State.EditingState:
            self.edit(before, self.EditTrigger.AllEditTriggers, event)
        else:
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self._choose(self.currentIndex())

    def moveCursor(self, action: QAbstractItemView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        """Tab in a cell goes on to the next count, past the totals, so that a table can be typed in one go."""
        steps = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        current, size = self.currentIndex(), self.grid.size
        if steps is None or not self.counts.is_count(current):
            return super().moveCursor(action, held)
        return self.counts.index(*divmod((current.row() * size + current.column() + steps) % size**2, size))

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(delimited(matrix_table(self.desk.evaluation), "\t"))

    def paste(self) -> None:
        at = (max(0, self.currentIndex().row()), max(0, self.currentIndex().column()))
        try:
            block = parse_block(QGuiApplication.clipboard().text())
        except InputError as error:
            self.counts.refused.emit(error)
        else:
            self.desk.apply(edits.paste_counts, block, self.grid.order.tolist(), at, failed=self.counts.refused.emit)
