"""A listing of rows as a Qt model, which fetches only the rows that are looked at."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from evaldesk.core.data.confusion import Cells
from evaldesk.errors import InputError
from evaldesk.gui.widgets.copying_table import LEFT, RIGHT, ROOT, Index, Role
from evaldesk.gui.widgets.text import tip
from evaldesk.gui.widgets.text_table import INDENT, LONG_TEXT
from evaldesk.gui.widgets.theme import color
from evaldesk.messages import tr
from evaldesk.present.text import numbers
from evaldesk.workspace.evaluation.rows import Listing

_BLOCK = 128  # rows that are fetched together
_MOST_BLOCKS = 16
_LONGEST_TEXT = 400
_OUTCOME_COLORS = {key.upper(): f"{key}_text" for key in Cells._fields}


def cell_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        return f"{cell:.8g}"
    return " ".join(str(cell)[:_LONGEST_TEXT].split())


def _side(cell: object) -> Qt.AlignmentFlag:
    return RIGHT if isinstance(cell, int | float) else LEFT


def _tooltip(cell: object) -> str:
    text = cell_text(cell)
    return tip(text) if len(text) > LONG_TEXT else ""


# What each role is, given a cell. Only the first column has a colour.
_ROLES: dict[int, Callable[[object], object]] = {
    Role.DisplayRole: cell_text,
    Role.TextAlignmentRole: _side,
    Role.DecorationRole: lambda cell: INDENT if _side(cell) == LEFT else None,
    Role.ForegroundRole: lambda cell: color(_OUTCOME_COLORS.get(cell_text(cell), "ink")),
    Role.ToolTipRole: _tooltip,
}


def _verdicts(found: Listing, part: slice) -> list[str]:
    """Each row's outcome, or among many classes its predicted class."""
    if len(found.classes) == 2:
        names, codes = found.outcomes(part)
    else:
        names = (*found.classes, tr("set aside"))
        codes = found.predicted[part]
    verdicts = [names[code] for code in codes.tolist()]
    if found.top_scores is None:
        return verdicts
    scores = found.top_scores[part].tolist()
    return [f"{name} ({numbers.decimal(score)})" for name, score in zip(verdicts, scores, strict=True)]


def _fetch(found: Listing, part: slice) -> list[tuple[object, ...]]:
    try:
        rows = found.source.take(found.rows[part])
    except InputError:  # the file has changed, which the window is about to say
        rows = [(None,) * len(found.columns)] * len(found.rows[part])
    return [(verdict, *cells) for verdict, cells in zip(_verdicts(found, part), rows, strict=True)]


class RowsModel(QAbstractTableModel):
    """The first column is the outcome at this threshold, and the file's own columns follow."""

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self.headings: list[str] = []
        self._blocks: dict[int, list[tuple[object, ...]]] = {}

    def present(self, found: Listing) -> None:
        self.beginResetModel()
        self.listing = found
        self.headings = [tr("Outcome") if len(found.classes) == 2 else tr("Predicted"), *found.columns]
        self._blocks = {}
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.listing.rows) if self.listing and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def row(self, place: int) -> tuple[object, ...]:
        assert self.listing
        block, within = divmod(place, _BLOCK)
        if block not in self._blocks:
            if len(self._blocks) > _MOST_BLOCKS:
                self._blocks.clear()
            self._blocks[block] = _fetch(self.listing, slice(block * _BLOCK, (block + 1) * _BLOCK))
        return self._blocks[block][within]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ROLES or not index.isValid():
            return None
        column = index.column()
        if role == Role.ForegroundRole and column > 0:
            return None
        return _ROLES[role](self.row(index.row())[column])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not self.listing:
            return None
        if role == Role.TextAlignmentRole:
            return _side(self.row(0)[section]) if self.rowCount() else LEFT
        return self.headings[section] if role == Role.DisplayRole else None
