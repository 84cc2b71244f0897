"""The grid, with the controls of a what-if, of a typed table's classes, and of finding one's way among many."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from evaldesk.core.data.class_order import largest_confusions
from evaldesk.core.data.labels import label_key
from evaldesk.errors import InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.grid.view import GridView
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.controls import TextField, button, checkbox, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down, framed
from evaldesk.gui.widgets.table_view import TableView
from evaldesk.gui.widgets.text import ShortLabel, label, literal
from evaldesk.messages import msg, tr
from evaldesk.present.grid import Grid, shares_caption
from evaldesk.present.scopes import MANY_CLASS, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.tables.classes import MOST_CONFUSIONS, confusions_table
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice


def offer_grid_options(desk: Desk, menu: QMenu) -> None:
    evaluation, change = desk.evaluation, partial(desk.apply, edits.change_view)
    shares = {
        "counts": tr("Counts"),
        "row": tr("Shares of each row"),
        "column": tr("Shares of each column"),
        "whole": tr("Shares of all rows"),
    }
    for key, name in shares.items():
        entry(menu, name, partial(change, shares=key), evaluation.view.shares == key)
    menu.addSeparator()
    entry(
        menu,
        tr("Transposed, as in clinical tables"),
        partial(change, transposed=not evaluation.view.transposed),
        evaluation.view.transposed,
    )
    kept = evaluation.workspace.keep_totals
    entry(menu, tr("Keep class totals"), partial(desk.apply, edits.change, keep_totals=not kept), kept)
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
            entry(menu, name, partial(change, order=key), evaluation.view.order == key)


class GridPane(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        desk, self.view = self.desk, GridView(services.desk)
        self.view.cell_chosen.connect(self._cell_chosen)
        self.view.counts.refused.connect(self._refuse)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._context_menu)
        for header in (self.view.horizontalHeader(), self.view.verticalHeader()):
            header.sectionDoubleClicked.connect(self._header_opened)
        self._refused: tuple[Evaluation, str] | None = None
        self._caption, self._hint, self._problem = (
            ShortLabel("muted"),
            ShortLabel("muted"),
            label(role="problem", wrap=True),
        )
        self._confusions = TableView(tr("Largest confusions"), self._confusion_chosen)
        search = TextField(tr("Find a class"), self._find, 130, tr("Find a class"))
        closer, farther = partial(self.view.zoom, True), partial(self.view.zoom, False)
        self._confusions.setObjectName("confusions_table")
        self._finding = framed(
            across(
                search,
                button(tr("Zoom out"), farther, icon="minus"),
                button(tr("Zoom in"), closer, icon="plus"),
                spacing=2,
            )
        )
        self._keep = checkbox(tr("Keep class totals"), lambda kept: desk.apply(edits.change, keep_totals=kept))
        self._nearest = button(tr("Nearest threshold"), partial(desk.apply, edits.go_to_nearest), "link")
        self._switch = button(
            tr("Back to the data"), lambda: desk.apply(edits.change, what_if=not desk.evaluation.what_if), "link"
        )
        self._rows = button(tr("Show these rows"), desk.rows_wanted.emit, "link")
        self._swap = button(tr("Swap"), lambda: desk.apply(edits.set_positive, desk.evaluation.classes[1]), "link")
        self._classes = menu_button(tr("Classes"), self.offer_classes, "link")
        top = across(
            label(tr("Confusion matrix"), "title"),
            self._caption,
            None,
            self._finding,
            menu_button(tr("Options"), partial(offer_grid_options, desk), "quiet"),
            menu_button(tr("Copy or export"), partial(services.exporter.offer_both, name="matrix"), icon="export"),
            spacing=6,
        )
        middle = across(self.view, self._confusions, grow=self.view)
        bottom = across(
            self._hint, self._keep, None, self._rows, self._swap, self._classes, self._nearest, self._switch, spacing=0
        )
        bottom.addStrut(self._switch.sizeHint().height())
        self.as_card(down(top, middle, self._problem, bottom, spacing=2, grow=middle))

    def draw(self, evaluation: Evaluation) -> None:
        grid, table = Grid(evaluation), edits.is_typed_table(evaluation)
        self.view.present(grid)
        typed = evaluation.workspace.typed is not None
        axes = (
            ""
            if TWO_CLASS.covers(evaluation)
            else tr("rows: {rows}, columns: {columns}", rows=grid.axis_names[0], columns=grid.axis_names[1])
        )
        self._caption.setText(" · ".join(filter(None, (axes, shares_caption(evaluation)))))
        self._hint.setText(tr("Type over any count.") if table else tr("Type over any count to try a what-if."))
        self._switch.setText(literal(tr("Back to the data") if evaluation.what_if else tr("Show typed counts")))
        self._switch.setAccessibleName(self._switch.text())
        self._keep.setChecked(evaluation.workspace.keep_totals)
        problem = self._refused[1] if self._refused and self._refused[0] is evaluation else ""
        self._refused = self._refused if problem else None
        self._problem.setText(problem)
        for widget, shown in (
            (self._problem, bool(problem)),
            (self._hint, not typed),
            (self._keep, evaluation.what_if),
            (self._nearest, evaluation.what_if and TWO_CLASS_SCORES.covers(evaluation)),
            (self._switch, typed),
            (
                self._rows,
                TWO_CLASS.covers(evaluation) and not typed and evaluation.has_rows and self.desk.rows.cell is not None,
            ),
            (self._swap, table and TWO_CLASS.covers(evaluation)),
            (self._classes, table),
            (self._finding, grid.size > 10),
            (self._confusions, MANY_CLASS.covers(evaluation)),
        ):
            widget.setVisible(shown)
        if MANY_CLASS.covers(evaluation):
            self._confusions.present(confusions_table(evaluation), measure=not self.desk.dragging)
            self._confusions.setFixedWidth(
                max(200, min(self._confusions.natural_width + 12, self.window().width() // 4))
            )

    def _refuse(self, error: InputError) -> None:
        self._refused = (self.desk.evaluation, str(error.message))
        self.refresh()

    def _cell_chosen(self, row: int, column: int) -> None:
        self.desk.focus = self.view.grid.cell_key(row, column) or self.desk.focus
        # One of four cells is as often selected to type in it, so there the rows are only offered.
        evaluation = self.desk.evaluation
        has_rows = evaluation.has_rows and not evaluation.what_if and MANY_CLASS.covers(evaluation)
        self.desk.choose_rows(RowChoice(cell=self.view.grid.classes_at(row, column)), show=has_rows)

    def _confusion_chosen(self, row: int, _: int) -> None:
        actual, predicted, _ = largest_confusions(self.desk.evaluation.matrix, MOST_CONFUSIONS)[row]
        self.view.go_to(*self.view.grid.place_of(actual, predicted))
        self.desk.choose_rows(RowChoice(cell=(actual, predicted)), show=self.desk.evaluation.has_rows)

    def _find(self, text: str) -> None:
        keys, wanted = [label_key(name) for name in self.view.grid.names], label_key(text)
        matches = [place for place, key in enumerate(keys) if wanted in key]
        if matches:
            place = min(matches, key=lambda place: len(keys[place]))
            self.view.go_to(place, place)
            self.view.setFocus()
            self.desk.choose_rows(RowChoice(cell=self.view.grid.classes_at(place, place)))
        else:
            self._refuse(InputError(msg("No class has “{text}” in its name.", text=text)))

    def _header_opened(self, section: int) -> None:
        evaluation, grid = self.desk.evaluation, self.view.grid
        if section < grid.size and edits.is_typed_table(evaluation):
            self.rename(int(grid.order[section]))
        elif section < grid.size and MANY_CLASS.covers(evaluation):
            self.desk.apply(edits.set_positive, evaluation.classes[grid.order[section]])

    def rename(self, index: int) -> None:
        rename = partial(self.desk.apply, edits.rename_class, index, failed=self._refuse)
        ask_text(self, tr("Name of the class"), self.desk.evaluation.classes[index], rename)

    def offer_classes(self, menu: QMenu) -> None:
        """Among many classes, for the one whose row holds the current cell."""
        evaluation, grid, desk = self.desk.evaluation, self.view.grid, self.desk
        table = edits.is_typed_table(evaluation)
        places = (
            (0, 1) if TWO_CLASS.covers(evaluation) else (min(grid.size - 1, max(0, self.view.currentIndex().row())),)
        )
        for place in places:
            index, name = int(grid.order[place]), grid.names[place]
            entry(menu, tr("Rename “{name}”…", name=name), partial(self.rename, index), enabled=table)
            if MANY_CLASS.covers(evaluation):
                entry(
                    menu,
                    tr("Remove “{name}”", name=name),
                    partial(desk.apply, edits.remove_class, index),
                    enabled=table,
                )
                entry(
                    menu,
                    tr("Judge “{name}” against the rest", name=name),
                    partial(desk.apply, edits.set_positive, evaluation.classes[index]),
                )
        if TWO_CLASS.covers(evaluation) and not evaluation.against_rest:
            entry(menu, tr("Swap the classes"), partial(desk.apply, edits.set_positive, evaluation.classes[1]))
        entry(menu, tr("Add a class"), partial(desk.apply, edits.add_class), enabled=table)

    def _context_menu(self, point: QPoint) -> None:
        menu, index = QMenu(self), self.view.cell_under(point)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.view.counts.is_count(index) and self.desk.evaluation.has_rows:
            choice = RowChoice(cell=self.view.grid.classes_at(index.row(), index.column()))
            entry(menu, tr("Show these rows"), partial(self.desk.choose_rows, choice, True))
        entry(menu, tr("Copy"), self.view.copy)
        entry(menu, tr("Paste"), self.view.paste)
        menu.addSeparator()
        self.offer_classes(menu)
        menu.popup(self.view.viewport().mapToGlobal(point))
