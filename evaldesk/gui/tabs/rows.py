"""The rows behind a cell or a range of scores, in a table that fetches only what is in view."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QPainter
from PySide6.QtWidgets import QMenu

from evaldesk.core.data.confusion import Cells
from evaldesk.errors import InputError
from evaldesk.export.tables.as_text import delimited_rows
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import TextField, button, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.painted_table import LEFT, PADDING, RIGHT, Index, PaintedTable, Role, ShapedModel, write
from evaldesk.gui.widgets.text import ShortLabel, tip
from evaldesk.gui.widgets.theme import color
from evaldesk.messages import counted, msg, tr
from evaldesk.present.text import numbers
from evaldesk.present.text.names import rows_heading
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import Listing, RowChoice, listing

_BLOCK = 128
_MOST_COPIED = 200_000  # cells


def _text(cell: object) -> str:
    return "" if cell is None else f"{cell:.8g}" if isinstance(cell, float) else " ".join(str(cell)[:400].split())


class _Model(ShapedModel):
    """The first column is the outcome at this threshold, and the file's own columns follow."""

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self._blocks: dict[int, list[tuple[object, ...]]] = {}

    def present(self, found: Listing) -> None:
        self.beginResetModel()
        self.listing, self._blocks, self.shape = found, {}, (len(found.rows), len(found.columns) + 1)
        self.endResetModel()

    def row(self, place: int) -> tuple[object, ...]:
        block, found = place // _BLOCK, self.listing
        assert found
        if block not in self._blocks:
            if len(self._blocks) > 16:
                self._blocks.clear()
            part = slice(block * _BLOCK, (block + 1) * _BLOCK)
            try:
                cells = found.source.take(found.rows[part])
            except InputError:  # the file has changed, which the window is about to say
                cells = [(None,) * len(found.columns)] * len(found.rows[part])
            names, codes = found.outcomes(part)
            if len(found.classes) > 2:
                names, codes = (*found.classes, tr("set aside")), found.predicted[part]
            said = [names[code] for code in codes.tolist()]
            if found.top_scores is not None:
                said = [
                    f"{name} ({numbers.decimal(top)})"
                    for name, top in zip(said, found.top_scores[part].tolist(), strict=True)
                ]
            self._blocks[block] = [(name, *rest) for name, rest in zip(said, cells, strict=True)]
        return self._blocks[block][place % _BLOCK]

    def heading(self, column: int) -> str:
        assert self.listing
        if column:
            return self.listing.columns[column - 1]
        return tr("Outcome") if len(self.listing.classes) == 2 else tr("Predicted")

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid() or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = _text(self.row(index.row())[index.column()])
        return text if role == Role.DisplayRole else tip(text if len(text) > 24 else "")

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not self.listing:
            return None
        if role == Role.TextAlignmentRole:
            return _side(self.row(0)[section]) if self.shape[0] else LEFT
        return self.heading(section) if role == Role.DisplayRole else None


def _side(cell: object) -> Qt.AlignmentFlag:
    return RIGHT if isinstance(cell, int | float) else LEFT


class RowsView(PaintedTable):
    def __init__(self, desk: Desk) -> None:
        self.rows = _Model()
        super().__init__(self.rows, tr("Rows"))
        self._desk = desk
        self.setObjectName("rows_table")
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(self._sort)

    def _sort(self, column: int) -> None:
        """Ascending, descending, then the most confident mistakes first again."""
        name, old = self.rows.heading(column), self._desk.rows.sort
        order = None if not column or old == (name, True) else (name, old == (name, False))
        self._desk.choose_rows(replace(self._desk.rows, sort=order))

    def present(self, found: Listing) -> None:
        if found is not self.rows.listing:
            self.rows.present(found)
            top, advance = (
                [self.rows.row(place) for place in range(min(20, len(found.rows)))],
                self.fontMetrics().horizontalAdvance,
            )
            for column in range(min(self.rows.shape[1], 200)):
                widest = max([advance(self.rows.heading(column)) + 14, *(advance(_text(row[column])) for row in top)])
                self.setColumnWidth(column, min(280, widest) + 2 * PADDING + 12)
        name, descending = self._desk.rows.sort or ("", False)
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(found.columns.index(name) + 1 if name else -1, order)

    def paint_cells(self, painter: QPainter, rows: range, columns: range) -> None:
        for row in rows:
            cells, selected = self.rows.row(row), self.selectionModel().isSelected(self.rows.index(row, 0))
            for column in columns:
                rect, text = self.cell_rect(row, column), _text(cells[column])
                if selected:
                    painter.fillRect(rect, color("info"))
                role = f"{text.lower()}_text" if not column and text.lower() in Cells._fields else "ink"
                write(painter, rect, text, role, _side(cells[column]))

    def copy(self) -> None:
        """The selected rows, or all that are listed."""
        selection = self.selectionModel().selection()
        ranges = (selection.at(place) for place in range(selection.count()))
        spans = sorted((each.top(), each.bottom() + 1) for each in ranges) or [(0, self.rows.shape[0])]
        if sum(stop - start for start, stop in spans) * self.rows.shape[1] > _MOST_COPIED:
            self._desk.refused.emit(InputError(msg("That is too many rows to copy. Export them instead.")))
        elif self.rows.listing:
            lines: list[list[object]] = [[self.rows.heading(column) for column in range(self.rows.shape[1])]]
            lines += [list(self.rows.row(place)) for span in spans for place in range(*span)]
            QGuiApplication.clipboard().setText(delimited_rows(lines, "\t"))


class RowsTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        desk, self._exporter = self.desk, services.exporter
        self.view, self._heading = RowsView(desk), ShortLabel()
        self._all = button(tr("Show all rows"), lambda: desk.choose_rows(RowChoice()), "link")
        self.search = TextField(
            tr("Search"), lambda text: desk.choose_rows(replace(desk.rows, search=text.strip())), 160, tr("Search")
        )
        body = self.replaceable(down(self.view))
        top = across(
            self._heading, self._all, None, self.search, menu_button(tr("Copy or export"), self._offer, icon="export")
        )
        self.setLayout(down(top, body, grow=body))

    def _offer(self, menu: QMenu) -> None:
        has_rows = self.desk.evaluation.has_rows
        entry(menu, tr("Copy as cells"), self.view.copy, enabled=has_rows)
        entry(menu, tr("Export these rows…"), partial(self._exporter.rows, self.desk.rows), enabled=has_rows)
        entry(
            menu,
            tr("Export all rows with their predictions…"),
            partial(self._exporter.rows, RowChoice()),
            enabled=has_rows,
        )

    def draw(self, evaluation: Evaluation) -> None:
        if self.desk.dragging:  # the list follows once the hand lets go
            self.view.setEnabled(False)
            return
        choice = self.desk.rows
        self.view.setEnabled(True)
        self.search.present(choice.search)
        self._all.setVisible(choice != RowChoice())
        self._heading.setText("")
        found = listing(evaluation, choice)
        self.view.present(found)
        self._heading.setText(
            f"{rows_heading(evaluation, choice)} · {counted('{n:,} row', '{n:,} rows', len(found.rows))}"
        )
