"""The grid of two classes: four cards, each in its cell's colour."""

from itertools import product
from typing import ClassVar

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from evaldesk.gui.grid.look import GridLayout, Room, fitted, ring_current_cell
from evaldesk.gui.widgets.copying_table import CENTRE, LEFT, RIGHT
from evaldesk.gui.widgets.painted_table import PaintedTable, write
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.messages import tr
from evaldesk.present.grid import Grid
from evaldesk.present.text.explanations import emphasis
from evaldesk.present.text.names import CELL_NICKNAMES

_TOTALS = 2  # their row, and their column


class CardsLook:
    zooms: ClassVar[bool] = False
    heading_scale: ClassVar[float] = 1.0
    side_alignment: ClassVar[Qt.AlignmentFlag] = LEFT

    def caption(self, grid: Grid) -> str:
        return ""

    def heading(self, grid: Grid, place: int, orientation: Qt.Orientation) -> str:
        of_actual = Qt.Orientation.Horizontal if grid.evaluation.view.transposed else Qt.Orientation.Vertical
        axis = tr("Actually") if orientation == of_actual else tr("Predicted")
        return f"{axis}\n{grid.names[place]}"

    def layout(self, room: Room) -> GridLayout:
        side_width = room.side_width(tr("Actually"), tr("Predicted"))
        top_height = 2 * room.line_height + 4
        totals = QSize(room.totals_width, room.line_height + 6)
        for_cards = room.size - totals - QSize(side_width, top_height)
        return GridLayout(QSize(for_cards.width() // 2, for_cards.height() // 2), totals, side_width, top_height)

    def paint(self, painter: QPainter, view: PaintedTable, grid: Grid, focus: str | None) -> None:
        strengths = emphasis(focus) or {}
        for row, column in product(range(_TOTALS + 1), repeat=2):
            rect = view.cell_rect(row, column).adjusted(2, 2, -2, -2)
            if key := grid.cell_key(row, column):
                faded = strengths.get(key, 1.0) < 0.5
                lit = strengths.get(key) == 1
                painter.setOpacity(0.45 if faded else 1.0)
                dashes = Qt.PenStyle.DashLine if grid.evaluation.what_if else Qt.PenStyle.SolidLine
                painter.setPen(QPen(color(key), 2.5 if lit else 1, dashes))
                painter.setBrush(color(key, round(grid.tint(row, column), 2)))
                painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
                _write_card(painter, rect, view.font(), key, grid.text(row, column), grid.change(row, column))
                painter.setOpacity(1.0)
            else:
                _write_total(painter, rect, view.font(), grid, row, column)
        if view.hasFocus():
            ring_current_cell(painter, view, radius=7)


def _write_card(painter: QPainter, rect: QRect, font: QFont, key: str, count: str, change: str) -> None:
    small = scaled(font, 0.85)
    metrics = QFontMetrics(small)
    line = metrics.height()
    heading = f"{key.upper()} · {CELL_NICKNAMES[key]}"
    if metrics.horizontalAdvance(heading) > rect.width() - 14:
        heading = key.upper()
    first_line = QRect(rect.left(), rect.top() + 3, rect.width(), line)
    last_line = QRect(rect.left(), rect.bottom() - line - 1, rect.width(), line)
    painter.setFont(small)
    write(painter, first_line, heading, "muted", LEFT, padding=7)
    write(painter, last_line, change, "what_if", RIGHT, padding=7)
    painter.setFont(fitted(scaled(font, 1.55, bold=True), count, rect.width() - 8))
    write(painter, rect.adjusted(0, line // 2, 0, 0), count, "ink", CENTRE, padding=0)


def _write_total(painter: QPainter, rect: QRect, font: QFont, grid: Grid, row: int, column: int) -> None:
    """In a what-if, a column's total has its change beside it, and a row's has it underneath."""
    text = grid.text(row, column)
    change = grid.change(row, column)
    if change and column != _TOTALS:
        text = f"{text} ({change})"
    painter.setFont(fitted(font, text, rect.width()))
    write(painter, rect, text, "muted", CENTRE, padding=0)
    if change and row != _TOTALS:
        painter.setFont(scaled(font, 0.85))
        write(painter, rect.translated(0, QFontMetrics(font).height()), change, "what_if", CENTRE, padding=0)
