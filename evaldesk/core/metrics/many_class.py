"""Every metric of more than two classes, as one record each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.metrics import delta_method
from evaldesk.core.metrics.measure import NO_ROWS, proportion
from evaldesk.core.metrics.metric import SIGNED, Metric, Needs
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.review import top_k_hits


@dataclass(frozen=True)
class ManyClassMetric(Metric):
    """It has one of these three measures. The last argument of each is the level of the interval."""

    of_matrix: Callable[[Confusion, float], Value] | None = None
    of_class_scores: Callable[[Predictions, float], Value] | None = None
    of_answered: Callable[[int, int, float], Value] | None = None  # the rows that are not set aside, and all rows
    fewest_classes: int = 3

    def of(self, matrix: Confusion, level: float) -> Value:
        assert self.of_matrix
        return self.of_matrix(matrix, level) if matrix.total else undefined(NO_ROWS)


def _accuracy(matrix: Confusion, level: float) -> Value:
    return proportion(int(matrix.counts.trace()), matrix.total, level)


def _top(k: int) -> ManyClassMetric:
    def measure(predictions: Predictions, level: float) -> Value:
        return proportion(top_k_hits(predictions, k), predictions.total, level)

    return ManyClassMetric(f"top_{k}", of_class_scores=measure, needs=Needs.SCORES, fewest_classes=k + 1)


_RECORDS = (
    ManyClassMetric("accuracy", _accuracy),
    ManyClassMetric("precision_macro", partial(delta_method.average, "precision")),
    ManyClassMetric("recall_macro", partial(delta_method.average, "recall")),
    ManyClassMetric("f1_macro", partial(delta_method.average, "f1")),
    ManyClassMetric("mcc", delta_method.mcc, range=SIGNED),
    ManyClassMetric("balanced_accuracy", partial(delta_method.average, "recall")),
    ManyClassMetric("kappa", delta_method.kappa, range=SIGNED),
    ManyClassMetric("precision_weighted", partial(delta_method.average, "precision", weighted=True)),
    ManyClassMetric("recall_weighted", _accuracy),
    ManyClassMetric("f1_weighted", partial(delta_method.average, "f1", weighted=True)),
    _top(2),
    _top(3),
    _top(5),
    ManyClassMetric("answered", of_answered=proportion, needs=Needs.SCORES, better=0),
)

MANY_CLASS_METRICS = {metric.key: metric for metric in _RECORDS}
MANY_CLASS_MAIN = ("accuracy", "precision_macro", "recall_macro", "f1_macro", "mcc")
