"""Another model's matrix less the first's, as a heat map."""

import math
from collections.abc import Iterator

import numpy as np

from evaldesk.core.arrays import Amounts, Floats
from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.description import Axis, Canvas, Figure, HeatMap, Mark, Text
from evaldesk.present.figures.matrix import MOST_WRITTEN
from evaldesk.present.scopes import MANY_CLASS_MODELS
from evaldesk.present.serving import serves
from evaldesk.present.tables.class_changes import (
    change_text,
    difference_as_laid_out,
    difference_notes,
    difference_title,
)
from evaldesk.present.text.departures import basis_line
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace.evaluation import ManyClass
from evaldesk.workspace.evaluation.comparing.models import chosen_comparison

_MOST_SHADES = 250  # each way; past this, neighbouring cells share one
_GREY_OF_NO_CHANGE = 0.3


@serves(MANY_CLASS_MODELS)
def difference_figure(evaluation: ManyClass, canvas: Canvas) -> Figure:
    """The shade says whether a change is for the better: more on the diagonal, and fewer anywhere else."""
    comparison = chosen_comparison(evaluation)
    grid = grid_of(evaluation)
    size = grid.size
    changes = difference_as_laid_out(evaluation)
    gains = np.where(np.eye(size, dtype=bool), changes, -changes)
    largest = float(np.abs(gains).max())
    shades = np.sign(gains) * (0.15 + 0.85 * np.abs(gains) / (largest or 1))
    side = min(canvas.width, canvas.height or canvas.width)
    block = math.ceil(size / _MOST_SHADES)
    pooled = _strongest_in_blocks(shades, block)
    key = tr("Green is better, and magenta worse.")
    if canvas.grey:
        shades, pooled = (np.interp(each, (-1, 0, 1), (1, _GREY_OF_NO_CHANGE, 0)) for each in (shades, pooled))
        key = tr("Lighter is better, and darker worse.")
    marks: list[Mark] = [HeatMap("heat", pooled, span=len(pooled) * block, colors=("worse", "better"))]
    if size <= MOST_WRITTEN and side >= 18 * size:
        marks += _numbers(changes, shades, comparison.is_paired, side / size)
    named_every = canvas.named_every(size, 13, side)
    ticks = tuple((float(place), canvas.fitted(grid.names[place], 24)) for place in range(0, size, named_every))
    rows_name, columns_name = grid.axis_names
    caption = [
        key,
        tr("The largest change is {change}.", change=change_text(largest, comparison.is_paired).removeprefix("+")),
        *difference_notes(evaluation),
        *([tr("One class in {every} is named.", every=named_every)] if named_every > 1 else []),
    ]

    def text_at(x: float, y: float) -> str:
        row, column = (min(size - 1, max(0, round(place))) for place in (y, x))
        change = change_text(changes[row, column].item(), comparison.is_paired)
        return f"{rows_name}: {grid.names[row]}\n{columns_name}: {grid.names[column]}\n{change}"

    return Figure(
        "difference",
        difference_title(evaluation),
        Axis(columns_name, (-0.5, size - 0.5), ticks, categories=True),
        Axis(rows_name, (size - 0.5, -0.5), ticks, categories=True),
        tuple(marks),
        caption=paragraph(caption),
        basis=basis_line(evaluation, leaving_out=("what_if",)),
        square=True,
        text_at=text_at,
    )


def _strongest_in_blocks(shades: Floats, block: int) -> Floats:
    count = math.ceil(len(shades) / block)
    blocks = np.pad(shades, (0, count * block - len(shades))).reshape(count, block, count, block)
    highest, lowest = blocks.max(axis=(1, 3)), blocks.min(axis=(1, 3))
    return np.asarray(np.where(highest > -lowest, highest, lowest))


def _numbers(changes: Amounts, shades: Floats, is_paired: bool, cell_width: float) -> Iterator[Mark]:
    for row, column in np.argwhere(changes).tolist():
        text = change_text(changes[row, column].item(), is_paired).removesuffix("%")
        color = "card" if abs(shades[row, column]) > 0.65 else "ink"
        scale = min(0.95, 0.85 * cell_width / (8.5 * max(3, len(text))))
        yield Text(f"{row},{column}", column, row, text, color=color, scale=scale)
