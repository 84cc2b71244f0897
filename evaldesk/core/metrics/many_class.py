"""Every metric of more than two classes, as one record each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.data.sampling import sums_by
from evaldesk.core.inference.sampled.class_sample import ClassSample
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics import delta_method
from evaldesk.core.metrics.measure import NO_ROWS, of_cells
from evaldesk.core.metrics.metric import SIGNED, Metric, Needs
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.top_scores import among_top


@dataclass(frozen=True)
class ManyClassMetric(Metric):
    """It has one of these three measures. The float that each is given is the level of the interval."""

    of_matrix: Callable[[Confusion, float, ClassSample | None], Value] | None = None
    of_class_scores: Callable[[Predictions, float], Value] | None = None
    of_answered: Callable[[Cells, float, Sample | None], Value] | None = None  # the flagged are the answered
    fewest_classes: int = 3

    def of(self, matrix: Confusion, level: float, sample: ClassSample | None = None) -> Value:
        assert self.of_matrix
        return self.of_matrix(matrix, level, sample) if matrix.total else undefined(NO_ROWS)


def _flagged_share(cells: Cells, level: float, sample: Sample | None) -> Value:
    return of_cells("flagged", cells, Terms(level=level), sample=sample)


def _top(k: int) -> ManyClassMetric:
    def measure(predictions: Predictions, level: float) -> Value:
        sampling = predictions.sampling
        places = np.where(among_top(predictions, k), 0, 3)  # as a hit, or else as a row that was passed
        cells = Cells(*sums_by(places, sampling.amounts, 4).tolist())
        return _flagged_share(cells, level, None if sampling.is_plain else Sample.of_rows(places, sampling, 1.0))

    return ManyClassMetric(f"top_{k}", of_class_scores=measure, needs=Needs.SCORES, fewest_classes=k + 1)


_RECORDS = (
    ManyClassMetric("accuracy", delta_method.accuracy),
    ManyClassMetric("precision_macro", partial(delta_method.average, "precision")),
    ManyClassMetric("recall_macro", partial(delta_method.average, "recall")),
    ManyClassMetric("f1_macro", partial(delta_method.average, "f1")),
    ManyClassMetric("mcc", delta_method.mcc, range=SIGNED),
    ManyClassMetric("balanced_accuracy", partial(delta_method.average, "recall")),
    ManyClassMetric("kappa", delta_method.kappa, range=SIGNED),
    ManyClassMetric("precision_weighted", partial(delta_method.average, "precision", weighted=True)),
    ManyClassMetric("recall_weighted", delta_method.accuracy),
    ManyClassMetric("f1_weighted", partial(delta_method.average, "f1", weighted=True)),
    _top(2),
    _top(3),
    _top(5),
    ManyClassMetric("answered", of_answered=_flagged_share, needs=Needs.SCORES, better=0),
)

MANY_CLASS_METRICS = {metric.key: metric for metric in _RECORDS}
MANY_CLASS_MAIN = ("accuracy", "precision_macro", "recall_macro", "f1_macro", "mcc")
