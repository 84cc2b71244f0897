"""Sums over one class's scores, taken in chunks that stay in the processor's cache and are spread over its cores."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.parallel import side_by_side
from evaldesk.core.thresholds.ranked import Ranked

_CHUNK = 2**16

# A function of some values, and of how many rows each stands for. The counts are None where each stands for one.
Summand = Callable[[Floats, Floats | None], Any]


def sum_in_chunks(summand: Summand, side: Ranked, start: int, stop: int) -> Any:
    """Over the scores from position `start` up to `stop`, in double precision."""

    def of_chunk(first: int) -> Any:
        last = min(first + _CHUNK, stop)
        counts = None if side.before is None else np.diff(side.before[first : last + 1]).astype(np.float64)
        return summand(side.values[first:last].astype(np.float64, copy=False), counts)

    return sum(side_by_side(of_chunk, range(start, stop, _CHUNK)))


def counted_sum(values: Floats, counts: Floats | None) -> float:
    return float(values.sum() if counts is None else (values * counts).sum())
