"""The few thresholds that a drawing needs of a long curve, found without passing over the rows.

From one to the next, no cell of the matrix changes by more than one part in as many as the drawing has columns, unless
they are neighbouring scores. So no rate strays by a pixel in between, even where a cell is nearly empty.
"""

import math
from collections.abc import Callable

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.thresholds.binning import expit
from evaldesk.core.thresholds.ranked import Ranked, in_precision
from evaldesk.core.thresholds.sweep import Curve, Sweep

Range = tuple[float, float]


def outline(sweep: Sweep, x_of: Callable[[Curve], Floats], window: Range, columns: int, limits: Floats) -> Curve:
    """Exact points of the curve, enough for so many columns across a window of x, which must rise or fall along it.

    The scores on either side of each of the `limits` are among them.
    """
    wanted = [_beside(side, limits) for side in sweep.sides]
    stretches = [slice(0, len(side.values)) for side in sweep.sides]
    while True:
        scores = [_spread(side, stretch, columns) for side, stretch in zip(sweep.sides, stretches, strict=True)]
        curve = sweep.curve_through(np.concatenate([*scores, *wanted]))
        low, high = _reaching_across(curve.thresholds, x_of(curve), window)
        in_view = [_between(side, low, high) for side in sweep.sides]
        if 2 * _rows(in_view) >= _rows(stretches):
            return curve
        stretches = in_view


def _between(side: Ranked, low: float, high: float) -> slice:
    return slice(side.values.searchsorted(low), side.values.searchsorted(high, "right"))


def _rows(stretches: list[slice]) -> int:
    return sum(int(stretch.stop - stretch.start) for stretch in stretches)


def _spread(side: Ranked, stretch: slice, columns: int) -> Floats:
    """Scores from a stretch of one class, ever closer toward its ends: by its rows, and by what they add up to."""
    scores = side.values[stretch]
    reach = math.log(1 + len(scores))
    shares = expit(np.arange(-reach, reach, 1 / columns))
    if len(scores) <= len(shares):
        return scores
    places = [(shares * len(scores)).astype(np.int64), np.array([0, len(scores) - 1])]
    if side.before is not None:
        before = side.before[stretch.start : stretch.stop + 1]
        amounts = before[0] + shares * (before[-1] - before[0])
        places.append(before.searchsorted(amounts.astype(before.dtype), "right") - 1)
    return scores.take(np.concatenate(places), mode="clip")


def _beside(side: Ranked, limits: Floats) -> Floats:
    """The scores on either side of each limit."""
    if not len(side.values):
        return side.values
    above = side.values.searchsorted(in_precision(limits, side.values))
    return side.values.take(np.concatenate([above - 1, above]), mode="clip")


def _reaching_across(thresholds: Floats, x: Floats, window: Range) -> Floats:
    """The thresholds of the last point before the window and of the first one past it, the lower first."""
    before, past = (int(np.count_nonzero(outside)) for outside in (x < window[0], x > window[1]))
    if x[0] > x[-1]:
        before, past = past, before
    return np.sort(thresholds[[max(0, before - 1), min(len(x) - past, len(x) - 1)]])
