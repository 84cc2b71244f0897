"""The table of rows, which sorts and copies them."""

from dataclasses import replace

from PySide6.QtCore import QItemSelection, QRect, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import QItemDelegate, QStyle, QStyleOptionViewItem

from evaldesk.errors import InputError
from evaldesk.export.tables.as_text import delimited_rows
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.tabs.rows.model import RowsModel, cell_text
from evaldesk.gui.widgets.copying_table import PADDING
from evaldesk.gui.widgets.text_table import TextTable
from evaldesk.messages import msg, tr

_MOST_COPIED = 200_000  # cells
_MEASURED_ROWS = 20
_MEASURED_COLUMNS = 200
_WIDEST = 280  # pixels
_SORT_ARROW = 14
_SCROLL_BAR = 12
_MARGINS = 2 * PADDING + 12


class _OutcomeDelegate(QItemDelegate):
    """An outcome keeps its colour in a selected row."""

    def drawDisplay(self, painter: QPainter, option: QStyleOptionViewItem, rect: QRect, text: str) -> None:
        option.state &= ~QStyle.StateFlag.State_Selected
        super().drawDisplay(painter, option, rect, text)


class RowsView(TextTable):
    def __init__(self, desk: Desk, model: RowsModel) -> None:
        self._model = model
        super().__init__(self._model, tr("Rows"))
        self._desk = desk
        self.setObjectName("rows_table")
        self.setItemDelegateForColumn(0, _OutcomeDelegate(self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)  # selecting a row shows it whole
        model.modelReset.connect(self._fit_columns)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().sectionClicked.connect(self._sort)

    def _sort(self, column: int) -> None:
        """Ascending, descending, then the most confident mistakes first again, as by the first column."""
        key = self._model.columns[column].sorts_by
        choice = self._desk.rows
        if key is None or choice.sort == (key, True):
            order = None
        elif choice.sort == (key, False):
            order = (key, True)
        else:
            order = (key, False)
        self._desk.choose_rows(replace(choice, sort=order))

    def draw(self) -> None:
        key, descending = self._desk.rows.sort or ("", False)
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        sorted_by = (place for place, column in enumerate(self._model.columns) if column.sorts_by == key)
        self.horizontalHeader().setSortIndicator(next(sorted_by, -1), order)
        row = self._desk.row
        if row is None:
            self.clearSelection()
        elif row.place != self.currentIndex().row():  # it was chosen among the pictures
            self.selectRow(row.place)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        QTimer.singleShot(0, self, self._read_current)  # a click selects before it moves the current row

    def _read_current(self) -> None:
        place = self.currentIndex().row()
        if place >= 0 and self.selectionModel().hasSelection():
            self._desk.read_row(self._model.row(place))

    def _fit_columns(self) -> None:
        """Room that is left over goes to the columns whose text is cut."""
        width_of = self.fontMetrics().horizontalAdvance
        rows = [self._model.cells(place) for place in range(min(_MEASURED_ROWS, self._model.rowCount()))]
        needed = [
            max([width_of(column.heading) + _SORT_ARROW, *(width_of(cell_text(row[place])) for row in rows)]) + _MARGINS
            for place, column in enumerate(self._model.columns[:_MEASURED_COLUMNS])
        ]
        spare = max(0, self.width() - _SCROLL_BAR - sum(min(width, _WIDEST) for width in needed))
        widest = _WIDEST + spare // max(1, sum(width > _WIDEST for width in needed))
        for place, width in enumerate(needed):
            self.setColumnWidth(place, min(width, widest))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if abs(event.size().width() - event.oldSize().width()) > _SCROLL_BAR:
            self._fit_columns()

    def _selected_spans(self) -> list[range]:
        selection = self.selectionModel().selection()
        parts = (selection.at(place) for place in range(selection.count()))
        return sorted((range(part.top(), part.bottom() + 1) for part in parts), key=lambda span: span.start)

    def copy(self) -> None:
        """The selected rows, or all that are listed."""
        spans = self._selected_spans() or [range(self._model.rowCount())]
        if sum(map(len, spans)) * self._model.columnCount() > _MOST_COPIED:
            self._desk.refused.emit(InputError(msg("That is too many rows to copy. Export them instead.")))
        elif self._model.listing:
            lines: list[list[object]] = [[column.heading for column in self._model.columns]]
            lines += [list(self._model.cells(place)) for span in spans for place in span]
            QGuiApplication.clipboard().setText(delimited_rows(lines, "\t"))
