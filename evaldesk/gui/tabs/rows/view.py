"""The table of rows, which sorts and copies them."""

from dataclasses import replace

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication, QPainter
from PySide6.QtWidgets import QItemDelegate, QStyle, QStyleOptionViewItem

from evaldesk.errors import InputError
from evaldesk.export.tables.as_text import delimited_rows
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.tabs.rows.model import RowsModel, cell_text
from evaldesk.gui.widgets.copying_table import PADDING
from evaldesk.gui.widgets.text_table import TextTable
from evaldesk.messages import msg, tr
from evaldesk.workspace.evaluation.rows import Listing

_MOST_COPIED = 200_000  # cells
_MEASURED_ROWS = 20
_MEASURED_COLUMNS = 200
_WIDEST = 280  # pixels
_SORT_ARROW = 14


class _OutcomeDelegate(QItemDelegate):
    """An outcome keeps its colour in a selected row."""

    def drawDisplay(self, painter: QPainter, option: QStyleOptionViewItem, rect: QRect, text: str) -> None:
        option.state &= ~QStyle.StateFlag.State_Selected
        super().drawDisplay(painter, option, rect, text)


class RowsView(TextTable):
    def __init__(self, desk: Desk) -> None:
        self._model = RowsModel()
        super().__init__(self._model, tr("Rows"))
        self._desk = desk
        self.setObjectName("rows_table")
        self.setItemDelegateForColumn(0, _OutcomeDelegate(self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().sectionClicked.connect(self._sort)

    def _sort(self, column: int) -> None:
        """Ascending, descending, then the most confident mistakes first again, as by the first column."""
        name = self._model.headings[column]
        ascending = (name, False)
        descending = (name, True)
        choice = self._desk.rows
        if column == 0 or choice.sort == descending:
            order = None
        elif choice.sort == ascending:
            order = descending
        else:
            order = ascending
        self._desk.choose_rows(replace(choice, sort=order))

    def present(self, found: Listing) -> None:
        if found is not self._model.listing:
            self._model.present(found)
            self._fit_columns()
        name, descending = self._desk.rows.sort or ("", False)
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(found.columns.index(name) + 1 if name else -1, order)

    def _fit_columns(self) -> None:
        width_of = self.fontMetrics().horizontalAdvance
        rows = [self._model.row(place) for place in range(min(_MEASURED_ROWS, self._model.rowCount()))]
        for column, heading in enumerate(self._model.headings[:_MEASURED_COLUMNS]):
            widest = max([width_of(heading) + _SORT_ARROW, *(width_of(cell_text(row[column])) for row in rows)])
            self.setColumnWidth(column, min(widest, _WIDEST) + 2 * PADDING + 12)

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
            lines: list[list[object]] = [list(self._model.headings)]
            lines += [list(self._model.row(place)) for span in spans for place in span]
            QGuiApplication.clipboard().setText(delimited_rows(lines, "\t"))
