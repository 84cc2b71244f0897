"""Names for the array types, and quick forms of two everyday operations on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Amounts = NDArray[Any]  # numbers of rows as integers, or sums of their weights as floats


def as_floats(numbers: Any) -> Any:
    """An array of floats, or for one number a numpy scalar, which is many times quicker than an array of it."""
    return np.asarray(numbers, dtype=np.float64)[()]


def dot(first: Floats | Ints, second: Floats | Ints) -> float:
    """The dot product, without `@`: for long arrays that wakes the BLAS threads, which can take milliseconds."""
    return float((first * second).sum())
