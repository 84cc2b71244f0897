"""What all curves are made of: one quantity against another at every threshold, thinned to what can be seen."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evaldesk import progress
from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.thresholds.outline import outline
from evaldesk.core.thresholds.picks import metric_along
from evaldesk.core.thresholds.sweep import Curve, Sweep
from evaldesk.core.thresholds.thinning import thin
from evaldesk.messages import msg, quoted, tr
from evaldesk.present.figures.description import Canvas, Line, Range, floats, padded
from evaldesk.present.figures.score_axis import ScoreAxis
from evaldesk.present.scopes import CURVES
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import metric_name, traded_keys
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores, stages
from evaldesk.workspace.evaluation.caching import stage
from evaldesk.workspace.evaluation.comparing.models import scored_models

UNIT = padded((0.0, 1.0))
CHANCE = Line("chance", floats(0, 1), floats(0, 1), guide=True, color="faint")
FALSE_POSITIVE_RATE = "false_positive_rate"


class _Trace(NamedTuple):
    x: Floats
    y: Floats
    thresholds: Floats


@serves(CURVES)
def reading_at(evaluation: TwoClassScores, threshold: float) -> str:
    """What hovering over a curve tells."""
    sweep = evaluation.sweep
    cells = sweep.cells(threshold)

    def named(key: str) -> str:
        value = measure.of_cells(key, cells, evaluation.terms, draws=0)
        return f"{metric_name(key, evaluation)} {numbers.value_text(key, value, evaluation.view)}"

    return "\n".join(
        [
            f"{tr('Threshold')} {numbers.threshold_text(threshold, [sweep])}",
            numbers.cells_text(cells),
            " · ".join(map(named, traded_keys(evaluation))),
        ]
    )


def axis_name(key: str, evaluation: Evaluation) -> str:
    if key != FALSE_POSITIVE_RATE:
        return metric_name(key, evaluation)
    return tr("1 − specificity") if evaluation.view.clinical else tr("False positive rate")


def coordinate(key: str, cells: Cells, terms: Terms) -> Floats:
    return (
        1 - TWO_CLASS_METRICS["specificity"].of(cells, terms)
        if key == FALSE_POSITIVE_RATE
        else TWO_CLASS_METRICS[key].of(cells, terms)
    )


@stage(keep=48, work=stages.sweep_rows)
def _trace(sweep: Sweep, x_key: str, y_key: str, terms: Terms, window: Range, columns: int | None) -> _Trace:
    def x_of(curve: Curve) -> Floats:
        return curve.thresholds if x_key == "threshold" else coordinate(x_key, curve.cells(), terms)

    progress.report(msg("Weighing every threshold…"))
    if columns is None:
        curve = stages.curve(sweep)
    else:
        # One large amount of money makes a step, which the columns' own ends keep in its place.
        ends = np.linspace(*window, columns + 1) if x_key == "threshold" else floats()
        curve = outline(sweep, x_of, window, columns, ends)
    x, y = x_of(curve), metric_along(curve, y_key, terms)
    kept = np.flatnonzero(np.isfinite(y)) if columns is None else thin(x, y, window, columns)
    x, y, thresholds = x[kept], y[kept], curve.thresholds[kept]
    if columns is None or not len(x):
        return _Trace(x, y, thresholds)
    x = ScoreAxis().place(x)
    # These two are steps: a straight line between their points would promise what no threshold gives.
    if x_key == "threshold":
        return _Trace(np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1], np.repeat(thresholds, 2)[1:])
    if y_key == "precision":
        left_edge = max(0.0, window[0])  # the first step reaches back to it
        corners = np.insert(np.repeat(x, 2)[:-1], 0, min(x[0], left_edge))
        return _Trace(corners, np.repeat(y, 2), np.repeat(thresholds, 2))
    return _Trace(x, y, thresholds)


def traced_line(
    model: TwoClassScores,
    name: str,
    keys: tuple[str, str],
    window: Range,
    canvas: Canvas,
    color: str,
    label: str | None,
) -> Line:
    """`keys` name the quantities along x and y: a metric, the false positive rate or the threshold."""
    # Widths are rounded up, so that resizing the window seldom starts the work again.
    columns = None if canvas.every_point else 512 * int(canvas.width * canvas.density // 512 + 1)
    # Without the terms that do not bear on it, for the same reason.
    terms = model.terms if "cost" in keys else model.terms.with_prices(None)
    terms = replace(terms.under(Terms(beta=terms.beta)), review_budget=None)
    trace = _trace(model.sweep, *keys, terms, window, columns)
    return Line(name, trace.x, trace.y, thresholds=trace.thresholds, color=color, label=label)


def ranges_in_view(evaluation: Evaluation, figure: str, x: Range, y: Range) -> tuple[Range, Range]:
    """The whole ranges that are given, unless the user has zoomed in."""
    zoom = evaluation.view.zoom(figure)
    return (zoom.x, zoom.y or y) if zoom else (x, y)


def named_models(evaluation: TwoClassScores, canvas: Canvas, unnamed: str = "") -> list[tuple[TwoClassScores, str]]:
    """Each model that has scores, with its name for a legend. A lone one is `unnamed`."""
    named = [(model, canvas.fitted(model.model_name, 22)) for model in scored_models(evaluation)]
    return named or [(evaluation, unnamed)]


def models_left_out(evaluation: TwoClassScores, drawn: list[tuple[TwoClassScores, str]]) -> list[str]:
    places = {model.model for model, _ in drawn}
    names = [model.name for place, model in enumerate(evaluation.models) if place not in places]
    return [tr("Not drawn, since its scale or its rows differ: {models}.", models=quoted(names))] if names else []


def prevalence_in_use(evaluation: TwoClassScores) -> float:
    return evaluation.without_what_if.terms.prevalence or float(
        evaluation.sweep.positives.total / evaluation.sweep.total
    )
