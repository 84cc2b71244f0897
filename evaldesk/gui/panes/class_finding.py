"""Two ways to a cell among many classes: by a class's name, and from the list of the largest confusions."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QMenu

from evaldesk.core.data.class_order import largest_confusions
from evaldesk.core.data.labels import label_key
from evaldesk.errors import InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.grid.view import GridView
from evaldesk.gui.panes.class_menu import ClassMenu
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.widgets.controls import TextField, button
from evaldesk.gui.widgets.layouts import across
from evaldesk.gui.widgets.table_view import TableView
from evaldesk.messages import msg, tr
from evaldesk.present.tables.classes import MOST_CONFUSIONS, confusions_table
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice

_NARROWEST = 200  # pixels
_BESIDE_NAMES = 84  # the counts, the padding and the scroll bar


class ClassSearch(QFrame):
    """A field that goes to a class's own cell, and the buttons that zoom the grid."""

    def __init__(self, desk: Desk, grid_view: GridView) -> None:
        super().__init__()
        self._desk = desk
        self._grid_view = grid_view
        field = TextField(tr("Find a class"), self._find, width=130, hint=tr("Find a class"))
        zoom_out = button(tr("Zoom out"), lambda: grid_view.zoom(-1), icon="minus")
        zoom_in = button(tr("Zoom in"), lambda: grid_view.zoom(+1), icon="plus")
        self.setLayout(across(field, zoom_out, zoom_in, spacing=2))

    def _find(self, text: str) -> None:
        grid = self._grid_view.grid
        wanted = label_key(text)
        keys = [label_key(name) for name in grid.names]
        matches = [key for key in keys if wanted in key]
        if not matches:
            self._desk.refused.emit(InputError(msg("No class has “{text}” in its name.", text=text)))
            return
        place = keys.index(min(matches, key=len))
        self._grid_view.go_to(place, place)
        self._grid_view.setFocus()
        self._desk.choose_rows(RowChoice(cell=grid.classes_at(place, place)))


class Confusions(Pane):
    def __init__(self, desk: Desk, grid_view: GridView, classes: ClassMenu) -> None:
        super().__init__(desk)
        self._grid_view = grid_view
        self._classes = classes
        self._view = TableView(tr("Largest confusions"), self._go_to)
        self._view.setObjectName("confusions_table")
        self._view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._view.customContextMenuRequested.connect(self._context_menu)
        self.setLayout(across(self._view))

    def _context_menu(self, point: QPoint) -> None:
        if (row := self._view.indexAt(point).row()) < 0:
            return
        actual, predicted, _ = largest_confusions(self.desk.evaluation.matrix, MOST_CONFUSIONS)[row]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._classes.offer_merge(menu, actual, predicted)
        menu.popup(self._view.viewport().mapToGlobal(point))

    def draw(self, evaluation: Evaluation) -> None:
        widest = max(_NARROWEST, self.window().width() // 4)
        width_of = self.fontMetrics().horizontalAdvance
        words = tr("{actual} taken for {predicted}", actual="", predicted="")
        for_names = widest - _BESIDE_NAMES - width_of(words)
        longest_name = max(5, for_names // (2 * width_of("0")))
        self._view.present(confusions_table(evaluation, longest_name), dragging=self.desk.dragging)
        self.setFixedWidth(max(_NARROWEST, min(self._view.natural_width + 12, widest)))

    def _go_to(self, row: int, _column: int) -> None:
        actual, predicted, _ = largest_confusions(self.desk.evaluation.matrix, MOST_CONFUSIONS)[row]
        place = self._grid_view.grid.place_of(actual, predicted)
        self._grid_view.go_to(*place)
        self._grid_view.cell_chosen.emit(*place)
