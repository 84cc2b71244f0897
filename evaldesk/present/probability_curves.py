"""The curves that take scores at their word: calibration and the decision curve."""

import numpy as np

from evaldesk.core.confusion import Cells
from evaldesk.core.measure import NO_PROBABILITIES
from evaldesk.core.metrics import METRICS
from evaldesk.core.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.messages import msg, tr
from evaldesk.present import numbers
from evaldesk.present.curves import UNIT, at_threshold, named_models, two_class_sweep, windows
from evaldesk.present.departures import marks
from evaldesk.present.figure import Axis, Canvas, Figure, Line, Mark, Points, Rule, Text, Whiskers, padded, row
from evaldesk.present.names import threshold_shown
from evaldesk.present.palette import series
from evaldesk.present.score_axis import ScoreAxis
from evaldesk.workspace import stages
from evaldesk.workspace.evaluation import Evaluation


def _probabilities(now: Evaluation) -> Sweep:
    sweep = two_class_sweep(now)
    if not sweep.probabilities:
        raise InputError(NO_PROBABILITIES)
    return sweep


def calibration_figure(now: Evaluation, canvas: Canvas) -> Figure:
    curve = stages.calibration_curve(_probabilities(now), now.terms.level, now.terms.prevalence)
    reach = max(float(curve.predicted.max()), float(curve.high.max()))
    whole = UNIT if reach > 0.3 or not reach else padded((0.0, 1.3 * reach))  # a rare class's curve would be a speck
    x_range, y_range = windows(now, "calibration", whole, whole)
    data = now.without_what_if if now.what_if else now
    values = {
        key: numbers.value_text(key, data.value(key))
        for key in ("calibration_slope", "calibration_intercept", "brier", "log_loss")
    }
    summary = tr(
        "slope {calibration_slope}\nintercept {calibration_intercept}\nBrier {brier}\nlog loss {log_loss}", **values
    )
    threshold = float(ScoreAxis().place(now.threshold or 0.0))
    # The dot is one of the bins, since between them and beyond them nothing was observed.
    nearest = curve.bin_at(threshold)
    if nearest is None:
        at_line, caption = slice(0), msg("No score is near the threshold {threshold}.")
    else:
        at_line, caption = slice(nearest, nearest + 1), msg("The large dot is the bin at the threshold {threshold}.")
    # The corner that the curve keeps away from.
    corner, anchor = (
        ((x_range[1], y_range[0]), (1.0, 1.0))
        if curve.observed.mean() > curve.predicted.mean()
        else ((x_range[0], y_range[1]), (-0.05, 0.0))
    )
    return Figure(
        "calibration",
        tr("Calibration"),
        Axis(tr("Predicted probability"), x_range),
        Axis(tr("Observed share"), y_range),
        (
            Line("ideal", row(0, 1), row(0, 1), guide=True, color="faint"),
            Whiskers("intervals", curve.predicted, curve.low, curve.predicted, curve.high, color=series(0), alpha=0.6),
            Line("curve", curve.predicted, curve.observed, color=series(0)),
            Points("bins", curve.predicted, curve.observed, size=5, color=series(0)),
            Text("summary", *corner, summary, anchor, color="muted", scale=0.85),
            Rule("threshold", threshold, alpha=0.5),
            Points("point", curve.predicted[at_line], curve.observed[at_line], size=11),
        ),
        caption=caption.filled(threshold=threshold_shown(now)),
        basis=marks(now, "what_if", "population"),
        square=True,
        threshold_at=ScoreAxis().threshold_at,
    )


def decision_figure(now: Evaluation, canvas: Canvas) -> Figure:
    """Net benefit varies between scores too, so it is worked out afresh, exactly, for each column of pixels."""
    sweep, benefit = _probabilities(now), METRICS["net_benefit"]
    share = now.terms.prevalence or sweep.positives.total / sweep.total
    x_range, y_range = windows(now, "decision", UNIT, padded((-0.2 * share, share), 0.05))
    columns = 1000 if canvas.every_point else 256 * int(canvas.width * canvas.density // 256 + 1)
    thresholds = np.linspace(max(0.0, x_range[0]), min(1.0, x_range[1]), columns, endpoint=False)
    floor = -np.inf if canvas.every_point else 2 * y_range[0] - y_range[1]
    everyone = benefit.of(Cells(sweep.positives.total, 0, sweep.negatives.total, 0), now.terms, thresholds)
    found: list[Mark] = [
        Line("none", row(0, 1), row(0, 0), guide=True, color="faint", label=tr("Treat none")),
        Line("all", thresholds, np.maximum(everyone, floor), guide=True, color="muted", label=tr("Treat all")),
    ]
    for index, (model, label) in enumerate(named_models(now, tr("Model"))):
        if model.sweep and model.sweep.probabilities:
            values = np.maximum(benefit.of(model.sweep.cells_at(thresholds), now.terms, thresholds), floor)
            found.append(Line(f"model{index}", thresholds, values, color=series(index), label=label))
    return Figure(
        "decision",
        tr("Decision curve"),
        Axis(tr("Threshold"), x_range),
        Axis(tr("Net benefit"), y_range),
        (*found, *at_threshold(now, ["net_benefit"], x_range, y_range)),
        basis=marks(now, "population"),
        legend="above",
        threshold_at=ScoreAxis().threshold_at,
    )
