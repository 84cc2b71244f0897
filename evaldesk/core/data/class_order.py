"""Orders in which a large matrix's classes can stand, and its largest confusions."""

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.labels import natural_order

ORDERS = ("given", "name", "size", "recall", "confusion")


def class_order(matrix: Confusion, by: str) -> Ints:
    if by == "name":
        place = {name: index for index, name in enumerate(matrix.classes)}
        return np.array([place[name] for name in natural_order(matrix.classes)])
    if by == "size":
        return np.argsort(-matrix.actual_totals, kind="stable")
    if by == "recall":  # the worst first, and those with no rows last
        with np.errstate(invalid="ignore"):
            return np.argsort(matrix.counts.diagonal() / matrix.actual_totals, kind="stable")
    if by == "confusion" and len(matrix.classes) > 2:
        return _confused_together(matrix)
    return np.arange(len(matrix.classes))


def _confused_together(matrix: Confusion) -> Ints:
    """The leaves of an average-linkage tree, in which classes are near if they are often taken for each other."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    rates = matrix.counts / np.maximum(matrix.actual_totals, 1)[:, None]
    closeness = np.sqrt((rates + rates.T)[np.triu_indices(len(rates), 1)])
    return np.asarray(leaves_list(linkage(closeness.max() - closeness, "average")))


def largest_confusions(matrix: Confusion, most: int) -> list[tuple[int, int, float]]:
    """Actual class, predicted class and count, the largest first."""
    rows, columns, counts = matrix.occupied
    wrong = np.flatnonzero(rows != columns)
    largest = wrong[np.argsort(-counts[wrong], kind="stable")[:most]]
    return [(int(rows[index]), int(columns[index]), counts[index].item()) for index in largest]
