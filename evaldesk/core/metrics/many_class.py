"""Every metric of more than two classes, as one record each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.labels import grades_of
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.inference.sampled.class_sample import ClassSample
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics import delta_method
from evaldesk.core.metrics.measure import NO_ROWS, of_cells, share_of_rows
from evaldesk.core.metrics.metric import SIGNED, UNBOUNDED, Metric, Needs
from evaldesk.core.metrics.scores import of_classes
from evaldesk.core.metrics.scores.of_rows import Bounds, Linearised, as_gap, as_loss, as_share
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.top_scores import among_top
from evaldesk.messages import Message


@dataclass(frozen=True)
class ManyClassMetric(Metric):
    """It is of the matrix, of the scores, or of the answered rows."""

    estimator: delta_method.Estimator | None = None
    of_scores: Callable[[Predictions, Terms], Value] | None = None
    of_rows: Callable[[Predictions], Linearised | Message] | None = None  # the same, for its change between models
    of_answered: Callable[[Cells, Terms, Sample | None], Value] | None = None  # the flagged are the answered
    needs_class_scores: bool = False  # a confidence will not do
    fits: Callable[[Sequence[str]], bool] = lambda _: True  # these classes

    def of(self, matrix: Confusion, terms: Terms, sample: ClassSample | None = None) -> Value:
        assert self.estimator
        if not matrix.total:
            return undefined(NO_ROWS)
        return delta_method.measured(self.estimator, matrix, terms, sample, lowest=self.range[0])


def _of_scores(
    key: str, of_rows: Callable[[Predictions], Linearised | Message], bounds: Bounds, **rest: Any
) -> ManyClassMetric:
    def measure(predictions: Predictions, terms: Terms) -> Value:
        found = of_rows(predictions)
        return undefined(found) if isinstance(found, Message) else bounds(found, predictions.sampling, terms.level)

    return ManyClassMetric(key, of_scores=measure, of_rows=of_rows, needs=Needs.SCORES, **rest)


def _flagged_share(cells: Cells, terms: Terms, sample: Sample | None) -> Value:
    return of_cells("flagged", cells, terms, sample=sample)


def _top(k: int) -> ManyClassMetric:
    def measure(predictions: Predictions, terms: Terms) -> Value:
        return share_of_rows(among_top(predictions, k), predictions.sampling, terms)

    return ManyClassMetric(
        f"top_{k}",
        of_scores=measure,
        of_rows=partial(of_classes.among_best, k),
        needs=Needs.SCORES,
        needs_class_scores=True,
        fits=lambda classes: len(classes) > k,
    )


_RECORDS = (
    ManyClassMetric("accuracy", delta_method.accuracy),
    ManyClassMetric("precision_macro", partial(delta_method.average, "precision")),
    ManyClassMetric("recall_macro", partial(delta_method.average, "recall")),
    ManyClassMetric("f1_macro", partial(delta_method.average, "f1")),
    ManyClassMetric("mcc", delta_method.mcc, range=SIGNED),
    ManyClassMetric("balanced_accuracy", partial(delta_method.average, "recall")),
    ManyClassMetric("kappa", delta_method.kappa, range=SIGNED),
    ManyClassMetric(
        "kappa_quadratic", delta_method.quadratic_kappa, range=SIGNED, fits=lambda classes: bool(grades_of(classes))
    ),
    ManyClassMetric("precision_weighted", partial(delta_method.average, "precision", weighted=True)),
    ManyClassMetric("recall_weighted", delta_method.accuracy),
    ManyClassMetric("f1_weighted", partial(delta_method.average, "f1", weighted=True)),
    _top(2),
    _top(3),
    _top(5),
    _of_scores("roc_auc", of_classes.hand_till, as_share, needs_class_scores=True),
    _of_scores("log_loss", of_classes.log_loss, as_loss, needs_class_scores=True, range=UNBOUNDED, better=-1),
    _of_scores("brier", of_classes.brier, partial(as_loss, most=2), needs_class_scores=True, range=(0, 2), better=-1),
    _of_scores("overconfidence", of_classes.overconfidence, as_gap, range=SIGNED, better=0),
    ManyClassMetric(
        "calibration_error",
        of_scores=lambda predictions, terms: of_classes.calibration_error(predictions, terms.level),
        needs=Needs.SCORES,
        better=-1,
    ),
    ManyClassMetric("answered", of_answered=_flagged_share, needs=Needs.SCORES, better=0),
)

MANY_CLASS_METRICS = {metric.key: metric for metric in _RECORDS}
MANY_CLASS_MAIN = ("accuracy", "precision_macro", "recall_macro", "f1_macro", "mcc")

_MOST_OF_A_SCALE = 7  # classes; more numbers are as often names, such as digits


def are_grades(matrix: Confusion) -> bool:
    """Whether the classes are numbers whose order matters: a short scale, or one whose mistakes are near misses."""
    places = grades_of(matrix.classes)
    if places is None or len(places) <= _MOST_OF_A_SCALE:
        return places is not None
    wrong = Confusion(matrix.classes, matrix.counts * ~np.eye(len(places), dtype=bool))
    if not wrong.total:
        return False
    gaps = delta_method.Gaps.of(wrong, np.array(places, dtype=np.float64))
    return gaps.observed < gaps.by_chance / 2
