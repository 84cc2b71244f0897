"""The histogram of scores, which the threshold cuts into the four cells, or two lines into six."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from evaldesk.core.arrays import Amounts
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Lines, Zones
from evaldesk.core.thresholds.binning import bins_for
from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.description import (
    Axis,
    Boxes,
    Canvas,
    Figure,
    Mark,
    Range,
    Text,
    ThresholdLine,
    floats,
    padded,
)
from evaldesk.present.figures.histogram.areas import bar_for_each_class, four_areas
from evaldesk.present.figures.histogram.bars import BarPart, Bars
from evaldesk.present.figures.histogram.labels import HistogramLabels, histogram_words, sides_caption
from evaldesk.present.figures.histogram.scale import BarScale, headroom, scale_for
from evaldesk.present.figures.score_axis import ScoreAxis, can_use_logit
from evaldesk.present.scopes import ONE_TRUTH, RULE_IN_USE, SCORED, TWO_CLASS_SCORES
from evaldesk.present.serving import serves, variant_for
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.explanations import emphasis
from evaldesk.present.text.names import review_shown, threshold_sentence, threshold_shown
from evaldesk.workspace.evaluation import Evaluation, Scored
from evaldesk.workspace.evaluation.caching import instant, stage

_bins = stage(keep=4, work=instant)(bins_for)
_SIDES = ("above", "below")


@serves(ONE_TRUTH)
def histogram_figure(evaluation: Evaluation, canvas: Canvas) -> Figure:
    return variant_for(evaluation, _of_scores, four_areas, bar_for_each_class)(evaluation, canvas)


@serves(SCORED)
def _of_scores(evaluation: Scored, canvas: Canvas) -> Figure:
    histogram = _Histogram(evaluation, canvas)
    words = histogram_words(evaluation, canvas)
    left, right = histogram.x_range
    labels = HistogramLabels(
        words, canvas, histogram.x_range, histogram.y_range, histogram.places, evaluation.view.overlaid
    )
    beyond = 0 if histogram.zoom else sum(histogram.bins.beyond)
    bars = {bar.id: bar for bar in histogram.bars()}
    mistakes = ("fn", "fp") if evaluation.cell_keys else ("fp",)  # among many classes, the wrong answers
    out_of_sight = {cell: _share_out_of_sight(bars[cell], histogram.scale) for cell in mistakes}
    of_sides = labels.of_sides(histogram.scale, histogram.bins, beyond)
    counts = labels.count_texts(histogram.counts(), histogram.scale, out_of_sight)
    caption = _caption(evaluation, histogram)
    marks = [
        *histogram.regions(),
        *(replace(bar, label=counts.get(name)) if canvas.crowded else bar for name, bar in bars.items()),
        Boxes("zero", floats(left), floats(right), floats(0), floats(0), color="faint", alpha=0.5),
        *of_sides,
        *labels.of_counts(counts, histogram.sweep.lower_is_positive),
        ThresholdLine("threshold", histogram.places[0], alpha=0.4 if evaluation.what_if else 1.0, grip=True),
        *(ThresholdLine("review", place, color="rp", grip=True) for place in histogram.places[1:]),
    ]
    off_axis = {
        line: _line_name(evaluation, line) for line, place in enumerate(histogram.places) if not left <= place <= right
    }
    for line, name in off_axis.items():
        marks += labels.of_line_beyond_edge(line, name)
    if canvas.crowded:
        caption += [tr("Dashed, and beyond the axis: {lines}.", lines=list(off_axis.values()))] if off_axis else []
        marks = [mark for mark in marks if not isinstance(mark, Text)]
        above, below = (" · ".join(each.text for each in of_sides if each.id.endswith(side)) for side in _SIDES)
        caption.insert(0, sides_caption(above, below) if below else above)
    return Figure(
        "histogram",
        words.title,
        histogram.x_axis(words.score),
        histogram.y_axis(),
        tuple(marks),
        caption="\n".join(filter(None, (threshold_sentence(evaluation), paragraph(caption)))),
        legend="above",
        basis=basis_line(evaluation, leaving_out=("what_if", "restated", "population")),
        threshold_at=histogram.axis.threshold_at,
        to_score=histogram.axis.score,
    )


def _line_name(evaluation: Scored, line: int) -> str:
    if line:
        return f"{tr('Second line')} {review_shown(evaluation)}"
    return f"{tr('Threshold')} {threshold_shown(evaluation)}"


def _share_out_of_sight(bars: Boxes, scale: BarScale) -> float:
    """Of a cell's rows, those in the parts of its bars that run off the scale."""
    assert bars.counts is not None
    if math.isinf(scale.ceiling) or not len(bars.counts):
        return 0.0
    return 1 - float((bars.top - bars.bottom).sum()) / float(bars.counts.sum())


def _caption(evaluation: Scored, histogram: "_Histogram") -> list[str]:
    lines = []
    if nearly := _nearly_as_good(evaluation):
        lines += histogram.axis.nearly_caption(nearly, histogram.x_range)
    if math.isfinite(histogram.scale.ceiling):
        lines.append(tr("Both sides share one scale. Bars whose ends fade are taller than it."))
    if evaluation.what_if:
        lines.append(tr("It is pale because it shows the data, and not the what-if."))
    return lines


def _nearly_as_good(evaluation: Scored) -> Range | None:
    if RULE_IN_USE.covers(evaluation) and evaluation.pick and evaluation.review is None and not evaluation.what_if:
        return evaluation.pick.nearly
    return None


class _Histogram:
    """Where the bars and the line stand."""

    def __init__(self, evaluation: Scored, canvas: Canvas) -> None:
        self._evaluation = evaluation
        self._canvas = canvas
        view = evaluation.view
        in_money = evaluation.sweep_in_money if TWO_CLASS_SCORES.covers(evaluation) else None
        self.sweep = in_money or evaluation.sorted_scores
        self.axis = ScoreAxis(view.logit_axis and can_use_logit(evaluation))
        self.zoom = view.zoom("histogram")
        self.bins = _bins(self.sweep, view.bins, self.axis.on_logit, self.zoom.x if self.zoom else None)
        self._edges = self.axis.place(self.bins.edges)
        first_edge, last_edge = float(self._edges[0]), float(self._edges[-1])
        self.x_range = padded((first_edge, last_edge), 0.0 if self.zoom else 0.012)
        if evaluation.threshold is None:
            self._lines = Lines(-math.inf)
            self.places = [first_edge]
        else:
            self._lines = Lines(evaluation.threshold, evaluation.review)
            if canvas.for_print:  # where the caption says that they are, which cuts the rows alike
                self._lines = Lines(*map(float, filter(None, (threshold_shown(evaluation), review_shown(evaluation)))))
            self.places = [float(self.axis.place(line)) for line in self._lines.thresholds]  # where they are drawn
        self._cells = Cells._fields if evaluation.review is None else Zones._fields

        self._emphasis = emphasis(canvas.focus) if evaluation.cell_keys else None
        self.scale = scale_for(view, self.sweep, self.bins)
        if in_money:
            column = canvas.fitted(evaluation.terms.money_column or "", 20)
            self.scale = replace(self.scale, column=column, written=partial(numbers.money, view=view))
        heights = (self.scale.height(0, self.bins.positives), self.scale.height(1, self.bins.negatives))
        peaks = [min(float(each.max()), self.scale.ceiling) for each in heights]
        tallest = max(peaks) or 1.0
        share = headroom(canvas)
        if view.overlaid:
            self._up, self._down = tallest, 0.0
            self.y_range = (0.0, tallest / (1 - 1.5 * share))
        else:
            self._up, self._down = (max(peak, 0.3 * tallest) for peak in peaks)
            room = (self._up + self._down) * share / (1 - 2 * share)
            self.y_range = (-self._down - room, self._up + room)

    def regions(self) -> Iterator[Mark]:
        evaluation = self._evaluation
        if self._lines.second is not None:
            band = (min(self._lines.thresholds), max(self._lines.thresholds))
            yield self.axis.region("band", band, self.x_range, (-self._down, self._up), "rn", 0.25)
        elif nearly := _nearly_as_good(evaluation):
            yield self.axis.region("nearly", nearly, self.x_range, self.y_range, "near", 0.12)
        if self._canvas.selected:
            yield self.axis.region("selected", self._canvas.selected, self.x_range, self.y_range, "accent", 0.12)

    def counts(self) -> dict[str, float]:
        return dict(zip(self._cells, self.sweep.ledger(self._lines).cases, strict=True))

    def bars(self) -> Iterator[Boxes]:
        """The negatives first, so that overlaid positives lie on top."""
        overlaid = self._evaluation.view.overlaid
        opacity = (0.6 if overlaid else 1.0) * (0.5 if self._evaluation.what_if else 1.0)
        alphas = {cell: opacity * (self._emphasis[cell] if self._emphasis else 1) for cell in self._cells}
        negatives = Bars(1, self._parts(1, self.bins.negatives), self.scale, downward=not overlaid)
        positives = Bars(0, self._parts(0, self.bins.positives), self.scale, downward=False)
        for bars in (negatives, positives):
            # As data, each part has its own range of scores.
            yield from bars.boxes(alphas, side_by_side=self._canvas.every_point)
            yield from bars.fading(self._edges)

    def _parts(self, number: int, counts: Amounts) -> dict[str, BarPart]:
        """Of one class's bars."""
        side = self.sweep.sides[number]
        flagged_on_left = self.sweep.lower_is_positive
        from_left = slice(None) if flagged_on_left else slice(None, None, -1)
        off_left = 0 if counts.sum() == side.total else side.below(self.bins.edges[0])
        before_bar = off_left + np.cumsum(counts) - counts
        starts = self._edges[:-1] + self._gap()
        ends = self._edges[1:] - self._gap()
        cuts = [(np.zeros_like(counts), starts)]  # each bar's rows to the left of a cut, and where that is
        for line, place in list(zip(self._lines.thresholds, self.places, strict=True))[from_left]:
            on_left = np.clip(side.below(line, inclusive=flagged_on_left) - before_bar, 0, counts)
            # A rating is all on one side of a line, though the line may run through its bar.
            cuts.append(
                (on_left, np.where(on_left > 0, ends, starts) if self.bins.ratings else np.clip(place, starts, ends))
            )
        cuts.append((counts, ends))
        parts = [BarPart(through - under, left, right) for (under, left), (through, right) in pairwise(cuts)]
        cells = self._cells[number * len(parts) : (number + 1) * len(parts)]
        return dict(zip(cells, parts[from_left], strict=True))

    def _gap(self) -> float:
        """Left free on each side of a bar."""
        canvas = self._canvas
        if canvas.every_point or canvas.width <= 4 * len(self._edges):
            return 0.0
        return 0.08 if self.bins.ratings else (self.x_range[1] - self.x_range[0]) * 0.5 / canvas.width

    def x_axis(self, label: str) -> Axis:
        if self.bins.ratings:
            every = math.ceil(len(self._edges) * 36 / self._canvas.width)
            ratings = self._edges[:-1] + 0.5
            return Axis(label, self.x_range, tuple((float(x), f"{x:.0f}") for x in ratings if x % every == 0))
        if self.axis.on_logit:
            label = tr("{label}, on a logit axis", label=label)
        return Axis(label, self.x_range, self.axis.ticks(self.x_range, self._canvas.width))

    def y_axis(self) -> Axis:
        apart = (self.y_range[1] - self.y_range[0]) * min(0.2, 20 / (self._canvas.height or 200))
        ticks = [(0.0, "0"), *self.scale.ticks(0, min(self._up * 1.2, self.scale.ceiling), apart)]
        if not self._evaluation.view.overlaid:
            below = self.scale.ticks(1, min(self._down * 1.2, self.scale.ceiling), apart)
            ticks += [(-y, text) for y, text in below]
        return Axis(self.scale.label, self.y_range, tuple(ticks))
