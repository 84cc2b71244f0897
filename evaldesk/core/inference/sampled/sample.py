"""The rows behind the cells of two classes, and the intervals and tests that they allow."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints
from evaldesk.core.data.sampling import Sampling, Tally, possible_squares, sums_by
from evaldesk.core.inference.intervals import DRAWS, SEED, from_draws, wilson
from evaldesk.core.inference.sampled.spread import Spread, small_sample_factor
from evaldesk.lazy import cached_property

Statistic = Callable[[Floats], Floats]  # from a row for each cell and a column for each matrix, to a value for each
Ends = tuple[float, float]
_NUDGE = 1e-6  # of a cell, for a derivative


class ClusterSums(NamedTuple):
    products: Floats  # for each pair of cells, the sum over the clusters of the product of their parts in them
    number: int  # of the clusters

    @classmethod
    def of(cls, cells: Ints, size: int, sampling: Sampling) -> "ClusterSums | None":
        """From each row's cell. None without clusters."""
        if sampling.clusters is None:
            return None
        clusters = 1 + int(sampling.clusters.max(initial=0))
        places = cells.astype(np.int64) * clusters + sampling.clusters
        parts = sums_by(places, sampling.amounts, size * clusters).reshape(size, clusters).astype(np.float64)
        return cls(np.einsum("ic,jc->ij", parts, parts), int(np.count_nonzero(parts.sum(axis=0))))


@dataclass(frozen=True, eq=False)
class Sample:
    """Each array has the positives' cells, and then the negatives' that got the same answers, as TP, FN, FP, TN."""

    totals: Floats
    rows: Amounts
    squares: Floats  # of the weights
    weight_ratio: float  # of a positive to a negative that has about the same score
    clusters: ClusterSums | None

    @classmethod
    def of_sums(
        cls, totals: Any, rows: Any, squares: Any, weight_ratio: float, clusters: ClusterSums | None
    ) -> "Sample":
        totals, rows = np.array(totals, dtype=np.float64), np.array(rows)
        return cls(totals, rows, possible_squares(np.array(squares), totals, rows), weight_ratio, clusters)

    @classmethod
    def of_rows(cls, cells: Ints, sampling: Sampling, weight_ratio: float, size: int = 4) -> "Sample":
        """From each row's place among so many cells."""
        totals, rows, squares = (sums_by(cells, sampling.tallied(tally), size) for tally in Tally)
        return cls.of_sums(totals, rows, squares, weight_ratio, ClusterSums.of(cells, size, sampling))

    @property
    def _classes(self) -> list[list[int]]:
        """The cells of each class that has rows."""
        return [cells for cells in np.arange(len(self.totals)).reshape(2, -1).tolist() if self.totals[cells].any()]

    @cached_property
    def typical_weights(self) -> Floats:
        """0 for an empty cell."""
        return np.asarray(self.squares / np.where(self.totals > 0, self.totals, 1))

    @cached_property
    def unseen_weights(self) -> Floats:
        """What one more row in each cell might weigh. Its neighbours of the other class tell of heavy rows nearby."""
        own = self.typical_weights.reshape(2, -1)
        nearby = np.maximum(own, own[::-1] * [[self.weight_ratio], [1 / self.weight_ratio]])
        return np.asarray(np.where(nearby > 0, nearby, nearby.max(axis=1, keepdims=True)).ravel())

    def _units(self, cells: Sequence[int]) -> float:
        places = list(cells)
        squares = self.clusters.products[places][:, places] if self.clusters else self.squares[places]
        return float(self.totals[places].sum() ** 2 / squares.sum()) if squares.sum() > 0 else 0.0

    @property
    def units(self) -> float:
        """The independent rows or clusters of the class that has fewer, as if all were of one size."""
        return min(map(self._units, self._classes))

    def _variance(self, gradient: Floats) -> float:
        independent = float(np.square(gradient) @ self.squares)
        if self.clusters is None:
            return independent
        clustered = gradient @ self.clusters.products @ gradient * small_sample_factor(self.clusters.number)
        return max(independent, float(clustered))

    def _gradient(self, statistic: Statistic) -> Floats:
        nudges = _NUDGE * self.totals
        tables = self.totals[:, None] + np.hstack([np.diag(nudges), -np.diag(nudges)])
        higher, lower = statistic(self._rescaled(tables)).reshape(2, -1)
        change = higher - lower
        is_rounding = np.abs(change) <= 1e-14 * np.abs(higher)
        return np.asarray(np.divide(change, 2 * nudges, out=np.zeros(len(nudges)), where=~is_rounding))

    def _rescaled(self, tables: Floats) -> Floats:
        return np.asarray(tables * (self.totals.sum() / tables.sum(axis=0)))

    def _design_effect(self, statistic: Statistic, level: float, among: Sequence[int] | None) -> float | None:
        """How many rows are worth one independent row. None where there is only one cluster to go by."""
        if self.clusters is None:
            return 1.0
        gradient = self._gradient(statistic)
        spread = Spread(self._variance(gradient), self._units(among) if among else self.units)
        return spread.design_effect(float(np.square(gradient) @ self.squares), level)

    @cached_property
    def _seen(self) -> dict[float, Floats]:
        return {}

    def _seen_draws(self, design_effect: float) -> Floats:
        if design_effect not in self._seen:
            generator = np.random.default_rng(SEED)
            worth = self.totals / np.where(self.totals > 0, self.typical_weights, 1) / design_effect
            seen = np.array([generator.standard_gamma(rows, DRAWS) for rows in worth.tolist()])
            self._seen[design_effect] = self.typical_weights[:, None] * seen
        return self._seen[design_effect]

    def draws(self, design_effect: float) -> Floats:
        """With equal weights and no clusters, they are from Dirichlet(counts + ½)."""
        unseen = self.unseen_weights[:, None] * half_rows(len(self.totals))
        return self._rescaled(self._seen_draws(design_effect) + unseen)

    def change_interval(
        self, statistic: Statistic, value: float, level: float, differing: Sequence[int], among: Sequence[int] | None
    ) -> Ends | None:
        """Of a change between two models. Each end has one more row in the `differing` cell that widens it most.

        Clopper and Pearson's interval is made in that way, so that of a proportion agrees with McNemar's exact test.
        """
        effect = self._design_effect(statistic, level, among)
        if effect is None:
            return None
        one_more = np.diag(self.unseen_weights)[:, list(differing)]
        whole_row = half_rows(2).sum(axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            pulls = statistic(self._rescaled(self.totals[:, None] + one_more))
            lower, higher = (
                statistic(self._rescaled(self._seen_draws(effect) + one_more[:, [cell]] * whole_row))
                for cell in (pulls.argmin(), pulls.argmax())
            )
        if not np.isfinite([lower, higher]).all():
            return None
        return from_draws(lower, value, level)[0], from_draws(higher, value, level)[1]

    @property
    def is_plain(self) -> bool:
        """The rows are independent, and each counts for one."""
        return (
            self.clusters is None and np.array_equal(self.totals, self.rows) and np.array_equal(self.squares, self.rows)
        )

    def merged(self, cells: Sequence[int]) -> "Sample":
        """With each cell added to the one whose place is given for it."""
        adding = np.eye(max(cells) + 1, dtype=np.int64)[:, list(cells)]
        clusters = self.clusters and self.clusters._replace(products=adding @ self.clusters.products @ adding.T)
        return Sample(adding @ self.totals, adding @ self.rows, adding @ self.squares, self.weight_ratio, clusters)

    def interval(self, statistic: Statistic, value: float, level: float) -> Ends | None:
        return self._drawn(statistic, value, level, self._design_effect(statistic, level, among=None))

    def share_interval(self, statistic: Statistic, value: float, level: float, among: Sequence[int]) -> Ends | None:
        """Of a proportion of the cells `among`."""
        effect = self._design_effect(statistic, level, among)
        weights_differ = not math.isclose(self.squares.sum() * self.rows.sum(), self.totals.sum() ** 2)
        if effect is None or weights_differ:
            return self._drawn(statistic, value, level, effect)
        trials = self.rows[list(among)].sum() / effect
        low, high = wilson(value * trials, trials, level)
        return min(float(low), value), max(float(high), value)

    def _drawn(self, statistic: Statistic, value: float, level: float, effect: float | None) -> Ends | None:
        if effect is None:
            return None
        with np.errstate(divide="ignore", invalid="ignore"):
            draws = statistic(self.draws(effect))
        return from_draws(draws, value, level) if np.isfinite(draws).all() else None

    def contrast_p(self, signs: Sequence[float]) -> float | None:
        """Two-sided, that the cells with a plus are as large as those with a minus. It takes McNemar's place."""
        gradient = np.array(signs, dtype=np.float64)
        return self._p(gradient, Spread(self._variance(gradient), self._units(np.flatnonzero(gradient).tolist())))

    def independence_p(self) -> float | None:
        """That the answers have nothing to do with the truth: the score test, which takes chi-square's place."""
        table = self.totals.reshape(2, 2) / self.totals.sum()
        positive, flagged = table[0].sum(), table[:, 0].sum()
        gradient = np.outer([1 - positive, -positive], [1 - flagged, -flagged]).ravel()
        margins = ([0, 1], [2, 3], [0, 2], [1, 3])
        by_chance = positive * (1 - positive) * flagged * (1 - flagged) * self.squares.sum()
        spread = Spread(max(self._variance(gradient), by_chance), min(map(self._units, margins)))
        return self._p(gradient, spread)

    def _p(self, gradient: Floats, spread: Spread) -> float | None:
        """None where all rows are of one cluster."""
        return None if self.clusters and self.clusters.number < 2 else spread.p(float(gradient @ self.totals))


@cache
def half_rows(cells: int) -> Floats:
    """Draws of how much of an unseen row each cell has."""
    return np.random.default_rng(SEED + 1).standard_gamma(0.5, (cells, DRAWS))
