"""Whether probabilities can be taken at their word: scoring rules, the logistic fits and the calibration curve."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.inference.intervals import wilson, z_for
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.parallel import side_by_side
from evaldesk.core.thresholds.sweep import Ranked, Sweep, as_threshold, in_precision
from evaldesk.messages import msg

_CHUNK = 2**16  # stays in the processor's cache
_SUMMARY_POINTS = 2**14
_BINS = 10
_FEWEST_ROWS = 10  # that a bin should have

Chunk = tuple[Floats, Floats | None]  # values, and how many rows each stands for


def _summed(part: Callable[[Floats, Floats | None], Any], side: Ranked, start: int, stop: int) -> Any:
    """A function of scores and their counts, added up over chunks of them."""

    def of_chunk(first: int) -> Any:
        last = min(first + _CHUNK, stop)
        counts = None if side.before is None else np.diff(side.before[first : last + 1]).astype(np.float64)
        return part(side.values[first:last].astype(np.float64, copy=False), counts)

    return sum(side_by_side(of_chunk, range(start, stop, _CHUNK)))


def _total(values: Floats, counts: Floats | None) -> float:
    return float(values.sum() if counts is None else (values * counts).sum())


def _mean_loss(sweep: Sweep, terms: Terms, loss: Callable[[Floats, bool], Floats], highest: float) -> Value:
    weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)

    def powers(positive: bool, scores: Floats, counts: Floats | None) -> Floats:
        losses = loss(scores, positive)
        return np.array([_total(losses, counts), _total(losses * losses, counts)])

    sums, squares = np.zeros(2), np.zeros(2)
    for index, side in enumerate(sweep.sides):
        if side.total:
            sums[index], squares[index] = _summed(partial(powers, index == 0), side, 0, len(side.values))
    value = float(sums @ weights)
    if sweep.total < 2:
        return Value(value)
    if terms.prevalence is None:
        variance, worst = (squares.sum() / sweep.total - value**2) / (sweep.total - 1), 0.0
    else:
        sizes = np.array([side.total for side in sweep.sides])
        variance = (squares - sums**2 / sizes) @ np.square(weights)
        # It can hang on a few badly scored rows of one class, so the upper end allows for half an unseen one.
        up, down = sweep.positives.values[:1].astype(np.float64), sweep.negatives.values[-1:].astype(np.float64)
        worst = max(loss(up, True).item() * weights[0], loss(down, False).item() * weights[1])

    def factor(mean: float, variance: float) -> float:
        """A mean of losses is skewed upward, so its interval is taken on the log scale."""
        return math.exp(z_for(terms.level) * math.sqrt(max(0.0, variance)) / mean) if mean else 1.0

    raised = value + worst / 2
    return Value(value, value / factor(value, variance), min(highest, raised * factor(raised, variance + worst**2 / 2)))


def brier(sweep: Sweep, terms: Terms) -> Value:
    return _mean_loss(sweep, terms, lambda scores, positive: np.square(scores - positive), 1.0)


def _surely_wrong(sweep: Sweep) -> Value | None:
    if sweep.positives.below(0.0, inclusive=True) or sweep.negatives.below(1.0) < sweep.negatives.total:
        return undefined(msg("A wrong answer was given with a probability of exactly 0 or 1."))
    return None


def log_loss(sweep: Sweep, terms: Terms) -> Value:
    return _surely_wrong(sweep) or _mean_loss(
        sweep, terms, lambda scores, positive: -np.log(scores) if positive else -np.log1p(-scores), math.inf
    )


def calibration_slope(sweep: Sweep, terms: Terms) -> Value:
    return _fit(sweep, terms, free_slope=True)


def calibration_intercept(sweep: Sweep, terms: Terms) -> Value:
    return _fit(sweep, terms, free_slope=False)


def _logit(scores: Floats) -> Floats:
    return np.asarray(np.log(scores / (1 - scores)))


def _fit(sweep: Sweep, terms: Terms, free_slope: bool) -> Value:
    """Logistic regression of the truth on logit(score): the slope, or the intercept with the slope fixed at 1."""
    if wrong := _surely_wrong(sweep):
        return wrong
    # A sure answer that is right adds nothing to the likelihood, and its logit is infinite.
    spans = [side.inside(0, 1) for side in sweep.sides]
    up, down = (side.values[start:stop] for side, (start, stop) in zip(sweep.sides, spans, strict=True))
    if free_slope and sweep.extent[0] == sweep.extent[1]:
        return undefined(msg("Every row has the same score, so there is no slope."))
    if not len(up) or not len(down) or (free_slope and (up[0] >= down[-1] or down[0] >= up[-1])):
        return undefined(msg("The scores of the two classes do not overlap, so the fit has no finite answer."))

    weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)
    summaries = [_summary(side, *span) for side, span in zip(sweep.sides, spans, strict=True)]
    # Centring leaves the slope as it is, and keeps it apart from the intercept where the scores hardly vary.
    centre = float(np.median(np.concatenate([x for x, _ in summaries]))) if free_slope else 0.0
    summaries = [(x - centre, counts) for x, counts in summaries]

    def logits(index: int, part: Part) -> Any:
        return _summed(lambda scores, counts: part(_logit(scores) - centre, counts), sweep.sides[index], *spans[index])

    start = np.array([0.0, 0.0 if free_slope else 1.0])
    # A fit on a summary starts the fit on all rows so near its answer that a pass or two finishes it.
    rough = _newton(lambda index, part: part(*summaries[index]), weights, start, free_slope)
    exact = rough and _newton(logits, weights, rough[0], free_slope)
    if not exact:
        return undefined(msg("The fit did not converge."))
    (intercept, slope), se = exact
    value = float(slope if free_slope else intercept)
    if terms.prevalence is not None:
        se = _robust_error(logits, weights, exact[0], free_slope)
    else:
        se /= math.sqrt(sweep.total)
    half = z_for(terms.level) * se
    return Value(value, value - half, value + half)


def _summary(side: Ranked, start: int, stop: int) -> Chunk:
    """Runs of neighbouring scores as one each. They are shorter toward the ends, where logits spread out."""
    along = (1 - np.cos(np.linspace(0, np.pi, min(_SUMMARY_POINTS, 4 * (stop - start)) + 1))) / 2
    bounds = np.unique(np.round(start + along * (stop - start)).astype(np.int64))
    sums = np.add.reduceat(side.values[:stop], bounds[:-1], dtype=np.float64)
    means = np.clip(sums / np.diff(bounds), side.values[bounds[:-1]], side.values[bounds[1:] - 1])
    return _logit(means), np.diff(side.rows_before(bounds)).astype(np.float64)


Part = Callable[[Floats, Floats | None], Floats]  # of some logits and their counts
Logits = Callable[[int, Part], Any]  # adds a part up over one class's logits


def _misses(x: Floats, sign: float, at: Floats) -> Floats:
    """The fitted probability of the other class, for logits of the positives (+1) or of the negatives (−1)."""
    result = x * (sign * at[1])
    result += sign * at[0]
    with np.errstate(over="ignore"):
        np.exp(result, out=result)
    result += 1
    return np.asarray(np.reciprocal(result, out=result))


def _moments(x: Floats, values: Floats, counts: Floats | None) -> Floats:
    """The sums of the values times 1, x and x²."""
    weighted = values if counts is None else values * counts
    first = weighted * x
    return np.array([weighted.sum(), first.sum(), np.einsum("i,i", first, x)])


def _as_matrix(moments: Floats) -> Floats:
    return np.array([moments[:2], moments[1:]])


def _derivatives(logits: Logits, weights: tuple[float, float], at: Floats) -> tuple[Floats, Floats]:
    def part(sign: float, x: Floats, counts: Floats | None) -> Floats:
        misses = _misses(x, sign, at)
        return np.array([sign * _moments(x, misses, counts), _moments(x, misses * (1 - misses), counts)])

    gradient, information = weights[0] * logits(0, partial(part, 1.0)) + weights[1] * logits(1, partial(part, -1.0))
    return gradient[:2], _as_matrix(information)


def _newton(
    logits: Logits, weights: tuple[float, float], start: Floats, free_slope: bool
) -> tuple[Floats, float] | None:
    """The intercept and slope, and the error of the one in question as if all rows together counted for 1."""
    free = 2 if free_slope else 1
    at, step, climb = start.copy(), np.zeros(2), np.zeros_like(start)
    for _ in range(300):
        gradient, information = _derivatives(logits, weights, at)
        information = information[:free, :free]
        if np.linalg.det(information) <= 1e-300 or gradient @ step < -0.5 * (climb @ step):
            if not step.any():
                return None
            step /= 2  # the last step went far past the maximum
            at -= step
            continue
        covariance = np.linalg.inv(information)
        step, climb = np.zeros(2), gradient
        step[:free] = covariance @ gradient[:free]
        reach = np.abs(step).max()
        step /= max(1.0, reach / max(2.0, np.abs(at).max()))
        at += step
        if reach < 1e-5 * max(1.0, np.abs(at).max()):
            return at, math.sqrt(covariance[-1, -1])
    return None


def _robust_error(logits: Logits, weights: tuple[float, float], at: Floats, free_slope: bool) -> float:
    """The sandwich error, since reweighted rows are not as many observations as their weights say."""
    free = 2 if free_slope else 1
    bread = np.linalg.inv(_derivatives(logits, weights, at)[1][:free, :free])

    def part(sign: float, x: Floats, counts: Floats | None) -> Floats:
        return _as_matrix(_moments(x, np.square(_misses(x, sign, at)), counts))

    filling = weights[0] ** 2 * logits(0, partial(part, 1.0)) + weights[1] ** 2 * logits(1, partial(part, -1.0))
    return math.sqrt((bread @ filling[:free, :free] @ bread)[-1, -1])


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    rows: Ints
    lowest: Floats  # score in each bin
    highest: Floats

    def bin_at(self, threshold: float) -> int | None:
        """The bin whose scores are nearest to a threshold. None where no score is near it."""
        distances = np.maximum(self.lowest - threshold, threshold - self.highest)
        nearest = int(distances.argmin())
        return nearest if distances[nearest] <= (self.highest[-1] - self.lowest[0]) / (2 * _BINS) else None


class _Bin(NamedTuple):
    lowest: float
    highest: float
    rows: int


def _bins_from(sweep: Sweep, starts: list[float], end: float = 1.0) -> list[_Bin]:
    """Those that are not empty. The last holds the score `end` too."""
    edges = sorted(set(starts))
    bounds = []
    for side in sweep.sides:
        stop = side.values.searchsorted(in_precision(end, side.values), "right")
        bounds.append([*side.values.searchsorted(in_precision(edges, side.values)), stop])
    found = []
    for index in range(len(edges)):
        scores, rows = [], 0
        for side, own in zip(sweep.sides, bounds, strict=True):
            first, last = own[index], own[index + 1]
            if first < last:
                scores += [as_threshold(side.values[first]), as_threshold(side.values[last - 1])]
                rows += int(side.rows_before(last) - side.rows_before(first))
        if scores:
            found.append(_Bin(min(scores), max(scores), rows))
    return found


def _narrowed(sweep: Sweep, wide: _Bin) -> list[_Bin]:
    """Cut into tenths of the scores' range. A part with few rows joins the next, up to a quarter of the range."""
    whole = sweep.extent[1] - sweep.extent[0]
    if wide.highest - wide.lowest <= whole / 5:
        return [wide]
    count = math.ceil(_BINS * (wide.highest - wide.lowest) / whole)
    starts = np.linspace(wide.lowest, wide.highest, count, endpoint=False).tolist()
    parts: list[_Bin] = []
    for part in reversed(_bins_from(sweep, starts, wide.highest)):
        above = parts[-1] if parts else None
        if above and above.rows < _FEWEST_ROWS and above.highest - part.lowest <= whole / 4:
            parts[-1] = _Bin(part.lowest, above.highest, part.rows + above.rows)
        else:
            parts.append(part)
    return parts[::-1]


def _bins(sweep: Sweep) -> list[_Bin]:
    """Of about equally many rows, never splitting ties."""
    count = max(2, min(_BINS, sweep.total // _FEWEST_ROWS))
    starts = [sweep.at_rank(sweep.total * index // count) for index in range(count)]
    # A tie that fills a whole bin stands alone, or the few scores after it would vanish in it.
    starts += [sweep.step(start, upward=True) for start, following in pairwise(starts) if start == following]
    # With a rare class, the last of these reaches over nearly every score at which one would decide.
    return [part for each in _bins_from(sweep, starts) for part in _narrowed(sweep, each)]


def calibration_curve(sweep: Sweep, terms: Terms) -> CalibrationCurve:
    """Each bin's mean score and its share of positives, with Wilson's interval."""
    if not sweep.total or (terms.prevalence is not None and not all(side.total for side in sweep.sides)):
        nothing = np.zeros(0)
        return CalibrationCurve(nothing, nothing, nothing, nothing, np.zeros(0, dtype=np.int64), nothing, nothing)
    lowest, highest, _ = map(np.array, zip(*_bins(sweep), strict=True))
    counts, sums = [], []
    for side in sweep.sides:
        bounds = np.append(side.values.searchsorted(in_precision(lowest, side.values)), len(side.values))
        counts.append(np.diff(side.rows_before(bounds)))
        sums.append(np.array([_summed(_total, side, *span) for span in pairwise(bounds)]))
    up, down = terms.class_weights(sweep.positives.total, sweep.negatives.total)
    rows = counts[0] + counts[1]

    def restated(share: Floats) -> Floats:
        return np.asarray(share * up / (share * up + (1 - share) * down))

    low, high = wilson(counts[0], rows, terms.level)
    predicted = (sums[0] * up + sums[1] * down) / (counts[0] * up + counts[1] * down)
    return CalibrationCurve(predicted, restated(counts[0] / rows), restated(low), restated(high), rows, lowest, highest)
