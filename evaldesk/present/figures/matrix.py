"""The confusion matrix, as a figure: four cards, or a heat map."""

import math
from collections.abc import Iterator

import numpy as np

from evaldesk.messages import tr
from evaldesk.present.figures.description import Axis, Box, Boxes, Canvas, Figure, HeatMap, Mark, Text
from evaldesk.present.grid import Grid, estimate_caption, money_caption, pooled_title, shares_caption
from evaldesk.present.scopes import ANY
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.names import threshold_sentence
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels

MOST_WRITTEN = 20  # past this many classes a figure has no room for numbers
_MOST_SHADES = 250  # each way; past this, neighbouring cells share one


@serves(ANY)
def matrix_figure(evaluation: Evaluation, canvas: Canvas) -> Figure:
    grid = grid_of(evaluation)
    size = grid.size
    written = size <= MOST_WRITTEN and canvas.width >= 20 * size
    height, width = (count + written for count in grid.shape)  # with the totals
    marks: list[Mark] = []
    if size > 2:
        block = math.ceil(size / _MOST_SHADES)
        shades = grid.shades(range(size), range(size), block)
        marks.append(HeatMap("heat", shades, span=len(shades) * block))
    if written:
        marks += _numbers(grid, canvas.width / width, dark=0.56 if canvas.grey else 0.72)

    def ticks(names: list[str]) -> tuple[tuple[float, str], ...]:
        named = [(float(place), name) for place, name in enumerate(names)]
        return (*named, (float(len(names)), tr("Total"))) if written else tuple(named)

    rows_name, columns_name = grid.axis_names
    # Without the totals, or over the second of two classes a label would read as part of its name.
    down, across = (count / (count + written) / 2 for count in grid.shape)
    return Figure(
        "matrix",
        tr("Confusion matrix"),
        Axis(columns_name, (-0.5, width - 0.5), ticks(grid.column_names), categories=True, middle=across),
        Axis(rows_name, (height - 0.5, -0.5), ticks(grid.row_names), categories=True, middle=1 - down),
        tuple(marks),
        caption=_caption(evaluation, written, canvas),
        basis=basis_line(evaluation, leaving_out=("restated", "population")),
        square=size > 2,
    )


def _numbers(grid: Grid, cell_width: float, *, dark: float) -> Iterator[Mark]:
    """On a shade past `dark` they are white."""
    shades = grid.shades(range(grid.size), range(grid.size))
    for row, column in np.ndindex(grid.shape[0] + 1, grid.shape[1] + 1):
        if key := grid.cell_key(row, column):
            yield from _card(grid, row, column, key, cell_width)
            continue
        if grid.is_total(row, column):
            color = "muted"
        elif abs(shades[row, column]) > dark:
            color = "card"
        else:
            color = "ink" if grid.count(row, column) else "faint"
        text = grid.text(row, column)
        scale = min(1.0, 0.8 * cell_width / (8.5 * max(3, len(text))))
        yield Text(f"{row},{column}", column, row, text, color=color, scale=scale)


def _card(grid: Grid, row: int, column: int, key: str, cell_width: float) -> list[Mark]:
    name = f"{row},{column}"
    text = grid.text(row, column)
    box = Box(column - 0.48, column + 0.48, row - 0.48, row + 0.48)
    marks: list[Mark] = [
        Boxes(name, [box], color=key, alpha=grid.tint(row, column) + 0.08),
        Text(f"{name}key", column - 0.43, row - 0.43, key.upper(), (0, 0), color="muted", scale=0.85),
        Text(f"{name}count", column, row, text, bold=True, scale=min(1.3, 0.8 * cell_width / (9 * len(text)))),
    ]
    if rows := grid.footnote(row, column):
        scale = min(0.85, 0.9 * cell_width / (7.5 * len(rows)))
        marks.append(Text(f"{name}rows", column, row + 0.43, rows, (0.5, 1), color="muted", scale=scale))
    return marks


def _caption(evaluation: Evaluation, written: bool, canvas: Canvas) -> str:
    lines = [] if evaluation.what_if else [threshold_sentence(evaluation), estimate_caption(evaluation)]
    if isinstance(evaluation, ManyLabels):
        lines.insert(0, pooled_title())
    if written:
        lines += [money_caption(evaluation), shares_caption(evaluation)]
    # Shades need a key unless their colours, and the counts in them, speak for themselves.
    if len(evaluation.classes) > 2 and (not written or canvas.grey or evaluation.view.shares != "counts"):
        actual, predicted, counts = evaluation.matrix.occupied
        worst = numbers.count(counts[actual != predicted].max(initial=0).item())
        lines.append(
            tr("Diagonal: darker for higher recall. Elsewhere: darker for more errors, up to {worst}.", worst=worst)
        )
    return "\n".join(filter(None, lines))
