"""A histogram's bars: cut by the threshold, and fading where they run off the scale."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats
from evaldesk.present.figures.description import Boxes, Veils
from evaldesk.present.figures.histogram.scale import BarScale

_FADING_SHARE = 0.2  # of the height of a bar that runs off


class BarPart(NamedTuple):
    """The flagged rows of each bar, or the others."""

    counts: Amounts
    left: Floats  # where it stands if the two parts are side by side
    right: Floats


@dataclass(frozen=True)
class Bars:
    """Those of one class."""

    side: int  # 0 for the positives, 1 for the negatives
    flagged: BarPart
    passed: BarPart
    scale: BarScale
    downward: bool

    def boxes(self, alphas: dict[str, float], *, side_by_side: bool) -> Iterator[Boxes]:
        """The bar under the line is a stack of its two parts, each as high as its own count.

        The flagged part is at the foot, unless it would push the other out of sight. Where both are too tall to be
        seen whole, they stand on their own sides of the line.
        """
        flagged, passed = self.flagged.counts, self.passed.counts
        flagged_at_foot = (flagged + passed <= self.scale.ceiling) | (flagged <= passed)
        stacked = (np.minimum(flagged, passed) < self.scale.ceiling) & (not side_by_side)
        beneath = (np.where(stacked & ~flagged_at_foot, passed, 0), np.where(stacked & flagged_at_foot, flagged, 0))
        starts = np.minimum(self.flagged.left, self.passed.left)
        ends = np.maximum(self.flagged.right, self.passed.right)
        cells = ("fp", "tn") if self.side else ("tp", "fn")
        for cell, part, under in zip(cells, (self.flagged, self.passed), beneath, strict=True):
            shown = part.counts > 0
            left = np.where(stacked, starts, part.left)[shown]
            right = np.where(stacked, ends, part.right)[shown]
            foot = self._level(under[shown])
            head = self._level((under + part.counts)[shown])
            bottom, top = (head, foot) if self.downward else (foot, head)
            yield Boxes(cell, left, right, bottom, top, part.counts[shown], color=cell, alpha=alphas[cell])

    def _level(self, counts: Amounts) -> Floats:
        height = np.minimum(self.scale.height(self.side, counts), self.scale.ceiling).astype(np.float64)
        return -height if self.downward else height

    def fading(self, edges: Floats) -> Iterator[Boxes]:
        """Over the ends of the bars that run off."""
        too_tall = self.flagged.counts + self.passed.counts > self.scale.ceiling
        turns = np.flatnonzero(np.diff(too_tall, prepend=False, append=False))
        if not len(turns):
            return
        left, right = edges[turns[::2]], edges[turns[1::2]]
        end = np.full(len(left), -self.scale.ceiling if self.downward else self.scale.ceiling, dtype=np.float64)
        start = end * (1 - _FADING_SHARE)
        bottom, top = (end, start) if self.downward else (start, end)
        yield Veils(f"fading {self.side}", left, right, bottom, top, upward=not self.downward, color="card")
