"""A histogram's bars: cut by the lines, and fading where they run off the scale."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats
from evaldesk.present.figures.description import Boxes, Veils
from evaldesk.present.figures.histogram.scale import BarScale

_FADING_SHARE = 0.2  # of the height of a bar that runs off


class BarPart(NamedTuple):
    """One cell's rows in each bar."""

    counts: Amounts
    left: Floats  # where it stands if the parts are side by side
    right: Floats


@dataclass(frozen=True)
class Bars:
    """Those of one class."""

    side: int  # 0 for the positives, 1 for the negatives
    parts: dict[str, BarPart]  # by cell, the flagged first
    scale: BarScale
    downward: bool

    def boxes(self, alphas: dict[str, float], *, side_by_side: bool) -> Iterator[Boxes]:
        """A bar under a line is a stack of its parts, each as high as its own count.

        The flagged part is at the foot, or the smallest if the bar runs off. Where even so one would be out of sight,
        they stand on their own sides of the line.
        """
        counts, lefts, rights = map(np.array, zip(*self.parts.values(), strict=True))
        totals = counts.sum(axis=0)
        order = np.argsort(np.where(totals <= self.scale.ceiling, 0, counts), axis=0, kind="stable")
        stacked = (totals - counts.max(axis=0) < self.scale.ceiling) & (not side_by_side)
        in_order = np.take_along_axis(counts, order, axis=0)
        beneath = np.empty_like(counts)
        np.put_along_axis(beneath, order, (np.cumsum(in_order, axis=0) - in_order) * stacked, axis=0)
        lefts, rights = np.where(stacked, lefts.min(axis=0), lefts), np.where(stacked, rights.max(axis=0), rights)
        feet, heads = self._level(beneath), self._level(beneath + counts)
        bottoms, tops = (heads, feet) if self.downward else (feet, heads)
        for place, cell in enumerate(self.parts):
            shown = counts[place] > 0
            left, right, bottom, top, own = (each[place][shown] for each in (lefts, rights, bottoms, tops, counts))
            yield Boxes(cell, left, right, bottom, top, own, color=cell, alpha=alphas[cell])

    def _level(self, counts: Amounts) -> Floats:
        height = np.minimum(self.scale.height(self.side, counts), self.scale.ceiling).astype(np.float64)
        return -height if self.downward else height

    def fading(self, edges: Floats) -> Iterator[Boxes]:
        """Over the ends of the bars that run off."""
        too_tall = np.sum([part.counts for part in self.parts.values()], axis=0) > self.scale.ceiling
        turns = np.flatnonzero(np.diff(too_tall, prepend=False, append=False))
        if not len(turns):
            return
        left, right = edges[turns[::2]], edges[turns[1::2]]
        end = np.full(len(left), -self.scale.ceiling if self.downward else self.scale.ceiling, dtype=np.float64)
        start = end * (1 - _FADING_SHARE)
        bottom, top = (end, start) if self.downward else (start, end)
        yield Veils(f"fading {self.side}", left, right, bottom, top, upward=not self.downward, color="card")
