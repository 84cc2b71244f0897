"""Counts with no scores have no ROC curve, but they have a point in its space."""

from collections.abc import Iterator

from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.curves.points import pinned_points, place_of
from evaldesk.present.figures.curves.traces import CHANCE, FALSE_POSITIVE_RATE, UNIT, axis_name
from evaldesk.present.figures.description import Axis, Canvas, Figure, Mark, Points, Whiskers, floats
from evaldesk.present.scopes import BOTH_CLASSES
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.workspace.evaluation import TwoClass

_KEYS = (FALSE_POSITIVE_RATE, "recall")


@serves(BOTH_CLASSES)
def roc_point_figure(evaluation: TwoClass, canvas: Canvas) -> Figure:
    pinned, of_other_data = pinned_points(evaluation, _KEYS, canvas)
    level = numbers.exact_percent(evaluation.terms.level)
    caption = [tr("The arms are {level} intervals. Dashed: guessing.", level=level), *of_other_data]
    marks = [CHANCE, *pinned, *_point(evaluation.without_what_if, "point", "ink")]
    if evaluation.what_if:
        marks += _point(evaluation, "what_if", "what_if")
        caption.append(tr("The solid dot is the data, and the hollow one with arms the what-if."))
    return Figure(
        "roc",
        tr("ROC space"),
        Axis(axis_name(FALSE_POSITIVE_RATE, evaluation), UNIT),
        Axis(metric_name("recall", evaluation), UNIT),
        tuple(marks),
        caption=paragraph(caption),
        basis=basis_line(evaluation, leaving_out=("population", "restated")),
        square=True,
    )


def _point(evaluation: TwoClass, name: str, color: str) -> Iterator[Mark]:
    recall = evaluation.value("recall")
    specificity = evaluation.value("specificity")
    x, y = place_of(evaluation.matrix.cells, _KEYS, evaluation.terms)
    if not (recall.low is None or recall.high is None or specificity.low is None or specificity.high is None):
        starts = (floats(1 - specificity.high, x[0]), floats(y[0], recall.low))
        ends = (floats(1 - specificity.low, x[0]), floats(y[0], recall.high))
        yield Whiskers(f"{name} intervals", *starts, *ends, color=color)
    yield Points(name, x, y, hollow=evaluation.what_if, size=9, color=color)
