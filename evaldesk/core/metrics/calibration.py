"""The calibration curve: in bins of scores, the mean score beside the share of rows that are positive."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.sampled.at_thresholds import weight_ratio
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.scores.chunks import counted_sum, sum_in_chunks
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.ranked import Ranked, as_threshold, in_precision
from evaldesk.core.thresholds.sweep import Sweep

_BINS = 10
_FEWEST_ROWS = 10  # that a bin should have


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    """Each array has an entry for each bin."""

    predicted: Floats  # the mean score
    observed: Floats  # the share of positives
    low: Floats  # of that share's interval, as is `high`
    high: Floats
    rows: Amounts
    lowest: Floats  # score, as is `highest`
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
    """The bins that start at these scores, less the empty ones. The last reaches up to and including `end`."""
    edges = sorted(set(starts))
    bounds = []
    for side in sweep.sides:
        stop = side.values.searchsorted(in_precision(end, side.values), "right")
        bounds.append([*side.values.searchsorted(in_precision(edges, side.values)), stop])
    found = []
    for index in range(len(edges)):
        scores = []
        rows = 0
        for side, own in zip(sweep.sides, bounds, strict=True):
            first, last = own[index : index + 2]
            if first < last:
                scores += [as_threshold(side.values[first]), as_threshold(side.values[last - 1])]
                rows += int(side.rows_before(last) - side.rows_before(first))
        if scores:
            found.append(_Bin(min(scores), max(scores), rows))
    return found


def _narrowed(sweep: Sweep, wide: _Bin) -> list[_Bin]:
    """Cuts a bin that spans over a fifth of the scores' range into parts of about a tenth.

    A part with few rows joins the one below it, as long as they span no more than a quarter together.
    """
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
    """Bins of about equally many rows, which never split a tie."""
    count = max(2, min(_BINS, sweep.total // _FEWEST_ROWS))
    starts = [sweep.at_rank(sweep.total * index // count) for index in range(count)]
    # A tie that fills a whole bin stands alone, or the few scores after it would vanish in it.
    starts += [sweep.step(start, upward=True) for start, following in pairwise(starts) if start == following]
    # With a rare class, the last of these reaches over nearly every score at which one would decide.
    return [part for each in _bins_from(sweep, starts) for part in _narrowed(sweep, each)]


def _rows_and_sums(side: Ranked, starts: Floats) -> tuple[Amounts, Floats]:
    """One class's number of rows in each bin, and the sum of their scores."""
    bounds = np.append(side.values.searchsorted(in_precision(starts, side.values)), len(side.values))
    sums = [sum_in_chunks(counted_sum, side, start, stop) for start, stop in pairwise(bounds)]
    return np.diff(side.rows_before(bounds)), np.array(sums)


def _sampled_intervals(sweep: Sweep, lowest: Floats, highest: Floats, terms: Terms) -> Floats:
    """A bin's share of positives is the precision of flagging that bin alone. One cluster alone allows any share."""
    scores = np.concatenate([side.values for side in sweep.sides])
    sampling = Sampling.joined(sweep.samplings)
    is_negative = np.arange(len(scores)) >= len(sweep.positives.values)
    ratio = weight_ratio(sweep)
    ends = []
    for low, high in zip(in_precision(lowest, scores), in_precision(highest, scores), strict=True):
        sample = Sample.of_rows(2 * is_negative + ((scores < low) | (scores > high)), sampling, ratio)
        found = of_cells("precision", Cells(*sample.totals), terms, sample=sample)
        ends.append((0.0, 1.0) if found.low is None else (found.low, found.high))
    return np.transpose(np.array(ends, dtype=np.float64))


def calibration_curve(sweep: Sweep, terms: Terms) -> CalibrationCurve:
    """It is empty with no rows, or where restating it lacks a class."""
    if not sweep.total or (terms.prevalence is not None and not all(side.total for side in sweep.sides)):
        nothing = np.zeros(0)
        return CalibrationCurve(nothing, nothing, nothing, nothing, np.zeros(0, dtype=np.int64), nothing, nothing)
    lowest, highest, _ = map(np.array, zip(*_bins(sweep.unweighted), strict=True))
    positives, positive_sums = _rows_and_sums(sweep.positives, lowest)
    negatives, negative_sums = _rows_and_sums(sweep.negatives, lowest)
    rows = positives + negatives
    weights = terms.class_weights(sweep.positives.total, sweep.negatives.total)

    def weighted(of_positives: Floats | Ints, of_negatives: Floats | Ints) -> Floats:
        return np.asarray(of_positives * weights.positive + of_negatives * weights.negative)

    def restated(share: Floats) -> Floats:
        return np.asarray(share * weights.positive / weighted(share, 1 - share))

    if sweep.is_plain:
        low, high = map(restated, terms.of_proportion(positives, rows))
    else:
        low, high = _sampled_intervals(sweep, lowest, highest, terms)
    return CalibrationCurve(
        predicted=weighted(positive_sums, negative_sums) / weighted(positives, negatives),
        observed=restated(positives / rows),
        low=low,
        high=high,
        rows=rows,
        lowest=lowest,
        highest=highest,
    )
