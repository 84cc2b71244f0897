"""The cheapest pair of lines, exactly, without weighing every pair.

Acting on the first i points of the curve and reviewing up to point j costs `acting[i] + reviewing[j]` more than
clearing everything. So each j needs only the least `acting` among the i that may go with it.
"""

import math
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.zones import Lines, Zones
from evaldesk.core.metrics.policy import COST
from evaldesk.core.metrics.prices import factors_by_column
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds import picks
from evaldesk.core.thresholds.ranked import as_threshold
from evaldesk.core.thresholds.sweep import Curve, Sweep

CHEAPEST = picks.Rule("cost")


class Placed(NamedTuple):
    lines: Lines
    nearly: tuple[float, float] | None  # first lines that are nearly as good; None unless a rule placed it


def cheapest_band(sweep: Sweep, curve: Curve, terms: Terms, first: float | None, second: float | None) -> Placed:
    """A line that is given stays. Of equally cheap bands, the one that clears most wins, and then the narrowest."""
    picks.refuse_unweighable(curve, CHEAPEST, terms)
    search = _Search(curve, terms)
    if first is not None:
        start = curve.place_of(sweep.cells(first))
        end = search.end_for(start)
        return Placed(Lines(first, first if end == start else as_threshold(curve.thresholds[end])), None)
    end = search.best_end() if second is None else curve.place_of(sweep.cells(second))
    start = search.start_for(end)
    second = as_threshold(curve.thresholds[end]) if second is None else second
    lines = Lines(second if start == end else as_threshold(curve.thresholds[start]), second)
    slack = picks.cost_slack(curve, terms, float(COST.of(sweep.ledger(lines), terms)))
    return Placed(lines, search.nearly_as_good(start, end, slack))


class _Search:
    """A band starts at the last point of the curve that is acted on, and ends at the last that is not cleared."""

    def __init__(self, curve: Curve, terms: Terms) -> None:
        self._curve = curve
        self._standing_for = terms.standing_for(curve.tp[-1], curve.fp[-1])
        self._rounding = picks.cost_rounding(curve, terms)
        factors = factors_by_column(terms.prices)
        self._acting = self._running({column: _acting(each) for column, each in factors.items()})
        self._reviewing = self._running({column: _reviewing(each) for column, each in factors.items()})
        self._flagged = None
        if terms.review_budget is not None:
            self._flagged = self._running({None: (1.0, 1.0)})
            self._budget = terms.review_budget + picks.rounding_of(curve) * float(self._flagged[-1])

    def _running(self, factors: dict[str | None, tuple[float, float]]) -> Floats:
        """At each point, the flagged positives and negatives of each column times their factors."""
        addends = []
        for column, of_classes in factors.items():
            sums = self._curve if column is None else self._curve.money[column]
            scaled = np.multiply(of_classes, self._standing_for)
            addends += [(factor, each) for factor, each in zip(scaled, (sums.tp, sums.fp), strict=True) if factor]
        return picks.along(self._curve, lambda part: np.asarray(sum(factor * each[part] for factor, each in addends)))

    def _earliest_start(self, ends: Ints | int) -> Ints:
        """That the budget allows."""
        if self._flagged is None:
            return np.zeros_like(ends)
        return np.asarray(self._flagged.searchsorted(self._flagged[ends] - self._budget))

    def _first_least(self, costs: Floats) -> int:
        return int(np.argmax(costs <= costs.min() + self._rounding))

    def end_for(self, start: int) -> int:
        stop = (
            None if self._flagged is None else self._flagged.searchsorted(self._flagged[start] + self._budget, "right")
        )
        return start + self._first_least(self._reviewing[start:stop])

    def start_for(self, end: int) -> int:
        return end - self._first_least(self._acting[int(self._earliest_start(end)) : end + 1][::-1])

    def best_end(self) -> int:
        # Any other end would do no worse a point earlier, unless its band is empty.
        ends: Ints = 1 + np.flatnonzero(self._reviewing[1:] < self._reviewing[:-1])
        costs = self._acting + self._reviewing
        if len(ends):
            ends = self._promising(ends)
            costs[ends] = self._reviewing[ends] + self._least_acting(ends, ends)
        return self._first_least(costs)

    def _least_acting(self, first_ends: Ints, last_ends: Ints) -> Floats:
        """Among the starts that may go with any end from each first to each last."""
        return _least_within(self._acting, self._earliest_start(first_ends), last_ends + 1)

    def _promising(self, ends: Ints) -> Ints:
        """Leaves out whole runs of ends whose least possible cost is above what another end is known to reach."""
        run = math.isqrt(len(ends))
        places = np.arange(0, len(ends), run)
        firsts, lasts = ends[places], ends[np.minimum(places + run, len(ends)) - 1]
        reached = np.min(self._reviewing[firsts] + self._least_acting(firsts, firsts))
        possible = np.minimum.reduceat(self._reviewing[ends], places) + self._least_acting(firsts, lasts)
        return np.asarray(ends[np.repeat(possible <= reached + self._rounding, run)[: len(ends)]])

    def nearly_as_good(self, start: int, end: int, slack: float) -> tuple[float, float]:
        """The range of first lines, with the second where it is."""
        earliest = int(self._earliest_start(end))
        is_worse = self._acting[earliest : end + 1] > self._acting[start] + slack + self._rounding
        worse = np.concatenate([[earliest - 1], earliest + np.flatnonzero(is_worse), [end + 1]])
        return picks.range_around(self._curve, start, worse)


def _acting(factors: Zones) -> tuple[float, float]:
    """What acting on a positive, and on a negative, costs beyond reviewing it."""
    return factors.tp - factors.rp, factors.fp - factors.rn


def _reviewing(factors: Zones) -> tuple[float, float]:
    """What reviewing each costs beyond clearing it."""
    return factors.rp - factors.fn, factors.rn - factors.tn


def _least_within(values: Floats, starts: Ints, stops: Ints) -> Floats:
    """The least of each of many ranges, whose starts and stops ascend. Each is covered by two spans of 2ᵏ pieces."""
    bounds = np.union1d(starts, stops)
    least = np.minimum.reduceat(values[: bounds[-1]], bounds[:-1])  # of each piece between two bounds
    firsts, lasts = bounds.searchsorted(starts), bounds.searchsorted(stops)
    _, doublings = np.frexp(lasts - firsts)
    found = np.empty(len(starts))
    for doubling in range(int(doublings.max())):
        span = 2**doubling
        fitting = np.flatnonzero(doublings == doubling + 1)
        found[fitting] = np.minimum(least[firsts[fitting]], least[lasts[fitting] - span])
        least = np.minimum(least[:-span], least[span:])
    return found
