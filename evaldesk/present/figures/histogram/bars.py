"""A histogram's bars: cut by the lines, and fading where they run off the scale."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats
from evaldesk.lazy import cached_property
from evaldesk.present.figures.description import Box, Boxes, Veils
from evaldesk.present.figures.histogram.scale import BarScale

_FADING_SHARE = 0.2  # of the height of a bar that runs off


class Cut(NamedTuple):
    """A line, as one class meets it."""

    cases: float  # on its left
    place: float


class Piece(NamedTuple):
    """A bar, or one cell's part of it."""

    box: Box
    cases: float


@dataclass(frozen=True)
class Bars:
    """Those of one class."""

    side: int  # 0 for the positives, 1 for the negatives
    counts: Amounts
    off_left: float  # the cases before the first bar
    edges: Floats
    gap: float  # left free on each side of a bar
    scale: BarScale
    downward: bool
    of_ratings: bool
    side_by_side: bool  # the parts of a bar are never stacked

    @cached_property
    def _whole(self) -> list[Piece]:
        """Those that are not empty."""
        spans = zip(pairwise(self.edges.tolist()), self.counts.tolist(), strict=True)
        return [self._piece(left + self.gap, right - self.gap, 0, cases) for (left, right), cases in spans if cases]

    @cached_property
    def _before(self) -> list[float]:
        """The cases before each of the whole bars, and before the end."""
        return list(accumulate((bar.cases for bar in self._whole), initial=self.off_left))

    def _piece(self, left: float, right: float, beneath: float, cases: float) -> Piece:
        foot, head = self.level(beneath), self.level(beneath + cases)
        return Piece(Box(left, right, -head, -foot) if self.downward else Box(left, right, foot, head), cases)

    def level(self, cases: float) -> float:
        return min(self.scale.height(self.side, cases), self.scale.ceiling)

    def parts(self, cuts: Sequence[Cut], *, flagged_on_left: bool) -> list[list[Piece]]:
        """Each cell's pieces. The cuts and the cells start with the most flagged."""
        from_left = slice(None) if flagged_on_left else slice(None, None, -1)
        cuts = cuts[from_left]
        parts: list[list[Piece]] = [[] for _ in range(len(cuts) + 1)]
        done = 0
        for part, cut in zip(parts, cuts, strict=False):
            # Only the bars that are next to a line can be split by it, or have it run through them.
            start = max(done, bisect_left(self._before, cut.cases) - 1)
            stop = min(len(self._whole), bisect_right(self._before, cut.cases))
            part += self._whole[done:start]
            for place in range(start, stop):
                for own, piece in zip(parts, self._split(place, cuts, from_left), strict=True):
                    own += [piece] if piece.cases else []
            done = max(start, stop)
        parts[-1] += self._whole[done:]
        return parts[from_left]

    def _split(self, place: int, cuts: Sequence[Cut], from_left: slice) -> list[Piece]:
        """A bar under a line is a stack of its parts, each as high as its own count.

        The flagged part is at the foot, or the smallest if the bar runs off. Where even so one would be out of sight,
        they stand on their own sides of the line.
        """
        (left, right, _, _), total = self._whole[place]
        on_left = [min(max(cut.cases - self._before[place], 0), total) for cut in cuts]
        counts = [through - under for under, through in pairwise([0, *on_left, total])]
        if self.side_by_side or total - max(counts) >= self.scale.ceiling:
            if self.of_ratings:  # it is all on one side of a line, though the line may run through its bar
                borders = [right if cases else left for cases in on_left]
            else:
                borders = [min(max(cut.place, left), right) for cut in cuts]
            spans = pairwise([left, *borders, right])
            return [self._piece(*span, 0, cases) for span, cases in zip(spans, counts, strict=True)]
        upward = list(range(len(counts)))[from_left]
        if total > self.scale.ceiling:
            upward.sort(key=counts.__getitem__)
        beneath = {part: sum(counts[below] for below in upward[:level]) for level, part in enumerate(upward)}
        return [self._piece(left, right, beneath[part], cases) for part, cases in enumerate(counts)]

    @cached_property
    def fading(self) -> list[Boxes]:
        """Over the ends of the bars that run off."""
        turns = np.flatnonzero(np.diff(self.counts > self.scale.ceiling, prepend=False, append=False))
        if not len(turns):
            return []
        end = -self.scale.ceiling if self.downward else self.scale.ceiling
        bottom, top = sorted((end, end * (1 - _FADING_SHARE)))
        boxes = [Box(left, right, bottom, top) for left, right in self.edges[turns].reshape(-1, 2).tolist()]
        return [Veils(f"fading {self.side}", boxes, upward=not self.downward, color="card")]
