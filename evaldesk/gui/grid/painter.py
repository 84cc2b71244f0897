"""Paints the grid: four cards for two classes, and a heat map for more."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QWidget

from evaldesk.gui.grid.model import GridModel
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.painted_table import CENTRE, LEFT, RIGHT, PaintedTable, write
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.present.figures.palette import heat_colors
from evaldesk.present.grid import Grid
from evaldesk.present.text.explanations import emphasis
from evaldesk.present.text.names import CELL_NICKNAMES

SMALLEST_WRITTEN = 18  # pixels; a smaller cell has only its colour


def _fitted(font: QFont, text: str, width: int) -> QFont:
    needed = QFontMetrics(font).horizontalAdvance(text)
    return font if needed <= width else scaled(font, 0.96 * max(1, width) / needed, font.bold())


def paint_cards(painter: QPainter, view: PaintedTable, grid: Grid, focus: str | None) -> None:
    lit, font = emphasis(focus), view.font()
    small, large = scaled(font, 0.85), scaled(font, 1.55, bold=True)
    for row, column in np.ndindex(3, 3):
        rect, key = view.cell_rect(row, column).adjusted(2, 2, -2, -2), grid.cell_key(row, column)
        text, change = grid.text(row, column), grid.change(row, column)
        if key is None:
            text = f"{text} ({change})" if change and row == 2 != column else text
            painter.setFont(_fitted(font, text, rect.width()))
            write(painter, rect, text, "muted", CENTRE, 0)
            if change and row < 2:
                painter.setFont(small)
                write(painter, rect.translated(0, QFontMetrics(font).height()), change, "what_if", CENTRE, 0)
            continue
        strength = lit[key] if lit else 1.0
        painter.setOpacity(0.45 if strength < 0.5 else 1.0)
        dashes = Qt.PenStyle.DashLine if grid.evaluation.what_if else Qt.PenStyle.SolidLine
        painter.setPen(QPen(color(key), 2.5 if lit and strength == 1 else 1, dashes))
        painter.setBrush(color(key, round(grid.tint(row, column), 2)))
        painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        line = QFontMetrics(small).height()
        painter.setFont(small)
        heading = f"{key.upper()} · {CELL_NICKNAMES[key]}"
        if QFontMetrics(small).horizontalAdvance(heading) > rect.width() - 14:
            heading = key.upper()
        write(painter, QRect(rect.left(), rect.top() + 3, rect.width(), line), heading, "muted", LEFT, 7)
        write(painter, QRect(rect.left(), rect.bottom() - line - 1, rect.width(), line), change, "what_if", RIGHT, 7)
        painter.setFont(_fitted(large, text, rect.width() - 8))
        write(painter, rect.adjusted(0, line // 2, 0, 0), text, "ink", CENTRE, 0)
        painter.setOpacity(1.0)


def paint_heat(painter: QPainter, target: QRect, grid: Grid, rows: range, columns: range) -> None:
    block = -(-len(rows) // max(1, target.height() // 2)) if target.height() < 2 * len(rows) else 1
    pixels = np.ascontiguousarray(heat_colors(grid.shades(rows, columns, block), theme.palette()))
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBX8888)
    painter.drawImage(QRectF(target), image, QRectF(0, 0, len(columns) / block, len(rows) / block))


def paint_many(painter: QPainter, view: PaintedTable, grid: Grid, rows: range, columns: range) -> None:
    size = grid.size
    inner_rows, inner_columns = (range(each.start, min(each.stop, size)) for each in (rows, columns))
    if not inner_rows or not inner_columns:
        return
    first = view.cell_rect(inner_rows[0], inner_columns[0])
    area = first.united(view.cell_rect(inner_rows[-1], inner_columns[-1]))
    paint_heat(painter, area, grid, inner_rows, inner_columns)
    if first.height() < SMALLEST_WRITTEN:
        return
    for step in range(len(inner_rows) + 1):
        painter.fillRect(area.left(), area.top() + step * first.height(), area.width(), 1, color("rule", 0.6))
    for step in range(len(inner_columns) + 1):
        painter.fillRect(area.left() + step * first.width(), area.top(), 1, area.height(), color("rule", 0.6))
    widest = grid.text(size, size) if grid.evaluation.view.shares == "counts" else "00.0%"
    painter.setFont(_fitted(scaled(view.font(), 0.92), widest[: max(2, len(widest) - 2)], first.width() - 2))
    shades = grid.shades(inner_rows, inner_columns)
    light_on_dark = theme.color("card").lightness() > 128
    for down, across in np.argwhere(shades).tolist():
        rect = first.translated(across * first.width(), down * first.height())
        place = inner_rows[down], inner_columns[across]
        strong = abs(shades[down, across]) > (0.7 if light_on_dark else 0.8)
        painter.setPen(color("card" if strong else "ink"))
        painter.drawText(rect, CENTRE | Qt.TextFlag.TextDontClip, grid.text(*place))
    totals = [(size, column) for column in columns] * (size in rows) + [(row, size) for row in inner_rows] * (
        size in columns
    )
    painter.setPen(color("muted"))
    for place in totals:
        painter.drawText(view.cell_rect(*place), CENTRE | Qt.TextFlag.TextDontClip, grid.text(*place))
    if grid.evaluation.what_if:
        painter.setPen(QPen(color("what_if"), 2))
        for actual, predicted in np.argwhere(grid.evaluation.matrix.counts != grid.evaluation.observed.counts)[
            :400
        ].tolist():
            painter.drawRect(view.cell_rect(*grid.place_of(actual, predicted)).adjusted(1, 1, -1, -1))


class GridHeader(QHeaderView):
    """Class names in plain text, turned upright where the columns are too narrow for them."""

    def __init__(self, orientation: Qt.Orientation, model: GridModel, parent: QWidget) -> None:
        super().__init__(orientation, parent)
        self._model = model
        self.upright = False
        self.setMinimumSectionSize(1)
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        of_rows = self.orientation() == Qt.Orientation.Vertical
        lines = self._model.heading(section, of_rows).split("\n")
        font = self.font() if self._model.grid.size == 2 else scaled(self.font(), 0.88)
        painter.setFont(font)
        side = CENTRE if not of_rows else LEFT if len(lines) > 1 or self._model.grid.size == 2 else RIGHT
        if self.upright:
            painter.translate(rect.left(), rect.bottom())
            painter.rotate(-90)
            rect, side = QRect(0, 0, rect.height(), rect.width()), LEFT
        height = QFontMetrics(font).height()
        top = rect.center().y() - height * len(lines) // 2
        for index, line in enumerate(lines):
            role = "ink" if index == len(lines) - 1 and section < self._model.grid.size else "muted"
            write(painter, QRect(rect.left(), top + index * height, rect.width(), height), line, role, side, 2)
