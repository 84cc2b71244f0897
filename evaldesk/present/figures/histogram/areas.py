"""Where there are no scores, the histogram's place shows the counts as areas."""

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.messages import tr
from evaldesk.present.figures.description import Axis, Box, Boxes, Canvas, Figure, Mark, Text
from evaldesk.present.figures.histogram.labels import sides_caption
from evaldesk.present.scopes import MANY_CLASS, TWO_CLASS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.explanations import emphasis
from evaldesk.present.text.names import CELL_NICKNAMES, class_names
from evaldesk.workspace.evaluation import ManyClass, TwoClass


@serves(TWO_CLASS)
def four_areas(evaluation: TwoClass, canvas: Canvas) -> Figure:
    """Laid out as the histogram is: positives above, and the flagged to the right."""
    cells = evaluation.matrix.cells
    lit = emphasis(canvas.focus)
    found: list[Mark] = []
    border = cells.negatives / cells.total if cells.total else 0.5
    names = class_names(evaluation)
    bands = (("fn", "tp", border, 1.0, names[0]), ("tn", "fp", 0.0, border, names[1]))
    for side, (passed, flagged, bottom, top, name) in enumerate(bands):
        rows = getattr(cells, passed) + getattr(cells, flagged)
        cut = getattr(cells, passed) / rows if rows else 0.0
        y, anchor_y = (-0.02, 0.0) if side else (1.02, 1.0)
        for cell, left, right, edge in ((passed, 0.0, cut, 0.0), (flagged, cut, 1.0, 1.0)):
            count = getattr(cells, cell)
            text = f"{cell.upper()} {numbers.count(count)}"
            text += f" · {CELL_NICKNAMES[cell]}" if canvas.width > 640 else ""
            if count or canvas.crowded:
                area = ([Box(left, right, bottom, top)], np.array([count]))
                key = text if canvas.crowded else None
                found.append(Boxes(cell, *area, color=cell, alpha=lit[cell] if lit else 1.0, label=key))
            found.append(Text(f"count_{cell}", edge, y, text, (edge, anchor_y), bold=True, color=f"{cell}_text"))
        label = tr("Actually {label}", label=canvas.fitted(name, canvas.width // 40))
        found.append(Text(f"class_{side}", 0.5, y, label, (0.5, anchor_y), color="muted"))
    caption = ""
    if canvas.crowded:
        found = [mark for mark in found if not isinstance(mark, Text)]
        caption = sides_caption(*(tr("Actually {label}", label=name) for name in names))
    return Figure(
        "histogram",
        tr("Counts as areas"),
        Axis("", (-0.01, 1.01), (), categories=True),
        Axis("", (-0.01, 1.01) if canvas.crowded else (-0.16, 1.16), (), categories=True),
        tuple(found),
        caption=caption,
        legend="above",
        basis=basis_line(evaluation, leaving_out=("restated", "population")),
    )


@serves(MANY_CLASS)
def bar_for_each_class(evaluation: ManyClass, canvas: Canvas) -> Figure:
    cells = evaluation.matrix.class_cells
    size = len(evaluation.classes)
    right = cells.tp.astype(np.float64)
    all_rows = cells.positives.astype(np.float64)
    half = 0.42 if size < 60 else 0.5
    every = canvas.named_every(size, 56, canvas.width)
    ticks = tuple(
        (float(index), canvas.fitted(evaluation.classes[index], max(6, canvas.width * every // size // 9)))
        for index in range(0, size, every)
    )

    def bars(bottoms: Floats, tops: Floats) -> list[Box]:
        levels = zip(bottoms.tolist(), tops.tolist(), strict=True)
        return [Box(x - half, x + half, bottom, top) for x, (bottom, top) in enumerate(levels)]

    return Figure(
        "histogram",
        tr("Cases of each class") if evaluation.weighted_by else tr("Rows of each class"),
        Axis(tr("Actual"), (-0.6, size - 0.4), ticks, of_names=True),
        Axis(tr("Cases"), (0.0, 1.35 * (float(all_rows.max()) or 1.0))),
        (
            Boxes("right", bars(np.zeros(size), right), cells.tp, color="tp", label=tr("right")),
            Boxes("wrong", bars(right, all_rows), cells.fn, color="fp", label=tr("wrong")),
        ),
        basis=basis_line(evaluation),
        legend="upper right",
    )
