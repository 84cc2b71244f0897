"""Interval methods. `docs/metrics.md` gives the coverage of each."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

from evaldesk.core.arrays import Floats, as_floats
from evaldesk.core.data.confusion import Cells

DRAWS = 4000
SEED = 20240101


def z_for(level: float) -> float:
    return -NormalDist().inv_cdf((1 - level) / 2)


def wilson(hits: Any, trials: Any, level: float) -> tuple[Floats, Floats]:
    """Wilson's interval of a proportion, for numbers or arrays. NaN where there were no trials."""
    hits, trials = as_floats(hits), as_floats(trials)
    z = z_for(level)
    with np.errstate(divide="ignore", invalid="ignore"):
        centre = (hits + z * z / 2) / (trials + z * z)
        half = z * np.sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z)
        share = hits / trials
    # Rounding must leave the observed share inside, and both ends within 0 to 1.
    low = np.minimum(np.maximum(centre - half, 0.0), share)
    high = np.minimum(np.maximum(centre + half, share), 1.0)
    return low, high


def clopper_pearson(hits: Any, trials: Any, level: float) -> tuple[Floats, Floats]:
    """The exact interval of a proportion, for numbers or arrays. NaN where there were no trials."""
    from scipy.special import betaincinv

    hits = np.asarray(hits, dtype=np.float64)
    misses = np.asarray(trials, dtype=np.float64) - hits
    tail = (1 - level) / 2
    low = np.where(hits > 0, betaincinv(hits, misses + 1, tail), 0.0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - tail), 1.0)
    return np.where(hits + misses > 0, low, np.nan), np.where(hits + misses > 0, high, np.nan)


PROPORTION_METHODS = {"wilson": wilson, "clopper-pearson": clopper_pearson}
RATIO_METHODS = ("drawn", "log")


def log_method(hits: Sequence[float], trials: Sequence[float], level: float) -> tuple[float, float] | None:
    """The interval of the ratio of two proportions (Simel et al. 1991). None where either is 0, or both are 1."""
    if not all(hits) or tuple(hits) == tuple(trials):
        return None
    ratio = (hits[0] / trials[0]) / (hits[1] / trials[1])
    variance = sum((among - count) / count / among for count, among in zip(hits, trials, strict=True))
    spread = math.exp(z_for(level) * math.sqrt(variance))
    return ratio / spread, ratio * spread


def on_logit_scale(value: float, se: float, level: float) -> tuple[float, float]:
    """A normal interval of the logit. It stays within (0, 1), and is wider on the side away from the nearer bound."""
    centre = math.log(value / (1 - value))
    half = z_for(level) * se / (value * (1 - value))
    low, high = np.exp(-np.logaddexp(0.0, [half - centre, -half - centre]))
    return min(float(low), value), max(float(high), value)


def woolf(cells: Cells, level: float) -> tuple[float, float] | None:
    """The usual interval of an odds ratio, on the log scale. None with an empty cell."""
    if not all(cells):
        return None
    ratio = float(cells.tp) * cells.tn / (float(cells.fp) * cells.fn)
    spread = math.exp(z_for(level) * math.sqrt(sum(1 / count for count in cells)))
    return ratio / spread, ratio * spread


def exact_lower_bound(hits: int, trials: int, level: float) -> float:
    """Clopper and Pearson's one-sided bound for a proportion."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, trials - hits + 1, 1 - level)) if hits else 0.0


@lru_cache(maxsize=32)
def plausible_counts(counts: tuple[int, ...], draws: int = DRAWS) -> Floats:
    """Seeded draws from Dirichlet(counts + ½), scaled to the observed total: a row for each count."""
    generator = np.random.default_rng(SEED)
    shares = np.array([generator.standard_gamma(count + 0.5, draws) for count in counts])
    return np.asarray(shares * (float(sum(counts)) / shares.sum(axis=0)))


def plausible_cells(cells: Cells, draws: int = DRAWS) -> Cells:
    """Draws of the four cells, for the interval of any formula of them.

    Within each class they are independent Jeffreys draws of recall and of specificity, so restating them at another
    prevalence gives the intervals of restated metrics.
    """
    return Cells(*plausible_counts(cells, draws))


def from_draws(draws: Floats, value: float, level: float) -> tuple[float, float]:
    """The central interval, stretched where needed to hold the observed value, as at 0 or 1."""
    ordered = np.sort(draws)
    tail = int(len(ordered) * (1 - level) / 2)
    return min(float(ordered[tail]), value), max(float(ordered[-1 - tail]), value)
