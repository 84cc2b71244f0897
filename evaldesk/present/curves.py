"""The curves that a threshold moves along: ROC, precision–recall, gains, and metrics and cost against the threshold."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evaldesk import progress
from evaldesk.core import measure
from evaldesk.core.arrays import Floats
from evaldesk.core.binning import usual_range
from evaldesk.core.confusion import Cells
from evaldesk.core.costs import constant_costs
from evaldesk.core.metrics import METRICS, Needs
from evaldesk.core.sweep import Sweep, as_threshold
from evaldesk.core.terms import Terms
from evaldesk.core.thinning import thin
from evaldesk.core.values import Basis
from evaldesk.errors import InputError
from evaldesk.messages import first_few, msg, paragraph, tr
from evaldesk.present import numbers
from evaldesk.present.comparison import scenario_origin
from evaldesk.present.departures import marks
from evaldesk.present.figure import Axis, Canvas, Figure, Line, Mark, Points, Range, Rule, Text, padded, row
from evaldesk.present.names import short, threshold_shown
from evaldesk.present.palette import series
from evaldesk.present.score_axis import ScoreAxis
from evaldesk.present.table import value_cell
from evaldesk.present.wording import metric_name
from evaldesk.workspace import stages
from evaldesk.workspace.caching import stage
from evaldesk.workspace.comparing import each_model
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.model_thresholds import on_same_scale
from evaldesk.workspace.scenarios import is_of_this_data

UNIT = padded((0.0, 1.0))
_STRETCH = 2**18
_ALARMS = "false_positive_rate"


class Trace(NamedTuple):
    x: Floats
    y: Floats
    thresholds: Floats


def two_class_sweep(now: Evaluation) -> Sweep:
    if not now.binary:
        raise InputError(msg("Curves and picks judge one class against the rest. Choose a positive class first."))
    if now.sweep is None:
        raise InputError(msg("Curves and picks need scores. Open a file that has a score column."))
    if not (now.sweep.positives.total and now.sweep.negatives.total):
        raise InputError(msg("Curves and picks need rows of both classes."))
    return now.sweep


def reading_at(now: Evaluation, threshold: float) -> str:
    """What hovering over a curve tells."""
    sweep = two_class_sweep(now)
    cells = sweep.cells(threshold)
    values = ((key, measure.of_cells(key, cells, now.terms, draws=0)) for key in ("precision", "recall"))
    return "\n".join(
        [
            f"{tr('Threshold')} {numbers.threshold_text(threshold, sweep)}",
            " · ".join(f"{key.upper()} {numbers.count(count)}" for key, count in cells._asdict().items()),
            " · ".join(f"{metric_name(key, now)} {numbers.value_text(key, value)}" for key, value in values),
        ]
    )


def _coordinate(key: str, cells: Cells, terms: Terms) -> Floats:
    return 1 - METRICS["specificity"].of(cells, terms) if key == _ALARMS else METRICS[key].of(cells, terms)


@stage(keep=48, rows=stages.sweep_rows)
def _trace(sweep: Sweep, x_key: str, y_key: str, terms: Terms, window: Range, columns: int | None) -> Trace:
    curve = stages.curve(sweep)

    def thinned(x: Floats, y: Floats, thresholds: Floats) -> tuple[Floats, ...]:
        kept = np.flatnonzero(np.isfinite(y)) if columns is None else thin(x, y, window, columns)
        return x[kept], y[kept], thresholds[kept]

    def stretch(start: int) -> tuple[Floats, ...]:
        progress.report(msg("Weighing every threshold…"), start / len(curve))
        cells, thresholds = curve.cells(slice(start, start + _STRETCH)), curve.thresholds[start : start + _STRETCH]
        x, y = (thresholds if key == "threshold" else _coordinate(key, cells, terms) for key in (x_key, y_key))
        return thinned(x, y, thresholds)

    # Thinning each stretch, and then what is left of them all, never holds the whole curve's values at once.
    stretches = zip(*map(stretch, range(0, len(curve), _STRETCH)), strict=True)
    x, y, thresholds = thinned(*map(np.concatenate, stretches))
    if columns is None or not len(x):
        return Trace(x, y, thresholds)
    x = ScoreAxis().place(x)
    # These two are steps: a straight line between their points would promise what no threshold gives.
    if x_key == "threshold":
        return Trace(np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1], np.repeat(thresholds, 2)[1:])
    if y_key == "precision":
        return Trace(
            np.insert(np.repeat(x, 2)[:-1], 0, min(x[0], max(0.0, window[0]))),
            np.repeat(y, 2),
            np.repeat(thresholds, 2),
        )
    return Trace(x, y, thresholds)


def _line(
    now: Evaluation, name: str, keys: tuple[str, str], window: Range, canvas: Canvas, **style: str | None
) -> Line:
    # Widths are rounded up, so that resizing the window seldom starts the work again.
    columns = None if canvas.every_point else 512 * int(canvas.width * canvas.density // 512 + 1)
    terms = replace(now.terms, level=Terms().level, costs=now.terms.costs if "cost" in keys else None)
    trace = _trace(two_class_sweep(now), *keys, terms, window, columns)
    return Line(
        name, trace.x, trace.y, thresholds=trace.thresholds, color=style["color"] or "ink", label=style["label"]
    )


def windows(now: Evaluation, name: str, x: Range, y: Range) -> tuple[Range, Range]:
    zoom = now.view.zoom(name)
    return (zoom.x, zoom.y or y) if zoom else (x, y)


def _spot(name: str, cells: Cells, keys: tuple[str, str], terms: Terms, **style: object) -> Points:
    x, y = (float(_coordinate(key, cells, terms)) for key in keys)
    place = (row(x), row(y)) if np.isfinite(x + y) else (row(), row())
    return Points(name, *place, **style)  # type: ignore[arg-type]


def _nearest_on(line: Line) -> Callable[[float, float, Range], float]:
    def threshold_at(x: float, y: float, pixel: Range) -> float:
        assert line.thresholds is not None
        return as_threshold(line.thresholds[np.hypot((line.x - x) / pixel[0], (line.y - y) / pixel[1]).argmin()])

    return threshold_at


def dot_caption(now: Evaluation) -> str:
    return tr("The large dot is at the threshold {threshold}.", threshold=threshold_shown(now))


def named_models(now: Evaluation, unnamed: str = "") -> list[tuple[Evaluation, str]]:
    """Each model with its name for a legend. A lone one is `unnamed`."""
    names = (short(score.name, 22) for score in now.models)
    return list(zip(each_model(now), names, strict=True)) or [(now, unnamed)]


def _scenarios(now: Evaluation, keys: tuple[str, str]) -> tuple[list[Mark], list[str]]:
    """Their points and names, and a caption for those that are no points of this curve."""
    found: list[Mark] = []
    strangers = []
    for index, scenario in enumerate(now.workspace.scenarios):
        if not scenario.counts.binary:
            continue
        name, text, own = f"scenario{index}", short(scenario.name, 16), is_of_this_data(now, scenario)
        if not own:
            strangers.append(f"{scenario.name} ({scenario_origin(scenario)})")
            name = f"{name}: {strangers[-1]}"  # an export of the points calls its series by this
            what_if = Basis.WHAT_IF in scenario.workspace.basis
            text += f"\n({tr('what-if') if what_if else tr('other data')})"
        color = "accent" if own else "muted"
        spot = _spot(name, scenario.counts.cells, keys, now.terms, color=color, size=7, hollow=not own)
        found.append(spot)
        for x, y in zip(spot.x, spot.y, strict=True):
            anchor = (1.1 if x > 0.6 else -0.1, 1.0 if y < 0.3 else 0.0)
            found.append(Text(f"scenario_name{index}", x, y, text, anchor, color=color, scale=0.9))
    caption = tr("Small hollow dots are not from this data: {scenarios}.", scenarios=first_few(strangers, 5))
    return found, [caption] if strangers else []


def _trade_off(
    now: Evaluation,
    canvas: Canvas,
    name: str,
    title: str,
    keys: tuple[str, str],
    guides: list[Mark],
    summary: str | None,
) -> Figure:
    """A curve for each model, with its operating point, the pinned scenarios and the what-if."""
    two_class_sweep(now)
    x_range, y_range = windows(now, name, UNIT, UNIT)
    found, lines, data = list(guides), [], now.without_what_if if now.what_if else now
    for index, (model, label) in enumerate(named_models(data)):
        if summary:
            area = value_cell(summary, model.value(summary), interval=canvas.width > 300 and not now.models).text
            label = f"{label}  {'AUC' if summary == 'roc_auc' else 'AP'} {area}".strip()
        lines.append(_line(model, f"model{index}", keys, x_range, canvas, color=series(index), label=label or None))
        dot = {"color": series(index), "size": 7} if index else {"size": 11}
        found.append(_spot(f"point{index}", model.observed.cells, keys, now.terms, **dot))
    found[len(guides) : len(guides)] = lines[::-1]
    pinned, strangers = _scenarios(now, keys)
    found += pinned
    if now.what_if:
        found.append(_spot("what_if", now.matrix.cells, keys, now.terms, color="what_if", hollow=True, size=12))
    x_label = tr("False positive rate") if keys[0] == _ALARMS else metric_name(keys[0], now)
    return Figure(
        name,
        title,
        Axis(x_label, x_range),
        Axis(metric_name(keys[1], now), y_range),
        tuple(found),
        caption=paragraph([dot_caption(now), *strangers]),
        basis=marks(now, "population", *(["restated"] if name == "roc" else [])),
        legend="lower right"
        if name != "pr"
        else "lower left"
        if (data.value("average_precision").value or 0) > 0.5
        else "upper right",
        square=True,
        threshold_at=_nearest_on(lines[0]),
    )


def _guide(name: str, x: Floats, y: Floats, alpha: float = 1.0) -> Line:
    return Line(name, x, y, guide=True, color="faint", alpha=alpha)


def roc_figure(now: Evaluation, canvas: Canvas) -> Figure:
    guides: list[Mark] = [_guide("chance", row(0, 1), row(0, 1))]
    return _trade_off(now, canvas, "roc", tr("ROC curve"), (_ALARMS, "recall"), guides, "roc_auc")


def f1_contour(level: float) -> tuple[Floats, Floats]:
    recall = np.geomspace(level / (2 - level), 1, 40)
    return recall, level * recall / (2 * recall - level)


def _prevalence(now: Evaluation) -> float:
    sweep = two_class_sweep(now)
    return now.terms.prevalence or sweep.positives.total / sweep.total


_CONTOURS: list[Mark] = [
    mark
    for level in (0.2, 0.4, 0.6, 0.8)
    for mark in (
        _guide(f"f1 {level}", *f1_contour(level), alpha=0.55),
        Text(f"f1 label {level}", 0.96, level / (2 - level), f"F1 {level}", (1, 0), color="faint", scale=0.8),
    )
]


def pr_figure(now: Evaluation, canvas: Canvas) -> Figure:
    share = _prevalence(now)
    guides = [*_CONTOURS, Line("baseline", row(0, 1), row(share, share), guide=True, color="muted")]
    return _trade_off(now, canvas, "pr", tr("Precision–recall"), ("recall", "precision"), guides, "average_precision")


def gains_figure(now: Evaluation, canvas: Canvas) -> Figure:
    guides: list[Mark] = [
        _guide("chance", row(0, 1), row(0, 1)),
        _guide("ideal", row(0, _prevalence(now), 1), row(0, 1, 1)),
    ]
    return _trade_off(now, canvas, "gains", tr("Cumulative gains"), ("flagged", "recall"), guides, None)


_usual_range = stage(keep=1, rows=lambda _: 0)(usual_range)


def at_threshold(now: Evaluation, keys: list[str], x: Range, y: Range) -> list[Mark]:
    """The line, and on it each metric's point, with a hollow one for the what-if."""
    assert now.threshold is not None
    threshold = float(ScoreAxis().place(now.threshold))
    found: list[Mark] = [Rule("threshold", threshold, alpha=0.5)]
    if now.pick:
        found.insert(0, ScoreAxis().region("nearly", now.pick.nearly, x, y, "near", 0.12))
    states = [("point", now.observed.cells)] + [("what_if", now.matrix.cells)] * now.what_if
    for name, cells in states:
        heights = row(*(float(METRICS[key].of(cells, now.terms, threshold)) for key in keys))
        heights = heights[np.isfinite(heights)]
        hollow = name == "what_if"
        size = (11 if len(keys) == 1 else 7) + hollow
        found.append(
            Points(name, np.full(len(heights), threshold), heights, hollow, size, color="what_if" if hollow else "ink")
        )
    return found


def thresholds_figure(now: Evaluation, canvas: Canvas) -> Figure:
    """Of the metrics on show, those that share the scale up to 1."""
    keys = [key for key in now.keys_on_show if key in METRICS and METRICS[key].needs is Needs.COUNTS]
    keys = [key for key in keys if METRICS[key].range[1] == 1][:6] or ["precision", "recall", "f1"]
    x_range, _ = windows(now, "thresholds", padded(_usual_range(two_class_sweep(now))), UNIT)
    lines = [
        _line(now, key, ("threshold", key), x_range, canvas, color=series(index), label=metric_name(key, now))
        for index, key in enumerate(keys)
    ]
    lowest = min(float(line.y.min(initial=0)) for line in lines)
    _, y_range = windows(now, "thresholds", x_range, padded((lowest, 1.0)))
    return Figure(
        "thresholds",
        tr("Metrics by threshold"),
        Axis(tr("Threshold"), x_range),
        Axis(tr("Value"), y_range),
        (*lines, *at_threshold(now, keys, x_range, y_range)),
        basis=marks(now, "population"),
        legend="above",
        threshold_at=ScoreAxis().threshold_at,
    )


def cost_figure(now: Evaluation, canvas: Canvas) -> Figure:
    sweep = two_class_sweep(now)
    if now.terms.costs is None:
        raise InputError(msg("The cost curve needs costs. Give them in the Decide tab, or with --cost."))
    x_range, _ = windows(now, "cost", padded(_usual_range(sweep)), UNIT)
    lines = [
        _line(model, f"model{index}", ("threshold", "cost"), x_range, canvas, color=series(index), label=name or None)
        for index, (model, name) in enumerate(named_models(now))
        if not index or on_same_scale(now, index)
    ]
    low, high = min(float(line.y.min()) for line in lines), float(lines[0].y.max())
    # With a rare class, flagging everything costs so much that the part worth seeing would be flat.
    constant = min(cost for cost in constant_costs(now.without_what_if.matrix.cells, now.terms) if cost is not None)
    high = min(high, constant + 2 * (constant - low)) if constant > low else high
    _, y_range = windows(now, "cost", x_range, padded((low, high if high > low else low + 1), 0.08))
    guide = Line("constant", row(*x_range), row(constant, constant), True, color="muted", label=tr("Without a model"))
    return Figure(
        "cost",
        tr("Cost by threshold"),
        Axis(tr("Threshold"), x_range),
        Axis(metric_name("cost", now), y_range),
        (guide, *lines, *at_threshold(now, ["cost"], x_range, y_range)),
        basis=marks(now),
        legend="above",
        threshold_at=ScoreAxis().threshold_at,
    )
