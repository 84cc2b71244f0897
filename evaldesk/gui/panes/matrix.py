"""The grid, with the controls of a what-if, of a typed table's classes, and of finding one's way among many."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtWidgets import QLayout, QMenu

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.grid.view import GridView
from evaldesk.gui.panes.class_finding import ClassSearch, Confusions
from evaldesk.gui.panes.class_menu import ClassMenu
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import button, checkbox, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import ShortLabel, label, literal
from evaldesk.messages import tr
from evaldesk.present.grid import estimate_caption, money_caption, pooled_title, shares_caption
from evaldesk.present.scopes import MANY_CLASS, ROWS_TO_LIST, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels
from evaldesk.workspace.evaluation.rows import RowChoice

_MOST_WITHOUT_SEARCH = 10  # classes


def offer_grid_options(desk: Desk, menu: QMenu) -> None:
    evaluation = desk.evaluation
    view = evaluation.view
    change = partial(desk.apply, edits.change_view)
    shares = {
        "counts": tr("Counts"),
        "row": tr("Shares of each row"),
        "column": tr("Shares of each column"),
        "whole": tr("Shares of all rows"),
    }
    for key, name in shares.items():
        entry(menu, name, partial(change, shares=key), checked=view.shares == key)
    menu.addSeparator()
    transpose = partial(change, transposed=not view.transposed)
    entry(menu, tr("Transposed, as in clinical tables"), transpose, checked=view.transposed)
    kept = evaluation.workspace.keep_totals
    entry(menu, tr("Keep class totals"), partial(desk.apply, edits.change, keep_totals=not kept), checked=kept)
    if MANY_CLASS.covers(evaluation):
        menu.addSeparator()
        orders = {
            "given": tr("Order as given"),
            "name": tr("Order by name"),
            "size": tr("Order by size"),
            "recall": tr("Order by recall"),
            "confusion": tr("Put confused classes together"),
        }
        for key, name in orders.items():
            entry(menu, name, partial(change, order=key), checked=view.order == key)


def _has_typed_counts(evaluation: Evaluation) -> bool:
    return evaluation.workspace.typed is not None and evaluation.review is None


class GridPane(Pane):
    rows_chosen = Signal()  # by a cell, among many classes or with a second line
    room_wanted = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self.view = GridView(self.desk)
        self._classes = ClassMenu(self, self.desk)
        self.view.cell_chosen.connect(self._cell_chosen)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._context_menu)
        for header in (self.view.horizontalHeader(), self.view.verticalHeader()):
            header.sectionDoubleClicked.connect(self._header_opened)
        top = self._top_row(services)
        confusions = Confusions(self.desk, self.view, self._classes)
        self.show_when(MANY_CLASS.covers, confusions)
        middle = across(self.view, confusions, grow=self.view)
        self.as_card(down(top, middle, self._bottom_row(services), spacing=2, grow=middle))

    def _top_row(self, services: Services) -> QLayout:
        self._caption = ShortLabel("muted")
        search = ClassSearch(self.desk, self.view)
        self.show_when(lambda evaluation: len(evaluation.classes) > _MOST_WITHOUT_SEARCH, search)
        options = menu_button(tr("Options"), partial(offer_grid_options, self.desk), "quiet")
        export = menu_button(tr("Copy or export"), partial(services.exporter.offer_both, name="matrix"), icon="export")
        rows = button(tr("Show these rows"), self.desk.rows_wanted.emit, "link")
        self.show_when(self._offers_rows, rows)
        enlarge = button(tr("More or less room for the matrix"), self.room_wanted.emit, icon="fill")
        self.show_when(MANY_CLASS.covers, enlarge)
        title = label(tr("Confusion matrix"), "title")
        return across(title, self._caption, None, rows, search, options, export, enlarge, spacing=6)

    def _bottom_row(self, services: Services) -> QLayout:
        desk = self.desk
        self._hint = ShortLabel("muted")
        self._keep = checkbox(tr("Keep class totals"), lambda kept: desk.apply(edits.change, keep_totals=kept))
        rates = button(tr("From a paper's rates…"), services.opener.table_from_rates, "link")
        swap = button(tr("Swap"), partial(self._classes.make_positive, 1), "link")
        classes = menu_button(tr("Classes"), self.offer_classes, "link")
        nearest = button(tr("Nearest threshold"), partial(desk.apply, edits.go_to_nearest), "link")
        self._switch = button(tr("Back to the data"), self._switch_what_if, "link")
        self.show_when(lambda evaluation: not _has_typed_counts(evaluation), self._hint)
        self.show_when(lambda evaluation: evaluation.what_if, self._keep)
        self.show_when(
            lambda evaluation: TWO_CLASS.covers(evaluation) and edits.is_typed_table(evaluation), rates, swap
        )
        self.show_when(lambda evaluation: edits.is_typed_table(evaluation) or MANY_CLASS.covers(evaluation), classes)
        self.show_when(lambda evaluation: TWO_CLASS_SCORES.covers(evaluation) and evaluation.what_if, nearest)
        self.show_when(_has_typed_counts, self._switch)
        row = across(self._hint, self._keep, None, rates, swap, classes, nearest, self._switch, spacing=0)
        row.addStrut(self._switch.sizeHint().height())  # the grid does not move as buttons come and go
        return row

    def _offers_rows(self, evaluation: Evaluation) -> bool:
        """One of four cells is as often selected to type in it, so its rows are offered and not shown at once."""
        return self.desk.rows.cell is not None and evaluation.has_rows and TWO_CLASS.covers(evaluation)

    def draw(self, evaluation: Evaluation) -> None:
        self.view.present(grid_of(evaluation))
        captions = (self.view.counts.look.caption(self.view.grid), shares_caption(evaluation))
        self._caption.setText(" · ".join(filter(None, captions)))
        if edits.is_typed_table(evaluation):
            self._hint.setText(tr("Type over any count."))
        elif isinstance(evaluation, ManyLabels):
            self._hint.setText(" · ".join(filter(None, (pooled_title(), estimate_caption(evaluation)))))
        elif evaluation.review is not None or money_caption(evaluation):
            hint = money_caption(evaluation) or tr("Click a cell for its rows.")
            self._hint.setText(" · ".join(filter(None, (estimate_caption(evaluation), hint))))
        elif estimated := estimate_caption(evaluation):
            self._hint.setText(tr("{estimated}. Type over any count for a what-if.", estimated=estimated))
        else:
            self._hint.setText(tr("Type over any count to try a what-if."))
        self._switch.setText(literal(tr("Back to the data") if evaluation.what_if else tr("Show typed counts")))
        self._switch.setAccessibleName(self._switch.text())
        self._keep.setChecked(evaluation.workspace.keep_totals)

    def _switch_what_if(self) -> None:
        self.desk.apply(edits.change, what_if=not self.desk.evaluation.what_if)

    def _cell_chosen(self, row: int, column: int) -> None:
        evaluation = self.desk.evaluation
        grid = self.view.grid
        self.desk.focus = grid.cell_key(row, column)
        self.desk.choose_rows(RowChoice(cell=grid.classes_at(row, column)))
        if (MANY_CLASS.covers(evaluation) and evaluation.has_rows) or evaluation.review is not None:
            self.rows_chosen.emit()

    def _header_opened(self, section: int) -> None:
        grid = self.view.grid
        if section >= grid.size:  # the totals
            return
        index = int(grid.order[section])
        if MANY_CLASS.covers(self.desk.evaluation) and not edits.is_typed_table(self.desk.evaluation):
            self._classes.make_positive(index)
        elif self._classes.can_rename(index):
            self._classes.rename(index)

    def offer_classes(self, menu: QMenu, cell: QModelIndex | None = None) -> None:
        """Among many, of the class whose row holds the cell: by default the current one."""
        grid = self.view.grid
        if MANY_CLASS.covers(self.desk.evaluation):
            cell = cell if cell is not None and cell.isValid() else self.view.currentIndex()
            row, column = (min(max(0, place), grid.size - 1) for place in (cell.row(), cell.column()))
            self._classes.offer_one(menu, int(grid.order[row]), int(grid.order[column]))
        else:
            self._classes.offer_both(menu)

    def _context_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        index = self.view.cell_under(point)
        if self.view.counts.is_count(index) and ROWS_TO_LIST.covers(self.desk.evaluation):
            choice = RowChoice(cell=self.view.grid.classes_at(index.row(), index.column()))
            entry(menu, tr("Show these rows"), partial(self.desk.choose_rows, choice, show=True))
        entry(menu, tr("Copy"), self.view.copy)
        entry(menu, tr("Paste"), self.view.paste)
        menu.addSeparator()
        self.offer_classes(menu, index)
        menu.popup(self.view.viewport().mapToGlobal(point))
