"""A file's first rows, under a dropdown for each column's role."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from evaldesk.gui.widgets.controls import Dropdown
from evaldesk.gui.widgets.text import set_role
from evaldesk.load.loaded import Preview
from evaldesk.load.source import Reading
from evaldesk.messages import tr
from evaldesk.present.text.column_roles import ROLES, has_role

# Of a very wide file, only these columns are shown, besides those that have a role.
_FIRST_COLUMNS = 100
_LAST_COLUMNS = 10

_LONGEST_CELL = 200  # characters
# Pixels
_NARROWEST_COLUMN = 136
_WIDTH_AMONG_FEW = 200
_SCROLL_BAR_ROOM = 24


class PreviewTable(QTableWidget):
    def __init__(self, role_chosen: Callable[[str, str | None], object]) -> None:
        super().__init__()
        self.roles: dict[str, Dropdown] = {}  # by column
        self._role_chosen = role_chosen
        self._content: tuple[object, ...] = ()
        self.setAccessibleName(tr("The first rows"))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def present(self, preview: Preview, reading: Reading, control_height: int) -> None:
        content = (preview.columns, preview.rows)
        if content != self._content:
            self._content = content
            self._fill(preview, _positions_to_show(preview.columns, reading))
            self.setRowHeight(0, control_height + 4)
            self._share_width()
        self._offer_roles(reading)

    def _fill(self, preview: Preview, positions: list[int]) -> None:
        self.clear()
        self.setColumnCount(len(positions))
        self.setRowCount(len(preview.rows) + 1)
        self.setHorizontalHeaderLabels([preview.columns[position] for position in positions])
        self.roles = {}
        for column, position in enumerate(positions):
            name = preview.columns[position]
            self.roles[name] = Dropdown(tr("Role of “{column}”", column=name), partial(self._role_chosen, name))
            self.setCellWidget(0, column, self.roles[name])
            for row, cells in enumerate(preview.rows, start=1):
                self.setItem(row, column, QTableWidgetItem(cells[position][:_LONGEST_CELL]))

    def _share_width(self) -> None:
        if self.columnCount() > 3:
            width = max(_NARROWEST_COLUMN, (self.width() - _SCROLL_BAR_ROOM) // self.columnCount())
        else:
            width = _WIDTH_AMONG_FEW
        self.horizontalHeader().setDefaultSectionSize(width)

    def _offer_roles(self, reading: Reading) -> None:
        options = [(tr("(not used)"), None), *((str(name), role) for role, name in ROLES.items())]
        for column, dropdown in self.roles.items():
            current = next((role for role in ROLES if has_role(reading, column, role)), None)
            dropdown.offer(options, current)
            set_role(dropdown, "chosen" if current else "")


def _positions_to_show(columns: tuple[str, ...], reading: Reading) -> list[int]:
    used = (reading.truth, reading.predicted, reading.confidence, *reading.sampling_columns, *reading.scores)
    first_of_last = len(columns) - _LAST_COLUMNS
    return [
        position
        for position, name in enumerate(columns)
        if position < _FIRST_COLUMNS or position >= first_of_last or name in used
    ]
