"""Whether the predicted classes would fit other true classes far better, as where two sets of codes differ by one."""

import math
from dataclasses import dataclass

from evaldesk.core.data.confusion import Confusion

_LEAST_GAIN = 0.2  # in accuracy


@dataclass(frozen=True)
class Pairing:
    true_class_of: dict[int, int]  # for each predicted class that would change
    right: int  # the rows that would then be right


def better_pairing(matrix: Confusion) -> Pairing | None:
    """Each predicted class goes to its commonest true class, and the larger cell wins where two want the same one.

    One row of each such cell is discounted, since a sparse matrix has a largest cell in every column by luck alone.
    """
    commonest = matrix.counts.argmax(axis=0).tolist()
    sizes = matrix.counts.max(axis=0).tolist()
    predicted_of: dict[int, int] = {}
    for predicted in sorted(range(len(sizes)), key=lambda column: -sizes[column]):
        if sizes[predicted]:
            predicted_of.setdefault(commonest[predicted], predicted)
    moved = {predicted: actual for actual, predicted in predicted_of.items() if actual != predicted}
    right = sum(sizes[predicted] for predicted in predicted_of.values())
    discounted = right - len(moved)
    gain = discounted - int(matrix.counts.trace())
    beats_constant = discounted > int(matrix.actual_totals.max())
    if beats_constant and gain >= max(_LEAST_GAIN * matrix.total, 3 * math.sqrt(matrix.total)):
        return Pairing(dict(sorted(moved.items())), right)
    return None
