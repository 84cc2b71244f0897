"""Draws a description's marks on matplotlib axes, in the data's own units."""

import math
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.transforms import offset_copy

from evaldesk.core.arrays import Floats
from evaldesk.export.figures.fonts import printable
from evaldesk.present.figures.description import (
    Band,
    Boxes,
    Figure,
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

_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.3, 1, 1.3), (9, 2), (3, 1, 1, 1, 1, 1))
_SHAPES = "os^DvPX<>*hp"
_HATCHES = {"fn": "//////", "fp": "\\" * 6}  # the errors
_MOST_VECTOR_CELLS = 2500
_HEAT_PIXELS = 1500  # viewers blur an image that they enlarge
_LAYERS = 8  # of a veil


class Painter:
    def __init__(self, axes: Axes, figure: Figure, size: float, *, grey: bool) -> None:
        self._axes = axes
        self._figure = figure
        self._size = size
        self._grey = grey
        self._colors = GREY if grey else LIGHT
        self._pen = size / 9  # lines grow with the text

    def paint(self) -> dict[Mark, Artist]:
        """What is drawn later lies on top."""
        drawn = {}
        for place, mark in enumerate(self._figure.marks):
            if (artist := self._draw(mark, 1 + place / len(self._figure.marks))) is not None:
                artist.set(label=printable(mark.label or f"_{mark.id}"), in_layout=False)
                drawn[mark] = artist
        return drawn

    def _draw(self, mark: Mark, depth: float) -> Artist | None:
        axes, pen = self._axes, self._pen
        look: dict[str, Any] = {"color": self._colors[mark.color], "alpha": mark.alpha, "zorder": depth}
        match mark:
            case Veils():
                self._veils(mark, depth)
            case Boxes():
                return self._boxes(mark, depth)
            case Line():
                width = pen * (0.7 if mark.guide else 1.3)
                return axes.plot(mark.x, mark.y, linewidth=width, dashes=self._dashes(mark), **look)[0]
            case Band():
                return axes.fill_between(mark.x, mark.low, mark.high, linewidth=0, **look)
            case Whiskers():
                gaps = np.full(len(mark.x), np.nan)
                x, y = (np.column_stack((*ends, gaps)).ravel() for ends in ((mark.x, mark.x_end), (mark.y, mark.y_end)))
                return axes.plot(x, y, linewidth=pen, **look)[0]
            case Points():
                return axes.plot(mark.x, mark.y, linestyle="none", **self._marker(mark), **look)[0]
            case ThresholdLine():
                return axes.axvline(mark.x, linewidth=pen, **look)
            case HeatMap():
                self._heat(mark, depth)
            case Text():
                return self._text(mark)
        return None

    def _boxes(self, mark: Boxes, depth: float) -> Artist:
        hatch = _HATCHES.get(mark.color) if self._grey and mark.counts is not None else None
        color = self._colors["tn" if hatch else mark.color]
        corners = _corners(mark.left, mark.right, mark.bottom, mark.top)
        return self._fill(corners, facecolor=color, hatch=hatch, alpha=mark.alpha, zorder=depth)

    def _fill(self, corners: Floats, **look: Any) -> Artist:
        """As one path, so that no seam shows where boxes touch."""
        path = Path.make_compound_path_from_polys(corners)
        return self._axes.add_artist(PathPatch(path, linewidth=0, edgecolor="black", snap=False, **look))

    def _veils(self, mark: Veils, depth: float) -> None:
        """In layers, since a gradient would become an image in a vector file."""
        clear, opaque = (mark.bottom, mark.top) if mark.upward else (mark.top, mark.bottom)
        for layer in range(_LAYERS):
            corners = _corners(mark.left, mark.right, clear + (opaque - clear) * layer / _LAYERS, opaque)
            alpha = 1 / (_LAYERS + 1 - layer)  # so that each takes away the same share of the colour
            self._fill(corners, facecolor=self._colors[mark.color], alpha=alpha, zorder=depth)

    def _dashes(self, mark: Line) -> tuple[float, ...]:
        if mark.guide:
            return (2.0, 2.5) if mark.color == "faint" else (6.0, 3.0)
        if mark.color not in SERIES or not mark.label:
            return ()
        # Past the last colour they come round again.
        alike = [other for other in self._figure.legend_marks if isinstance(other, Line) and other.color == mark.color]
        return _DASHES[(alike.index(mark) + self._grey * SERIES.index(mark.color)) % len(_DASHES)]

    def _marker(self, mark: Points) -> dict[str, Any]:
        size = 0.62 * self._pen * mark.size
        color = self._colors[mark.color]
        return {
            "marker": _SHAPES[mark.shape % len(_SHAPES)],
            "markersize": size,
            "markerfacecolor": "white" if mark.hollow else color,
            "markeredgecolor": color if mark.hollow else "white",
            "markeredgewidth": size / (6 if mark.hollow else 10),
        }

    def _heat(self, mark: HeatMap, depth: float) -> None:
        # A number may be written in white on a dark cell, and the grey of errors is too light for that.
        written = self._grey and any(isinstance(other, Text) for other in self._figure.marks)
        ends = ("tp", "tp") if written else ("fp", "tp") if self._grey else mark.colors
        colors = heat_colors(mark.shades, self._colors, ends)
        count = len(mark.shades)
        rows, columns = np.nonzero(mark.shades)
        edge = mark.span - 0.5
        if len(rows) > _MOST_VECTOR_CELLS:
            times = math.ceil(_HEAT_PIXELS / count)
            pixels = colors[..., :3].repeat(times, axis=0).repeat(times, axis=1)
            self._axes.imshow(
                pixels, extent=(-0.5, edge, edge, -0.5), interpolation="none", aspect="auto", zorder=depth
            )
        else:
            step = mark.span / count
            x, y = (places * step - 0.5 for places in (columns, rows))
            cells = list(_corners(x, x + step, y, y + step))
            gap = 0.8 * self._pen if written or count <= 30 else 0.0
            fills = colors[rows, columns] / 255
            self._axes.add_artist(PolyCollection(cells, facecolors=fills, edgecolors="white", lw=gap, zorder=depth))
        side = min(edge, max(self._figure.x.range)) + 0.5
        outline = Rectangle((-0.5, -0.5), side, side, fill=False, color=self._colors["faint"], lw=0.6 * self._pen)
        self._axes.add_artist(outline).set(clip_on=False, in_layout=False, zorder=depth)

    def _text(self, mark: Text) -> Artist | None:
        x_range, y_range = sorted(self._figure.x.range), sorted(self._figure.y.range)
        if not (x_range[0] <= mark.x <= x_range[1] and y_range[0] <= mark.y <= y_range[1]):
            return None
        across, down = mark.anchor
        # An anchor beyond the text sets it a little apart.
        apart = 0.6 * self._size * ((across < 0) - (across > 1))
        return self._axes.text(
            mark.x,
            mark.y,
            printable(mark.text),
            transform=offset_copy(self._axes.transData, self._axes.get_figure(root=True), apart, units="points"),
            horizontalalignment="left" if across < 0.25 else "right" if across > 0.75 else "center",
            verticalalignment="top" if down < 0.25 else "bottom" if down > 0.75 else "center_baseline",
            fontsize=self._size * mark.scale,
            fontweight="bold" if mark.bold else "normal",
            color=self._colors[mark.color],
        )


def _corners(left: Floats, right: Floats, bottom: Floats, top: Floats) -> Floats:
    """The four corners of each box, each as x and y."""
    return np.column_stack((left, top, right, top, right, bottom, left, bottom)).reshape(-1, 4, 2)
