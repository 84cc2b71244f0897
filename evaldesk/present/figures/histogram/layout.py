"""All of a histogram that stays as it is wherever the lines stand: its axes, its scale and its whole bars."""

import math
from dataclasses import replace
from functools import partial

from evaldesk.core.thresholds.binning import bins_for
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.messages import tr
from evaldesk.present.figures.description import Axis, Box, Boxes, Canvas, padded
from evaldesk.present.figures.histogram.bars import Bars
from evaldesk.present.figures.histogram.labels import histogram_words
from evaldesk.present.figures.histogram.scale import headroom, scale_for
from evaldesk.present.figures.score_axis import ScoreAxis, can_use_logit
from evaldesk.present.scopes import TWO_CLASS_SCORES
from evaldesk.present.text import numbers
from evaldesk.present.text.explanations import emphasis
from evaldesk.workspace.evaluation import Scored
from evaldesk.workspace.evaluation.caching import instant, stage

_bins = stage(keep=4, work=instant)(bins_for)


def drawn_sweep(evaluation: Scored) -> Sweep:
    """The scores, with what the bars add up: cases or money."""
    in_money = evaluation.sweep_in_money if TWO_CLASS_SCORES.covers(evaluation) else None
    return in_money or evaluation.sorted_scores


class HistogramLayout:
    """It holds no rows."""

    def __init__(self, evaluation: Scored, canvas: Canvas) -> None:
        view = evaluation.view
        sweep = drawn_sweep(evaluation)
        self.canvas = canvas
        self.overlaid = view.overlaid
        self.words = histogram_words(evaluation, canvas)
        self.emphasis = emphasis(canvas.focus) if evaluation.cell_keys else None
        self.axis = ScoreAxis(view.logit_axis and can_use_logit(evaluation))
        zoom = view.zoom("histogram")
        self.bins = _bins(sweep, view.bins, self.axis.on_logit, zoom.x if zoom else None)
        self.beyond = 0 if zoom else sum(self.bins.beyond)
        self.edges = self.axis.place(self.bins.edges)
        self.x_range = padded((float(self.edges[0]), float(self.edges[-1])), 0.0 if zoom else 0.012)
        self.zero = Boxes("zero", [Box(*self.x_range, 0.0, 0.0)], color="faint", alpha=0.5)

        self.scale = scale_for(view, sweep, self.bins)
        if sweep is not evaluation.sorted_scores:
            column = canvas.fitted(evaluation.terms.money_column or "", 20)
            self.scale = replace(self.scale, column=column, written=partial(numbers.money, view=view))
        self.bars = [self._bars(sweep, side) for side in (0, 1)]
        peaks = [bars.level(float(bars.counts.max())) for bars in self.bars]
        tallest = max(peaks) or 1.0
        share = headroom(canvas)
        if view.overlaid:
            self.up, self.down = tallest, 0.0
            self.y_range = (0.0, tallest / (1 - 1.5 * share))
        else:
            self.up, self.down = (max(peak, 0.3 * tallest) for peak in peaks)
            room = (self.up + self.down) * share / (1 - 2 * share)
            self.y_range = (-self.down - room, self.up + room)

    def _bars(self, sweep: Sweep, side: int) -> Bars:
        counts = (self.bins.positives, self.bins.negatives)[side]
        scores = sweep.sides[side]
        return Bars(
            side,
            counts,
            off_left=0 if counts.sum() == scores.total else scores.below(self.bins.edges[0]).item(),
            edges=self.edges,
            gap=self._gap(),
            scale=self.scale,
            downward=side == 1 and not self.overlaid,
            of_ratings=self.bins.ratings,
            side_by_side=self.canvas.every_point,  # as data, each part has its own range of scores
        )

    def _gap(self) -> float:
        canvas = self.canvas
        if canvas.every_point or canvas.width <= 4 * len(self.edges):
            return 0.0
        return 0.08 if self.bins.ratings else (self.x_range[1] - self.x_range[0]) * 0.5 / canvas.width

    def x_axis(self) -> Axis:
        label = self.words.score
        if self.bins.ratings:
            every = math.ceil(len(self.edges) * 36 / self.canvas.width)
            ratings = self.edges[:-1] + 0.5
            return Axis(label, self.x_range, tuple((float(x), f"{x:.0f}") for x in ratings if x % every == 0))
        if self.axis.on_logit:
            label = tr("{label}, on a logit axis", label=label)
        return Axis(label, self.x_range, self.axis.ticks(self.x_range, self.canvas.width))

    def y_axis(self) -> Axis:
        apart = (self.y_range[1] - self.y_range[0]) * min(0.2, 20 / (self.canvas.height or 200))
        ticks = [(0.0, "0"), *self.scale.ticks(0, min(self.up * 1.2, self.scale.ceiling), apart)]
        if not self.overlaid:
            below = self.scale.ticks(1, min(self.down * 1.2, self.scale.ceiling), apart)
            ticks += [(-y, text) for y, text in below]
        return Axis(self.scale.label, self.y_range, tuple(ticks))
