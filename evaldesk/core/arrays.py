"""Names for the array types, and their dot product."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Amounts = NDArray[Any]  # numbers of rows as integers, or sums of their weights as floats


def dot(first: Floats | Ints, second: Floats | Ints) -> float:
    """The dot product, without `@`: for long arrays that wakes the BLAS threads, which can take milliseconds."""
    return float((first * second).sum())
