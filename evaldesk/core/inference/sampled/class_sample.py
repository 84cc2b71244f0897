"""The rows behind a matrix of many classes, and the variances that they give its metrics."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, Ints, dot
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.sampled.spread import Spread, small_sample_factor


class Gradient(NamedTuple):
    """A metric's derivatives by each class's diagonal count, actual total and predicted total."""

    by_hits: Floats
    by_actual: Floats
    by_predicted: Floats
    crossed: tuple[Floats, Floats] | None = None  # a cell also adds its actual class's entry times its predicted one's

    def at(self, actual: Ints, predicted: Ints) -> Floats:
        """The derivatives by these cells."""
        found = self.by_actual[actual] + self.by_predicted[predicted] + self.by_hits[actual] * (actual == predicted)
        return np.asarray(found + self.crossed[0][actual] * self.crossed[1][predicted] if self.crossed else found)

    def variance(self, squares: Confusion) -> float:
        """Of independent rows. No metric changes when all counts are scaled, so the derivatives average to zero."""
        actual, predicted, sums = squares.occupied
        return dot(sums, np.square(self.at(actual, predicted)))


class ClassesOfClusters(NamedTuple):
    """Sparse tables, with a row for each cluster and a column for each class."""

    hits: Any
    actual: Any
    predicted: Any
    cells: Any  # with a column for each cell, at actual × classes + predicted

    @classmethod
    def of(cls, actual: Ints, predicted: Ints, classes: int, sampling: Sampling) -> "ClassesOfClusters":
        amounts = sampling.times(np.ones(len(actual)))
        return cls(
            hits=by_cluster(amounts * (actual == predicted), actual, classes, sampling),
            actual=by_cluster(amounts, actual, classes, sampling),
            predicted=by_cluster(amounts, predicted, classes, sampling),
            cells=by_cluster(amounts, actual.astype(np.int64) * classes + predicted, classes**2, sampling).tocoo(),
        )

    def moves(self, gradient: Gradient) -> Floats:
        """How far each cluster moves the metric."""
        by_cell = gradient.at(*np.divmod(self.cells.col, len(gradient.by_hits)))
        return np.asarray(np.bincount(self.cells.row, self.cells.data * by_cell), dtype=np.float64)

    @property
    def sizes(self) -> Floats:
        return np.asarray(self.actual.sum(axis=1))


def by_cluster(values: Floats, columns: Ints, width: int, sampling: Sampling) -> Any:
    """The rows' values, added up in a sparse table with a row for each cluster."""
    from scipy.sparse import csr_array

    assert sampling.clusters is not None
    return csr_array((values, (sampling.clusters, columns)), shape=(1 + int(sampling.clusters.max(initial=0)), width))


@dataclass(frozen=True, eq=False)
class ClassSample:
    squares: Confusion  # of the weights
    clusters: ClassesOfClusters | None

    def spread(self, matrix: Confusion, gradient: Gradient) -> Spread:
        independent = gradient.variance(self.squares)
        if self.clusters is None:
            return Spread(independent, float(matrix.total) ** 2 / self.squares.total)
        moves = self.clusters.moves(gradient)
        sizes = self.clusters.sizes
        clustered = dot(moves, moves) * small_sample_factor(np.count_nonzero(sizes))
        return Spread(max(independent, float(clustered)), float(sizes.sum() ** 2 / dot(sizes, sizes)))

    def trials(self, matrix: Confusion, mistakes: tuple[str, ...], level: float) -> Floats:
        """For each class, the plain trials that are worth as much as its TP and these mistakes. NaN where unknown."""

        def hits_and_misses(cells: Cells) -> tuple[Floats, Floats]:
            return cells.tp, np.sum([getattr(cells, name) for name in mistakes], axis=0)

        hits, misses = hits_and_misses(matrix.class_cells.as_floats())
        hit_squares, miss_squares = hits_and_misses(self.squares.class_cells.as_floats())
        totals = hits + misses
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = np.nan_to_num(hits / totals)
            as_rows = totals**2 / (hit_squares + miss_squares)
            spread = Spread(hit_squares * (1 - shares) ** 2 + miss_squares * shares**2, as_rows)
            if self.clusters is not None:
                clustered = self._of_clusters(self.clusters, mistakes, shares)
                spread = Spread(np.maximum(spread.variance, clustered.variance), clustered.units)
            trials = np.fmin(as_rows, hits * misses / spread.variance * np.where(hits * misses > 0, 1, np.nan))
        if self.clusters is None:
            return np.asarray(trials)
        return np.where(spread.is_known, trials / spread.widening(level) ** 2, np.nan)

    @staticmethod
    def _of_clusters(clusters: ClassesOfClusters, mistakes: tuple[str, ...], shares: Floats) -> Spread:
        margins = {"fn": clusters.actual, "fp": clusters.predicted}
        totals = sum((margins[name] - clusters.hits for name in mistakes), clusters.hits)
        moves = clusters.hits - totals.multiply(shares[None, :])
        variance = moves.power(2).sum(axis=0) * small_sample_factor(np.count_nonzero(clusters.sizes))
        return Spread(variance, totals.sum(axis=0) ** 2 / totals.power(2).sum(axis=0))
