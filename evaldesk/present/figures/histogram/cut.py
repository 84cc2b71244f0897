"""What the lines make of a histogram: the bars of each cell, the counts, and the lines themselves."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Lines, Zones
from evaldesk.messages import tr
from evaldesk.present.figures.description import Boxes, Mark, Range, ThresholdLine
from evaldesk.present.figures.histogram.bars import Bars, Cut
from evaldesk.present.figures.histogram.labels import HistogramLabels
from evaldesk.present.figures.histogram.layout import HistogramLayout, drawn_sweep
from evaldesk.present.scopes import RULE_IN_USE
from evaldesk.present.text.names import review_shown, threshold_shown
from evaldesk.workspace.evaluation import Scored


def nearly_as_good(evaluation: Scored) -> Range | None:
    if RULE_IN_USE.covers(evaluation) and evaluation.pick and evaluation.review is None and not evaluation.what_if:
        return evaluation.pick.nearly
    return None


class CutHistogram:
    def __init__(self, layout: HistogramLayout, evaluation: Scored) -> None:
        self._layout = layout
        self._evaluation = evaluation
        self._sweep = drawn_sweep(evaluation)
        if evaluation.threshold is None:
            self._lines = Lines(-math.inf)
            self._places = [float(layout.edges[0])]
        else:
            self._lines = Lines(evaluation.threshold, evaluation.review)
            if layout.canvas.for_print:  # where the caption says that they are, which cuts the rows alike
                self._lines = Lines(*map(float, filter(None, (threshold_shown(evaluation), review_shown(evaluation)))))
            self._places = [float(layout.axis.place(line)) for line in self._lines.thresholds]  # where they are drawn
        self._cells = Cells._fields if evaluation.review is None else Zones._fields
        self._labels = HistogramLabels(
            layout.words, layout.canvas, layout.x_range, layout.y_range, self._places, layout.overlaid
        )
        self.of_sides = self._labels.of_sides(layout.scale, layout.bins, layout.beyond)

    @property
    def off_axis(self) -> dict[int, str]:
        """The names of the lines that lie beyond it, by their numbers."""
        left, right = self._layout.x_range
        return {line: self._line_name(line) for line, place in enumerate(self._places) if not left <= place <= right}

    def _line_name(self, line: int) -> str:
        if line:
            return f"{tr('Second line')} {review_shown(self._evaluation)}"
        return f"{tr('Threshold')} {threshold_shown(self._evaluation)}"

    def marks(self) -> tuple[Mark, ...]:
        layout, evaluation = self._layout, self._evaluation
        # The negatives first, so that overlaid positives lie on top.
        bars = {bar.id: bar for side in reversed(layout.bars) for bar in (*self._boxes(side), *side.fading)}
        mistakes = ("fn", "fp") if evaluation.cell_keys else ("fp",)  # among many classes, the wrong answers
        out_of_sight = {cell: self._share_out_of_sight(bars[cell]) for cell in mistakes}
        cases = dict(zip(self._cells, self._sweep.ledger(self._lines).cases, strict=True))
        counts = self._labels.count_texts(cases, layout.scale, out_of_sight)
        return (
            *self._regions(),
            *(replace(bar, label=counts.get(name)) if layout.canvas.crowded else bar for name, bar in bars.items()),
            layout.zero,
            *self.of_sides,
            *self._labels.of_counts(counts, self._sweep.lower_is_positive),
            ThresholdLine("threshold", self._places[0], alpha=0.4 if evaluation.what_if else 1.0, grip=True),
            *(ThresholdLine("review", place, color="rp", grip=True) for place in self._places[1:]),
            *(mark for line, name in self.off_axis.items() for mark in self._labels.of_line_beyond_edge(line, name)),
        )

    def _regions(self) -> Iterator[Mark]:
        layout = self._layout
        if self._lines.second is not None:
            band = (min(self._lines.thresholds), max(self._lines.thresholds))
            yield layout.axis.region("band", band, layout.x_range, (-layout.down, layout.up), "rn", 0.25)
        elif nearly := nearly_as_good(self._evaluation):
            yield layout.axis.region("nearly", nearly, layout.x_range, layout.y_range, "near", 0.12)
        if layout.canvas.selected:
            yield layout.axis.region("selected", layout.canvas.selected, layout.x_range, layout.y_range, "accent", 0.12)

    def _boxes(self, bars: Bars) -> Iterator[Boxes]:
        """Of one class's cells."""
        layout = self._layout
        scores = self._sweep.sides[bars.side]
        flagged_on_left = self._sweep.lower_is_positive
        cuts = [
            Cut(scores.below(line, inclusive=flagged_on_left).item(), place)
            for line, place in zip(self._lines.thresholds, self._places, strict=True)
        ]
        parts = bars.parts(cuts, flagged_on_left=flagged_on_left)
        opacity = (0.6 if layout.overlaid else 1.0) * (0.5 if self._evaluation.what_if else 1.0)
        for cell, pieces in zip(self._cells[bars.side * len(parts) :], parts, strict=False):
            counts = np.array([piece.cases for piece in pieces], dtype=bars.counts.dtype)
            alpha = opacity * (layout.emphasis[cell] if layout.emphasis else 1)
            yield Boxes(cell, [piece.box for piece in pieces], counts, color=cell, alpha=alpha)

    def _share_out_of_sight(self, bars: Boxes) -> float:
        """Of a cell's rows, those in the parts of its bars that run off the scale."""
        assert bars.counts is not None
        if math.isinf(self._layout.scale.ceiling) or not bars.boxes:
            return 0.0
        return 1 - sum(box.top - box.bottom for box in bars.boxes) / float(bars.counts.sum())
