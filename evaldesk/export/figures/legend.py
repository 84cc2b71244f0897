"""A figure's legend: in a free corner of the plot, or else under it."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.transforms import offset_copy

from evaldesk.export.figures.collisions import Drawn, is_clear
from evaldesk.export.figures.fonts import Fonts
from evaldesk.present.figures.description import Figure, Points

_CORNERS = ("lower right", "lower left", "upper right", "upper left")
_SWATCH = 2.5  # with the gap after it, in font sizes
_BETWEEN_COLUMNS = 1.2


def _labels(figure: Figure, fonts: Fonts, size: float, room: float) -> list[str]:
    return [fonts.wrapped(mark.label or "", room - (_SWATCH + 0.5) * size, size) for mark in figure.legend_marks]


def _legend(axes: Axes, figure: Figure, drawn: Drawn, labels: list[str], **place: Any) -> Legend:
    marks = figure.legend_marks
    legend = axes.legend([drawn[mark] for mark in marks], labels, **place)
    for mark, handle in zip(marks, legend.legend_handles, strict=True):
        if handle and isinstance(mark, Points):  # as large as the text, however small its dots are
            handle.set(markersize=0.75 * legend.prop.get_size())
    return legend


def legend_in_a_corner(axes: Axes, figure: Figure, drawn: Drawn, fonts: Fonts, size: float) -> bool:
    """Returns whether one was free. The axes must have their place."""
    legend = _legend(axes, figure, drawn, _labels(figure, fonts, size, 0.95 * axes.bbox.width))
    legend.set_in_layout(False)
    for corner in dict.fromkeys((figure.legend, *_CORNERS)):
        legend.set(loc=corner)
        if is_clear(legend.get_window_extent(), axes, drawn):
            return True
    return False


def legend_below(axes: Axes, figure: Figure, drawn: Drawn, fonts: Fonts, size: float, room: float) -> None:
    """In as few rows as fit into the room."""
    labels = _labels(figure, fonts, size, room)
    widths = [max(fonts.width(line, size) for line in label.split("\n")) + _SWATCH * size for label in labels]

    def columns_of(rows: int) -> list[float]:
        return [max(widths[start : start + rows]) for start in range(0, len(widths), rows)]

    def fit(columns: list[float]) -> bool:
        return sum(columns) + _BETWEEN_COLUMNS * size * (len(columns) - 1) + 0.5 * size <= room

    evenly = (rows for rows in range(1, len(labels)) if len(labels) % rows in (0, rows - 1))
    columns = next((len(columns_of(rows)) for rows in evenly if fit(columns_of(rows))), 1)
    of_axis = axes.xaxis.get_tightbbox()
    drop = max(0.0, axes.bbox.y0 - of_axis.y0) if of_axis else 0.0
    under = offset_copy(axes.transAxes, axes.get_figure(root=True), y=-drop, units="points")
    _legend(
        axes, figure, drawn, labels, loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=under, ncols=columns
    )
