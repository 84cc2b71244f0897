"""The size that suits a figure, in points, where the user has not given one."""

from evaldesk.export.figures.fonts import Fonts
from evaldesk.export.figures.settings import LEADING, SMALL
from evaldesk.export.figures.style import POINTS_PER_MM, PRESET_WIDTHS, FigureStyle
from evaldesk.export.figures.ticks import most_lines
from evaldesk.present.catalog import OF_TABLES
from evaldesk.present.figures.description import Figure
from evaldesk.present.figures.matrix import MOST_WRITTEN
from evaldesk.present.grid import has_rows_behind
from evaldesk.present.text import numbers
from evaldesk.present.text.names import from_rows
from evaldesk.workspace.evaluation import Evaluation

_MOST_NAMED = 100  # classes; past this a matrix does not grow to name them all
_MOST_LEVEL = 4  # classes; up to here a matrix grows until its names can be read without turning the page
_LONGEST_LINE = 20  # of a name, in font sizes


def room_for_names(width: float, size: float) -> float:
    return min(0.3 * width, _LONGEST_LINE * size)


def _lines_of_names(figure: Figure, fonts: Fonts, room: float, size: float) -> int:
    return most_lines([fonts.wrapped(name, room, SMALL * size) for _, name in figure.y.ticks or [(0, "")]])


def usual_width(figure: Figure, evaluation: Evaluation, fonts: Fonts, size: float) -> float:
    """A matrix grows until its numbers, or failing that its names, have room."""
    per_mm = POINTS_PER_MM * size / FigureStyle().font_size
    if figure.name not in OF_TABLES:
        return (100 if figure.square else 140) * per_mm
    count = len(evaluation.classes)
    if count > _MOST_NAMED:
        return 240 * per_mm
    digit = fonts.width("0", size)
    longest = min(_LONGEST_LINE * size, max(fonts.width(name, size) for name in evaluation.classes))
    names = longest + 4 * size
    if count > MOST_WRITTEN:
        lines = min(3, _lines_of_names(figure, fonts, _LONGEST_LINE * size, size))
        return max(140 * per_mm, names + lines * LEADING * SMALL * size * count)
    cell = digit * max(5.0, 1.35 * len(numbers.count(evaluation.matrix.total)))
    if count == 2 and has_rows_behind(evaluation):
        cell = max(cell, 1.1 * fonts.width(from_rows(evaluation.rows_used), size))
    if count <= _MOST_LEVEL:
        cell = max(cell, 0.5 * longest)
    return min(max(PRESET_WIDTHS["one-column"] * per_mm, names + cell * (count + 1)), 183 * per_mm)


def usual_height(figure: Figure, fonts: Fonts, size: float, *, across: float, name_room: float) -> float:
    """Of the plot alone, for its width."""
    if figure.square:
        return across
    if figure.y.of_names:  # a row for each
        row = LEADING * SMALL * _lines_of_names(figure, fonts, name_room, size) + 0.6
        return size * max(7.0, row * abs(figure.y.range[1] - figure.y.range[0]))
    if figure.name == "matrix":
        of_names = 3 * LEADING * SMALL * size * _lines_of_names(figure, fonts, name_room, size)
        return max(0.56 * across, 12 * size, min(of_names, 2 * across))
    return max(0.6 * across, (17 if figure.name == "histogram" else 14) * size)
