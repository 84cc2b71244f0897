"""One-sided tests that a group has more than its share of the errors.

Each class is set against the same class in the other groups, so that no group fails for its mix of classes.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints, Mask
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.sampled.class_sample import by_cluster

_LEAST_SKEW = 1e-3  # below it, the gamma curve is the normal one


class Errors(NamedTuple):
    """Each has a row for each group, and a column for each class."""

    wrong: Amounts
    right: Amounts

    def of_classes(self, classes: Sequence[int]) -> "Errors":
        return Errors(self.wrong[:, list(classes)], self.right[:, list(classes)])

    @property
    def sizes(self) -> Amounts:
        return np.asarray(self.wrong + self.right)

    @property
    def rates(self) -> Floats:
        """Of each class, in all groups together."""
        return _over(self.wrong.sum(axis=0), self.sizes.sum(axis=0))

    @property
    def shares(self) -> Floats:
        """Each group's, of each class."""
        return _over(self.sizes, self.sizes.sum(axis=0))

    @property
    def excess(self) -> Floats:
        """Each group's errors, beyond those that its classes have anywhere."""
        return np.asarray((self.wrong - self.sizes * self.rates).sum(axis=1))


def _over(above: Amounts, below: Amounts) -> Floats:
    return np.asarray(above / np.where(below > 0, below, 1))


def plain_p(errors: Errors) -> Floats:
    """For each group. Of one class it is Fisher's exact test, and of many Cochran, Mantel and Haenszel's."""
    if errors.wrong.shape[1] > 1:
        return _stratified_p(errors)
    wrong, sizes = errors.wrong[:, 0].tolist(), errors.sizes[:, 0].tolist()
    return np.array([excess_errors_p(*group, sum(wrong), sum(sizes)) for group in zip(wrong, sizes, strict=True)])


def _stratified_p(errors: Errors) -> Floats:
    """Few errors are skewed upward, so the tail is that of a gamma curve with the sum's first three moments."""
    from scipy.special import gammaincc, ndtr

    rows = errors.sizes.sum(axis=0).astype(np.float64)
    rates, shares = errors.rates, errors.shares
    variances = rates * (1 - rates) * shares * (1 - shares) * _over(rows**2, rows - 1)
    third_moment = (variances * (1 - 2 * rates) * (1 - 2 * shares) * _over(rows, rows - 2)).sum(axis=1)
    deviation = np.sqrt(variances.sum(axis=1))
    z = _over(errors.excess - 0.5, deviation)
    skew = _over(third_moment, deviation**3)
    shape = 4 / np.maximum(skew, _LEAST_SKEW) ** 2
    tails = np.where(skew > _LEAST_SKEW, gammaincc(shape, np.maximum(0, shape + z * np.sqrt(shape))), ndtr(-z))
    return np.where(errors.excess > 0.5, tails, 1.0)


def sampled_p(errors: Errors, squares: Errors, of_clusters: Floats | None) -> Floats:
    """For each group, the score test. It takes the largest variance: by chance, of the rows, or of the clusters."""
    from scipy.special import ndtr

    rates, shares = errors.rates, errors.shares

    def against_the_rest(variances: Floats) -> Floats:
        of_rest = variances.sum(axis=0) - variances
        return np.asarray(((1 - shares) ** 2 * variances + shares**2 * of_rest).sum(axis=1))

    by_chance = against_the_rest(squares.sizes * rates * (1 - rates))
    of_rows = against_the_rest(squares.wrong * (1 - rates) ** 2 + squares.right * rates**2)
    variance = np.maximum(np.maximum(by_chance, of_rows), 0 if of_clusters is None else of_clusters)
    return np.where(variance > 0, ndtr(-_over(errors.excess, np.sqrt(variance))), 1.0)


def cluster_variances(errors: Errors, groups: Ints, classes: Ints, wrong: Mask, sampling: Sampling) -> Floats:
    """Of each group's excess, from the rows behind `errors`. A cluster may have rows in several groups."""
    shares = errors.shares
    residuals = sampling.times(wrong - errors.rates[classes])
    in_groups = by_cluster(residuals, groups, shares.shape[0], sampling)
    in_classes = by_cluster(residuals, classes, shares.shape[1], sampling)
    # The sum over the clusters of (its residual in the group − the group's share of its residual in each class)².
    own = in_groups.power(2).sum(axis=0)
    mixed = ((in_groups.T @ in_classes).toarray() * shares).sum(axis=1)
    expected = (shares @ (in_classes.T @ in_classes) * shares).sum(axis=1)
    return np.asarray(own - 2 * mixed + expected)


def excess_errors_p(errors: int, rows: int, all_errors: int, all_rows: int) -> float:
    """Fisher's exact one-sided test that a group has more than its share of all errors."""
    errors, rows, all_errors, all_rows = map(int, (errors, rows, all_errors, all_rows))  # products pass 64 bits
    if errors * all_rows <= all_errors * rows:
        return 1.0  # at or below its share, which nobody would point out
    expected = all_errors * rows / all_rows
    spread = math.sqrt(expected * (all_rows - rows) / all_rows * (all_rows - all_errors) / all_rows)
    if spread > 100:  # the normal curve is as good here, and the terms are too many to add
        return math.erfc((errors - 0.5 - expected) / spread / math.sqrt(2)) / 2
    reach = 200 + int(40 * spread)  # further from the mean than this, a count has no chance to speak of
    if errors > expected + reach:
        return 0.0
    # Each count's chance follows from the last one's, where logarithms of factorials would cancel for huge counts.
    spare = all_rows - all_errors - rows
    first = max(0, -spare, int(expected) - reach)
    last = min(rows, all_errors, errors + reach)
    counts = np.arange(first, last)
    ratios = (all_errors - counts) / (counts + 1) * ((rows - counts) / (spare + counts + 1))
    logs = np.concatenate([[0.0], np.cumsum(np.log(ratios))])
    chances = np.exp(logs - logs.max())
    return float(chances[errors - first :].sum() / chances.sum())
