"""Shows a table description."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPainter, QResizeEvent

from evaldesk.export.tables.as_text import delimited
from evaldesk.gui.widgets.painted_table import LEFT, PADDING, RIGHT, Index, PaintedTable, Role, ShapedModel, write
from evaldesk.gui.widgets.text import tip
from evaldesk.gui.widgets.theme import color
from evaldesk.present.tables.description import ResultTable

_MEASURED_ROWS = 24


class _Model(ShapedModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = ResultTable("", "", (), ())
        self.sides: list[Qt.AlignmentFlag] = []

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        cell = self.table.rows[index.row()][index.column()]
        return cell.text if role == Role.DisplayRole else tip(cell.tip or (cell.text if len(cell.text) > 24 else ""))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sides):
            return None
        if role == Role.TextAlignmentRole:
            return self.sides[section]
        return self.table.header[section] if role == Role.DisplayRole else None


class TableView(PaintedTable):
    chosen = Signal(int, int)  # a row and a column, by a click or by Enter

    def __init__(self, name: str, chosen: Callable[[int, int], object] | None = None, widest: int = 260) -> None:
        self._model, self._widest = _Model(), widest
        super().__init__(self._model, name)
        self.marked_row: int | None = None
        self.marked_column: int | None = None
        self._revealed: int | None = None
        self._widths: list[int] = []
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.clicked.connect(self._choose)
        if chosen:
            self.chosen.connect(chosen)
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def table(self) -> ResultTable:
        return self._model.table

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(index.row(), index.column())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(delimited(self.table, "\t"))

    def present(self, table: ResultTable, measure: bool = True) -> None:
        """Measuring can be put off during a drag, where columns should hold still anyway."""
        other_header = table.header != self.table.header
        reshaped = self._model.renew((len(table.rows), len(table.header)), lambda: setattr(self._model, "table", table))
        if measure or reshaped or other_header:
            in_view = self.in_view()[0]
            rows = table.rows[:_MEASURED_ROWS] if reshaped or other_header else table.rows[in_view.start : in_view.stop]
            advance = self.fontMetrics().horizontalAdvance
            columns = range(len(table.header))
            self._model.sides = [RIGHT if any(row[at].number is not None for row in rows) else LEFT for at in columns]
            widest = (max(map(advance, (table.header[at], *(row[at].text for row in rows)))) for at in columns)
            widths = [min(self._widest, width) + 2 * PADDING + 4 for width in widest]
            self._widths = widths if reshaped or other_header else list(map(max, widths, self._widths))
            self._fit()
            self.horizontalHeader().viewport().update()
        if self.marked_row is not None and self.marked_row != self._revealed:
            self.scrollTo(self._model.index(self.marked_row, 0))
        self._revealed = self.marked_row
        self.viewport().update()

    @property
    def natural_width(self) -> int:
        return sum(self._widths)

    def _fit(self) -> None:
        spare = max(0, self.viewport().width() - sum(self._widths)) // max(1, len(self._widths))
        lacking = max(0, self.natural_width - self.viewport().width()) if len(self._widths) == 2 else 0
        for column, width in enumerate(self._widths):  # a list of two columns shortens its names, and never scrolls
            self.setColumnWidth(column, width + min(spare, 60) - (0 if column else lacking))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paint_cells(self, painter: QPainter, rows: range, columns: range) -> None:
        table, sides, current = self.table, self._model.sides, self.currentIndex()
        spans = [(self.columnViewportPosition(column), self.columnWidth(column)) for column in columns]
        for row in rows:
            cells, top, height = table.rows[row], self.rowViewportPosition(row), self.rowHeight(row)
            for column, (left, width) in zip(columns, spans, strict=True):
                rect = QRect(left, top, width, height)
                if row == self.marked_row or column == self.marked_column:
                    painter.fillRect(rect, color("info"))
                if sides[column] == RIGHT and rect.right() - PADDING > self.viewport().width():
                    # The front of a number, cut off by the edge, would read as another number.
                    rect.setRight(self.viewport().width())
                    write(painter, rect, "…", "muted", RIGHT)
                else:
                    write(painter, rect, cells[column].text, cells[column].color or "ink", sides[column])
        if self.hasFocus() and current.isValid():
            painter.setPen(color("accent", 0.6))
            painter.drawRoundedRect(self.visualRect(current).adjusted(1, 1, -1, -1), 3, 3)
