"""Every two-class metric, as one record each. A formula is written once, over arrays."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Zones
from evaldesk.core.inference.intervals import log_method, woolf
from evaldesk.core.inference.significance import chi_square_p
from evaldesk.core.metrics.metric import ANY_NUMBER, SIGNED, UNBOUNDED, Metric, Needs
from evaldesk.core.metrics.scores import logistic_fits, losses, ranking
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep


class Share(NamedTuple):
    """A proportion, as the names of the cells that are added up on each side of its fraction."""

    numerator: tuple[str, ...]
    denominator: tuple[str, ...]


@dataclass(frozen=True)
class TwoClassMetric(Metric):
    """It has a `formula` of the cells at a threshold, or else a `measure` of all the scores."""

    formula: Callable[[Cells, Terms, Any], Any] | None = None  # of the cells, the terms and the threshold
    measure: Callable[[Sweep, Terms], Value] | None = None
    nonzero: tuple[str, ...] = ()  # the cells or margins that it is undefined without
    share: Share | None = None  # where it is a plain proportion
    restates: bool = True  # whether it changes with the prevalence
    interval: Callable[[Cells, Terms], tuple[float, float] | None] | None = None  # else it is drawn
    p_value: Callable[[float], float] | None = None  # where it is a test's statistic

    def of(self, cells: Cells, terms: Terms, threshold: Any = None) -> Floats:
        """Its value for the observed cells of one matrix or of many. NaN or infinite where it is undefined."""
        assert self.formula
        with np.errstate(divide="ignore", invalid="ignore"):
            cells = terms.restated(cells) if self.restates else cells.as_floats()
            return np.asarray(self.formula(cells, terms, threshold))


def cell_sum(cells: Cells | Zones, names: tuple[str, ...]) -> Any:
    return sum(getattr(cells, name) for name in names)


CELLS_OF_MARGIN = {
    "positives": ("tp", "fn"),
    "negatives": ("tn", "fp"),
    "flagged": ("tp", "fp"),
    "passed": ("tn", "fn"),
    "total": Cells._fields,
}


def _proportion(key: str, numerator: tuple[str, ...], *, among: str, **rest: Any) -> TwoClassMetric:
    """The share that some cells have of one margin."""
    share = Share(numerator, CELLS_OF_MARGIN[among])

    def formula(cells: Cells, *_: Any) -> Any:
        return cell_sum(cells, share.numerator) / cell_sum(cells, share.denominator)

    return TwoClassMetric(key, formula, nonzero=(among,), share=share, **rest)


def ratio_interval(names: tuple[str, str], cells: Cells | Zones, terms: Terms) -> tuple[float, float] | None:
    """Of the likelihood ratio of a cell of positives to one of negatives. None where it is to be drawn."""
    if terms.ratio_method != "log":
        return None
    return log_method([getattr(cells, name) for name in names], (cells.positives, cells.negatives), terms.level)


def _f_score(cells: Cells, beta: float) -> Any:
    tp, fn, fp, _ = cells
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)


def _determinant(cells: Cells) -> Any:
    return cells.tp * cells.tn - cells.fp * cells.fn


def _mcc(cells: Cells, *_: Any) -> Any:
    scale = np.sqrt(cells.positives * cells.negatives * (cells.flagged * cells.passed))
    return np.minimum(np.maximum(_determinant(cells) / scale, -1), 1)


def _kappa(cells: Cells, *_: Any) -> Any:
    return 2 * _determinant(cells) / (cells.flagged * cells.negatives + cells.positives * cells.passed)


def _cost(cells: Cells, terms: Terms, _: Any) -> Any:
    assert terms.costs and not terms.cost_columns
    return sum(count * cost for count, cost in zip(cells, terms.costs, strict=True))


def _net_benefit(cells: Cells, _: Terms, threshold: Any) -> Any:
    return (cells.tp - cells.fp * np.divide(threshold, np.subtract(1.0, threshold))) / cells.total


_BOTH_CLASSES = ("positives", "negatives")
_MARGINS = (*_BOTH_CLASSES, "flagged", "passed")


def _calibration_fit(key: str, measure: Callable[[Sweep, Terms], Value]) -> TwoClassMetric:
    return TwoClassMetric(
        key, measure=measure, needs=Needs.PROBABILITIES, range=ANY_NUMBER, better=0, nonzero=_BOTH_CLASSES
    )


_RECORDS = (
    _proportion("precision", ("tp",), among="flagged"),
    _proportion("recall", ("tp",), among="positives", restates=False),
    TwoClassMetric("f1", lambda cells, *_: _f_score(cells, 1.0)),
    TwoClassMetric("mcc", _mcc, range=SIGNED, nonzero=_MARGINS),
    _proportion("accuracy", ("tp", "tn"), among="total"),
    _proportion("specificity", ("tn",), among="negatives", restates=False),
    _proportion("npv", ("tn",), among="passed"),
    TwoClassMetric("fbeta", lambda cells, terms, _: _f_score(cells, terms.beta)),
    TwoClassMetric(
        "balanced_accuracy",
        lambda cells, *_: (cells.tp / cells.positives + cells.tn / cells.negatives) / 2,
        nonzero=_BOTH_CLASSES,
        restates=False,
    ),
    TwoClassMetric("kappa", _kappa, range=SIGNED),
    TwoClassMetric(
        "youden",
        lambda cells, *_: cells.tp / cells.positives - cells.fp / cells.negatives,
        range=SIGNED,
        nonzero=_BOTH_CLASSES,
        restates=False,
    ),
    TwoClassMetric(
        "lr_positive",
        lambda cells, *_: cells.tp * cells.negatives / (cells.fp * cells.positives),
        range=UNBOUNDED,
        nonzero=(*_BOTH_CLASSES, "fp"),
        restates=False,
        interval=partial(ratio_interval, ("tp", "fp")),
    ),
    TwoClassMetric(
        "lr_negative",
        lambda cells, *_: cells.fn * cells.negatives / (cells.tn * cells.positives),
        range=UNBOUNDED,
        better=-1,
        nonzero=(*_BOTH_CLASSES, "tn"),
        restates=False,
        interval=partial(ratio_interval, ("fn", "tn")),
    ),
    TwoClassMetric(
        "odds_ratio",
        lambda cells, *_: cells.tp * cells.tn / (cells.fp * cells.fn),
        range=UNBOUNDED,
        nonzero=(*_BOTH_CLASSES, "fp", "fn"),
        restates=False,
        interval=lambda cells, terms: woolf(cells, terms.level),
    ),
    # A test statistic speaks of the rows that were observed, so it is never restated.
    TwoClassMetric(
        "chi_square",
        lambda cells, *_: cells.total * _mcc(cells) ** 2,
        range=UNBOUNDED,
        nonzero=_MARGINS,
        restates=False,
        p_value=chi_square_p,
    ),
    _proportion("prevalence", ("tp", "fn"), among="total", better=0),
    _proportion("flagged", ("tp", "fp"), among="total", better=0),
    TwoClassMetric("cost", _cost, needs=Needs.COSTS, range=ANY_NUMBER, better=-1),
    TwoClassMetric("roc_auc", measure=ranking.roc_auc, needs=Needs.SCORES, nonzero=_BOTH_CLASSES, restates=False),
    TwoClassMetric("average_precision", measure=ranking.average_precision, needs=Needs.SCORES, nonzero=("positives",)),
    TwoClassMetric("brier", measure=losses.brier, needs=Needs.PROBABILITIES, better=-1),
    TwoClassMetric("log_loss", measure=losses.log_loss, needs=Needs.PROBABILITIES, range=UNBOUNDED, better=-1),
    _calibration_fit("calibration_slope", logistic_fits.calibration_slope),
    _calibration_fit("calibration_intercept", logistic_fits.calibration_intercept),
    TwoClassMetric("net_benefit", _net_benefit, needs=Needs.PROBABILITIES, range=(-math.inf, 1.0)),
)

TWO_CLASS_METRICS = {metric.key: metric for metric in _RECORDS}
SHARES = {metric.key: metric.share for metric in _RECORDS if metric.share}
TWO_CLASS_MAIN = ("precision", "recall", "f1", "mcc", "accuracy")
CLINICAL = ("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative")
