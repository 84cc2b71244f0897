"""What an alarm and an all-clear are worth at each prevalence, with recall and specificity as they are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.thresholds.binning import expit, logit
from evaldesk.messages import paragraph, tr
from evaldesk.present.figures.curves.traces import UNIT
from evaldesk.present.figures.description import (
    Axis,
    Canvas,
    Figure,
    Line,
    Mark,
    Points,
    Range,
    ThresholdLine,
    floats,
)
from evaldesk.present.figures.palette import series
from evaldesk.present.scopes import BOTH_CLASSES
from evaldesk.present.serving import serves
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.workspace.edits.general import Edit, change_terms
from evaldesk.workspace.evaluation import TwoClass

_USUAL_RANGE = (0.0005, 0.98)
_TICKS = (0.5, 0.01, 1e-4, 1e-6, 1e-8, 0.9, 0.1, 1e-3, 1e-5, 1e-7, 0.999, 0.99)  # the first have their room first
_POINTS = 120
_ROOM_FOR_A_WORD_MORE = 240  # pixels
_SNAP = 0.008  # of the axis; this near to the observed prevalence, the line goes back to it


@serves(BOTH_CLASSES)
def prevalence_figure(evaluation: TwoClass, canvas: Canvas) -> Figure:
    cells = evaluation.matrix.cells
    observed = cells.positives / cells.total
    in_use = evaluation.terms.prevalence or observed
    x_range = _range_around(observed, in_use)
    plot = _Plot(evaluation, canvas, x_range, in_use)
    line = float(logit(in_use))
    of_alarm, of_all_clear = ("pv_acted", "pv_cleared") if evaluation.has_band else ("precision", "npv")
    marks = [
        *plot.curve(of_alarm, series(0)),
        *plot.curve(of_all_clear, series(1)),
        ThresholdLine("prevalence", line, alpha=0.5, grip=True),
    ]
    if evaluation.terms.prevalence is not None:
        x_label = tr("Prevalence (line: {share})", share=numbers.prevalence_text(evaluation.terms))
    elif canvas.width < _ROOM_FOR_A_WORD_MORE and not canvas.for_print:
        x_label = tr("Prevalence (line: {share})", share=numbers.percent(observed))
    else:
        x_label = tr("Prevalence (line: {share}, observed)", share=numbers.percent(observed))
    caption = [
        tr(
            "{recall} and specificity are taken to be the same at every prevalence.",
            recall=metric_name("recall", evaluation),
        ),
        tr("Thin dashes: {level} intervals.", level=numbers.exact_percent(evaluation.terms.level)),
    ]
    return Figure(
        "prevalence",
        tr("Predictive values"),
        Axis(tr("Prevalence") if canvas.every_point else x_label, x_range, _ticks(x_range, canvas.width)),
        Axis(tr("Value"), UNIT),
        tuple(marks),
        caption=paragraph(caption),
        basis=basis_line_with_tuning(evaluation),
        legend="above",
        edit_at=partial(_edit_at, observed, _SNAP * (x_range[1] - x_range[0])),
    )


@dataclass(frozen=True)
class _Plot:
    evaluation: TwoClass
    canvas: Canvas
    x_range: Range
    in_use: float

    def _x(self, prevalence: Floats) -> Floats:
        """On a logit axis, where a rare class has room. As data, the prevalence itself."""
        return prevalence if self.canvas.every_point else logit(prevalence)

    def curve(self, key: str, color: str) -> Iterator[Mark]:
        """With even odds before, a predictive value's odds are its likelihood ratio. So that one value gives all."""
        terms = replace(self.evaluation.terms, prevalence=0.5, negatives_kept=None)
        even = self.evaluation.at_fixed_lines(terms=terms).value(key)
        prevalence = expit(np.linspace(*self.x_range, _POINTS))
        before = prevalence if key in ("precision", "pv_acted") else 1 - prevalence
        for name, value in ((f"{key} low", even.low), (f"{key} high", even.high), (key, even.value)):
            if value is None:
                continue
            after = before * value / (before * value + (1 - before) * (1 - value))
            if name == key:
                yield Line(name, self._x(prevalence), after, color=color, label=self._label(key))
            else:
                yield Line(name, self._x(prevalence), after, guide=not self.canvas.every_point, color=color, alpha=0.6)
        if (on_line := self.evaluation.value(key).value) is not None:
            yield Points(f"{key} point", self._x(floats(self.in_use)), floats(on_line), size=9, color=color)

    def _label(self, key: str) -> str:
        """With its value on the line."""
        name = metric_name(key, self.evaluation)
        reading = numbers.value_text(key, self.evaluation.value(key), self.evaluation.view)
        return name if self.canvas.every_point else f"{name} {reading}"


def _range_around(*prevalences: float) -> Range:
    """It grows by whole powers of ten, so that it holds still through a drag."""
    low, high = _USUAL_RANGE
    rarest = min(prevalences)
    rarest_negative = max(1e-16, 1 - max(prevalences))
    if rarest < low:
        low = 0.5 * 10.0 ** math.floor(math.log10(rarest))
    if rarest_negative < round(1 - high, 9):
        high = 1 - 0.5 * 10.0 ** math.floor(math.log10(rarest_negative))
    return float(logit(low)), float(logit(high))


def _ticks(x_range: Range, width: int) -> tuple[tuple[float, str], ...]:
    room = (x_range[1] - x_range[0]) * 36 / width
    chosen: list[tuple[float, str]] = []
    for share in _TICKS:
        x = float(logit(share))
        text = numbers.exact_percent(share)
        if x_range[0] < x < x_range[1] and all(abs(x - other) > room * len(text) / 3.5 for other, _ in chosen):
            chosen.append((x, text))
    return tuple(sorted(chosen))


def _edit_at(observed: float, snap: float, x: float, _: float) -> Edit:
    """To two digits of the rarer class's share, so that a drag gives prevalences that read well."""
    if abs(x - float(logit(observed))) <= snap:
        return partial(change_terms, prevalence=None)
    rarer = float(f"{float(expit(-abs(x))):.2g}")
    return partial(change_terms, prevalence=rarer if x < 0 else round(1 - rarer, 15))
