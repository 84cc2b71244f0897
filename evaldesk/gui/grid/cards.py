"""The grid of two classes: four cards, or six with a second line, each in its cell's colour."""

from functools import lru_cache
from itertools import product
from typing import ClassVar

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPen

from evaldesk.gui.grid.look import GridLayout, Room, fitted, names_along, ring_current_cell
from evaldesk.gui.widgets.copying_table import CENTRE, LEFT, RIGHT
from evaldesk.gui.widgets.painted_table import PaintedTable, Span, write
from evaldesk.gui.widgets.text import font_metrics, text_width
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
        card = _Card((cell.x(), cell.width()), (cell.y(), cell.height()), font)
        return card.count_place.adjusted(4, 0, -4, 0), card.count_font

    def paint(self, painter: QPainter, view: PaintedTable, grid: Grid, focus: str | None) -> None:
        strengths = emphasis(focus) or {}
        blank = is_blank(grid.evaluation)
        dashes = Qt.PenStyle.DashLine if grid.evaluation.what_if else Qt.PenStyle.SolidLine
        font = view.font()
        rows, columns = view.row_spans(), view.column_spans()
        for (row, down), (column, across) in product(enumerate(rows), enumerate(columns)):
            card = _card_in(across, down, font)
            if key := grid.cell_key(row, column):
                faded = strengths.get(key, 1.0) < 0.5
                lit = strengths.get(key) == 1
                painter.setOpacity(0.45 if faded else 1.0)
                painter.setPen(QPen(color(key), 2.5 if lit else 1, dashes))
                painter.setBrush(color(key, round(grid.tint(row, column), 2)))
                painter.drawRoundedRect(card.border, 6, 6)
                count = None if blank else grid.text(row, column)
                _write_card(painter, card, key, count, grid.change(row, column), grid.footnote(row, column))
                painter.setOpacity(1.0)
            else:
                _write_total(painter, card, grid, row, column)
        if view.hasFocus():
            ring_current_cell(painter, view, radius=7)


def _axis_words(clinical: bool) -> tuple[str, str]:
    """For the actual class, and for the predicted one."""
    return (tr("Reference"), tr("Test result")) if clinical else (tr("Actually"), tr("Predicted"))


class _Card:
    """Where things stand in a cell, and in what type."""

    def __init__(self, across: Span, down: Span, font: QFont) -> None:
        self.rect = rect = QRect(across[0], down[0], across[1], down[1]).adjusted(2, 2, -2, -2)
        self.border = QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5)
        self.width = rect.width()
        self.font = font
        is_large = rect.height() > 5 * font_metrics(font).height()
        self.small = font if is_large else scaled(font, 0.85)
        line = font_metrics(self.small).height()
        self.lines = rect.height() / line
        self.first_line = QRect(rect.left(), rect.top() + 3, self.width, line)
        self.last_line = QRect(rect.left(), rect.bottom() - line - 1, self.width, line)
        self.count_font = scaled(font, 2.4 if is_large else 1.55, bold=True)
        self.count_font_between_lines = self.count_font if is_large else scaled(font, 1.35, bold=True)
        # A little below the middle, clear of the heading.
        self.count_place = QRect(0, 0, self.width, font_metrics(self.count_font).height() + 6)
        self.count_place.moveCenter(rect.center())
        self.count_place.translate(0, font_metrics(font).height() // 3)


_card_in = lru_cache(maxsize=64)(_Card)


def _write_card(painter: QPainter, card: _Card, key: str, count: str | None, change: str, note: str) -> None:
    """With no count, it asks for one. The `note`, its money or its rows, stands under it or in the heading."""
    if count and card.lines < _TWO_LINES:
        _write_low_card(painter, card, f"{key.upper()} · {note or CELL_NICKNAMES[key]}", count)
        return
    has_third_line = card.lines >= _THREE_LINES
    if note and not has_third_line:
        headings = [f"{key.upper()} · {note}", note]
    else:
        headings = [f"{key.upper()} · {CELL_NICKNAMES[key]}"]
    heading = next((each for each in headings if text_width(card.small, each) <= card.width - 14), key.upper())
    write(painter, card.first_line, heading, card.small, "muted", LEFT, padding=7)
    write(painter, card.last_line, change, card.small, "what_if", RIGHT, padding=7)
    room = card.width - 12
    if count is None:
        write(painter, card.count_place, tr("Type a count"), card.small, "muted", CENTRE)
    elif note and has_third_line:
        write(painter, card.last_line, note, fitted(card.small, note, room), "muted", CENTRE, padding=0)
        font = fitted(card.count_font_between_lines, count, room)
        write(painter, card.rect.translated(0, 1), count, font, "ink", CENTRE, padding=0)
    else:
        write(painter, card.count_place, count, fitted(card.count_font, count, room), "ink", CENTRE, padding=0)


def _write_low_card(painter: QPainter, card: _Card, heading: str, count: str) -> None:
    """The count stands beside its heading, which shrinks to the cell's letters."""
    bold = fitted(scaled(card.font, 1.3, bold=True), count, card.width * 2 // 3)
    write(painter, card.rect, count, bold, "ink", RIGHT, padding=7)
    small = scaled(card.font, 0.85)
    fits = text_width(small, heading) <= card.width - text_width(bold, count) - 20
    write(painter, card.rect, heading if fits else heading[:2], small, "muted", LEFT, padding=7)


def _write_total(painter: QPainter, card: _Card, grid: Grid, row: int, column: int) -> None:
    """In a what-if, a column's total has its change beside it, and a row's has it underneath."""
    text = grid.text(row, column)
    change = grid.change(row, column)
    if change and column != grid.shape[1]:
        text = f"{text} ({change})"
    write(painter, card.rect, text, fitted(card.font, text, card.width), "muted", CENTRE, padding=0)
    if change and row != grid.shape[0]:
        underneath = card.rect.translated(0, font_metrics(card.font).height())
        write(painter, underneath, change, scaled(card.font, 0.85), "what_if", CENTRE, padding=0)
