"""The grid of two classes: four cards, or six with a second line, each in its cell's colour."""

from itertools import product
from typing import ClassVar

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen

from evaldesk.gui.grid.look import GridLayout, Room, fitted, names_along, ring_current_cell
from evaldesk.gui.widgets.copying_table import CENTRE, LEFT, RIGHT
from evaldesk.gui.widgets.painted_table import PaintedTable, write
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.messages import tr
from evaldesk.present.grid import Grid
from evaldesk.present.text.explanations import emphasis
from evaldesk.present.text.names import CELL_NICKNAMES
from evaldesk.workspace.edits.counts import is_blank

_TWO_LINES, _THREE_LINES = 2.6, 3.4  # the height that they take, in small lines


class CardsLook:
    zooms: ClassVar[bool] = False
    heading_scale: ClassVar[float] = 1.0
    side_alignment: ClassVar[Qt.AlignmentFlag] = LEFT

    def caption(self, grid: Grid) -> str:
        return ""

    def heading(self, grid: Grid, place: int, orientation: Qt.Orientation) -> str:
        of_actual = Qt.Orientation.Horizontal if grid.evaluation.view.transposed else Qt.Orientation.Vertical
        actual, predicted = _axis_words(grid.evaluation.view.clinical)
        names = names_along(grid, orientation)
        if len(names) == 3 and place == 1 and not grid.evaluation.view.clinical:
            return tr("Sent to\nreview")
        return f"{actual if orientation == of_actual else predicted}\n{names[place]}"

    def layout(self, room: Room) -> GridLayout:
        side_width = room.side_width(*_axis_words(room.clinical))
        top_height = 2 * room.line_height + 4
        totals = QSize(room.totals_width, room.line_height + 6)
        for_cards = room.size - totals - QSize(side_width, top_height)
        rows, columns = room.shape
        return GridLayout(
            QSize(for_cards.width() // columns, for_cards.height() // rows), totals, side_width, top_height
        )

    def editing_place(self, cell: QRect, font: QFont) -> tuple[QRect, QFont]:
        card = cell.adjusted(2, 2, -2, -2)
        return _count_place(card, font).adjusted(4, 0, -4, 0), _count_font(card, font)

    def paint(self, painter: QPainter, view: PaintedTable, grid: Grid, focus: str | None) -> None:
        strengths = emphasis(focus) or {}
        blank = is_blank(grid.evaluation)
        for row, column in product(range(grid.shape[0] + 1), range(grid.shape[1] + 1)):
            rect = view.cell_rect(row, column).adjusted(2, 2, -2, -2)
            if key := grid.cell_key(row, column):
                faded = strengths.get(key, 1.0) < 0.5
                lit = strengths.get(key) == 1
                painter.setOpacity(0.45 if faded else 1.0)
                dashes = Qt.PenStyle.DashLine if grid.evaluation.what_if else Qt.PenStyle.SolidLine
                painter.setPen(QPen(color(key), 2.5 if lit else 1, dashes))
                painter.setBrush(color(key, round(grid.tint(row, column), 2)))
                painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
                count = None if blank else grid.text(row, column)
                _write_card(
                    painter, rect, view.font(), key, count, grid.change(row, column), grid.footnote(row, column)
                )
                painter.setOpacity(1.0)
            else:
                _write_total(painter, rect, view.font(), grid, row, column)
        if view.hasFocus():
            ring_current_cell(painter, view, radius=7)


def _axis_words(clinical: bool) -> tuple[str, str]:
    """For the actual class, and for the predicted one."""
    return (tr("Reference"), tr("Test result")) if clinical else (tr("Actually"), tr("Predicted"))


def _is_large(card: QRect, font: QFont) -> bool:
    return card.height() > 5 * QFontMetrics(font).height()


def _count_font(card: QRect, font: QFont) -> QFont:
    return scaled(font, 2.4 if _is_large(card, font) else 1.55, bold=True)


def _count_place(card: QRect, font: QFont) -> QRect:
    """A little below the middle, clear of the card's heading."""
    place = QRect(0, 0, card.width(), QFontMetrics(_count_font(card, font)).height() + 6)
    place.moveCenter(card.center())
    return place.translated(0, QFontMetrics(font).height() // 3)


def _write_card(
    painter: QPainter, rect: QRect, font: QFont, key: str, count: str | None, change: str, note: str
) -> None:
    """With no count, it asks for one. The `note`, its money or its rows, stands under it or in the heading."""
    small = font if _is_large(rect, font) else scaled(font, 0.85)
    metrics = QFontMetrics(small)
    line = metrics.height()
    if count and rect.height() < _TWO_LINES * line:
        _write_low_card(painter, rect, font, f"{key.upper()} · {note or CELL_NICKNAMES[key]}", count)
        return
    has_third_line = rect.height() >= _THREE_LINES * line
    if note and not has_third_line:
        headings = [f"{key.upper()} · {note}", note]
    else:
        headings = [f"{key.upper()} · {CELL_NICKNAMES[key]}"]
    heading = next((each for each in headings if metrics.horizontalAdvance(each) <= rect.width() - 14), key.upper())
    first_line = QRect(rect.left(), rect.top() + 3, rect.width(), line)
    last_line = QRect(rect.left(), rect.bottom() - line - 1, rect.width(), line)
    painter.setFont(small)
    write(painter, first_line, heading, "muted", LEFT, padding=7)
    write(painter, last_line, change, "what_if", RIGHT, padding=7)
    if count is None:
        write(painter, _count_place(rect, font), tr("Type a count"), "muted", CENTRE)
    elif note and has_third_line:
        painter.setFont(fitted(small, note, rect.width() - 12))
        write(painter, last_line, note, "muted", CENTRE, padding=0)
        between_lines = _count_font(rect, font) if _is_large(rect, font) else scaled(font, 1.35, bold=True)
        painter.setFont(fitted(between_lines, count, rect.width() - 12))
        write(painter, rect.translated(0, 1), count, "ink", CENTRE, padding=0)
    else:
        painter.setFont(fitted(_count_font(rect, font), count, rect.width() - 12))
        write(painter, _count_place(rect, font), count, "ink", CENTRE, padding=0)


def _write_low_card(painter: QPainter, rect: QRect, font: QFont, heading: str, count: str) -> None:
    """The count stands beside its heading, which shrinks to the cell's letters."""
    painter.setFont(fitted(scaled(font, 1.3, bold=True), count, rect.width() * 2 // 3))
    write(painter, rect, count, "ink", RIGHT, padding=7)
    room = rect.width() - painter.fontMetrics().horizontalAdvance(count) - 20
    painter.setFont(scaled(font, 0.85))
    fits = painter.fontMetrics().horizontalAdvance(heading) <= room
    write(painter, rect, heading if fits else heading[:2], "muted", LEFT, padding=7)


def _write_total(painter: QPainter, rect: QRect, font: QFont, grid: Grid, row: int, column: int) -> None:
    """In a what-if, a column's total has its change beside it, and a row's has it underneath."""
    text = grid.text(row, column)
    change = grid.change(row, column)
    if change and column != grid.shape[1]:
        text = f"{text} ({change})"
    painter.setFont(fitted(font, text, rect.width()))
    write(painter, rect, text, "muted", CENTRE, padding=0)
    if change and row != grid.shape[0]:
        painter.setFont(scaled(font, 0.85))
        write(painter, rect.translated(0, QFontMetrics(font).height()), change, "what_if", CENTRE, padding=0)
