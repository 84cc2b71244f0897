"""numpy's sorts, searches and selections, made quicker for millions of scores."""

from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.parallel import side_by_side

_WORTH_SPLITTING = 2**18
_SEARCHED_TOGETHER = 2**11


def _parts(length: int) -> list[slice]:
    return [slice(start, start + _WORTH_SPLITTING) for start in range(0, length, _WORTH_SPLITTING)]


def selected(values: Floats, keep: Mask) -> Floats:
    """`values[keep]`, on several cores."""
    parts = _parts(len(values))
    bounds = [0, *accumulate(int(np.count_nonzero(keep[part])) for part in parts)]
    found = np.empty(bounds[-1], values.dtype)

    def copy(number: int) -> None:
        found[bounds[number] : bounds[number + 1]] = values[parts[number]][keep[parts[number]]]

    side_by_side(copy, range(len(parts)))
    return found


def looked_up(table: Ints, places: Ints) -> Ints:
    """`table[places]`, on several cores."""
    found = np.empty(len(places), table.dtype)

    def look_up(part: slice) -> None:
        found[part] = table.take(places[part])

    side_by_side(look_up, _parts(len(places)))
    return found


def sort_in_place(values: NDArray[Any]) -> None:
    """A long array is split at its median, and the halves are sorted on two cores."""
    if len(values) < _WORTH_SPLITTING:
        values.sort()
        return
    middle = len(values) // 2
    values.partition(middle)
    side_by_side(np.ndarray.sort, [values[:middle], values[middle:]])


def stable_order(values: Floats) -> Ints:
    """A stable `argsort`. Sorting bare numbers is many times quicker, so each one's last bits carry its position."""
    position_bits = (1 << len(values).bit_length()) - 1
    keys = np.add(values, 0.0, dtype=np.float64).view(np.int64)  # the sum makes −0 into 0
    np.bitwise_xor(keys, np.iinfo(np.int64).max, out=keys, where=keys < 0)  # now they order as the floats do
    keys &= ~position_bits
    keys |= np.arange(len(values))
    sort_in_place(keys)
    keys &= position_bits
    # Only scores that differ in those last bits alone are still out of order, which this sort mends in about one pass.
    return np.asarray(keys[np.argsort(values[keys], kind="stable")])


def places_among(values: Floats, ascending: Floats) -> tuple[Ints, Ints]:
    """`searchsorted` from the left and from the right, for limits that are themselves in order."""
    left = np.empty(len(ascending), dtype=np.intp)
    for first in range(0, len(ascending), _SEARCHED_TOGETHER):
        limits = ascending[first : first + _SEARCHED_TOGETHER]
        start, stop = values.searchsorted(limits[[0, -1]])  # a stretch that stays in the processor's cache
        left[first : first + len(limits)] = start + values[start:stop].searchsorted(limits)
    right = left.copy()
    if len(values):
        tied = values.take(left, mode="clip") == ascending
        right[tied] = values.searchsorted(ascending[tied], "right")
    return left, right
