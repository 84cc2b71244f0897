"""Where the parts of a figure go, in points from its top left corner."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evaldesk.errors import InputError
from evaldesk.export.figures.axis_labels import TickLabels, level_labels, side_labels
from evaldesk.export.figures.fonts import Face, Fonts
from evaldesk.export.figures.sheet import LEADING, POINTS_PER_MM, Box, wrapped
from evaldesk.export.figures.style import PRESET_WIDTHS, FigureStyle
from evaldesk.export.wrapping import shortened
from evaldesk.messages import msg
from evaldesk.present import catalog
from evaldesk.present.figures.description import Canvas, Figure, Line, Mark
from evaldesk.present.figures.matrix import MOST_WRITTEN
from evaldesk.present.grid import has_rows_behind
from evaldesk.present.text import numbers
from evaldesk.present.text.names import from_rows
from evaldesk.workspace.evaluation import Evaluation

# In font sizes.
MARGIN = 0.6
GAP = 0.55
SWATCH = 2.5

_MOST_NAMED = 100  # classes; past this a matrix does not grow to name them all
_MOST_LEVEL = 4  # classes; up to here a matrix grows until its names can be read without turning the page
_DENSITY = 3.0  # thinning is then finer than a printer


@dataclass(frozen=True)
class Faces:
    size: float

    @property
    def body(self) -> Face:
        return Face(self.size)

    @property
    def title(self) -> Face:
        return Face(1.15 * self.size, bold=True)

    @property
    def small(self) -> Face:
        return Face(0.89 * self.size)

    @property
    def basis(self) -> Face:
        return Face(0.89 * self.size, bold=True)


class LegendEntry(NamedTuple):
    mark: Mark
    label: str  # shortened to fit


@dataclass(frozen=True)
class FigureLayout:
    figure: Figure
    faces: Faces
    width: float
    height: float
    plot: Box
    title: list[str]
    basis: list[str]
    caption: list[str]
    legend: list[list[LegendEntry]]  # in rows
    x_labels: TickLabels
    y_labels: TickLabels
    unit: float  # one of the description's pixels

    def legend_box(self, fonts: Fonts) -> Box:
        face = self.faces.small
        plot = self.plot
        where = self.figure.legend
        gap = GAP * self.faces.size
        height = len(self.legend) * LEADING * self.faces.size
        if where == "above":
            return Box(plot.left, plot.top - gap - height, plot.width, height)
        width = SWATCH * face.size + max(fonts.width(entry.label, face) for row in self.legend for entry in row)
        left = plot.right - gap - width if "right" in where else plot.left + 2 * gap
        top = plot.top + gap if "upper" in where else plot.bottom - gap - height
        return Box(left, top, width, height)


def _usual_width(figure: Figure, evaluation: Evaluation, fonts: Fonts, size: float) -> float:
    """In points. A matrix grows until its numbers, or failing that its names, have room."""
    per_mm = POINTS_PER_MM * size / FigureStyle().font_size
    if figure.name != "matrix":
        return (100 if figure.square else 140) * per_mm
    count = len(evaluation.classes)
    digit = fonts.width("0", Face(size))
    longest = min(13 * size, max(fonts.width(name[:24], Face(size)) for name in evaluation.classes))
    names = longest + 4 * size
    if count > _MOST_NAMED:
        return 240 * per_mm
    if count > MOST_WRITTEN:
        return max(140 * per_mm, names + 1.7 * digit * count)
    cell = digit * max(5.0, 1.35 * len(numbers.count(evaluation.matrix.total)))
    if count == 2 and has_rows_behind(evaluation):
        cell = max(cell, 1.1 * fonts.width(from_rows(evaluation.rows_used), Face(size)))
    if count <= _MOST_LEVEL:
        cell = max(cell, 0.62 * longest)
    return min(max(PRESET_WIDTHS["one-column"] * per_mm, names + cell * (count + 1)), 183 * per_mm)


def _usual_height(figure: Figure, width: float, size: float) -> float:
    """The height of the plot alone, for its width."""
    if figure.square:
        return width
    if figure.name == "groups" and figure.y.ticks:  # a row for each
        return size * max(6.0, 1.7 * abs(figure.y.range[1] - figure.y.range[0]))
    return max(0.56 * width, (17 if figure.name == "histogram" else 13) * size)


def _legend(figure: Figure, fonts: Fonts, face: Face, room: float) -> list[list[LegendEntry]]:
    width = partial(fonts.width, face=face)
    rows: list[list[LegendEntry]] = []
    used = 0.0
    for mark in figure.legend_marks:
        label = shortened(mark.label or "", room - (SWATCH + 1) * face.size, width)
        needed = width(label) + SWATCH * face.size
        if not rows or figure.legend != "above" or used + needed > room:
            rows.append([])
            used = 0.0
        rows[-1].append(LegendEntry(mark, label))
        used += needed + face.size
    return rows


def _axis_depth(labels: TickLabels, name: str, size: float) -> float:
    """How far an axis's tick labels and its name reach from the plot."""
    gap = GAP * size
    of_ticks = labels.depth + gap if labels.ticks else 0.0
    of_name = LEADING * size + 0.6 * gap if name else 0.0
    return of_ticks + of_name


def _plot_box(figure: Figure, left: float, top: float, across: float, down: float, size: float) -> Box:
    """The plot within the room that the text leaves. A square one is centred there."""
    if min(across, down) < 2 * size:
        raise InputError(msg("The text leaves no room for the figure. Make the figure larger or the font smaller."))
    if not figure.square:
        return Box(left, top, across, down)
    side = min(across, down)
    return Box(left + (across - side) / 2, top + (down - side) / 2, side, side)


def _arrange(
    figure: Figure, style: FigureStyle, fonts: Fonts, width: float, height: float | None, guess: Box
) -> FigureLayout:
    """One pass of the layout. It needs a guess at the plot, since the labels depend on the room that they leave."""
    size = style.font_size
    faces = Faces(size)
    margin = MARGIN * size
    gap = GAP * size

    text_room = width - 2 * margin
    title = wrapped(fonts, figure.title if style.title is None else style.title, text_room, faces.title)
    basis = wrapped(fonts, figure.basis, text_room, faces.basis)
    caption = wrapped(fonts, figure.caption, text_room, faces.small)
    few_names = len(figure.y.ticks or ()) <= _MOST_LEVEL + 1
    name_room = min((0.36 if few_names else 0.27) * width, 16 * size)
    y_labels = side_labels(fonts, figure.y, guess.height, name_room, faces.small)
    x_labels = level_labels(fonts, figure.x, guess.width, min(name_room, 0.25 * (height or width)), faces.small)
    legend = _legend(figure, fonts, faces.small, guess.width)

    left = margin + _axis_depth(y_labels, figure.y.label, size)
    right = margin if figure.x.categories else 2 * margin
    top = margin + LEADING * (len(title) * faces.title.size + len(basis) * faces.basis.size) + gap
    bottom = margin
    if legend and figure.legend == "above":
        top += len(legend) * (LEADING * size) + gap
    if caption:
        bottom += len(caption) * LEADING * faces.small.size + gap
    if figure.x.categories:
        top += _axis_depth(x_labels, figure.x.label, size)
    else:
        bottom += _axis_depth(x_labels, figure.x.label, size)

    across = width - left - right
    down = _usual_height(figure, across, size) if height is None else height - top - bottom
    plot = _plot_box(figure, left, top, across, down, size)
    return FigureLayout(
        figure=figure,
        faces=faces,
        width=width,
        height=height or plot.bottom + bottom,
        plot=plot,
        title=title,
        basis=basis,
        caption=caption,
        legend=legend,
        x_labels=x_labels,
        y_labels=y_labels,
        unit=fonts.width("0", faces.body) / 8,
    )


def _legend_hides_a_curve(layout: FigureLayout, fonts: Fonts) -> bool:
    if not layout.legend or layout.figure.legend == "above":
        return False
    box = layout.legend_box(fonts)
    plot = layout.plot
    figure = layout.figure
    for mark in figure.marks:
        if isinstance(mark, Line) and not mark.guide:
            x = np.interp(mark.x, figure.x.range, (plot.left, plot.right))
            y = np.interp(mark.y, figure.y.range, (plot.bottom, plot.top))
            if ((box.left < x) & (x < box.right) & (box.top < y) & (y < box.bottom)).any():
                return True
    return False


def lay_out(
    name: str, evaluation: Evaluation, style: FigureStyle, fonts: Fonts, widest: float = float("inf")
) -> FigureLayout:
    """`widest` limits, in points, a width that the style leaves open."""
    figure = catalog.figure_named(name, evaluation, Canvas())
    usual = min(widest, _usual_width(figure, evaluation, fonts, style.font_size))
    width = style.width * POINTS_PER_MM if style.width else usual
    height = style.height * POINTS_PER_MM if style.height else None
    layout = _arrange(figure, style, fonts, width, None, Box(0, 0, 0.8 * width, 0.8 * (height or width)))
    for _ in range(2):  # the figure is described for the plot's size, which in turn depends on its labels
        layout = _arrange(figure, style, fonts, width, height, layout.plot)
        across, down = (max(80, round(side / layout.unit)) for side in (layout.plot.width, layout.plot.height))
        canvas = Canvas(across, _DENSITY * max(1.0, style.dpi / 600), height=down, grey=style.grey)
        figure = catalog.figure_named(name, evaluation, canvas)
    layout = _arrange(figure, style, fonts, width, height, layout.plot)
    if _legend_hides_a_curve(layout, fonts):
        return _arrange(replace(figure, legend="above"), style, fonts, width, height, layout.plot)
    return layout
