"""The grid of many classes: a heat map, with its numbers where the cells are large enough."""

import math
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QPen

from evaldesk.gui.grid.look import GridLayout, Room, fitted, has_room_for_name, ring_current_cell
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.copying_table import CENTRE, RIGHT
from evaldesk.gui.widgets.painted_table import PaintedTable
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.messages import tr
from evaldesk.present.figures.palette import heat_colors
from evaldesk.present.grid import Grid

SMALLEST_WRITTEN = 18  # pixels; a smaller cell has only its colour
_LARGEST_CELL = QSize(160, 96)
_SMALLEST_EDITOR = QSize(72, 26)
_MOST_OUTLINED = 400  # cells that a what-if has changed
_UNCLIPPED = CENTRE | Qt.TextFlag.TextDontClip  # a part of a number would read as another number


class HeatMapLook:
    zooms: ClassVar[bool] = True
    heading_scale: ClassVar[float] = 0.88
    side_alignment: ClassVar[Qt.AlignmentFlag] = RIGHT

    def caption(self, grid: Grid) -> str:
        rows, columns = grid.axis_names
        return tr("rows: {rows}, columns: {columns}", rows=rows, columns=columns)

    def heading(self, grid: Grid, place: int, orientation: Qt.Orientation) -> str:
        return grid.names[place]

    def layout(self, room: Room) -> GridLayout:
        classes = len(room.names)
        side_width = room.side_width()
        for_columns = room.size.width() - side_width - room.totals_width
        width = room.cell_size or min(_LARGEST_CELL.width(), for_columns // classes)
        upright = room.widest_name * self.heading_scale > width - 4
        top_height = min(side_width, room.size.height() // 4) if upright else room.line_height + 6
        for_rows = room.size.height() - top_height
        height = room.cell_size or min(width, _LARGEST_CELL.height(), for_rows // (classes + 1))
        cell = QSize(width, height)
        overview = room.cell_size is None and not has_room_for_name(cell)
        return GridLayout(cell, QSize(room.totals_width, height), side_width, top_height, upright, overview)

    def editing_place(self, cell: QRect, font: QFont) -> tuple[QRect, QFont]:
        area = QRect(cell.topLeft(), cell.size().expandedTo(_SMALLEST_EDITOR))
        area.moveCenter(cell.center())
        return area, font

    def paint(self, painter: QPainter, view: PaintedTable, grid: Grid, focus: str | None) -> None:
        rows = _without_totals(view.rows_in_view(), grid)
        columns = _without_totals(view.columns_in_view(), grid)
        if rows and columns:
            first = view.cell_rect(rows[0], columns[0])
            area = first.united(view.cell_rect(rows[-1], columns[-1]))
            paint_shades(painter, area, grid, rows, columns)
            if first.height() >= SMALLEST_WRITTEN:
                _rule(painter, area, first.size())
                painter.setFont(fitted(scaled(view.font(), 0.92), _typical_count(grid), first.width() - 2))
                _write_counts(painter, first, grid, rows, columns)
                _write_totals(painter, view, grid)
                _outline_changes(painter, view, grid)
        ring_current_cell(painter, view, radius=1)


def _without_totals(places: range, grid: Grid) -> range:
    return range(places.start, min(places.stop, grid.size))


def paint_shades(painter: QPainter, target: QRect, grid: Grid, rows: range, columns: range) -> None:
    """Cells that would be under two pixels high are merged into square blocks."""
    block = math.ceil(len(rows) / max(1, target.height() // 2))
    pixels = np.ascontiguousarray(heat_colors(grid.shades(rows, columns, block), theme.palette()))
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBX8888)
    painter.drawImage(QRectF(target), image, QRectF(0, 0, len(columns) / block, len(rows) / block))


def _rule(painter: QPainter, area: QRect, cell: QSize) -> None:
    shade = color("rule", 0.6)
    for y in range(0, area.height() + 1, cell.height()):
        painter.fillRect(area.left(), area.top() + y, area.width(), 1, shade)
    for x in range(0, area.width() + 1, cell.width()):
        painter.fillRect(area.left() + x, area.top(), 1, area.height(), shade)


def _typical_count(grid: Grid) -> str:
    """The text that the font is fitted to: two characters shorter than the grand total."""
    total = grid.text(grid.size, grid.size) if grid.evaluation.view.shares == "counts" else "00.0%"
    return total[: max(2, len(total) - 2)]


def _write_counts(painter: QPainter, first: QRect, grid: Grid, rows: range, columns: range) -> None:
    """`first` is the top left cell. Empty cells are left blank."""
    shades = grid.shades(rows, columns)
    light_theme = color("card").lightness() > 128
    too_strong_for_ink = 0.7 if light_theme else 0.8
    for down, across in np.argwhere(shades).tolist():
        rect = first.translated(across * first.width(), down * first.height())
        painter.setPen(color("card" if abs(shades[down, across]) > too_strong_for_ink else "ink"))
        painter.drawText(rect, _UNCLIPPED, grid.text(rows[down], columns[across]))


def _write_totals(painter: QPainter, view: PaintedTable, grid: Grid) -> None:
    rows = view.rows_in_view()
    columns = view.columns_in_view()
    places = []
    if grid.size in rows:
        places += [(grid.size, column) for column in columns]
    if grid.size in columns:
        places += [(row, grid.size) for row in _without_totals(rows, grid)]
    painter.setPen(color("muted"))
    for row, column in places:
        painter.drawText(view.cell_rect(row, column), _UNCLIPPED, grid.text(row, column))


def _outline_changes(painter: QPainter, view: PaintedTable, grid: Grid) -> None:
    evaluation = grid.evaluation
    if evaluation.what_if:
        changed = np.argwhere(evaluation.matrix.counts != evaluation.observed.rounded().counts)
        painter.setPen(QPen(color("what_if"), 2))
        for actual, predicted in changed[:_MOST_OUTLINED].tolist():
            painter.drawRect(view.cell_rect(*grid.place_of(actual, predicted)).adjusted(1, 1, -1, -1))
