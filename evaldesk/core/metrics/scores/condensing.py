"""Millions of probabilities as far fewer, which give the same sum of any smooth function of them.

A run of nearly equal scores becomes two, with the run's own mean and variance. That is Gauss's two-point rule but for
the run's skew, whose effect goes by the cube of the run's width, and so is no more than the rounding of a long sum.
"""

from weakref import WeakKeyDictionary

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.parallel import side_by_side
from evaldesk.core.thresholds.ranked import Ranked

STEEPEST = 10.0  # a function that changes faster than this along the logit is not smooth enough

_RUN = 64
_WIDEST = 2e-4  # of a run, over its distance from 0 or 1
_HIGHEST = 0.999  # nearer to 1, floats lie too far apart to place two scores between others
_CHUNK = 2**10 * _RUN
_FEWEST = 2**20  # scores, below which it would save nothing

_known: WeakKeyDictionary[Ranked, Ranked] = WeakKeyDictionary()


def condensed(side: Ranked) -> Ranked:
    """For sums alone: neighbouring scores may be slightly out of order. A 0 or a 1 stays as it is."""
    if side.before is not None or len(side.values) < _FEWEST:
        return side
    if side not in _known:
        chunks = [side.values[start : start + _CHUNK] for start in range(0, len(side.values), _CHUNK)]
        scores, counts = map(np.concatenate, zip(*side_by_side(_of_chunk, chunks), strict=True))
        _known[side] = Ranked(scores, np.concatenate([[0], np.cumsum(counts)]))
    return _known[side]


def _of_chunk(chunk: Floats) -> tuple[Floats, Ints]:
    """The scores that stand for it, and how many rows each stands for."""
    scores = chunk.astype(np.float64, copy=False)
    if len(scores) < _CHUNK:
        return scores, np.ones(len(scores), dtype=np.int64)
    runs = scores.reshape(-1, _RUN)
    lowest, highest = runs[:, 0], runs[:, -1]
    room = np.minimum(lowest, _HIGHEST - highest).clip(min=0)
    if not (highest - lowest <= _WIDEST * room).all():
        return scores, np.ones(len(scores), dtype=np.int64)
    above = runs - lowest[:, None]
    mean = above.mean(axis=1)
    spread = np.sqrt(np.maximum(np.einsum("ij,ij->i", above, above) / _RUN - mean**2, 0))
    pairs = lowest[:, None] + np.column_stack([mean - spread, mean + spread])
    return pairs.ravel(), np.full(pairs.size, _RUN // 2)
