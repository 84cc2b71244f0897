"""Paints a figure's marks in pixels, which keeps bars crisp and text plain."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QFont, QFontMetricsF, QImage, QLinearGradient, QPainter, QPen

from evaldesk.gui.plot.frame import Edges, PlotFrame
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.text import font_metrics, text_width
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.present.figures.description import (
    Band,
    Boxes,
    HeatMap,
    Line,
    Mark,
    Points,
    Text,
    ThresholdLine,
    Veils,
    Whiskers,
)
from evaldesk.present.figures.palette import heat_colors

_SWATCH = 14  # the length of the stroke before a name in a legend
GRIP_RADIUS = 5.5
BLUR = 3  # pixels that a mark may reach beyond its edges, by its pen and by rounding
_SMOOTH = QPainter.RenderHint.Antialiasing


def _pen(mark: Mark) -> QPen:
    guide = isinstance(mark, Line) and mark.guide
    style = Qt.PenStyle.DashLine if guide else Qt.PenStyle.SolidLine
    return QPen(color(mark.color, mark.alpha), 1.0 if guide else 1.8, style, Qt.PenCapStyle.FlatCap)


def paint_marks(painter: QPainter, frame: PlotFrame, marks: Iterable[Mark], font: QFont, exposed: Edges) -> None:
    """What lies outside `exposed` may be left out."""
    for mark in marks:
        painter.setRenderHint(_SMOOTH, not isinstance(mark, (Boxes, HeatMap)))
        match mark:
            case Boxes():
                _boxes(painter, frame, mark, exposed)
            case Text():
                _text(painter, frame, mark, font, exposed)
            case Points():
                _points(painter, frame, mark)
            case ThresholdLine():
                _threshold_line(painter, frame, mark)
            case HeatMap():
                _heat_map(painter, frame, mark)
            case Line() if len(mark.x) > 1:
                _line(painter, frame, mark)
            case Band():
                _band(painter, frame, mark)
            case Whiskers():
                _whiskers(painter, frame, mark)


def _boxes(painter: QPainter, frame: PlotFrame, mark: Boxes, exposed: Edges) -> None:
    first, last = frame.x_at(exposed.left - BLUR), frame.x_at(exposed.right + BLUR)
    shade = color(mark.color, mark.alpha)
    for box in mark.boxes:
        if box.right < first or box.left > last:
            continue
        left, right = round(frame.across(box.left)), round(frame.across(box.right))
        top, bottom = round(frame.down(box.top)), round(frame.down(box.bottom))
        if box.top > 0:  # however few rows a bar holds, it shows
            top = min(top, bottom - 1)
        fill = _veil(mark, top, bottom) if isinstance(mark, Veils) else shade
        painter.fillRect(left, top, max(right - left, 1), max(bottom - top, 1), fill)


def _veil(mark: Veils, top: int, bottom: int) -> QBrush:
    clear, opaque = (bottom, top) if mark.upward else (top, bottom)
    gradient = QLinearGradient(0, clear, 0, opaque)
    gradient.setColorAt(0, color(mark.color, 0.0))
    gradient.setColorAt(1, color(mark.color, 0.9))
    return QBrush(gradient)


def _heat_map(painter: QPainter, frame: PlotFrame, mark: HeatMap) -> None:
    pixels = np.ascontiguousarray(heat_colors(mark.shades, theme.palette(), mark.colors))
    image = QImage(pixels.data, len(pixels), len(pixels), 4 * len(pixels), QImage.Format.Format_RGBX8888)
    area = QRectF(frame.point(-0.5, -0.5), frame.point(mark.span - 0.5, mark.span - 0.5))
    painter.drawImage(area, image)
    painter.setPen(color("rule"))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(area.adjusted(0.5, 0.5, -1, -1))


def _line(painter: QPainter, frame: PlotFrame, mark: Line) -> None:
    x, y = frame.points(mark.x, mark.y)
    # A thick path costs by the point, and points within one pixel add nothing to it.
    moved = (np.diff(x.round()) != 0) | (np.diff(y.round()) != 0)
    kept = np.concatenate([[True], moved[:-1], [True]])
    painter.strokePath(pg.arrayToQPath(x[kept], y[kept]), _pen(mark))


def _band(painter: QPainter, frame: PlotFrame, mark: Band) -> None:
    painter.fillPath(pg.arrayToQPath(*frame.points(*mark.outline)), color(mark.color, mark.alpha))


def _whiskers(painter: QPainter, frame: PlotFrame, mark: Whiskers) -> None:
    painter.setPen(_pen(mark))
    ends = (*frame.points(mark.x, mark.y), *frame.points(mark.x_end, mark.y_end))
    painter.drawLines([QLineF(*each) for each in np.transpose(ends).tolist()])


def _points(painter: QPainter, frame: PlotFrame, mark: Points) -> None:
    painter.setPen(QPen(color(mark.color), 2) if mark.hollow else color("card"))
    painter.setBrush(color("card") if mark.hollow else color(mark.color, mark.alpha))
    for x, y in zip(mark.x.tolist(), mark.y.tolist(), strict=True):
        painter.drawEllipse(frame.point(x, y), mark.size / 2, mark.size / 2)


def _threshold_line(painter: QPainter, frame: PlotFrame, mark: ThresholdLine) -> None:
    x = frame.across(mark.x)
    if frame.edges.left - 1 <= x <= frame.edges.right + 1:
        width = 2 if mark.alpha == 1 else 1
        top, bottom = round(frame.edges.top), round(frame.edges.bottom)
        painter.fillRect(round(x - width / 2), top, width, bottom - top, color(mark.color, mark.alpha))
    if mark.grip:
        painter.setPen(color("card"))
        painter.setBrush(color(mark.color))
        centre = QPointF(x, frame.edges.top - 3)  # above the counts, which it would hide
        painter.drawEllipse(centre, GRIP_RADIUS, GRIP_RADIUS)


def text_edges(frame: PlotFrame, mark: Text, font: QFont) -> Edges:
    font = scaled(font, mark.scale, mark.bold)
    lines = mark.text.split("\n")
    width = max(text_width(font, line) for line in lines)
    height = len(lines) * font_metrics(font).height()
    left = frame.across(mark.x) - mark.anchor[0] * width
    top = frame.down(mark.y) - mark.anchor[1] * height
    return Edges(left, top, left + width, top + height)


def _text(painter: QPainter, frame: PlotFrame, mark: Text, font: QFont, exposed: Edges) -> None:
    left, top, right, bottom = text_edges(frame, mark, font)
    if right + BLUR < exposed.left or left - BLUR > exposed.right:
        return
    if mark.scale == 1:  # it stays legible where the line has to pass through it
        painter.fillRect(QRectF(left, top, right - left, bottom - top), color("card", 0.85))
    font = scaled(font, mark.scale, mark.bold)
    metrics = font_metrics(font)
    painter.setFont(font)
    painter.setPen(color(mark.color))
    for number, line in enumerate(mark.text.split("\n")):
        start = right - text_width(font, line) if mark.anchor[0] > 0.5 else left
        painter.drawText(QPointF(start, top + number * metrics.height() + metrics.ascent()), line)


def legend_places(marks: Sequence[Mark], font: QFont, width: float, *, stacked: bool) -> tuple[list[QPointF], QSizeF]:
    """Where each entry starts, one under another or flowing in rows, and the room that they take."""
    metrics = QFontMetricsF(font)
    places = []
    x = y = widest = 0.0
    for mark in marks:
        length = _SWATCH + 4 + metrics.horizontalAdvance(mark.label or "")
        if x and (stacked or x + length > width):
            x = 0.0
            y += metrics.height()
        places.append(QPointF(x, y))
        widest = max(widest, x + length)
        x += length + 8
    return places, QSizeF(widest, y + metrics.height() if marks else 0)


def _swatch(painter: QPainter, mark: Mark, start: QPointF) -> None:
    if isinstance(mark, Points):
        painter.setRenderHint(_SMOOTH)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color(mark.color))
        painter.drawEllipse(start + QPointF(_SWATCH - 4, 0), 4, 4)
    else:
        painter.setPen(QPen(color(mark.color), 8, c=Qt.PenCapStyle.FlatCap) if isinstance(mark, Boxes) else _pen(mark))
        painter.drawLine(start, start + QPointF(_SWATCH, 0))


def paint_legend(
    painter: QPainter, marks: Sequence[Mark], places: Sequence[QPointF], corner: QPointF, font: QFont
) -> None:
    metrics = QFontMetricsF(font)
    painter.setFont(font)
    for mark, place in zip(marks, places, strict=True):
        start = corner + place + QPointF(0, metrics.height() / 2)
        _swatch(painter, mark, start)
        painter.setPen(color("muted"))
        painter.drawText(corner + place + QPointF(_SWATCH + 4, metrics.ascent()), mark.label or "")
