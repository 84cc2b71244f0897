"""Chooses the few points of a long curve that draw the same picture."""

from itertools import pairwise

import numpy as np

from evaldesk.core.arrays import Floats, Ints


def thin(x: Floats, y: Floats, window: tuple[float, float], columns: int) -> Ints:
    """Indices of the first, lowest, highest and last point in each of so many columns across a window of x.

    `x` must rise or fall throughout. With a column a pixel, the line through them covers the pixels that the whole
    curve does, at any scale of y. One point is kept past each side, so that the line runs out of the window.
    """
    if len(x) and not (drawable := np.isfinite(x) & np.isfinite(y)).all():
        kept = np.flatnonzero(drawable)
        return kept[thin(x[kept], y[kept], window, columns)]
    if len(x) <= columns:
        return np.arange(len(x))
    if x[0] > x[-1]:
        from_the_end = thin(x[::-1].copy(), y[::-1], window, columns)
        return len(x) - 1 - from_the_end[::-1]
    edges = np.linspace(*window, columns + 1).astype(x.dtype)
    bounds = np.append(x.searchsorted(edges[:-1]), x.searchsorted(edges[-1], "right"))
    chosen = {max(int(bounds[0]) - 1, 0), min(int(bounds[-1]), len(x) - 1)}
    for start, stop in pairwise(np.unique(bounds).tolist()):
        part = y[start:stop]
        chosen.update((start, start + int(part.argmin()), start + int(part.argmax()), stop - 1))
    return np.array(sorted(chosen))
