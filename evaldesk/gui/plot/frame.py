"""From a figure's units to a widget's pixels, and back."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF

from evaldesk.core.arrays import Floats
from evaldesk.present.figures.description import Range

_OUT_OF_SIGHT = 1e5  # pixels; Qt's painter is slow, or wrong, far outside a widget


def _within_sight(pixels: float) -> float:
    return pixels if -_OUT_OF_SIGHT < pixels < _OUT_OF_SIGHT else math.copysign(_OUT_OF_SIGHT, pixels)


class Edges(NamedTuple):
    """A rectangle in pixels. Plain numbers are quicker to reckon with than Qt's."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, rect: QRect | QRectF) -> "Edges":
        left, top = rect.x(), rect.y()
        return cls(left, top, left + rect.width(), top + rect.height())


class PlotFrame:
    """Where a figure's ranges lie in a widget."""

    def __init__(self, rect: QRectF, x: Range, y: Range) -> None:
        self.rect = rect
        self.x = x
        self.y = y
        self.edges = Edges.of(rect)
        # The width and height of one pixel, in the figure's units.
        self.pixel = (x[1] - x[0]) / max(1.0, rect.width()), (y[1] - y[0]) / max(1.0, rect.height())

    def across(self, x: float) -> float:
        return _within_sight(self.edges.left + (x - self.x[0]) / self.pixel[0])

    def down(self, y: float) -> float:
        return _within_sight(self.edges.bottom - (y - self.y[0]) / self.pixel[1])

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.across(x), self.down(y))

    def points(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        with np.errstate(over="ignore"):
            across = self.edges.left + (x - self.x[0]) / self.pixel[0]
            down = self.edges.bottom - (y - self.y[0]) / self.pixel[1]
        return across.clip(-_OUT_OF_SIGHT, _OUT_OF_SIGHT), down.clip(-_OUT_OF_SIGHT, _OUT_OF_SIGHT)

    def x_at(self, across: float) -> float:
        return self.x[0] + (across - self.edges.left) * self.pixel[0]

    def place(self, point: QPointF) -> tuple[float, float]:
        """A point of the widget in the figure's units, kept within the ranges."""
        right = min(max(point.x() - self.edges.left, 0.0), self.rect.width())
        up = min(max(self.edges.bottom - point.y(), 0.0), self.rect.height())
        return self.x[0] + right * self.pixel[0], self.y[0] + up * self.pixel[1]
