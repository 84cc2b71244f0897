"""The histogram of scores, which the threshold cuts into the four cells."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.binning import Bins, bins_for
from evaldesk.core.confusion import Cells
from evaldesk.core.sweep import Ranked, Sweep
from evaldesk.messages import tr
from evaldesk.present import numbers
from evaldesk.present.areas import areas_figure
from evaldesk.present.departures import marks
from evaldesk.present.explanations import emphasis
from evaldesk.present.figure import Axis, Boxes, Canvas, Figure, Line, Mark, Points, Range, Rule, Text, padded, row
from evaldesk.present.names import class_names, comparison_sign, short, threshold_shown
from evaldesk.present.score_axis import ScoreAxis, can_use_logit
from evaldesk.workspace.caching import stage
from evaldesk.workspace.evaluation import Evaluation

_TOO_SMALL = 6  # a class whose peak is this many times lower than the other's is magnified

_bins = stage(keep=4, rows=lambda _: 0)(bins_for)


@dataclass(frozen=True)
class _Scale:
    """From counts to heights, for the positives and the negatives."""

    factors: tuple[float, float]
    log: bool
    shares: bool  # heights are shares of each class

    def height(self, side: int, counts: Ints | Floats) -> Floats:
        return np.log10(1.0 + counts) if self.log else counts * self.factors[side]

    def ticks(self, side: int, reach: float, apart: float) -> list[tuple[float, str]]:
        """At round counts, at least `apart` from one another."""
        if self.log:
            powers = range(0, int(reach) + 1, math.ceil(apart))
            return [(math.log10(1 + 10**power), numbers.count(10**power)) for power in powers]
        unit = 1.0 if self.shares else self.factors[side]
        step = _round_up(apart / unit)
        step = step if self.shares else max(1.0, step)
        text: Callable[[float], str] = numbers.exact_percent if self.shares else numbers.count
        return [(index * step * unit, text(index * step)) for index in range(1, int(reach / unit / step) + 1)]


def _headroom(canvas: Canvas) -> float:
    """The share of the height that two lines of labels take, on each side."""
    return min(0.32, 38 / canvas.height) if canvas.height else 0.17


def _round_up(number: float) -> float:
    power = 10.0 ** math.floor(math.log10(number))
    return next(power * lead for lead in (1, 2, 5, 10) if power * lead >= number)


def _scale(now: Evaluation, sweep: Sweep, bins: Bins, shared: bool) -> _Scale:
    view = now.view
    if view.log_counts or shared or view.scale == "shared":
        return _Scale((1, 1), view.log_counts, False)
    peaks = [int(counts.max()) for counts in (bins.positives, bins.negatives)]
    lopsided = min(peaks) > 0 and max(peaks) >= _TOO_SMALL * min(peaks)
    if view.scale == "per-class" or (lopsided and view.overlaid):
        return _Scale((1 / max(1, sweep.positives.total), 1 / max(1, sweep.negatives.total)), False, True)
    factor = _round_up(max(peaks) / min(peaks) / 2.5) if lopsided else 1
    return _Scale((factor, 1) if peaks[0] < peaks[1] else (1, factor), False, False)


def histogram_figure(now: Evaluation, canvas: Canvas) -> Figure:
    sweep, view = now.sweep, now.view
    if sweep is None:
        return areas_figure(now, canvas)
    axis, zoom = ScoreAxis(view.logit_axis and can_use_logit(now)), view.zoom("histogram")
    bins = _bins(sweep, view.bins, axis.on_logit, zoom.x if zoom else None)
    lit = emphasis(canvas.focus) if now.binary else None
    scale = _scale(now, sweep, bins, shared=lit is not None and canvas.focus not in Cells._fields)
    edges = axis.place(bins.edges)
    x_range = padded((float(edges[0]), float(edges[-1])), 0.0 if zoom else 0.012)
    threshold = -math.inf if now.threshold is None else now.threshold
    line = float(edges[0]) if now.threshold is None else float(axis.place(threshold))

    heights = [scale.height(side, counts) for side, counts in enumerate((bins.positives, bins.negatives))]
    tallest = max(float(height.max()) for height in heights) or 1.0
    up, down = (max(float(height.max()), 0.3 * tallest) for height in heights)
    if view.overlaid:
        up, y_range = tallest, (0.0, tallest / (1 - 1.5 * _headroom(canvas)))
    else:
        room = (up + down) * _headroom(canvas) / (1 - 2 * _headroom(canvas))
        y_range = (-down - room, up + room)

    found: list[Mark] = []
    if now.pick and not now.what_if:
        found.append(axis.region("nearly", now.pick.nearly, x_range, y_range, "near", 0.12))
    if canvas.selected:
        found.append(axis.region("selected", canvas.selected, x_range, y_range, "accent", 0.12))
    opacity = (0.6 if view.overlaid else 1.0) * (0.5 if now.what_if else 1.0)
    gap = (x_range[1] - x_range[0]) * 0.5 / canvas.width if canvas.width > 4 * len(edges) else 0.0
    for side, cells in ((1, ("fp", "tn")), (0, ("tp", "fn"))):
        tops = heights[side] * (-1 if side and not view.overlaid else 1)
        halves = _halves(sweep, sweep.sides[side], bins, edges, threshold, line, 0.0 if canvas.every_point else gap)
        for cell, (left, right, counts) in zip(cells, halves, strict=True):
            shown = counts > 0
            bar = (left[shown], right[shown], np.minimum(tops, 0)[shown], np.maximum(tops, 0)[shown])
            found.append(Boxes(cell, *bar, counts[shown], color=cell, alpha=opacity * (lit[cell] if lit else 1)))
    found.append(Boxes("zero", row(x_range[0]), row(x_range[1]), row(0), row(0), color="faint", alpha=0.5))
    found += _class_labels(now, scale, 0 if zoom else sum(bins.beyond), line, x_range, y_range, canvas)
    found += _count_labels(now, sweep.cells(threshold), line, x_range, y_range, canvas)
    found.append(Rule("threshold", line, alpha=0.4 if now.what_if else 1.0, grip=True))
    if not x_range[0] <= line <= x_range[1]:
        found += _beyond_edge(now, line > x_range[1], x_range, y_range, canvas)

    apart = (y_range[1] - y_range[0]) * min(0.2, 20 / (canvas.height or 200))
    ticks = [(0.0, "0"), *scale.ticks(0, up * 1.2, apart)]
    if not view.overlaid:
        ticks += [(-y, text) for y, text in scale.ticks(1, down * 1.2, apart)]
    if bins.ratings:
        every = math.ceil(len(edges) * 36 / canvas.width)
        x_ticks = tuple((float(x), f"{x:.0f}") for x in edges[:-1] + 0.5 if x % every == 0)
    y_label = tr("Share of its class") if scale.shares else tr("Cases (log scale)") if scale.log else tr("Cases")
    return Figure(
        "histogram",
        tr("Scores") if now.binary else tr("Top scores"),
        Axis(_x_label(now, axis), x_range, x_ticks if bins.ratings else axis.ticks(x_range, canvas.width)),
        Axis(y_label, y_range, tuple(ticks)),
        tuple(found),
        caption=threshold_sentence(now),
        basis=marks(now, "what_if", "restated", "population"),
        threshold_at=axis.threshold_at,
        to_score=axis.score,
    )


def _beyond_edge(now: Evaluation, to_right: bool, x: Range, y: Range, canvas: Canvas) -> list[Mark]:
    """Stands in for a line that is off the axis, so that there is still something to take hold of."""
    inward = (x[0] - x[1] if to_right else x[1] - x[0]) / canvas.width
    at, text = x[to_right] + 6 * inward, f"{tr('Threshold')} {threshold_shown(now)}"
    return [
        Line("edge", row(at, at), row(*y), guide=True),
        Points("edge_grip", row(at), row(y[1] - (y[1] - y[0]) * 0.02), size=12),
        Text("edge_note", at + 10 * inward, y[1], f"{text} →" if to_right else f"← {text}", (float(to_right), 0)),
    ]


def threshold_sentence(now: Evaluation) -> str:
    if now.threshold is None:
        return ""
    facts = {"sign": comparison_sign(now), "threshold": threshold_shown(now)}
    if now.binary:
        return tr("Predicted “{label}” when score {sign} {threshold}", label=class_names(now)[0], **facts)
    return tr("Answered when the top score {sign} {threshold}", **facts)


def _x_label(now: Evaluation, axis: ScoreAxis) -> str:
    name = now.score.name if now.score and now.binary else ""
    label = tr("Score ({column})", column=short(name, 40)) if name.lower() not in ("", "score") else tr("Score")
    label = label if now.binary else tr("Top score")
    return tr("{label}, on a logit axis", label=label) if axis.on_logit else label


def _halves(
    sweep: Sweep, side: Ranked, bins: Bins, edges: Floats, threshold: float, line: float, gap: float
) -> list[tuple[Floats, Floats, Ints]]:
    """The left edge, right edge and rows of each bar's flagged part, and then of its other part."""
    counts = bins.positives if side is sweep.positives else bins.negatives
    lower = sweep.lower_is_positive
    off_left = 0 if counts.sum() == side.total else int(side.below(bins.edges[0]))
    on_left = int(side.below(threshold, inclusive=lower)) - off_left
    left_counts = np.clip(on_left - (np.cumsum(counts) - counts), 0, counts)
    gap = 0.08 if bins.ratings and gap else gap
    starts, ends = edges[:-1] + gap, edges[1:] - gap
    # A rating is all on one side of the line, though the line may run through its bar.
    cut = np.where(left_counts > 0, ends, starts)
    if not bins.ratings:
        cut = np.where((starts < line) & (line < ends), line, cut)
    halves = [(starts, cut, left_counts), (cut, ends, counts - left_counts)]
    return halves if lower else halves[::-1]


def _class_labels(
    now: Evaluation, scale: _Scale, beyond: int, line: float, x: Range, y: Range, canvas: Canvas
) -> list[Mark]:
    if now.view.overlaid:
        return []
    if now.binary:
        labels = [tr("Actually {label}", label=short(name, canvas.width // 24)) for name in class_names(now)]
    else:
        labels = [tr("Right answers"), tr("Wrong answers")]
    for side, factor in enumerate(scale.factors):
        if factor > 1:
            labels[side] = tr("{label} · magnified ×{factor}", label=labels[side], factor=numbers.count(factor))
    if beyond:
        labels[1] += " · " + tr("The end bars hold {count} beyond the axis", count=numbers.count(beyond))
    pixel, found = (x[1] - x[0]) / canvas.width, list[Mark]()
    for side, (name, label) in enumerate(zip(("above", "below"), labels, strict=True)):
        # In the left corner, unless the line would run through it there.
        crossed = line < min(x[0] + (_width(label) * 7.5 + 20) * pixel, (x[0] + x[1]) / 2)
        at = x[1] - 8 * pixel if crossed else x[0] + 8 * pixel
        found.append(Text(name, at, y[1 - side], label, (float(crossed), side), color="muted"))
    return found


def _count_labels(now: Evaluation, cells: Cells, line: float, x: Range, y: Range, canvas: Canvas) -> list[Mark]:
    names = {cell: cell.upper() for cell in Cells._fields}
    if not now.binary:
        names = {"tp": tr("answered"), "fn": tr("set aside"), "fp": tr("answered"), "tn": tr("set aside")}
    if now.view.overlaid:
        rows = class_names(now) if now.binary else (tr("right"), tr("wrong"))
        names = {cell: f"{short(rows[index // 2], 14)}: {name}" for index, (cell, name) in enumerate(names.items())}
    texts = {cell: f"{names[cell]} {numbers.count(count)}" for cell, count in cells._asdict().items()}
    left, right = (
        (("tp", "fp"), ("fn", "tn")) if now.sweep and now.sweep.lower_is_positive else (("fn", "tn"), ("tp", "fp"))
    )
    pixel, height = (x[1] - x[0]) / canvas.width, y[1] - y[0]
    room_left, room_right = ((max(_width(texts[cell]) for cell in pair) * 8.5 + 16) * pixel for pair in (left, right))
    at = min(max(line, x[0] + room_left), x[1] - room_right)
    if now.view.overlaid:
        levels = (y[1] - 0.4 * _headroom(canvas) * height, y[1] - _headroom(canvas) * height)
    else:
        levels = (y[1] - 0.72 * _headroom(canvas) * height, y[0] + 0.72 * _headroom(canvas) * height)
    return [
        Text(f"count_{cell}", at + offset * pixel, level, texts[cell], anchor, bold=True, color=f"{cell}_text")
        for pair, offset, anchor in ((left, -6, (1.0, 0.5)), (right, 6, (0.0, 0.5)))
        for cell, level in zip(pair, levels, strict=True)
    ]


def _width(text: str) -> float:
    return sum(1.7 if ord(character) > 0x2E7F else 1.0 for character in text)
