"""The base of the two tables that are pictures: the grid, and the metrics with their bars."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from PySide6.QtCore import QAbstractTableModel, QPointF, QRect, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent

from evaldesk.gui.widgets.copying_table import CENTRE, LEFT, PADDING, RIGHT, ROOT, CopyingTable, Index
from evaldesk.gui.widgets.text import elided, font_metrics, text_width
from evaldesk.gui.widgets.theme import color

Span = tuple[int, int]  # where a row or a column starts in the view, and its size

_SHARE_BEFORE = {LEFT: 0.0, CENTRE: 0.5, RIGHT: 1.0}  # of the room that a line leaves


class ShapedModel(QAbstractTableModel):
    """Keeps the selection and the scroll position for as long as the table keeps its shape."""

    def __init__(self) -> None:
        super().__init__()
        self._rows = 0
        self._columns = 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    @contextmanager
    def changing(self, rows: int, columns: int) -> Iterator[None]:
        """Around a change of the content, which then has this shape."""
        if (rows, columns) == (self._rows, self._columns):
            yield
        else:
            self.beginResetModel()
            yield
            self._rows, self._columns = rows, columns
            self.endResetModel()
        if rows:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))


class PaintedTable(CopyingTable):
    """Paints all its cells in one go. Its model serves the keys, the editor, tooltips and screen readers."""

    def __init__(self, model: ShapedModel, name: str) -> None:
        super().__init__(model, name)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # so that nothing behind it is repainted

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), color("card"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_cells(painter)

    def paint_cells(self, painter: QPainter) -> None:
        raise NotImplementedError

    def column_spans(self) -> tuple[Span, ...]:
        columns = range(self.model().columnCount())
        return tuple((self.columnViewportPosition(column), self.columnWidth(column)) for column in columns)

    def row_spans(self) -> tuple[Span, ...]:
        return tuple((self.rowViewportPosition(row), self.rowHeight(row)) for row in range(self.model().rowCount()))

    def cell_rect(self, row: int, column: int) -> QRect:
        left = self.columnViewportPosition(column)
        top = self.rowViewportPosition(row)
        return QRect(left, top, self.columnWidth(column), self.rowHeight(row))


def write(
    painter: QPainter,
    rect: QRect,
    text: str,
    font: QFont,
    role: str,
    side: Qt.AlignmentFlag = LEFT,
    *,
    padding: int = PADDING,
) -> None:
    """One line in the colour of `role`, shortened to fit."""
    if text:
        painter.setFont(font)
        painter.setPen(color(role))
        painter.drawText(*_placed(text, font, rect.getRect(), side, padding))


@lru_cache(maxsize=256)  # most words stay where they are from one frame to the next
def _placed(
    text: str, font: QFont, rect: tuple[int, int, int, int], side: Qt.AlignmentFlag, padding: int
) -> tuple[QPointF, str]:
    """Where the line starts on its baseline, and as much of it as fits."""
    left, top, width, height = rect
    metrics = font_metrics(font)
    room = width - 2 * padding
    if text_width(font, text) > room:
        text = elided(text, metrics, room)
    spare = room - text_width(font, text)
    baseline = top + (height - metrics.height()) // 2 + metrics.ascent()
    return QPointF(left + padding + _SHARE_BEFORE[side] * spare, baseline), text
