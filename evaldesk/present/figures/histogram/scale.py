"""How high a histogram's bars are drawn."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.thresholds.binning import Bins
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.messages import tr
from evaldesk.present.figures.description import Canvas
from evaldesk.present.figures.totals_axis import round_up
from evaldesk.present.text import numbers
from evaldesk.workspace.state import View

_TOO_SMALL = 6  # a class whose peak is this many times lower than the other's is magnified
_ROOM_OVER_OVERLAP = 3  # so that the larger class is seen to outgrow the smaller before it runs off
_PILED_SHARE = 0.08  # of the bars; so many may be piles, to which the scale is not fitted
_LOWEST_CEILING = 10  # rows
_WORTH_CUTTING = 1.5  # bars that are less than this many times too tall are drawn whole


@dataclass(frozen=True)
class BarScale:
    """From counts to heights, for the positives and the negatives."""

    factors: tuple[float, float] = (1, 1)
    log: bool = False
    shares: bool = False  # heights are shares of each class
    ceiling: float = math.inf  # a taller bar runs off the edge
    unit: float = 1.0  # the least count that is worth a tick: less than 1 only for small weights
    weighted: bool = False

    column: str | None = None  # where the bars add up its amounts
    written: Callable[[float], str] = numbers.count

    @property
    def label(self) -> str:
        if self.shares:
            return tr("Share of its class")
        if self.column:
            total = tr("Sum of “{column}”", column=self.column)
            return tr("{label} (log scale)", label=total) if self.log else total
        if self.weighted:
            return tr("Weighted cases (log scale)") if self.log else tr("Weighted cases")
        return tr("Cases (log scale)") if self.log else tr("Cases")

    def height(self, side: int, cases: float) -> float:
        return math.log10(1.0 + cases / self.unit) if self.log else cases * self.factors[side]

    def ticks(self, side: int, reach: float, apart: float) -> list[tuple[float, str]]:
        """At round counts, at least `apart` from one another."""
        if self.log:
            powers = range(0, int(reach) + 1, math.ceil(apart))
            return [(math.log10(1 + 10**power), self.written(self.unit * 10**power)) for power in powers]
        unit = 1.0 if self.shares else self.factors[side]
        step = round_up(apart / unit)
        step = step if self.shares else max(self.unit, step)
        text: Callable[[float], str] = numbers.exact_percent if self.shares else self.written
        return [(index * step * unit, text(index * step)) for index in range(1, int(reach / unit / step) + 1)]


def scale_for(view: View, sweep: Sweep, bins: Bins) -> BarScale:
    if not (sweep.is_weighted and sweep.total):
        return _scale(view, sweep, bins, row_weight=1)
    lighter = min(
        side.total / rows.total for side, rows in zip(sweep.sides, sweep.unweighted.sides, strict=True) if rows.total
    )
    unit = min(1.0, 10.0 ** math.floor(math.log10(lighter)))
    return replace(_scale(view, sweep, bins, lighter), unit=unit, weighted=True)


def _scale(view: View, sweep: Sweep, bins: Bins, row_weight: float) -> BarScale:
    if view.log_counts or view.scale == "shared":
        return BarScale(log=view.log_counts)
    if view.scale == "auto":
        return BarScale(ceiling=_ceiling(bins, row_weight))
    peaks = [float(counts.max()) for counts in (bins.positives, bins.negatives)]
    lopsided = min(peaks) > 0 and max(peaks) >= _TOO_SMALL * min(peaks)
    if view.scale == "per-class" or (lopsided and view.overlaid):
        return BarScale((1 / (sweep.positives.total or 1), 1 / (sweep.negatives.total or 1)), shares=True)
    factor = round_up(max(peaks) / min(peaks) / 2.5) if lopsided else 1
    return BarScale((factor, 1) if peaks[0] < peaks[1] else (1, factor))


def _ceiling(bins: Bins, row_weight: float) -> float:
    """Fitted to where the classes overlap, since the mistakes are there. It does not depend on the threshold."""
    lower_peak, higher_peak = sorted(float(counts.max()) for counts in (bins.positives, bins.negatives))
    overlaps = np.sort(bins.overlap[bins.overlap > 0])[::-1]
    if len(overlaps):
        piles = min(int(_PILED_SHARE * len(bins.overlap)), len(overlaps) // 2)
        usual = float(overlaps[piles])
    else:
        usual = lower_peak or higher_peak
    ceiling = max(_LOWEST_CEILING * row_weight, _ROOM_OVER_OVERLAP * usual)
    return ceiling if higher_peak > _WORTH_CUTTING * ceiling else math.inf


def headroom(canvas: Canvas) -> float:
    """The share of the height that two lines of labels take, on each side."""
    return min(0.28, 36 / canvas.height) if canvas.height else 0.17
