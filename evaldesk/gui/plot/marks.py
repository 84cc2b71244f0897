"""Paints a figure's marks in pixels, which keeps bars crisp and text plain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QLinearGradient, QPainter, QPen

from evaldesk.core.arrays import Floats
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.lazy import cached_property
from evaldesk.present.figures.description import (
    Band,
    Boxes,
    HeatMap,
    Line,
    Mark,
    Points,
    Range,
    Text,
    ThresholdLine,
    Veils,
    Whiskers,
)
from evaldesk.present.figures.palette import heat_colors

_OUT_OF_SIGHT = 1e5  # pixels; Qt's painter is slow, or wrong, far outside a widget
_SWATCH = 14  # the length of the stroke before a name in a legend


def _clamped(pixels: Floats) -> Floats:
    return np.asarray(np.minimum(np.maximum(pixels, -_OUT_OF_SIGHT), _OUT_OF_SIGHT))


@dataclass(frozen=True)
class PlotFrame:
    """Where a figure's ranges lie in a widget."""

    rect: QRectF
    x: Range
    y: Range

    @cached_property
    def pixel(self) -> Range:
        """The width and height of one pixel, in the figure's units."""
        width = max(1.0, self.rect.width())
        height = max(1.0, self.rect.height())
        return (self.x[1] - self.x[0]) / width, (self.y[1] - self.y[0]) / height

    def across(self, x: Floats | float) -> Floats:
        with np.errstate(over="ignore"):
            return _clamped(self.rect.left() + (np.asarray(x) - self.x[0]) / self.pixel[0])

    def down(self, y: Floats | float) -> Floats:
        return _clamped(self.rect.bottom() - (np.asarray(y) - self.y[0]) / self.pixel[1])

    def point(self, x: float, y: float) -> QPointF:
        right = (x - self.x[0]) / self.pixel[0]
        up = (y - self.y[0]) / self.pixel[1]
        return QPointF(self.rect.left() + min(max(right, -_OUT_OF_SIGHT), _OUT_OF_SIGHT), self.rect.bottom() - up)

    def place(self, point: QPointF) -> tuple[float, float]:
        """A point of the widget in the figure's units, kept within the ranges."""
        right = min(max(point.x() - self.rect.left(), 0.0), self.rect.width())
        up = min(max(self.rect.bottom() - point.y(), 0.0), self.rect.height())
        return self.x[0] + right * self.pixel[0], self.y[0] + up * self.pixel[1]


def _pen(mark: Mark) -> QPen:
    guide = isinstance(mark, Line) and mark.guide
    style = Qt.PenStyle.DashLine if guide else Qt.PenStyle.SolidLine
    return QPen(color(mark.color, mark.alpha), 1.0 if guide else 1.8, style, Qt.PenCapStyle.FlatCap)


def paint_marks(painter: QPainter, frame: PlotFrame, marks: Iterable[Mark], font: QFont) -> None:
    for mark in marks:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not isinstance(mark, Boxes | HeatMap))
        match mark:
            case Boxes() if len(mark.left):
                _boxes(painter, frame, mark)
            case HeatMap():
                _heat_map(painter, frame, mark)
            case Line() if len(mark.x) > 1:
                _line(painter, frame, mark)
            case Band():
                _band(painter, frame, mark)
            case Whiskers():
                _whiskers(painter, frame, mark)
            case Points():
                _points(painter, frame, mark)
            case ThresholdLine(grip=True):
                _grip(painter, frame, mark)
            case Text():
                _text(painter, frame, mark, font)


def _boxes(painter: QPainter, frame: PlotFrame, mark: Boxes) -> None:
    left = frame.across(mark.left).round()
    right = frame.across(mark.right).round()
    top = frame.down(mark.top).round()
    bottom = frame.down(mark.bottom).round()
    # However few rows a bar holds, it shows.
    top = np.where(mark.top > 0, np.minimum(top, bottom - 1), top)
    rects = np.transpose([left, top, np.maximum(right - left, 1), np.maximum(bottom - top, 1)])
    painter.setPen(Qt.PenStyle.NoPen)
    if isinstance(mark, Veils):
        clear, opaque = (bottom[0], top[0]) if mark.upward else (top[0], bottom[0])
        gradient = QLinearGradient(0, clear, 0, opaque)
        gradient.setStops([(0.0, color(mark.color, 0.0)), (1.0, color(mark.color, 0.9))])
        painter.setBrush(gradient)
    else:
        painter.setBrush(color(mark.color, mark.alpha))
    painter.drawRects([QRectF(*rect) for rect in rects.tolist()])


def _heat_map(painter: QPainter, frame: PlotFrame, mark: HeatMap) -> None:
    pixels = np.ascontiguousarray(heat_colors(mark.shades, theme.palette(), mark.colors))
    image = QImage(pixels.data, len(pixels), len(pixels), 4 * len(pixels), QImage.Format.Format_RGBX8888)
    area = QRectF(frame.point(-0.5, -0.5), frame.point(mark.span - 0.5, mark.span - 0.5))
    painter.drawImage(area, image)
    painter.setPen(color("rule"))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(area.adjusted(0.5, 0.5, -1, -1))


def _line(painter: QPainter, frame: PlotFrame, mark: Line) -> None:
    x, y = frame.across(mark.x), frame.down(mark.y)
    # A thick path costs by the point, and points within one pixel add nothing to it.
    moved = (np.diff(x.round()) != 0) | (np.diff(y.round()) != 0)
    kept = np.concatenate([[True], moved[:-1], [True]])
    painter.strokePath(pg.arrayToQPath(x[kept], y[kept]), _pen(mark))


def _band(painter: QPainter, frame: PlotFrame, mark: Band) -> None:
    x, y = mark.outline
    painter.fillPath(pg.arrayToQPath(frame.across(x), frame.down(y)), color(mark.color, mark.alpha))


def _whiskers(painter: QPainter, frame: PlotFrame, mark: Whiskers) -> None:
    painter.setPen(_pen(mark))
    ends = (frame.across(mark.x), frame.down(mark.y), frame.across(mark.x_end), frame.down(mark.y_end))
    painter.drawLines([QLineF(*each) for each in np.transpose(ends).tolist()])


def _points(painter: QPainter, frame: PlotFrame, mark: Points) -> None:
    painter.setPen(QPen(color(mark.color), 2) if mark.hollow else QPen(color("card"), 1))
    painter.setBrush(color("card") if mark.hollow else color(mark.color, mark.alpha))
    for x, y in zip(mark.x.tolist(), mark.y.tolist(), strict=True):
        painter.drawEllipse(frame.point(x, y), mark.size / 2, mark.size / 2)


def paint_second_line(painter: QPainter, frame: PlotFrame, mark: ThresholdLine) -> None:
    """As wide as pyqtgraph draws the first."""
    width = 2 if mark.alpha == 1 else 1
    left = round(float(frame.across(mark.x)) - width / 2)
    painter.fillRect(QRectF(left, frame.rect.top(), width, frame.rect.height()), color(mark.color, mark.alpha))


def _grip(painter: QPainter, frame: PlotFrame, mark: ThresholdLine) -> None:
    painter.setPen(QPen(color("card"), 1))
    painter.setBrush(color(mark.color))
    centre = frame.point(mark.x, frame.y[1]) + QPointF(0, -3)  # above the counts, which it would hide
    painter.drawEllipse(centre, 5.5, 5.5)


def _text(painter: QPainter, frame: PlotFrame, mark: Text, font: QFont) -> None:
    font = scaled(font, mark.scale, mark.bold)
    size = QFontMetricsF(font).size(0, mark.text)
    corner = frame.point(mark.x, mark.y) - QPointF(mark.anchor[0] * size.width(), mark.anchor[1] * size.height())
    if mark.scale == 1:  # it stays legible where the line has to pass through it
        painter.fillRect(QRectF(corner, size), color("card", 0.85))
    painter.setFont(font)
    painter.setPen(color(mark.color))
    side = Qt.AlignmentFlag.AlignRight if mark.anchor[0] > 0.5 else Qt.AlignmentFlag.AlignLeft
    painter.drawText(QRectF(corner, size), side | Qt.TextFlag.TextDontClip, mark.text)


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
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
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
