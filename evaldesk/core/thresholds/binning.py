"""Where a histogram's bars stand. Bins are for drawing only: no count elsewhere comes from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats
from evaldesk.core.data.predictions import ScoreKind
from evaldesk.core.thresholds.ranked import Ranked, in_precision
from evaldesk.core.thresholds.sweep import Sweep

_MOST_RATINGS = 101
_MOST_UNASKED = 100  # bars
_CROWDED_SHARE = 1 / 8
_FEWEST_CROWDED = 6  # rows of each class
_TAILS = (0.05, 0.1, 0.2, 0.3)  # of a class, left to the end bar where even the finest bars are crowded
_WORTH_A_TAIL = 0.9  # the fullest bar must fall below this share of itself
_LOGIT_LIMIT = 20.0  # on the logit axis, scores nearer to 0 or 1 than this go to the end bars
_FAR = 1e150  # the axis reaches no further, so that its arithmetic cannot overflow


@dataclass(frozen=True, eq=False)
class Bins:
    edges: Floats  # as scores
    positives: Amounts
    negatives: Amounts
    ratings: bool  # each bar is one whole number, at its middle
    beyond: tuple[float, float]  # rows past the first and the last edge; the end bars hold them, unless zoomed in

    @property
    def overlap(self) -> Amounts:
        """For each bar, the rows of whichever class has fewer there."""
        return np.asarray(np.minimum(self.positives, self.negatives))


class _Bars(NamedTuple):
    """One class's rows in each bar, and those past the first and the last edge."""

    counts: Amounts
    below: float
    above: float


def logit(score: Floats | float) -> Floats:
    score = np.clip(np.asarray(score, dtype=np.float64), 1e-300, 1 - 1e-16)
    return np.asarray(np.log(score / (1 - score)))


def expit(position: Floats | float) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0.0, -np.asarray(position))))


def usual_range(sweep: Sweep) -> tuple[float, float]:
    """The scores' range, less any outlier so far off that it would squash the rest."""
    low, high = (max(-_FAR, min(_FAR, end)) for end in sweep.extent)
    if sweep.unweighted.total >= 5:
        low, high = _without_outliers(sweep.unweighted, low, high)
    if low >= 0 and high <= 1 and (high > 0.2 or _too_close(low, high)) and sweep.kind is not ScoreKind.LOGIT:
        return 0.0, 1.0
    return _drawable(low, high)


def _without_outliers(sweep: Sweep, low: float, high: float) -> tuple[float, float]:
    """An outlier is further from the bulk of the scores than twice the bulk's width."""
    bulk_low, bulk_high = _bulk(sweep, low, high)
    reach = 2 * (bulk_high - bulk_low)
    if not reach > 0:
        return low, high
    start, stop = in_precision([bulk_low - reach, bulk_high + reach], sweep.positives.values)
    ends = []
    for side in sweep.sides:
        near = side.finite[side.finite.searchsorted(start) : side.finite.searchsorted(stop, "right")]
        if len(near):
            ends += [float(near[0]), float(near[-1])]
    return (min(ends), max(ends)) if ends else (low, high)


def _bulk(sweep: Sweep, low: float, high: float) -> tuple[float, float]:
    """The range from the 1st to the 99th percentile, of all rows and of each class, within `low` to `high`."""
    tail = max(1, sweep.total // 100)
    bulk_low = max(low, sweep.at_rank(tail))
    bulk_high = min(high, sweep.at_rank(sweep.total - 1 - tail))
    for side in sweep.sides:  # a rare class may lie wholly in the tail, and is no outlier
        if side.total >= 3:
            tail = max(1, side.total // 100)
            bulk_low = min(bulk_low, max(low, float(side.at_rank(tail))))
            bulk_high = max(bulk_high, min(high, float(side.at_rank(side.total - 1 - tail))))
    return bulk_low, bulk_high


def _too_close(low: float, high: float) -> bool:
    """Whether floats cannot divide the range between two scores into pixels."""
    return high - low <= max(1 / _FAR, 1e-12 * abs(low))


def _drawable(low: float, high: float) -> tuple[float, float]:
    """The range, widened if it is too narrow to draw."""
    half = max(0.5, abs(low) * 1e-6)
    return (low - half, high + half) if _too_close(low, high) else (low, high)


def _is_rating(sweep: Sweep, low: float, high: float) -> bool:
    """Whether the scores in a range are all whole numbers, and few enough for a bar each."""
    if high - low >= _MOST_RATINGS or max(abs(low), abs(high)) > 2**23:
        return False
    whole = np.arange(math.ceil(low), math.floor(high) + 1, dtype=np.float64)
    on_whole = sum(int((side.below(whole, inclusive=True) - side.below(whole)).sum()) for side in sweep.sides)
    within = sum(int(side.below(high, inclusive=True) - side.below(low)) for side in sweep.sides)
    return on_whole == within > 0


def bins_for(sweep: Sweep, count: int | None, on_logit: bool, zoom: tuple[float, float] | None) -> Bins:
    """The bars stand where they would without weights."""
    of_rows = _of_rows(sweep.unweighted, count, on_logit, zoom)
    return _counted(sweep, of_rows.edges, ratings=of_rows.ratings, zoomed=bool(zoom)) if sweep.is_weighted else of_rows


def _of_rows(sweep: Sweep, count: int | None, on_logit: bool, zoom: tuple[float, float] | None) -> Bins:
    def cut(ends: tuple[float, float], count: int) -> Bins:
        low, high = ends
        if on_logit:
            first, last = logit(np.array(zoom)) if zoom else _logit_range(sweep)
            edges = expit(np.linspace(first, last, count + 1))
        else:
            edges = low + (high - low) * np.arange(count + 1) / count
        if zoom or not on_logit:
            edges[0], edges[-1] = low, high  # exactly, or rounding leaves the rows on them outside
        return _counted(sweep, edges, ratings=False, zoomed=bool(zoom))

    low, high = whole = _drawable(*zoom) if zoom else usual_range(sweep)
    if count:
        return cut(whole, count)
    if not on_logit and _is_rating(sweep, low, high):
        edges = np.arange(math.ceil(low), math.floor(high) + 2) - 0.5
        return _counted(sweep, edges, ratings=True, zoomed=bool(zoom))
    bins = _fine_enough(partial(cut, whole), sweep.total)
    if zoom or on_logit or whole == (0, 1):  # a probability keeps its whole axis, and has the logit axis instead
        return bins
    for tail in _TAILS:
        if not _is_crowded(bins):
            break
        shorter = _fine_enough(partial(cut, _without_long_tails(sweep, whole, tail)), sweep.total)
        if shorter.overlap.max() < _WORTH_A_TAIL * bins.overlap.max():
            bins = shorter
    return bins


def _without_long_tails(sweep: Sweep, whole: tuple[float, float], tail: float) -> tuple[float, float]:
    """Each class loses at most this share at each end, and only where that tail is longer than the rest."""
    low, high = whole
    inner_low = max(low, min(float(side.at_rank(int(tail * side.total))) for side in sweep.sides))
    inner_high = min(high, max(float(side.at_rank(side.total - 1 - int(tail * side.total))) for side in sweep.sides))
    if _too_close(inner_low, inner_high):
        return whole
    inner = inner_high - inner_low
    return inner_low if inner_low - low > inner else low, inner_high if high - inner_high > inner else high


def _fine_enough(cut: Callable[[int], Bins], rows: int) -> Bins:
    """More bars for more rows, and more again for as long as that thins out a bar in which the classes crowd."""
    count = min(50, max(10, 10 * round(math.sqrt(rows) / 8)))
    bins = cut(count)
    while count < _MOST_UNASKED and _is_crowded(bins):
        count = min(_MOST_UNASKED, 2 * count)
        finer = cut(count)
        if finer.overlap.max() < bins.overlap.max():  # tied scores stay together, however narrow the bars
            bins = finer
    return bins


def _is_crowded(bins: Bins) -> bool:
    """Whether one bar holds too much both of the overlap and of all the rows."""
    fullest = int(bins.overlap.argmax())
    too_much = max(_CROWDED_SHARE, 2 / len(bins.overlap))  # among few bars, twice an even share
    shares = (counts[fullest] / counts.sum() for counts in (bins.overlap, bins.positives + bins.negatives))
    return bool(bins.overlap[fullest] >= _FEWEST_CROWDED) and all(share > too_much for share in shares)


def _counted(sweep: Sweep, edges: Floats, *, ratings: bool, zoomed: bool) -> Bins:
    positives, negatives = (_bars(side, edges, sweep.lower_is_positive, zoomed) for side in sweep.sides)
    beyond = (positives.below + negatives.below, positives.above + negatives.above)
    return Bins(edges, positives.counts, negatives.counts, ratings, beyond)


def _bars(side: Ranked, edges: Floats, lower_is_positive: bool, zoomed: bool) -> _Bars:
    # A score on an edge goes to the side that a threshold there would put it on.
    under = side.below(edges, inclusive=lower_is_positive)
    below = side.below(edges[0]).item()
    through = side.below(edges[-1], inclusive=True).item()
    under[0] = below if zoomed else 0
    under[-1] = through if zoomed else side.total
    return _Bars(np.diff(under), below, above=side.total - through)


def _logit_range(sweep: Sweep) -> Floats:
    inner = [side.values[slice(*side.inside(0, 1))] for side in sweep.sides]
    ends = logit(np.array([values[end] for values in inner if len(values) for end in (0, -1)] or [0.5]))
    margin = 1e-6  # keeps the extreme scores inside on the way back from the logit
    return np.array([min(ends.min() - margin, -1.0), max(ends.max() + margin, 1.0)]).clip(-_LOGIT_LIMIT, _LOGIT_LIMIT)
