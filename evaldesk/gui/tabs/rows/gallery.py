"""The listed rows as a grid of thumbnails."""

import math
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.pictures import Pictures
from evaldesk.gui.tabs.rows.model import RowsModel
from evaldesk.gui.widgets.copying_table import CENTRE, Index, Role
from evaldesk.gui.widgets.painted_table import PaintedTable, ShapedModel, write
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.messages import tr
from evaldesk.present.scopes import MANY_CLASS
from evaldesk.present.text import numbers
from evaldesk.present.text.rows import ListedRow

_SIDE = 72  # pixels, of a thumbnail
_TILE_WIDTH = 92
_MOST_KEPT = 600
_MOST_TILES = 100_000  # Qt's header takes memory for each line of them


def _caption(row: ListedRow) -> str:
    if MANY_CLASS.covers(row.evaluation):
        return f"{row.truth} → {row.predicted or '?'}"
    return row.outcome if row.score is None else f"{row.outcome} {numbers.decimal(row.score)}"


class _Tiles(ShapedModel):
    """The rows of a listing, wrapped into lines."""

    def __init__(self, rows: RowsModel) -> None:
        super().__init__()
        self._listed = rows

    @property
    def count(self) -> int:
        return min(_MOST_TILES, self._listed.rowCount())

    def wrap(self, across: int) -> None:
        with self.changing(math.ceil(self.count / across), across):
            pass

    def place_of(self, index: Index) -> int:
        return index.row() * self.columnCount() + index.column()

    def index_of(self, place: int) -> QModelIndex:
        return self.index(*divmod(place, max(1, self.columnCount())))

    def row_at(self, index: Index) -> ListedRow | None:
        place = self.place_of(index)
        return self._listed.row(place) if index.isValid() and place < self.count else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row = self.row_at(index) if role == Role.DisplayRole else None
        return _caption(row) if row else None


class Gallery(PaintedTable):
    def __init__(self, desk: Desk, rows: RowsModel) -> None:
        self._tiles = _Tiles(rows)
        super().__init__(self._tiles, tr("Pictures"))
        self._desk = desk
        self._small = scaled(self.font(), 0.88)
        self.pictures = Pictures(desk.workers, self, math.ceil(_SIDE * self.devicePixelRatioF()), _MOST_KEPT)
        self.pictures.arrived.connect(self.viewport().update)
        self.setObjectName("rows_gallery")
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.horizontalHeader().hide()
        self.horizontalHeader().setDefaultSectionSize(_TILE_WIDTH)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_SIDE + self.fontMetrics().height() + 8)
        self.pressed.connect(self._read)
        rows.modelReset.connect(self._start_over)

    def _start_over(self) -> None:
        self._wrap()
        self.scrollToTop()

    def _wrap(self) -> None:
        self._tiles.wrap(max(1, self.viewport().width() // _TILE_WIDTH))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._wrap()

    def draw(self) -> None:
        row = self._desk.row
        self.setCurrentIndex(self._tiles.index_of(row.place) if row else QModelIndex())
        self.viewport().update()

    def currentChanged(
        self, current: QModelIndex | QPersistentModelIndex, previous: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().currentChanged(current, previous)
        self._read(current)

    def _read(self, index: Index) -> None:
        row = self._tiles.row_at(index)
        if row and row is not self._desk.row:
            self._desk.read_row(row)

    def moveCursor(self, action: QAbstractItemView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        """Left and right go on into the next line, and no key goes past the last picture."""
        steps = {self.CursorAction.MoveLeft: -1, self.CursorAction.MoveRight: 1}.get(action)
        current = self.currentIndex()
        if steps and current.isValid():
            place = self._tiles.place_of(current) + steps
        else:
            place = self._tiles.place_of(super().moveCursor(action, held))
        return self._tiles.index_of(max(0, min(place, self._tiles.count - 1)))

    def paint_cells(self, painter: QPainter) -> None:
        painter.setFont(self._small)
        places = ((line, column) for line in self.rows_in_view() for column in self.columns_in_view())
        tiles = [(self.cell_rect(*place), self._tiles.row_at(self._tiles.index(*place))) for place in places]
        for rect, row in tiles:
            if row:
                self._paint_tile(painter, rect, row)
        self.pictures.want([path for _, row in tiles if row and (path := row.picture)])

    def _paint_tile(self, painter: QPainter, rect: QRect, row: ListedRow) -> None:
        if self._desk.row and self._desk.row.place == row.place:
            painter.setPen(QPen(color("accent"), 1.5))
            painter.setBrush(color("info"))
            painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 5, 5)
        square = QRect(rect.center().x() - _SIDE // 2, rect.top() + 5, _SIDE, _SIDE)
        self.pictures.paint(painter, square, row.picture)
        write(painter, rect.adjusted(0, _SIDE + 5, 0, -2), _caption(row), self._small, row.color, CENTRE, padding=2)

    def copy(self) -> None:
        """The path of the selected picture."""
        if self._desk.row and self._desk.row.picture:
            QGuiApplication.clipboard().setText(str(self._desk.row.picture))
