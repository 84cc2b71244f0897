"""Draws a figure that has been laid out, anywhere on a sheet."""

import math
from typing import TypeVar

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.export.figures.fonts import Face
from evaldesk.export.figures.layout import GAP, MARGIN, SWATCH, FigureLayout
from evaldesk.export.figures.sheet import LEADING, Box, Sheet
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
from evaldesk.present.figures.palette import GREY, LIGHT, SERIES, heat_colors

Place = TypeVar("Place", float, Floats)

_DASHES: dict[str, tuple[float, ...]] = dict(
    zip(SERIES, ((), (4, 1.5), (1, 1.2), (5, 1.3, 1, 1.3), (9, 2), (3, 1, 1, 1, 1, 1)), strict=True)
)
_HATCHES = {"fn": "//////", "fp": "\\\\\\\\\\\\"}  # the errors
_MOST_VECTOR_CELLS = 2500
_HEAT_PIXELS = 1500  # viewers blur an image that they enlarge
_LAYERS = 8  # of a veil
_ALIGNMENTS = ("left", "center", "right")


class Painter:
    def __init__(
        self, sheet: Sheet, layout: FigureLayout, grey: bool = False, left: float = 0.0, top: float = 0.0
    ) -> None:
        self._sheet = sheet
        self._layout = layout
        self._grey = grey
        self._figure = layout.figure
        self._faces = layout.faces
        self._size = layout.faces.size
        self._colors = GREY if grey else LIGHT
        self._frame = Box(left, top, layout.width, layout.height)
        self._plot = layout.plot._replace(left=left + layout.plot.left, top=top + layout.plot.top)
        self._gap = GAP * self._size
        self._pen = self._size / 9  # lines grow with the text

    def paint(self) -> None:
        with self._sheet.within(self._plot):
            for mark in self._figure.marks:
                self._shape(mark)
        for mark in self._figure.marks:
            if isinstance(mark, Text):
                self._text(mark)
        self._x_axis()
        self._y_axis()
        self._legend()
        self._heading_and_caption()

    def _x(self, value: Place) -> Place:
        low, high = self._figure.x.range
        return self._plot.left + (value - low) / ((high - low) or 1.0) * self._plot.width

    def _y(self, value: Place) -> Place:
        low, high = self._figure.y.range
        return self._plot.bottom - (value - low) / ((high - low) or 1.0) * self._plot.height

    def _shape(self, mark: Mark) -> None:
        sheet = self._sheet
        color = self._colors[mark.color]
        match mark:
            case Veils():
                self._veils(mark)
            case Boxes() if len(mark.left):
                sides = (self._x(mark.left), self._y(mark.top), self._x(mark.right), self._y(mark.bottom))
                self._boxes(mark, np.column_stack(sides))
            case Line():
                self._line(mark, self._x(mark.x), self._y(mark.y))
            case Band():
                x, y = mark.outline
                sheet.area(self._x(x), self._y(y), color, mark.alpha)
            case Whiskers():
                gaps = np.full(len(mark.x), np.nan)
                x = np.column_stack((self._x(mark.x), self._x(mark.x_end), gaps)).ravel()
                y = np.column_stack((self._y(mark.y), self._y(mark.y_end), gaps)).ravel()
                sheet.stroke(x, y, color, self._pen, mark.alpha)
            case Points():
                size = 0.62 * self._pen * mark.size
                sheet.dots(self._x(mark.x), self._y(mark.y), size, color, mark.hollow, mark.alpha)
            case ThresholdLine():
                sheet.stroke([self._x(mark.x)] * 2, [self._plot.top, self._plot.bottom], color, self._pen, mark.alpha)
            case HeatMap():
                self._heat(mark)

    def _boxes(self, mark: Boxes, edges: Floats) -> None:
        hatch = _HATCHES.get(mark.color) if self._grey and mark.counts is not None else None
        self._sheet.boxes(edges, self._colors["tn" if hatch else mark.color], mark.alpha, hatch)

    def _veils(self, mark: Veils) -> None:
        """In layers, since a gradient would become an image in a vector file."""
        clear, opaque = (mark.bottom, mark.top) if mark.upward else (mark.top, mark.bottom)
        for layer in range(_LAYERS):
            start = clear + (opaque - clear) * layer / _LAYERS
            edges = np.column_stack((self._x(mark.left), self._y(start), self._x(mark.right), self._y(opaque)))
            alpha = 1 / (_LAYERS + 1 - layer)  # so that each takes away the same share of the colour
            self._sheet.boxes(edges, self._colors[mark.color], alpha)

    def _line(self, mark: Line, x: Floats, y: Floats) -> None:
        width = 0.7 if mark.guide else 1.3
        self._sheet.stroke(x, y, self._colors[mark.color], width * self._pen, mark.alpha, self._dashes(mark))

    def _dashes(self, mark: Line) -> tuple[float, ...]:
        if mark.guide:
            return (2.0, 2.5) if mark.color == "faint" else (6.0, 3.0)
        return _DASHES.get(mark.color, ()) if self._grey else ()

    def _heat(self, mark: HeatMap) -> None:
        # A number may be written in white on a dark cell, and the grey of errors is too light for that.
        written = self._grey and any(isinstance(other, Text) for other in self._figure.marks)
        ends = ("tp", "tp") if written else ("fp", "tp") if self._grey else mark.colors
        colors = heat_colors(mark.shades, self._colors, ends)
        left = self._x(-0.5)
        top = self._y(-0.5)
        whole = Box(left, top, self._x(mark.span - 0.5) - left, self._y(mark.span - 0.5) - top)
        count = len(mark.shades)
        rows, columns = np.nonzero(mark.shades)
        if len(rows) > _MOST_VECTOR_CELLS:
            times = math.ceil(_HEAT_PIXELS / count)
            self._sheet.picture(whole, colors[..., :3].repeat(times, axis=0).repeat(times, axis=1))
        else:
            across = whole.width / count
            down = whole.height / count
            inset = 0.4 * self._pen if across > self._size else 0.0
            x = left + columns * across
            y = top + rows * down
            edges = np.column_stack((x + inset, y + inset, x + across - inset, y + down - inset))
            self._sheet.cells(edges, colors[rows, columns])
        self._outline(whole)

    def _outline(self, box: Box) -> None:
        half = 0.3 * self._pen  # so that the plot's edge does not cut the line
        left = box.left + half
        top = box.top + half
        right = min(box.right, self._plot.right) - half
        bottom = min(box.bottom, self._plot.bottom) - half
        x = [left, right, right, left, left]
        y = [top, top, bottom, bottom, top]
        self._sheet.stroke(x, y, self._colors["faint"], 0.6 * self._pen)

    def _text(self, mark: Text) -> None:
        x, y = self._x(mark.x), self._y(mark.y)
        plot = self._plot
        if not (plot.left - 1 <= x <= plot.right + 1 and plot.top - 1 <= y <= plot.bottom + 1):
            return
        face = Face(self._size * mark.scale, mark.bold)
        lines = mark.text.splitlines() or [""]
        width = max(self._sheet.fonts.width(line, face) for line in lines)
        height = len(lines) * LEADING * face.size
        anchor_x, anchor_y = mark.anchor
        box = Box(x - anchor_x * width, y - anchor_y * height, width, height)
        thresholds = (self._x(other.x) for other in self._figure.marks if isinstance(other, ThresholdLine))
        if any(box.left < threshold < box.right for threshold in thresholds):
            self._sheet.fill(box, self._colors["card"], 0.85)
        halves = min(2, max(0, round(2 * anchor_x)))  # of its width, from its left to where its lines align
        aligned_at = box.left + halves * width / 2
        self._sheet.lines(aligned_at, box.top, lines, face, self._colors[mark.color], _ALIGNMENTS[halves])

    def _x_axis(self) -> None:
        """Names of classes stand above the plot, and numbers below it."""
        axis = self._figure.x
        labels = self._layout.x_labels
        plot = self._plot
        gap = self._gap
        ink = self._colors["ink"]
        line = LEADING * labels.face.size
        for place, lines in labels.ticks:
            x = self._x(place)
            if not labels.upright:
                for index, text in enumerate(lines):
                    across = x + (index - (len(lines) - 1) / 2) * line
                    self._sheet.text(across, plot.top - gap, text, labels.face, ink, upright=False)
            else:
                top = plot.top - 0.6 * gap - len(lines) * line if axis.categories else plot.bottom + 0.8 * gap
                self._sheet.lines(x, top, lines, labels.face, ink, "center")
        reach = labels.depth + 1.3 * gap + LEADING * self._size / 2
        y = plot.top - reach if axis.categories else plot.bottom + reach
        self._sheet.text(plot.left + plot.width / 2, y, axis.label, self._faces.body, ink, "center")
        if not axis.categories:
            ticks = [(self._x(place), plot.bottom + end) for place, _ in labels.ticks for end in (0, gap / 2, np.nan)]
            self._spine([(plot.left, plot.bottom), (plot.right, plot.bottom), (np.nan, np.nan), *ticks])

    def _y_axis(self) -> None:
        axis = self._figure.y
        labels = self._layout.y_labels
        plot = self._plot
        gap = self._gap
        ink = self._colors["ink"]
        for place, lines in labels.ticks:
            top = self._y(place) - len(lines) * LEADING * labels.face.size / 2
            self._sheet.lines(plot.left - gap, top, lines, labels.face, ink, "right")
        x = plot.left - labels.depth - 1.6 * gap - LEADING * self._size / 2
        self._sheet.text(x, plot.top + plot.height / 2, axis.label, self._faces.body, ink, "center", upright=False)
        if not axis.categories:
            ticks = [(plot.left - end, self._y(place)) for place, _ in labels.ticks for end in (0, gap / 2, np.nan)]
            self._spine([(plot.left, plot.top), (plot.left, plot.bottom), (np.nan, np.nan), *ticks])

    def _spine(self, points: list[tuple[float, float]]) -> None:
        """An axis's line and its ticks, as one stroke that NaN breaks."""
        x, y = np.array(points).T
        self._sheet.stroke(x, y, self._colors["muted"], 0.6 * self._pen)

    def _legend(self) -> None:
        rows = self._layout.legend
        if not rows:
            return
        face = self._faces.small
        line = LEADING * self._size
        swatch = SWATCH * face.size
        box = self._layout.legend_box(self._sheet.fonts)
        box = box._replace(left=self._frame.left + box.left, top=self._frame.top + box.top)
        self._sheet.fill(box, self._colors["card"], 0.85)
        for index, row in enumerate(rows):
            x = box.left
            y = box.top + (index + 0.5) * line
            for mark, label in row:
                self._swatch(mark, x, x + swatch - self._gap, y)
                self._sheet.text(x + swatch, y, label, face, self._colors["ink"])
                x += swatch + self._sheet.fonts.width(label, face) + face.size

    def _swatch(self, mark: Mark, left: float, right: float, y: float) -> None:
        if isinstance(mark, Line):
            self._line(mark, np.array([left, right]), np.array([y, y]))
        elif isinstance(mark, Boxes):
            self._boxes(mark, np.array([[left, y - 0.7 * self._gap, right, y + 0.7 * self._gap]]))
        else:
            self._sheet.dots([(left + right) / 2], [y], self._gap, self._colors[mark.color], hollow=False)

    def _heading_and_caption(self) -> None:
        layout = self._layout
        faces = self._faces
        margin = MARGIN * self._size
        left = self._frame.left + margin
        top = self._frame.top + margin
        self._sheet.lines(left, top, layout.title, faces.title, self._colors["ink"])
        top += len(layout.title) * LEADING * faces.title.size
        self._sheet.lines(left, top, layout.basis, faces.basis, self._colors["what_if"])
        top = self._frame.bottom - margin - len(layout.caption) * LEADING * faces.small.size
        self._sheet.lines(left, top, layout.caption, faces.small, self._colors["muted"])
