"""Every two-class metric, as one record each. A formula is written once, over arrays."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics import calibration, ranking
from evaldesk.core.metrics.metric import SIGNED, Metric, Needs
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep


@dataclass(frozen=True)
class TwoClassMetric(Metric):
    """It has a `formula` of the cells at a threshold, or else a `measure` of all the scores."""

    formula: Callable[[Cells, Terms, Any], Any] | None = None  # of the cells, the terms and the threshold
    measure: Callable[[Sweep, Terms], Value] | None = None
    nonzero: tuple[str, ...] = ()  # the cells or margins that it is undefined without
    share: tuple[tuple[str, ...], tuple[str, ...]] | None = None  # a proportion's numerator and denominator cells
    restates: bool = True  # whether it changes with the prevalence

    def of(self, cells: Cells, terms: Terms, threshold: Any = None) -> Floats:
        """For observed cells, one matrix or many; NaN or infinite where it is undefined."""
        assert self.formula
        with np.errstate(divide="ignore", invalid="ignore"):
            cells = terms.restated(cells) if self.restates else cells.as_floats()
            return np.asarray(self.formula(cells, terms, threshold))


def cell_sum(cells: Cells, names: tuple[str, ...]) -> Any:
    return sum(getattr(cells, name) for name in names)


def _proportion(key: str, part: str, whole: str, margin: str, **rest: Any) -> TwoClassMetric:
    top = tuple(part.split())
    bottom = tuple(whole.split())
    return TwoClassMetric(
        key, lambda c, *_: cell_sum(c, top) / cell_sum(c, bottom), nonzero=(margin,), share=(top, bottom), **rest
    )


def _f(c: Cells, beta: float) -> Any:
    return (1 + beta**2) * c.tp / ((1 + beta**2) * c.tp + beta**2 * c.fn + c.fp)


def _mcc(c: Cells, *_: Any) -> Any:
    return np.clip((c.tp * c.tn - c.fp * c.fn) / np.sqrt(c.positives * c.negatives * (c.flagged * c.passed)), -1, 1)


def _kappa(c: Cells, *_: Any) -> Any:
    return 2 * (c.tp * c.tn - c.fp * c.fn) / (c.flagged * c.negatives + c.positives * c.passed)


def _cost(c: Cells, terms: Terms, _: Any) -> Any:
    assert terms.costs
    return sum(count * cost for count, cost in zip(c, terms.costs, strict=True))


def _net_benefit(c: Cells, _: Terms, threshold: Any) -> Any:
    return (c.tp - c.fp * np.divide(threshold, np.subtract(1.0, threshold))) / c.total


_ALL = "tp fn fp tn"
_BOTH_CLASSES = ("positives", "negatives")
_MARGINS = (*_BOTH_CLASSES, "flagged", "passed")
_UNBOUNDED = (0.0, math.inf)
_ANY = (-math.inf, math.inf)


def _calibration_fit(key: str, measure: Callable[[Sweep, Terms], Value]) -> TwoClassMetric:
    return TwoClassMetric(key, measure=measure, needs=Needs.PROBABILITIES, range=_ANY, better=0, nonzero=_BOTH_CLASSES)


_RECORDS = (
    _proportion("precision", "tp", "tp fp", "flagged"),
    _proportion("recall", "tp", "tp fn", "positives", restates=False),
    TwoClassMetric("f1", lambda c, *_: _f(c, 1.0)),
    TwoClassMetric("mcc", _mcc, range=SIGNED, nonzero=_MARGINS),
    _proportion("accuracy", "tp tn", _ALL, "total"),
    _proportion("specificity", "tn", "tn fp", "negatives", restates=False),
    _proportion("npv", "tn", "tn fn", "passed"),
    TwoClassMetric("fbeta", lambda c, terms, _: _f(c, terms.beta)),
    TwoClassMetric(
        "balanced_accuracy",
        lambda c, *_: (c.tp / c.positives + c.tn / c.negatives) / 2,
        nonzero=_BOTH_CLASSES,
        restates=False,
    ),
    TwoClassMetric("kappa", _kappa, range=SIGNED),
    TwoClassMetric(
        "youden",
        lambda c, *_: c.tp / c.positives - c.fp / c.negatives,
        range=SIGNED,
        nonzero=_BOTH_CLASSES,
        restates=False,
    ),
    TwoClassMetric(
        "lr_positive",
        lambda c, *_: c.tp * c.negatives / (c.fp * c.positives),
        range=_UNBOUNDED,
        nonzero=(*_BOTH_CLASSES, "fp"),
        restates=False,
    ),
    TwoClassMetric(
        "lr_negative",
        lambda c, *_: c.fn * c.negatives / (c.tn * c.positives),
        range=_UNBOUNDED,
        better=-1,
        nonzero=(*_BOTH_CLASSES, "tn"),
        restates=False,
    ),
    # A test statistic speaks of the rows that were observed, so it is never restated.
    TwoClassMetric(
        "chi_square", lambda c, *_: c.total * _mcc(c) ** 2, range=_UNBOUNDED, nonzero=_MARGINS, restates=False
    ),
    _proportion("prevalence", "tp fn", _ALL, "total", better=0),
    _proportion("flagged", "tp fp", _ALL, "total", better=0),
    TwoClassMetric("cost", _cost, needs=Needs.COSTS, range=_ANY, better=-1),
    TwoClassMetric("roc_auc", measure=ranking.roc_auc, needs=Needs.SCORES, nonzero=_BOTH_CLASSES, restates=False),
    TwoClassMetric("average_precision", measure=ranking.average_precision, needs=Needs.SCORES, nonzero=("positives",)),
    TwoClassMetric("brier", measure=calibration.brier, needs=Needs.PROBABILITIES, better=-1),
    TwoClassMetric("log_loss", measure=calibration.log_loss, needs=Needs.PROBABILITIES, range=_UNBOUNDED, better=-1),
    _calibration_fit("calibration_slope", calibration.calibration_slope),
    _calibration_fit("calibration_intercept", calibration.calibration_intercept),
    TwoClassMetric("net_benefit", _net_benefit, needs=Needs.PROBABILITIES, range=(-math.inf, 1.0)),
)

TWO_CLASS_METRICS = {metric.key: metric for metric in _RECORDS}
TWO_CLASS_MAIN = ("precision", "recall", "f1", "mcc", "accuracy")
CLINICAL = ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative")
