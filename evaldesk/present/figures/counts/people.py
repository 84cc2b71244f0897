"""The counts as 1,000 people, a dot for each."""

import math

import numpy as np

from evaldesk.core.data.zones import Ledger, Zones
from evaldesk.messages import tr
from evaldesk.present.figures.description import Axis, Canvas, Figure, Mark, Points
from evaldesk.present.scopes import BOTH_CLASSES
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.explanations import emphasis
from evaldesk.present.text.names import CELL_NICKNAMES, class_names
from evaldesk.workspace.evaluation import TwoClass

PEOPLE = 1000
_COLUMNS = (25, 40, 50, 100)  # each fills its last row
_USUAL_SHAPE = 0.56  # the height for each unit of width, where the canvas does not give it


@serves(BOTH_CLASSES)
def people_figure(evaluation: TwoClass, canvas: Canvas) -> Figure:
    expected = evaluation.terms.restated_ledger(Ledger([float(cell) for cell in evaluation.zones])).zones()
    people = _whole_people(expected)
    height = canvas.height or _USUAL_SHAPE * canvas.width

    def pitch(columns: int) -> float:
        return min(canvas.width / columns, height * columns / PEOPLE)

    columns = max(_COLUMNS, key=pitch)
    lit = emphasis(canvas.focus)
    marks: list[Mark] = []
    for cell, count, share, end in zip(Zones._fields, people, expected, np.cumsum(people), strict=True):
        if cell not in evaluation.cell_keys:
            continue
        down, across = np.divmod(np.arange(end - count, end, dtype=np.float64), columns)
        told = "<1" if share and not count else numbers.count(count)
        label = f"{cell.upper()} {told} · {CELL_NICKNAMES[cell]}"
        alpha = lit[cell] if lit else 1.0
        shape = len(marks) if canvas.grey else 0
        size = 0.95 * pitch(columns)
        marks.append(Points(cell, across, down, size=size, shape=shape, color=cell, alpha=alpha, label=label))
    caption = tr(
        "{share} really are “{label}”. Each dot is one of 1,000, and the counts are rounded.",
        share=numbers.percent(expected.positives / expected.total),
        label=class_names(evaluation)[0],
    )
    return Figure(
        "people",
        tr("As 1,000 people"),
        Axis("", (-0.6, columns - 0.4), (), categories=True),
        Axis("", (PEOPLE / columns - 0.4, -0.6), (), categories=True),
        tuple(marks),
        caption=caption,
        basis=basis_line(evaluation, leaving_out=("population",)),
        legend="above",
    )


def _whole_people(expected: Zones) -> Zones:
    """The classes are rounded first, so that their sizes hold still as a threshold moves."""
    positives = _rounded(PEOPLE * expected.positives / expected.total)
    negatives = PEOPLE - positives
    fn = _rounded(positives * expected.fn / expected.positives)
    fp = _rounded(negatives * expected.fp / expected.negatives)
    rp = _rounded(positives * (expected.fn + expected.rp) / expected.positives) - fn
    rn = _rounded(negatives * (expected.fp + expected.rn) / expected.negatives) - fp
    return Zones(tp=positives - fn - rp, rp=rp, fn=fn, fp=fp, rn=rn, tn=negatives - fp - rn)


def _rounded(number: float) -> int:
    return math.floor(number + 0.5)
