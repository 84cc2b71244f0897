"""How many cases it takes to know a proportion to within a margin."""

import math

from evaldesk.core.inference.intervals import z_for


def trials_for_margin(share: float, margin: float, level: float) -> int:
    """The fewest at which Wilson's interval around `share` is no wider than twice the margin.

    The usual formula, z²·p(1 − p) / margin², gives nearly the same, but asks for no cases at all at 0 or 1.
    """
    spread = share * (1 - share)
    # Half the interval's width, set equal to the margin, is a quadratic in the number of trials.
    linear = spread - 2 * margin**2
    root = (linear + math.sqrt(linear**2 + margin**2 * (1 - 4 * margin**2))) / (2 * margin**2)
    return max(1, math.ceil(z_for(level) ** 2 * root))
