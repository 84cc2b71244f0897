"""The confusion matrix as a Qt model, and the editor of its cells."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from evaldesk.errors import InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.grid.cards import CardsLook
from evaldesk.gui.grid.heat_map import HeatMapLook
from evaldesk.gui.grid.look import Look, names_along
from evaldesk.gui.widgets.copying_table import CENTRE, Index, Role
from evaldesk.gui.widgets.painted_table import ShapedModel
from evaldesk.gui.widgets.text import tip
from evaldesk.load.counts import parse_count
from evaldesk.messages import tr
from evaldesk.present.grid import Grid
from evaldesk.present.scopes import MANY_CLASS, ONE_TRUTH
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


def _with_typed_count(evaluation: Evaluation, cell: tuple[int, int], text: str) -> Workspace:
    return edits.set_count(evaluation, *cell, parse_count(text))


class GridModel(ShapedModel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.present(grid_of(desk.evaluation))

    def present(self, grid: Grid) -> None:
        with self.changing(grid.shape[0] + 1, grid.shape[1] + 1):
            self.grid = grid
            self.look: Look = HeatMapLook() if MANY_CLASS.covers(grid.evaluation) else CardsLook()

    def is_count(self, index: Index) -> bool:
        return index.isValid() and not self.grid.is_total(index.row(), index.column())

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        evaluation = self.grid.evaluation  # a what-if is of one line, and of one label
        is_editable = self.is_count(index) and evaluation.review is None and ONE_TRUTH.covers(evaluation)
        return usual | Qt.ItemFlag.ItemIsEditable if is_editable else usual

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        place = index.row(), index.column()
        if role == Role.DisplayRole:
            return self.grid.text(*place)
        if role == Role.EditRole:
            return self.grid.count(*place)
        if role == Role.AccessibleTextRole and self.is_count(index):
            return self.grid.describe(*place)
        if role == Role.ToolTipRole and self.is_count(index):
            return tip(self.grid.describe(*place))
        return None

    def heading(self, section: int, orientation: Qt.Orientation) -> str:
        is_total = section >= len(names_along(self.grid, orientation))
        return tr("Total") if is_total else self.look.heading(self.grid, section, orientation)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.heading(section, orientation)
        if role == Role.ToolTipRole:
            return tip(self.heading(section, orientation))
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or not self.flags(index) & Qt.ItemFlag.ItemIsEditable:
            return False
        cell = self.grid.classes_at(index.row(), index.column())
        refusals: list[InputError] = []
        self.desk.apply(_with_typed_count, cell, str(value), failed=refusals.append)
        for refusal in refusals:
            self.desk.refused.emit(refusal)
        return not refusals


class CountEditor(QStyledItemDelegate):
    """A line of text, since a spin box stops at 2³¹ and ignores the digits that a Japanese keyboard types."""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, alignment=CENTRE)
        editor.setAccessibleName(tr("Count"))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if not editor.isModified():
            editor.setText(str(round(index.data(Role.EditRole))))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        model.setData(index, editor.text())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        """It covers the count, in the count's own type."""
        model = index.model()
        assert isinstance(model, GridModel)
        # A copy, since it may be kept in a cache, and an option's own dies with it.
        area, font = model.look.editing_place(option.rect, QFont(option.font))
        editor.setFont(font)
        area.moveTo(max(0, area.left()), max(0, area.top()))
        editor.setGeometry(area)
