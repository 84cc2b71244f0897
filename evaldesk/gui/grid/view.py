"""The editable grid. With many classes it is a heat map that zooms from the whole matrix down to its numbers."""

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QToolTip

from evaldesk.errors import InputError
from evaldesk.export.tables.as_html import html_document
from evaldesk.export.tables.as_text import delimited
from evaldesk.export.tables.pasting import Pasted
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.grid.header import GridHeader
from evaldesk.gui.grid.heat_map import SMALLEST_WRITTEN, paint_shades
from evaldesk.gui.grid.look import Room
from evaldesk.gui.grid.model import CountEditor, GridModel
from evaldesk.gui.widgets.copying_table import Role, put_on_clipboard
from evaldesk.gui.widgets.painted_table import PaintedTable
from evaldesk.gui.widgets.theme import color
from evaldesk.load.counts import parse_block
from evaldesk.messages import tr
from evaldesk.present.grid import Grid
from evaldesk.present.tables.matrix import matrix_table
from evaldesk.workspace import edits

_CELL_SIZES = (6, 13, 24, 36, 52)
_LEGIBLE_SIZE = 24
_NOTCH = 120  # of a wheel, in Qt's units
_PAGE_STEPS = {Qt.Key.Key_PageUp: 1, Qt.Key.Key_PageDown: -1}
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class GridView(PaintedTable):
    cell_chosen = Signal(int, int)  # a row and a column, by a click or by the keys

    def __init__(self, desk: Desk) -> None:
        self.counts = GridModel(desk)
        super().__init__(self.counts, tr("Confusion matrix"))
        self.desk = desk
        self.cell_size: int | None = None  # None fits the whole matrix
        self._overview = False  # too small for Qt's sections: one picture of it all
        self._laid_out_for: Room | None = None
        self._wheel_turn = 0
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
        if grid.size != self.grid.size:
            self.cell_size = None
        self.counts.present(grid)
        self._lay_out()
        self.viewport().update()

    def _choose(self, index: QModelIndex) -> None:
        if self.counts.is_count(index):
            self.cell_chosen.emit(index.row(), index.column())

    def _lay_out(self) -> None:
        room = Room.of(self, self.grid, self.cell_size)
        if room == self._laid_out_for:
            return
        self._laid_out_for = room
        layout = self.counts.look.layout(room)
        self._overview = layout.overview
        self._top.upright = layout.upright
        self._top.setVisible(layout.has_headings)
        self._top.setFixedHeight(layout.top_height)
        self._top.resize_sections(layout.cell.width(), layout.totals.width())
        self._side.setVisible(layout.has_headings)
        self._side.setFixedWidth(layout.side_width)
        self._side.resize_sections(layout.cell.height(), layout.totals.height())
        bars = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if self.cell_size is None else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.setHorizontalScrollBarPolicy(bars)
        self.setVerticalScrollBarPolicy(bars)
        self.updateGeometries()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def _picture(self) -> QRect:
        """Where the overview stands."""
        room = self.viewport().rect()
        side = min(room.width(), room.height()) - 2
        return QRect((room.width() - side) // 2, 1, side, side)

    def cell_under(self, point: QPoint) -> QModelIndex:
        if not self._overview:
            return self.indexAt(point)
        picture = self._picture()
        if not picture.contains(point):
            return QModelIndex()
        within = point - picture.topLeft()
        row = within.y() * self.grid.size // picture.height()
        column = within.x() * self.grid.size // picture.width()
        return self.counts.index(row, column)

    def paint_cells(self, painter: QPainter) -> None:
        if self._overview:
            classes = range(self.grid.size)
            paint_shades(painter, self._picture(), self.grid, classes, classes)
            painter.setPen(color("rule"))
            painter.drawRect(self._picture())
        else:
            self.counts.look.paint(painter, self, self.grid, self.desk.focus)

    def zoom(self, steps: int, around: QModelIndex | None = None) -> None:
        """Closer for positive steps. The farthest step shows the whole matrix."""
        if around is None or not around.isValid():
            around = self.cell_under(self.viewport().rect().center())
        whole = max(1, self.contentsRect().height() // (self.grid.size + 2))
        sizes: list[int | None] = [None, *(size for size in _CELL_SIZES if size > 1.3 * whole)]
        current = sizes.index(self.cell_size) if self.cell_size in sizes else 0
        wanted = min(max(0, current + steps), len(sizes) - 1)
        self._show_at(sizes[wanted], around)

    def _show_at(self, size: int | None, around: QModelIndex) -> None:
        self.cell_size = size
        self._lay_out()
        self.scrollTo(around, self.ScrollHint.PositionAtCenter)
        self.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        """Selects a cell, and zooms in far enough to read its number."""
        index = self.counts.index(row, column)
        legible = not self._overview and self.rowHeight(0) >= SMALLEST_WRITTEN
        self.setCurrentIndex(index)
        self._show_at(self.cell_size if legible else _LEGIBLE_SIZE, index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.cell_under(event.position().toPoint())
        if not self._overview:
            super().mousePressEvent(event)
        elif index.isValid():
            self.go_to(index.row(), index.column())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            text = self.cell_under(event.pos()).data(Role.ToolTipRole) or ""
            near_pointer = QRect(event.pos(), event.pos()).adjusted(-2, -2, 2, 2)
            QToolTip.showText(event.globalPos(), text, self, near_pointer)
            return True
        return super().viewportEvent(event)

    def _step(self, index: QModelIndex, steps: int, held: Qt.KeyboardModifier) -> None:
        if held & Qt.KeyboardModifier.ShiftModifier:
            steps *= 10
        if steps and self.counts.flags(index) & Qt.ItemFlag.ItemIsEditable:
            cell = self.grid.classes_at(index.row(), index.column())
            self.desk.apply(edits.step_count, *cell, steps, gesture=("step", cell))

    def _notches(self, event: QWheelEvent) -> int:
        """A touchpad sends a notch in many small parts, which are added up."""
        self._wheel_turn += event.angleDelta().y()
        notches = int(self._wheel_turn / _NOTCH)
        self._wheel_turn -= notches * _NOTCH
        return notches

    def wheelEvent(self, event: QWheelEvent) -> None:
        index = self.cell_under(event.position().toPoint())
        held = event.modifiers()
        if self.counts.look.zooms and (self._overview or held & Qt.KeyboardModifier.ControlModifier):
            if notches := self._notches(event):
                self.zoom(1 if notches > 0 else -1, around=index)
        elif self.cell_size is None:  # there is nothing to scroll
            self._step(index, self._notches(event), held)
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        before = self.currentIndex()
        if self._overview and key in (Qt.Key.Key_Return, Qt.Key.Key_Down, Qt.Key.Key_Right):
            self.go_to(*self._current_place())
        elif key in _PAGE_STEPS:
            self._step(before, _PAGE_STEPS[key], event.modifiers())
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif key in _ENTER and self.state() != self.State.EditingState:
            self.edit(before, self.EditTrigger.AllEditTriggers, event)
        else:
            super().keyPressEvent(event)
            if self.currentIndex() != before:
                self._choose(self.currentIndex())

    def moveCursor(self, action: QAbstractItemView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        """Tab in a cell goes on to the next count, past the totals, so that a table can be typed in one go."""
        steps = {self.CursorAction.MoveNext: 1, self.CursorAction.MovePrevious: -1}.get(action)
        current = self.currentIndex()
        if steps is None or not self.counts.is_count(current):
            return super().moveCursor(action, held)
        rows, columns = self.grid.shape
        position = current.row() * columns + current.column()
        row, column = divmod((position + steps) % (rows * columns), columns)
        return self.counts.index(row, column)

    def _current_place(self) -> tuple[int, int]:
        """The current cell's row and column, or the first cell's if there is none."""
        current = self.currentIndex()
        return max(0, current.row()), max(0, current.column())

    def copy(self) -> None:
        """The text has every digit, so that it can be pasted back."""
        table = matrix_table(self.desk.evaluation)
        put_on_clipboard(Pasted(delimited(table, "\t"), html_document(table)))

    def paste(self) -> None:
        try:
            block = parse_block(QGuiApplication.clipboard().text())
        except InputError as error:
            self.desk.refused.emit(error)
        else:
            order = self.grid.order.tolist()
            self.desk.apply(edits.paste_counts, block, order, self._current_place())
