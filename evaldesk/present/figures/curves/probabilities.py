"""The curves that take scores at their word: calibration and the decision curve."""

import numpy as np

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.calibration import CalibrationCurve
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present.figures.curves.by_threshold import line_caption, with_threshold
from evaldesk.present.figures.curves.traces import (
    UNIT,
    models_left_out,
    named_models,
    prevalence_in_use,
    ranges_in_view,
)
from evaldesk.present.figures.description import (
    Axis,
    Canvas,
    Figure,
    Line,
    Mark,
    Points,
    Text,
    ThresholdLine,
    Whiskers,
    floats,
    padded,
)
from evaldesk.present.figures.palette import series
from evaldesk.present.figures.score_axis import ScoreAxis
from evaldesk.present.scopes import CALIBRATION, PROBABILITIES, TOP_PROBABILITIES
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace.evaluation import Evaluation, ManyClass, ManyClassScores, Scored, TwoClassScores, stages


@serves(CALIBRATION)
def calibration_figure(evaluation: Evaluation, canvas: Canvas) -> Figure:
    variant = _of_top_score if isinstance(evaluation, ManyClass) else _of_positive_class
    return variant(evaluation, canvas)


def _values(evaluation: Evaluation, *keys: str) -> dict[str, str]:
    return {key: numbers.value_text(key, evaluation.without_what_if.value(key)) for key in keys}


@serves(PROBABILITIES)
def _of_positive_class(evaluation: TwoClassScores, canvas: Canvas) -> Figure:
    values = _values(evaluation, "calibration_slope", "calibration_intercept", "brier", "log_loss")
    summary = tr(
        "slope {calibration_slope}\nintercept {calibration_intercept}\nBrier {brier}\nlog loss {log_loss}", **values
    )
    return _calibration(
        evaluation, canvas, summary, tr("Calibration"), (tr("Predicted probability"), tr("Observed share"))
    )


@serves(TOP_PROBABILITIES)
def _of_top_score(evaluation: ManyClassScores, canvas: Canvas) -> Figure:
    values = _values(evaluation, "overconfidence", "calibration_error")
    summary = tr("overconfidence {overconfidence}\ncalibration error {calibration_error}", **values)
    return _calibration(
        evaluation, canvas, summary, tr("Calibration of the top score"), (tr("Top score"), tr("Share right"))
    )


def _calibration(evaluation: Scored, canvas: Canvas, summary: str, title: str, axis_names: tuple[str, str]) -> Figure:
    curve = stages.calibration_curve(evaluation.sorted_scores, evaluation.without_what_if.terms.for_scores())
    reach = max(float(curve.predicted.max()), float(curve.high.max()))
    whole = UNIT if reach > 0.3 or not reach else padded((0.0, 1.3 * reach))  # a rare class's curve would be a speck
    x_range, y_range = ranges_in_view(evaluation, "calibration", whole, whole)
    of_line, caption = _at_the_line(evaluation, curve)
    # The corner that the curve keeps away from.
    if curve.observed.mean() > curve.predicted.mean():
        corner, anchor = (x_range[1], y_range[0]), (1.0, 1.0)
    else:
        corner, anchor = (x_range[0], y_range[1]), (-0.05, 0.0)
    still = (
        Line("ideal", floats(0, 1), floats(0, 1), guide=True, color="faint"),
        Whiskers("intervals", curve.predicted, curve.low, curve.predicted, curve.high, color=series(0), alpha=0.6),
        Line("curve", curve.predicted, curve.observed, color=series(0)),
        Points("bins", curve.predicted, curve.observed, size=5, color=series(0)),
        *([] if canvas.crowded else [Text("summary", *corner, summary, anchor, color="muted", scale=0.85)]),
    )
    return Figure(
        "calibration",
        title,
        Axis(axis_names[0], x_range),
        Axis(axis_names[1], y_range),
        (*still, *of_line),
        follow=lambda moved: (*still, *_at_the_line(moved, curve)[0]),
        caption="\n".join(filter(None, (summary.replace("\n", " · ") if canvas.crowded else "", caption))),
        basis=basis_line(evaluation, leaving_out=("what_if", "population")),
        square=True,
        threshold_at=ScoreAxis().threshold_at,
    )


def _at_the_line(evaluation: Scored, curve: CalibrationCurve) -> tuple[list[Mark], str]:
    """The dot is one of the bins, since between them and beyond them nothing was observed."""
    if evaluation.threshold is None:
        return [], ""
    threshold = float(ScoreAxis().place(evaluation.threshold))
    nearest = curve.bin_at(threshold)
    if nearest is None:
        at_line = slice(0)
        caption = msg("No score is near the threshold {threshold}.")
    else:
        at_line = slice(nearest, nearest + 1)
        caption = msg("The large dot is the bin at the threshold {threshold}.")
    dot = Points("point", curve.predicted[at_line], curve.observed[at_line], size=11)
    return [ThresholdLine("threshold", threshold, alpha=0.5), dot], caption.filled(
        threshold=threshold_shown(evaluation)
    )


@serves(PROBABILITIES)
def decision_figure(evaluation: TwoClassScores, canvas: Canvas) -> Figure:
    """Net benefit varies between scores too, so it is worked out afresh, exactly, for each column of pixels."""
    sweep = evaluation.sweep
    benefit = TWO_CLASS_METRICS["net_benefit"]
    share = prevalence_in_use(evaluation)
    x_range, y_range = ranges_in_view(evaluation, "decision", UNIT, padded((-0.2 * share, share), 0.05))
    columns = 1000 if canvas.every_point else 256 * int(canvas.width * canvas.density // 256 + 1)
    thresholds = np.linspace(max(0.0, x_range[0]), min(1.0, x_range[1]), columns, endpoint=False)
    floor = -np.inf if canvas.every_point else 2 * y_range[0] - y_range[1]
    everyone = benefit.of(Cells(sweep.positives.total, 0, sweep.negatives.total, 0), evaluation.terms, thresholds)
    found: list[Mark] = [
        Line("none", floats(0, 1), floats(0, 0), guide=True, color="faint", label=tr("Treat none")),
        Line("all", thresholds, np.maximum(everyone, floor), guide=True, color="muted", label=tr("Treat all")),
    ]
    models = [
        (model, label)
        for model, label in named_models(evaluation, canvas, tr("Model"))
        if model.sweep.probabilities and model.first_file is None  # other rows have another prevalence
    ]
    for model, label in models:
        values = np.maximum(benefit.of(model.sweep.cells_at(thresholds), evaluation.terms, thresholds), floor)
        found.append(Line(f"model{model.model}", thresholds, values, color=series(model.model), label=label))
    follow = with_threshold(found, ["net_benefit"], x_range, y_range)
    return Figure(
        "decision",
        tr("Decision curve"),
        Axis(tr("Threshold"), x_range),
        Axis(tr("Net benefit"), y_range),
        follow(evaluation),
        follow=follow,
        caption=paragraph([*line_caption(evaluation, x_range), *models_left_out(evaluation, models)]),
        basis=basis_line(evaluation, leaving_out=("population",)),
        legend="above",
        threshold_at=ScoreAxis().threshold_at,
    )
