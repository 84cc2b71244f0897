"""One class's scores in order, and how a threshold is compared with them."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints, Mask
from evaldesk.core.data.sampling import PLAIN, Sampling, running_sums
from evaldesk.core.sorting import places_among, selected, sort_in_place, stable_order
from evaldesk.lazy import cached_property

# A threshold must be finite to be written as JSON, so the largest float stands for infinity.
FARTHEST = sys.float_info.max
_RUN = 2**15


@dataclass(frozen=True, eq=False)
class Ranked:
    """Ascending scores. `before[i]` is how many cases the first i stand for; None where each stands for one."""

    values: Floats
    before: Amounts | None = None
    sampling: Sampling = PLAIN  # in the order of the scores
    weightless: int = 0  # rows that were left out for a weight of 0

    money_before: Mapping[str, Floats] = field(default_factory=dict)  # as `before`, for each column of amounts

    @classmethod
    def of(cls, values: Floats, keep: Mask, sampling: Sampling) -> "Ranked":
        """The scores of the rows to keep, less those that are NaN."""
        kept = selected(values, keep)
        if sampling.is_plain and sampling.counts is None and not sampling.money:
            sort_in_place(kept)
            return cls(_scored(kept))
        order = stable_order(kept)
        ascending = _scored(kept[order])
        return cls.in_order(ascending, sampling[keep][order[: len(ascending)]])

    @classmethod
    def in_order(cls, ascending: Floats, sampling: Sampling) -> "Ranked":
        amounts = sampling.amounts
        weightless = 0
        if amounts is not None and not amounts.all():
            present = amounts > 0
            weightless = int((~present).sum() if sampling.counts is None else sampling.counts[~present].sum())
            ascending, sampling = ascending[present], sampling[present]
        money = {column: running_sums(sampling.times(each)) for column, each in sampling.money.items()}
        return cls(ascending, running_sums(sampling.amounts), sampling, weightless, money)

    @cached_property
    def total(self) -> Any:
        """An integer, unless the rows have weights."""
        return len(self.values) if self.before is None else self.before[-1].item()

    def below(self, limit: Any, inclusive: bool = False) -> Any:
        """The number of rows below a limit, or below each of an array of them."""
        side: Literal["left", "right"] = "right" if inclusive else "left"
        return self.rows_before(self.values.searchsorted(in_precision(limit, self.values), side))

    def rows_before(self, index: Any) -> Any:
        return index if self.before is None else self.before[index]

    def around(self, ascending: Floats) -> tuple[Amounts, Amounts]:
        """The rows below each of many ordered scores, and the rows up to and including it."""
        left, right = places_among(self.values, ascending)
        return self.rows_before(left), self.rows_before(right)

    def share_below(self, ascending: Floats) -> Floats:
        """For each of many ordered scores. A tie counts half."""
        under, through = self.around(ascending)
        return np.asarray((under / 2 + through / 2) / self.total)

    def neighbour(self, limit: Any, upward: bool, inclusive: bool) -> Floats:
        """The nearest score in this direction from a limit, in an array that is empty where there is none."""
        if upward:
            index = self.values.searchsorted(limit, "left" if inclusive else "right")
            return self.values[index : index + 1]
        index = self.values.searchsorted(limit, "right" if inclusive else "left")
        return self.values[:index][-1:]

    def runs(self) -> list[slice]:
        """Stretches of the scores that fit the processor's cache, as far as that splits no tie."""
        starts = sorted(set(self.values.searchsorted(self.values[::_RUN]).tolist()))
        return [slice(*ends) for ends in pairwise([*starts, len(self.values)])]

    def distinct(self, run: slice) -> tuple[Floats, Amounts]:
        """Each score of a run once. Then the cases before each, and before the run's end."""
        bounds = run.start + np.append(np.flatnonzero(first_of_each(self.values[run])), run.stop - run.start)
        return self.values[bounds[:-1]], self.rows_before(bounds)

    def at_rank(self, rank: Any) -> Any:
        """The score that has `rank` rows before it."""
        return self.values[rank if self.before is None else self.before.searchsorted(rank, "right") - 1]

    def inside(self, low: float, high: float) -> tuple[int, int]:
        """Where the scores strictly between two limits start and stop."""
        # Searching float32 scores for a plain Python number would first copy them all to float64.
        start, stop = in_precision([low, high], self.values)
        return int(self.values.searchsorted(start, "right")), int(self.values.searchsorted(stop))

    @cached_property
    def finite(self) -> Floats:
        return self.values[slice(*self.inside(-np.inf, np.inf))]


def in_precision(limit: Any, like: Floats) -> Floats:
    """A limit in the scores' own type. Widening the scores instead would put a float32 0.7 below 0.7."""
    limit = np.asarray(limit)
    if limit.ndim == 0 and abs(float(limit)) == FARTHEST:
        limit = np.copysign(np.inf, limit)
    with np.errstate(over="ignore"):
        return np.asarray(limit, dtype=like.dtype)


def as_threshold(score: Any) -> float:
    """A score as the shortest finite decimal that selects the same rows."""
    short = float(str(score))
    if type(score)(short) != score:  # a float32's digits are rounded twice on their way back through a float64
        short = float(score)
    return max(-FARTHEST, min(FARTHEST, short))


def saturated(scores: Floats) -> Floats:
    """The scores, with infinity in place of the largest float.

    As a threshold that float means infinity, so it must as a score too, or nothing could flag it.
    """
    if scores.dtype == np.float64:
        for end in (-FARTHEST, FARTHEST):
            if (at_end := scores == end).any():
                scores = np.where(at_end, np.copysign(np.inf, end), scores)
    return scores


def _scored(ascending: Floats) -> Floats:
    """The scores before the NaNs, which sort last. It does what `saturated` does, in place."""
    scored = ascending[: ascending.searchsorted(in_precision(np.nan, ascending))]
    if scored.dtype == np.float64:
        scored[: scored.searchsorted(-FARTHEST, "right")] = -np.inf
        scored[scored.searchsorted(FARTHEST) :] = np.inf
    return scored


def first_of_each(ascending: Floats | Ints) -> Mask:
    first = np.ones(len(ascending), dtype=bool)
    np.not_equal(ascending[1:], ascending[:-1], out=first[1:])
    return first
