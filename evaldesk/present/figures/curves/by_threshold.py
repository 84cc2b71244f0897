"""The metrics and the cost, against the threshold."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.metrics.metric import Needs
from evaldesk.core.thresholds.binning import usual_range
from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.curves.traces import UNIT, models_left_out, named_models, ranges_in_view, traced_line
from evaldesk.present.figures.description import (
    Axis,
    Canvas,
    Figure,
    Line,
    Mark,
    Points,
    Range,
    ThresholdLine,
    Whiskers,
    floats,
    padded,
)
from evaldesk.present.figures.palette import series
from evaldesk.present.figures.score_axis import ScoreAxis
from evaldesk.present.figures.totals_axis import metric_axis
from evaldesk.present.scopes import COST_CURVE, CURVES
from evaldesk.present.serving import serves
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import review_shown, threshold_shown
from evaldesk.workspace.evaluation import TwoClassScores
from evaldesk.workspace.evaluation.caching import instant, stage

_MOST_LINES = 6

_usual_range = stage(keep=1, work=instant)(usual_range)


@serves(CURVES)
def thresholds_figure(evaluation: TwoClassScores, canvas: Canvas) -> Figure:
    """Of the metrics on show, those that share the scale up to 1."""
    on_show = (evaluation.metrics[key] for key in evaluation.keys_on_show)
    keys = [metric.key for metric in on_show if metric.needs is Needs.COUNTS and metric.range[1] == 1]
    keys = keys[:_MOST_LINES] or ["precision", "recall", "f1"]
    x_range, _ = ranges_in_view(evaluation, "thresholds", padded(_usual_range(evaluation.sweep)), UNIT)
    lines = [
        traced_line(evaluation, key, ("threshold", key), x_range, canvas, series(index), metric_name(key, evaluation))
        for index, key in enumerate(keys)
    ]
    lowest = min(float(line.y.min(initial=0)) for line in lines)
    _, y_range = ranges_in_view(evaluation, "thresholds", x_range, padded((lowest, 1.0)))
    follow = with_threshold(lines, keys, x_range, y_range)
    return Figure(
        "thresholds",
        tr("Metrics by threshold"),
        Axis(tr("Threshold"), x_range),
        Axis(tr("Value"), y_range),
        follow(evaluation),
        follow=follow,
        caption=paragraph(line_caption(evaluation, x_range)),
        basis=basis_line(evaluation, leaving_out=("population",)),
        legend="above",
        threshold_at=ScoreAxis().threshold_at,
    )


@serves(COST_CURVE)
def cost_figure(evaluation: TwoClassScores, canvas: Canvas) -> Figure:
    x_range, _ = ranges_in_view(evaluation, "cost", padded(_usual_range(evaluation.sweep)), UNIT)
    keys = ("threshold", "cost")
    models = _models_with_costs(evaluation, canvas)
    lines = [
        traced_line(
            _for_all_cases(model), f"model{model.model}", keys, x_range, canvas, series(model.model), name or None
        )
        for model, name in models
    ]
    caption = [*line_caption(evaluation, x_range), *models_left_out(evaluation, models)]
    if any(_lacks_rows(model) for model, _ in models):
        caption.append(tr("A model that lacks some scores has its cost scaled up to all the cases."))
    constant = min(cost for cost in evaluation.without_what_if.constant_costs() if cost is not None)
    low = min(float(line.y.min()) for line in lines if len(line.y))
    high = float(lines[0].y.max())
    if levels := _review_levels(evaluation, canvas):  # from 0, so that the axis holds still in a drag
        low = min(low, 0.0, *(float(mark.y.min()) for mark in levels))
    if constant > low:
        # With a rare class, flagging everything costs so much that the part worth seeing would be flat.
        high = min(high, constant + 2 * (constant - low))
    if canvas.for_print:  # nothing is dragged there, so the axis need not hold still
        high = max(high, evaluation.without_what_if.quick_value("cost").value or high)
    _, y_range = ranges_in_view(evaluation, "cost", x_range, padded((low, high if high > low else low + 1), 0.08))
    without_model = Line(
        "constant", floats(*x_range), floats(constant, constant), guide=True, color="muted", label=tr("Without a model")
    )

    def follow(moved: TwoClassScores) -> tuple[Mark, ...]:
        return without_model, *lines, *_review_levels(moved, canvas), *_at_threshold(moved, ["cost"], x_range, y_range)

    return Figure(
        "cost",
        tr("Cost of one line, by threshold") if evaluation.has_band else tr("Cost by threshold"),
        Axis(tr("Threshold"), x_range),
        metric_axis("cost", evaluation, y_range, (canvas.height or 240) // 26),
        follow(evaluation),
        follow=follow,
        caption=paragraph(caption),
        basis=basis_line(evaluation),
        legend="above",
        threshold_at=ScoreAxis().threshold_at,
    )


def _models_with_costs(evaluation: TwoClassScores, canvas: Canvas) -> list[tuple[TwoClassScores, str]]:
    return [(model, name) for model, name in named_models(evaluation, canvas) if _costs_compare(model)]


def _review_levels(evaluation: TwoClassScores, canvas: Canvas) -> list[Whiskers | Points]:
    models = _models_with_costs(evaluation, canvas)
    return [mark for model, name in models for mark in _with_review(_for_all_cases(model), name)]


def _with_review(model: TwoClassScores, name: str) -> list[Whiskers | Points]:
    """A level across the band, at the cost of the whole policy."""
    cost = model.quick_value("policy_cost").value if model.has_band else None
    if cost is None:
        return []
    ends, level = ScoreAxis().place(floats(*model.lines.thresholds)), floats(cost)
    color = series(model.model) if name else "rp"
    label = tr("{name} with review", name=name) if name else tr("With review")
    return [
        Whiskers(f"with_review{model.model}", ends[:1], level, ends[1:], level, color=color),
        Points(f"band_ends{model.model}", ends, level.repeat(2), size=8, color=color, label=label),
    ]


def _costs_compare(model: TwoClassScores) -> bool:
    """Totals of other rows do only for one population."""
    return model.is_on_scale_of_first and (model.first_file is None or bool(model.workspace.terms.population))


def _lacks_rows(model: TwoClassScores) -> bool:
    return model.first_file is None and model.rows_used < model.for_model(0).rows_used


def _for_all_cases(model: TwoClassScores) -> TwoClassScores:
    """Fewer rows would cost less, and pass for a better model."""
    terms = model.workspace.terms
    if model.population or not _lacks_rows(model):
        return model
    return model.varied(terms=terms.for_population(model.for_model(0).cases))


def line_caption(evaluation: TwoClassScores, x: Range) -> list[str]:
    """What is drawn at the threshold."""
    said = [tr("The upright line is the threshold {threshold}.", threshold=threshold_shown(evaluation))]
    if evaluation.review is not None:
        said.append(tr("Shaded: sent to review, as far as {review}.", review=review_shown(evaluation)))
    elif evaluation.pick:
        said += ScoreAxis().nearly_caption(evaluation.pick.nearly, x)
    return said


def with_threshold(
    lines: Sequence[Mark], keys: list[str], x: Range, y: Range
) -> Callable[[TwoClassScores], tuple[Mark, ...]]:
    return lambda evaluation: (*lines, *_at_threshold(evaluation, keys, x, y))


def _at_threshold(evaluation: TwoClassScores, keys: list[str], x: Range, y: Range) -> Iterator[Mark]:
    """The line, and on it each metric's point, with a hollow one for the what-if."""
    threshold = float(ScoreAxis().place(evaluation.threshold))
    size = 11 if len(keys) == 1 else 7

    def places(of: TwoClassScores) -> tuple[Floats, Floats]:
        heights = floats(*(value for key in keys if (value := of.number(key)) is not None))
        return np.full(len(heights), threshold), heights

    if evaluation.review is not None:
        band = (min(evaluation.lines.thresholds), max(evaluation.lines.thresholds))
        yield ScoreAxis().region("band", band, x, y, "rn", 0.22)
        yield ThresholdLine("review", float(ScoreAxis().place(evaluation.review)), color="rp", alpha=0.5)
    elif evaluation.pick:
        yield ScoreAxis().region("nearly", evaluation.pick.nearly, x, y, "near", 0.12)
    yield ThresholdLine("threshold", threshold, alpha=0.5)
    yield Points("point", *places(evaluation.without_what_if), size=size)
    if evaluation.what_if:
        yield Points("what_if", *places(evaluation), hollow=True, size=size + 1, color="what_if")
