"""The sample behind a sweep's cells at any threshold. Running sums give it exactly, so a drag passes over no rows."""

from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.sampling import Tally
from evaldesk.core.inference.sampled.sample import ClusterSums, Sample
from evaldesk.core.sorting import places_among, stable_order
from evaldesk.core.thresholds.ranked import Ranked
from evaldesk.core.thresholds.sweep import Sweep

# From a cluster's flagged positives, all its positives, its flagged negatives and all its negatives, to its four cells.
_TO_CELLS = np.array([[1, 0, 0, 0], [-1, 1, 0, 0], [0, 0, 1, 0], [0, 0, -1, 1]], dtype=np.float64)


@dataclass(frozen=True, eq=False)
class _RunningProducts:
    """Sums over the clusters of products of their parts. Flagging a row changes only its own cluster's terms."""

    # For each class, a column for each number of its rows that may be flagged. The rows hold its flagged part times:
    # itself, the other class's flagged part (as far as its own rows added to that), all positives, and all negatives.
    running: tuple[Floats, ...]
    of_classes: Floats  # 2×2: the same for the whole classes
    count: int

    @classmethod
    def of(cls, sweep: Sweep) -> "_RunningProducts":
        first_flagged = slice(None) if sweep.lower_is_positive else slice(None, None, -1)
        sides = [(side.values[first_flagged], side.sampling[first_flagged]) for side in sweep.sides]
        scores = np.concatenate([values for values, _ in sides])
        clusters = np.concatenate([sampling.clusters for _, sampling in sides if sampling.clusters is not None])
        amounts = np.concatenate([sampling.times(np.ones(len(values))) for values, sampling in sides])
        is_positive = np.arange(len(scores)) < len(sweep.positives.values)
        in_turn = stable_order(scores if sweep.lower_is_positive else -scores)
        by_cluster = in_turn[stable_order(clusters[in_turn].astype(np.float64))]
        parts = (amounts * is_positive, amounts * ~is_positive)
        earlier = [_earlier_in_cluster(part, clusters, by_cluster) for part in parts]
        whole = np.array([np.bincount(clusters, part) for part in parts], dtype=np.float64)

        def running(rows: np.ndarray, own: Floats, other: Floats) -> Floats:
            terms = np.vstack([2 * own[rows] + amounts[rows], other[rows], whole[:, clusters[rows]]]) * amounts[rows]
            return np.pad(np.cumsum(terms, axis=1), ((0, 0), (1, 0)))

        of_sides = (running(is_positive, *earlier), running(~is_positive, *earlier[::-1]))
        return cls(of_sides, np.einsum("ic,jc->ij", whole, whole), int(np.count_nonzero(whole.sum(axis=0))))

    def at(self, flagged_positives: int, flagged_negatives: int) -> ClusterSums:
        tp_tp, tp_fp, tp_positives, tp_negatives = self.running[0][:, flagged_positives]
        fp_fp, fp_tp, fp_positives, fp_negatives = self.running[1][:, flagged_negatives]
        (positives, both), (_, negatives) = self.of_classes
        products = np.array(
            [
                [tp_tp, tp_positives, tp_fp + fp_tp, tp_negatives],
                [tp_positives, positives, fp_positives, both],
                [tp_fp + fp_tp, fp_positives, fp_fp, fp_negatives],
                [tp_negatives, both, fp_negatives, negatives],
            ]
        )
        return ClusterSums(_TO_CELLS @ products @ _TO_CELLS.T, self.count)


def _earlier_in_cluster(amounts: Floats, clusters: Ints, by_cluster: Ints) -> Floats:
    """For each row, the sum over the rows of its cluster that come before it in `by_cluster`."""
    ordered = amounts[by_cluster]
    before = np.cumsum(ordered) - ordered
    starts_cluster = np.diff(clusters[by_cluster], prepend=-1) != 0
    earlier = np.empty(len(amounts))
    earlier[by_cluster] = before - np.maximum.accumulate(np.where(starts_cluster, before, 0))
    return earlier


def weight_ratio(sweep: Sweep) -> float:
    """The median ratio of a positive's weight to a negative's, each row of the rarer class beside its neighbour."""
    rows = sweep.unweighted
    if not (sweep.is_weighted and rows.positives.total and rows.negatives.total):
        return 1.0
    rarer = rows.positives if rows.positives.total <= rows.negatives.total else rows.negatives
    scores, before = rarer.distinct(slice(0, len(rarer.values)))
    of_positives, of_negatives = (_next_weights(*sides, scores) for sides in zip(sweep.sides, rows.sides, strict=True))
    return float(np.quantile(of_positives / of_negatives, 0.5, weights=np.diff(before), method="inverted_cdf"))


def _next_weights(side: Ranked, rows: Ranked, ascending: Floats) -> Floats:
    """The mean weight at a class's next score from each of these. A tie is taken whole, whatever its rows' order."""
    following = side.values.take(places_among(side.values, ascending)[0], mode="clip")
    weight_under, weight_through = side.around(following)
    under, through = rows.around(following)
    return np.asarray((weight_through - weight_under) / (through - under))


@dataclass(frozen=True, eq=False)
class Samples:
    """What it takes to give a sweep's sample at any threshold. It does not hold the sweep, so that it can be cached."""

    weight_ratio: float
    _products: _RunningProducts | None

    @classmethod
    def of(cls, sweep: Sweep) -> "Samples":
        sweep.tallied(Tally.SQUARES)  # made here, among the slow work
        has_clusters = sweep.positives.sampling.clusters is not None
        return cls(weight_ratio(sweep), _RunningProducts.of(sweep) if has_clusters and sweep.total else None)

    def at(self, sweep: Sweep, threshold: float) -> Sample:
        clusters = None
        if self._products:
            clusters = self._products.at(*(int(sweep.flagged(Ranked(side.values), threshold)) for side in sweep.sides))
        totals, rows, squares = (sweep.tallied(tally).cells(threshold) for tally in Tally)
        return Sample.of_sums(totals, rows, squares, self.weight_ratio, clusters)
