"""The curves on which one rate is traded for another: ROC, precision–recall and cumulative gains."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.thresholds.ranked import as_threshold
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present.figures.counts.roc_point import roc_point_figure
from evaldesk.present.figures.curves.points import pinned_points, place_of
from evaldesk.present.figures.curves.traces import (
    CHANCE,
    FALSE_POSITIVE_RATE,
    UNIT,
    axis_name,
    named_models,
    prevalence_in_use,
    ranges_in_view,
    traced_line,
)
from evaldesk.present.figures.description import (
    Axis,
    Band,
    Canvas,
    Figure,
    Line,
    Mark,
    Points,
    Range,
    Text,
    floats,
)
from evaldesk.present.figures.palette import series
from evaldesk.present.scopes import CURVES, RATES
from evaldesk.present.serving import serves, variant_for
from evaldesk.present.tables.description import value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.names import review_shown, threshold_shown
from evaldesk.present.text.numbers import exact_percent
from evaldesk.workspace.evaluation import TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.comparing.models import each_model, scored_models
from evaldesk.workspace.evaluation.samples import band_of_roc

_SUMMARY_NAMES = {"roc_auc": "AUC", "average_precision": "AP"}


@serves(RATES)
def roc_figure(evaluation: TwoClass, canvas: Canvas) -> Figure:
    return variant_for(evaluation, _roc_curve, roc_point_figure)(evaluation, canvas)


@serves(CURVES)
def _roc_curve(evaluation: TwoClassScores, canvas: Canvas) -> Figure:
    keys = (FALSE_POSITIVE_RATE, "recall")
    # The band follows too few of the curve's points to be enlarged.
    band = None if evaluation.view.zoom("roc") else band_of_roc(evaluation.sweep, evaluation.terms)
    guides = [Band("band", *band, color=series(0), alpha=0.13), CHANCE] if band else [CHANCE]
    figure = _trade_off(evaluation, canvas, "roc", tr("ROC curve"), keys, guides, "roc_auc")
    figure = replace(figure, basis=basis_line(evaluation, leaving_out=("population", "restated")))  # neither moves it
    if band is None:
        return figure
    said = msg("Shaded: the pointwise {level} confidence band of “{model}”.")
    if not evaluation.models:
        said = msg("Shaded: the pointwise {level} confidence band.")
    told = said.filled(level=exact_percent(evaluation.terms.level), model=evaluation.model_name)
    return replace(figure, caption=paragraph([told, figure.caption]))


@serves(CURVES)
def pr_figure(evaluation: TwoClassScores, canvas: Canvas) -> Figure:
    share = prevalence_in_use(evaluation)
    contours = [mark for mark in _CONTOURS if not (canvas.for_print and isinstance(mark, Text))]
    guides = [*contours, Line("baseline", floats(0, 1), floats(share, share), guide=True, color="muted")]
    keys = ("recall", "precision")
    figure = _trade_off(evaluation, canvas, "pr", tr("Precision–recall"), keys, guides, "average_precision")
    runs_high = (evaluation.without_what_if.value("average_precision").value or 0) > 0.5
    key = tr("Faint curves: F1 of 0.2, 0.4, 0.6 and 0.8. Level dashes: guessing.")
    return replace(
        figure, legend="lower left" if runs_high else "upper right", caption=paragraph([figure.caption, key])
    )


@serves(CURVES)
def gains_figure(evaluation: TwoClassScores, canvas: Canvas) -> Figure:
    ideal = _guide("ideal", floats(0, prevalence_in_use(evaluation), 1), floats(0, 1, 1))
    return _trade_off(evaluation, canvas, "gains", tr("Cumulative gains"), ("flagged", "recall"), [CHANCE, ideal])


def _trade_off(
    evaluation: TwoClassScores,
    canvas: Canvas,
    name: str,
    title: str,
    keys: tuple[str, str],
    guides: Sequence[Mark],
    summary: str | None = None,
) -> Figure:
    """A curve for each model, with its point, the pinned scenarios and the what-if. The legend gives `summary`."""
    x_range, y_range = ranges_in_view(evaluation, name, UNIT, UNIT)
    with_interval = canvas.for_print or (canvas.width > 300 and not evaluation.models)
    lines = []
    for model, label in named_models(evaluation.without_what_if, canvas):
        index = model.model
        if summary:
            area = value_cell(summary, model.value(summary), evaluation.view, with_interval).text
            label = f"{label}  {_SUMMARY_NAMES[summary]} {area}".strip()
        lines.append(traced_line(model, f"model{index}", keys, x_range, canvas, series(index), label or None))
    pinned, of_other_data = pinned_points(evaluation, keys, canvas)

    def follow(moved: TwoClassScores) -> tuple[Mark, ...]:
        points = (*_model_points(moved.without_what_if, keys, canvas), *pinned, *_further_points(moved, keys))
        return *guides, *reversed(lines), *points  # the first model's line lies on top

    caption = [tr("The large dot is at the threshold {threshold}.", threshold=threshold_shown(evaluation))]
    if evaluation.review is not None:
        caption.append(
            tr("The smaller one further along is at the second line, {review}.", review=review_shown(evaluation))
        )
    if evaluation.what_if:
        caption.append(tr("The large hollow dot is the what-if."))
    if summary and with_interval:
        caption.append(interval_note(evaluation))
    x_key, y_key = keys
    return Figure(
        name,
        title,
        Axis(axis_name(x_key, evaluation), x_range),
        Axis(axis_name(y_key, evaluation), y_range),
        follow(evaluation),
        follow=follow,
        caption=paragraph([*caption, *of_other_data]),
        basis=basis_line(evaluation, leaving_out=("population",)),
        square=True,
        threshold_at=_nearest_on(lines[0]),
    )


def _model_points(evaluation: TwoClassScores, keys: tuple[str, str], canvas: Canvas) -> Iterator[Points]:
    for model in scored_models(evaluation) or [evaluation]:
        index = model.model
        place = place_of(model.observed.cells, keys, evaluation.terms)
        yield Points(f"point{index}", *place, size=7 if index else 11, color=series(index) if index else "ink")
    for other in each_model(evaluation):
        if not isinstance(other, TwoClassScores):  # labels have one point, and no curve
            place, name = place_of(other.observed.cells, keys, evaluation.terms), canvas.fitted(other.model_name, 22)
            yield Points(
                f"point{other.model}", *place, size=8, shape=other.model, color=series(other.model), label=name
            )


def _further_points(evaluation: TwoClassScores, keys: tuple[str, str]) -> Iterator[Points]:
    """The what-if's, and the second line's."""
    if evaluation.what_if:
        place = place_of(evaluation.matrix.cells, keys, evaluation.terms)
        yield Points("what_if", *place, hollow=True, size=12, color="what_if")
    if evaluation.review is not None:
        place = place_of(evaluation.sweep.cells(evaluation.review), keys, evaluation.terms)
        color = "ink" if evaluation.models else "rp"  # which is too like the second model's
        yield Points("review", *place, size=8, color=color)


def _nearest_on(line: Line) -> Callable[[float, float, Range], float]:
    def threshold_at(x: float, y: float, pixel: Range) -> float:
        assert line.thresholds is not None
        return as_threshold(line.thresholds[np.hypot((line.x - x) / pixel[0], (line.y - y) / pixel[1]).argmin()])

    return threshold_at


def _guide(name: str, x: Floats, y: Floats, alpha: float = 1.0) -> Line:
    return Line(name, x, y, guide=True, color="faint", alpha=alpha)


def f1_contour(level: float) -> tuple[Floats, Floats]:
    recall = np.geomspace(level / (2 - level), 1, 40)
    return recall, level * recall / (2 * recall - level)


_CONTOURS: list[Mark] = [
    mark
    for level in (0.2, 0.4, 0.6, 0.8)
    for mark in (
        _guide(f"f1 {level}", *f1_contour(level), alpha=0.55),
        Text(f"f1 label {level}", 0.96, level / (2 - level), f"F1 {level}", (1, 0), color="faint", scale=0.8),
    )
]
