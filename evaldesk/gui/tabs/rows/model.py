"""A listing of rows as a Qt model, which fetches only the rows that are looked at."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from evaldesk.errors import InputError
from evaldesk.gui.widgets.copying_table import LEFT, RIGHT, ROOT, Index, Role
from evaldesk.gui.widgets.text_table import INDENT
from evaldesk.gui.widgets.theme import color
from evaldesk.messages import tr
from evaldesk.present.scopes import MANY_CLASS, SCORED
from evaldesk.present.text.rows import ListedRow, columns_to_read, lists_answers
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import Listing, Verdict

_BLOCK = 128  # rows that are fetched together
_MOST_BLOCKS = 16
_LONGEST_TEXT = 400


def cell_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        return f"{cell:.8g}"
    return " ".join(str(cell)[:_LONGEST_TEXT].split())


def _side(cell: object) -> Qt.AlignmentFlag:
    return RIGHT if isinstance(cell, int | float) else LEFT


class Column(NamedTuple):
    heading: str
    sorts_by: str | Verdict | None  # None: the most confident mistakes first
    cell: Callable[[ListedRow], object]


def _columns(evaluation: Evaluation, found: Listing, every_column: bool) -> list[Column]:
    """The outcome, the truth, the score and other models' answers, and then the source's own."""
    columns = [
        Column(tr("Outcome"), None, attrgetter("outcome")),
        Column(tr("Truth"), Verdict.TRUTH, attrgetter("truth")),
    ]
    many = MANY_CLASS.covers(evaluation)
    if lists_answers(evaluation):
        heading = evaluation.model_name if evaluation.models else tr("Predicted")
        columns.append(Column(heading, Verdict.PREDICTED, attrgetter("predicted")))
    if SCORED.covers(evaluation):
        columns.append(Column(tr("Top score") if many else tr("Score"), Verdict.SCORE, attrgetter("score")))
    columns += [Column(rival.name, None, partial(ListedRow.answer_of, rival=rival)) for rival in found.rivals]
    names = evaluation.loaded.columns
    places = range(len(names)) if every_column else columns_to_read(evaluation)
    return columns + [Column(names[place], names[place], partial(_own_cell, place)) for place in places]


def _own_cell(place: int, row: ListedRow) -> object:
    return row.cells[place]


_ROLES: dict[int, Callable[[object], object]] = {
    Role.DisplayRole: cell_text,
    Role.TextAlignmentRole: _side,
    Role.DecorationRole: lambda cell: INDENT if _side(cell) == LEFT else None,
}


class _Fetched(NamedTuple):
    row: ListedRow
    shown: tuple[object, ...]  # a cell for each of the model's columns


class RowsModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listing: Listing | None = None
        self.columns: list[Column] = []
        self._evaluation: Evaluation | None = None
        self._every_column = False
        self._blocks: dict[int, list[_Fetched]] = {}

    def present(self, evaluation: Evaluation, found: Listing, *, every_column: bool) -> None:
        if found is self.listing and every_column == self._every_column:
            return
        self.beginResetModel()
        self.listing = found
        self.columns = _columns(evaluation, found, every_column)
        self._evaluation = evaluation
        self._every_column = every_column
        self._blocks = {}
        self.endResetModel()

    def _fetch(self, start: int) -> list[_Fetched]:
        found = self.listing
        assert found and self._evaluation
        positions = found.rows[start : start + _BLOCK]
        try:
            taken = found.source.take(positions)
        except InputError:  # the file has changed, which the window is about to say
            taken = [(None,) * len(found.columns)] * len(positions)
        rows = (ListedRow(self._evaluation, found, place, cells) for place, cells in enumerate(taken, start))
        return [_Fetched(row, tuple(column.cell(row) for column in self.columns)) for row in rows]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.listing.rows) if self.listing and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def _fetched(self, place: int) -> _Fetched:
        block, within = divmod(place, _BLOCK)
        if block not in self._blocks:
            if len(self._blocks) > _MOST_BLOCKS:
                self._blocks.clear()
            self._blocks[block] = self._fetch(block * _BLOCK)
        return self._blocks[block][within]

    def row(self, place: int) -> ListedRow:
        return self._fetched(place).row

    def cells(self, place: int) -> tuple[object, ...]:
        return self._fetched(place).shown

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        if role in _ROLES:
            return _ROLES[role](self.cells(index.row())[index.column()])
        return color(self.row(index.row()).color) if role == Role.ForegroundRole and index.column() == 0 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not self.listing:
            return None
        if role == Role.TextAlignmentRole:
            return _side(self.cells(0)[section]) if self.rowCount() else LEFT
        return self.columns[section].heading if role == Role.DisplayRole else None
