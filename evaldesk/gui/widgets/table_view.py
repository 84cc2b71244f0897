"""Shows a table description."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QStandardItemModel

from evaldesk.export.tables.pasting import pasted_table
from evaldesk.gui.widgets.copying_table import LEFT, PADDING, RIGHT, Role, put_on_clipboard
from evaldesk.gui.widgets.text import tip
from evaldesk.gui.widgets.text_table import INDENT, LONG_TEXT, TextTable
from evaldesk.gui.widgets.theme import color
from evaldesk.present.tables.description import Cell, ResultTable

_MEASURED_ROWS = 24
_MOST_ROWS_WRITTEN = 50  # a longer table has only the rows in view written
_MOST_SPARE = 60  # pixels by which a column may be wider than its text
_BLANK = Cell("")
_NO_TABLE = ResultTable("", "", (), ())


def _tooltip(cell: Cell) -> str:
    return cell.tip or (cell.text if len(cell.text) > LONG_TEXT else "")


class _Model(QStandardItemModel):
    """Holds the cells on Qt's side, since a Python `data`, asked seven times a cell, is too slow for a drag.

    It holds only the rows that it is told to write. The others are blank, and so never out of date.
    """

    def __init__(self) -> None:
        super().__init__()
        self._written: dict[int, Sequence[Cell]] = {}
        self._sides: list[Qt.AlignmentFlag] = []
        self._marked: tuple[int | None, int | None] = (None, None)

    def reshape(self, table: ResultTable) -> None:
        """As one reset, since inserting columns would move the header's sort indicator."""
        self._written = {}
        self._sides = []
        self.beginResetModel()
        with QSignalBlocker(self):
            self.setRowCount(0)  # which empties it
            self.setRowCount(len(table.rows))
            self.setColumnCount(len(table.header))
            self.setHorizontalHeaderLabels(table.header)
        self.endResetModel()

    def set_style(self, sides: list[Qt.AlignmentFlag], marked_row: int | None, marked_column: int | None) -> None:
        if sides == self._sides and (marked_row, marked_column) == self._marked:
            return
        self._sides = sides
        self._marked = (marked_row, marked_column)
        for column, side in enumerate(sides):
            self.setHeaderData(column, Qt.Orientation.Horizontal, side, Role.TextAlignmentRole)
        for row in self._written:
            self._style_row(row)

    def write(self, table: ResultTable, rows: range) -> None:
        blank = [_BLANK] * self.columnCount()
        for row in self._written.keys() - rows:
            self._replace_row(row, self._written.pop(row), blank)
        for row in rows:
            if row not in self._written:
                self._style_row(row)
            cells = table.rows[row]
            self._replace_row(row, self._written.get(row, blank), cells)
            self._written[row] = cells

    def _style_row(self, row: int) -> None:
        marked_row, marked_column = self._marked
        for column, side in enumerate(self._sides):
            index = self.index(row, column)
            marked = row == marked_row or column == marked_column
            self.setData(index, side, Role.TextAlignmentRole)
            self.setData(index, INDENT if side == LEFT else None, Role.DecorationRole)
            self.setData(index, color("info") if marked else None, Role.BackgroundRole)

    def _replace_row(self, row: int, old_cells: Sequence[Cell], new_cells: Sequence[Cell]) -> None:
        """Sets only what differs, so that Qt repaints only that."""
        for column, (old, new) in enumerate(zip(old_cells, new_cells, strict=True)):
            if new == old:
                continue
            index = self.index(row, column)
            self.setData(index, new.text)
            if new.color != old.color:
                self.setData(index, color(new.color) if new.color else None, Role.ForegroundRole)
            if _tooltip(new) != _tooltip(old):
                self.setData(index, tip(_tooltip(new)), Role.ToolTipRole)


class TableView(TextTable):
    chosen = Signal(int, int)  # a row and a column, by a click or by Enter

    def __init__(self, name: str, chosen: Callable[[int, int], object] | None = None, widest: int = 260) -> None:
        self._model = _Model()
        super().__init__(self._model, name)
        self.table = _NO_TABLE
        self.marked_row: int | None = None
        self.marked_column: int | None = None
        self.least_widths: dict[int, int] = {}  # of columns that hold more than their text
        self.copy_in_full: Callable[[], object] | None = None  # for a table that leaves out parts to save room
        self._revealed_row: int | None = None
        self._widest = widest
        self.widths: list[int] = []
        self._sides: list[Qt.AlignmentFlag] = []
        self._dragging = False
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.clicked.connect(self._choose)
        self.verticalScrollBar().valueChanged.connect(self._write_rows)
        if chosen:
            self.chosen.connect(chosen)
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def natural_width(self) -> int:
        return sum(self.widths)

    def present(self, table: ResultTable, *, dragging: bool = False) -> None:
        """During a drag the columns hold still."""
        reshaped = table.header != self.table.header or len(table.rows) != len(self.table.rows)
        self._dragging = dragging
        if reshaped:
            self.table = _NO_TABLE  # Qt may scroll while the model changes shape
            self._model.reshape(table)
            self.widths = [0] * len(table.header)
            self._measure(table.header, table.rows[:_MEASURED_ROWS])
        elif not dragging:
            self._measure(table.header, [table.rows[row] for row in self.rows_in_view()])
        self._model.set_style(self._sides, self.marked_row, self.marked_column)
        self.table = table
        if self.marked_row is not None and self.marked_row != self._revealed_row:
            self.scrollTo(self._model.index(self.marked_row, 0))
        self._revealed_row = self.marked_row
        self._write_rows()

    def _write_rows(self) -> None:
        count = len(self.table.rows)
        if self._dragging or count > _MOST_ROWS_WRITTEN:
            in_view = self.rows_in_view()
            self._model.write(self.table, range(in_view.start, min(in_view.stop, count)))
        else:
            self._model.write(self.table, range(count))

    def _measure(self, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
        """Columns of numbers are set to the right. Columns only widen, so that they do not jump at each edit."""
        width_of = self.fontMetrics().horizontalAdvance
        self._sides = []
        for column, heading in enumerate(header):
            cells = [row[column] for row in rows]
            self._sides.append(RIGHT if any(cell.number is not None for cell in cells) else LEFT)
            needed = max(map(width_of, (*heading.split("\n"), *(cell.text for cell in cells))))
            self.widths[column] = max(
                self.widths[column], min(needed, self._widest) + 2 * PADDING + 4, self.least_widths.get(column, 0)
            )
        self._fit_columns()

    def _fit_columns(self) -> None:
        widths = list(self.widths)
        spare = self.viewport().width() - sum(widths)
        if widths and spare > 0:
            widths = [width + min(spare // len(widths), _MOST_SPARE) for width in widths]
        elif len(widths) == 2:  # a list of two columns shortens its names, and never scrolls
            widths[0] += spare
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()
        self._write_rows()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(index.row(), index.column())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        if self.copy_in_full:
            self.copy_in_full()
        else:
            put_on_clipboard(pasted_table(self.table))
