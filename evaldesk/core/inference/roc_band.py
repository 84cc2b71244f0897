"""A pointwise confidence band for the ROC curve. `docs/metrics.md` gives its coverage.

The curve at one false positive rate is uncertain both up and down, and sideways. An ellipse whose half axes are the
two rates' intervals reaches across the curve by the root of their summed squares, whatever the curve's slope. So the
ellipses' envelope is the band, and no slope has to be estimated.
"""

from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.thresholds.sweep import Sweep

_RANKS = (1 - np.cos(np.linspace(0, np.pi, 64))) / 2  # within a class; closer together at its ends
_ANGLES = np.linspace(0, np.pi / 2, 9)
_GRID = np.linspace(0, 1, 301) ** 2  # finer at the left, where the curve is steep


class Rates(NamedTuple):
    """One rate at each of some thresholds, with its interval."""

    value: Floats
    low: Floats
    high: Floats


class RocBand(NamedTuple):
    false_positive_rate: Floats
    low: Floats
    high: Floats


def band_thresholds(sweep: Sweep) -> Floats:
    """Enough to follow the curve, from flagging nothing to flagging everything. A run of ties has both its ends."""
    scores = np.concatenate(
        [side.values[(_RANKS * (len(side.values) - 1)).round().astype(int)] for side in sweep.sides]
    )
    with np.errstate(over="ignore"):
        thresholds = np.concatenate([scores, np.nextafter(scores, -np.inf if sweep.lower_is_positive else np.inf)])
    _, distinct = np.unique(sweep.unweighted.cells_at(thresholds).flagged, return_index=True)
    return np.asarray(thresholds[distinct])


def roc_band(recall: Rates, specificity: Rates) -> RocBand:
    def edges(specificity_end: Floats, recall_end: Floats) -> list[Floats]:
        """The curve, moved to each part of a quarter of its ellipses."""
        found = []
        for angle in _ANGLES:
            x = 1 - specificity.value - np.cos(angle) * (specificity_end - specificity.value)
            y = recall.value + np.sin(angle) * (recall_end - recall.value)
            found.append(np.interp(_GRID, np.maximum.accumulate(x), y))
        return found

    low = np.min(edges(specificity.low, recall.low), axis=0)
    return RocBand(_GRID, low, np.max(edges(specificity.high, recall.high), axis=0))
