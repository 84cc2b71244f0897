"""An estimate with how far each row moves it, from which follow its interval and that of its change between models."""

import math
from collections.abc import Callable
from typing import NamedTuple

from evaldesk.core.arrays import Floats
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.intervals import on_logit_scale, wilson, z_for
from evaldesk.core.inference.sampled.spread import Spread, spread_of
from evaldesk.core.metrics.scores.losses import loss_with_interval
from evaldesk.core.metrics.values import Value


class Linearised(NamedTuple):
    value: float
    moves: Floats  # for each row, how far one unit of its weight moves the value
    left_out: tuple[str, ...] = ()

    @classmethod
    def mean_of(cls, values: Floats, sampling: Sampling) -> "Linearised":
        total = len(values) if sampling.amounts is None else float(sampling.amounts.sum())
        mean = float(sampling.times(values).sum()) / total
        return cls(mean, (values - mean) / total)

    def spread(self, sampling: Sampling) -> Spread:
        return spread_of([self.moves], [sampling])


# From an estimate, its rows and a level, to the value with its interval.
Bounds = Callable[[Linearised, Sampling, float], Value]


def as_loss(found: Linearised, sampling: Sampling, level: float, most: float = math.inf) -> Value:
    spread = found.spread(sampling)
    if not spread.is_known:
        return Value(found.value)
    return loss_with_interval(found.value, spread.error(level) ** 2, _heaviest_pull(found, sampling), most, level)


def _heaviest_pull(found: Linearised, sampling: Sampling) -> float:
    return float((found.moves * sampling.weights_of_one).max(initial=0))


def as_share(found: Linearised, sampling: Sampling, level: float) -> Value:
    """On the logit scale. Where the rows show no error, as when all are in order, it is Wilson's for so many rows."""
    spread = found.spread(sampling)
    if not spread.is_known:
        return Value(found.value, left_out=found.left_out)
    se = math.sqrt(spread.variance)
    if se > 1e-15 and 0 < found.value < 1:
        # A small class often shows few of its mistakes, so half a row like the worst one is allowed for.
        worst = _heaviest_pull(found._replace(moves=-found.moves), sampling)
        widened = spread._replace(variance=spread.variance + worst**2 / 2)
        low, high = on_logit_scale(found.value, widened.error(level), level)
    else:
        low, high = map(float, wilson(found.value * spread.units, spread.units, level))
    return Value(found.value, min(low, found.value), max(high, found.value), se=se, left_out=found.left_out)


def as_gap(found: Linearised, sampling: Sampling, level: float) -> Value:
    """Of a mean less a proportion. The latter's skew is allowed for with half an unseen row either way."""
    spread = found.spread(sampling)
    if not spread.is_known:
        return Value(found.value)
    unseen = 1 / spread.units
    half = z_for(level) * spread._replace(variance=spread.variance + unseen**2).error(level)
    return Value(found.value, max(-1.0, found.value - half), min(1.0, found.value + half))
