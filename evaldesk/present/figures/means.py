"""The precision–recall square, on which three ways of averaging the two can be compared."""

import math
from functools import partial

import numpy as np

from evaldesk.messages import tr
from evaldesk.present.figures.curves.traces import UNIT
from evaldesk.present.figures.curves.trade_offs import f1_contour
from evaldesk.present.figures.description import Axis, Canvas, Figure, Line, Mark, Points, floats
from evaldesk.present.figures.palette import series
from evaldesk.present.scopes import TWO_CLASS
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.workspace.edits.counts import set_all_counts
from evaldesk.workspace.edits.general import Edit
from evaldesk.workspace.evaluation import TwoClass


def counts_with(precision: float, recall: float) -> list[list[int]]:
    """Counts that have this precision and recall, to the nearest hundredth. No counts make just one of them 0."""
    p, r = (max(1, min(100, round(100 * share))) for share in (precision, recall))
    return [[p * r, p * (100 - r)], [r * (100 - p), 10_000]]


def _edit_at(x: float, y: float) -> Edit:
    return partial(set_all_counts, counts=counts_with(y, x))


@serves(TWO_CLASS)
def means_figure(evaluation: TwoClass, _: Canvas) -> Figure:
    """Each mean's contour through the point: all the models that it would call equally good."""
    precision, recall = (evaluation.value(key).value or 0.0 for key in ("precision", "recall"))
    found: list[Mark] = [
        Line(f"f1 {level}", *f1_contour(level), guide=True, color="faint") for level in (0.2, 0.4, 0.6, 0.8)
    ]
    total = precision + recall
    product = precision * recall
    if product:
        ends = floats(max(0.0, total - 1), min(1.0, total))
        along = np.geomspace(product, 1, 60)
        contours = (
            (tr("Harmonic (F1)"), 2 * product / total, f1_contour(2 * product / total)),
            (tr("Geometric"), math.sqrt(product), (along, product / along)),
            (tr("Arithmetic"), total / 2, (ends, total - ends)),
        )
        for index, (name, mean, points) in enumerate(contours):
            found.append(Line(f"mean{index}", *points, color=series(index), label=f"{name} {numbers.decimal(mean)}"))
    return Figure(
        "means",
        tr("Three means"),
        Axis(metric_name("recall", evaluation), UNIT),
        Axis(metric_name("precision", evaluation), UNIT),
        (*found, Points("point", floats(recall), floats(precision), size=12)),
        basis=basis_line(evaluation),
        legend="upper right" if total < 1.2 else "lower left",
        square=True,
        edit_at=_edit_at,
    )
