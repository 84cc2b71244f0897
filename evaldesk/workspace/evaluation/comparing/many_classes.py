"""Two models of many classes on the same rows. The stages are cached as those of two classes are."""

from collections.abc import Hashable
from functools import partial

import numpy as np

from evaldesk.core.arrays import Ints, Mask
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics.changes import (
    RIGHT_GAINS,
    change_in_share_right,
    change_of_rows,
    paired_p,
    right_or_not,
    without_change,
)
from evaldesk.core.metrics.delta_method import Estimate
from evaldesk.core.metrics.many_class import MANY_CLASS_METRICS, ManyClassMetric
from evaldesk.core.metrics.scores.of_rows import Linearised
from evaldesk.core.metrics.values import Value
from evaldesk.lazy import cached_property
from evaldesk.workspace.evaluation.caching import stage
from evaldesk.workspace.evaluation.comparing.comparison import ClassChange, Comparison, Swap
from evaldesk.workspace.evaluation.kinds.many_class import ManyClass

_IS_ACCURACY = ("accuracy", "recall_weighted")


class PairedManyClass(Comparison[ManyClass]):
    """A row that either model sets aside is neither fixed nor broken."""

    @property
    def _lines(self) -> tuple[float | None, float | None]:
        return self.first.threshold, self.other.threshold

    @cached_property
    def _sample(self) -> Sample:
        return _right_or_not(self.other.predictions, self._lines, comparison=self)

    def _swap_of(self, sample: Sample) -> Swap:
        fixed, _, broken, _ = (sample.totals if self.first.weighted_by else sample.rows).tolist()
        return Swap(fixed, broken, paired_p(sample, RIGHT_GAINS, is_plain=not self.first.is_sampled))

    def _change_of(self, sample: Sample) -> Value:
        return change_in_share_right(sample, self.first.terms.level, is_plain=not self.first.is_sampled)

    @cached_property
    def swap(self) -> Swap:
        return self._swap_of(self._sample)

    def change(self, key: str, *, interval: bool = True) -> Value:
        if key in _IS_ACCURACY and self._lines == (None, None):
            return self._change_of(self._sample)
        old, new = self.baseline.value(key), self.other.value(key)
        metric = MANY_CLASS_METRICS[key]
        if old.value is None or new.value is None:
            return without_change(old, new) or old
        if not (interval and (metric.estimator or metric.of_rows or metric.of_answered)):
            return Value(new.value - old.value)
        lines = None if metric.of_rows else self._lines
        return _change(self.other.predictions, lines, key, self.first.terms.level, comparison=self)

    def class_changes(self) -> list[ClassChange]:
        found = []
        for index, sample in _of_each_class(self.other.predictions, self._lines, comparison=self).items():
            swap = self._swap_of(sample)
            cases = (sample.totals if self.first.weighted_by else sample.rows).sum().item()
            value = (swap.fixed - swap.broken) / cases
            found.append(ClassChange(index, cases, value, swap.p, partial(self._change_of, sample), swap))
        return found


def _rights(comparison: PairedManyClass) -> tuple[Mask, Mask, Ints]:
    """Whether the first is right and whether the other is, on the rows that both answered; and those rows."""
    (truth, old), (_, new) = comparison.baseline.classes_of_rows(), comparison.other.classes_of_rows()
    rows = np.flatnonzero(np.maximum(old, new) < len(comparison.first.classes))
    return (old == truth)[rows], (new == truth)[rows], rows


@stage(keep=2)
def _right_or_not(data: Predictions, _: Hashable, *, comparison: PairedManyClass) -> Sample:
    old, new, rows = _rights(comparison)
    return right_or_not(old, new, data.sampling[rows])


@stage(keep=2)
def _of_each_class(data: Predictions, _: Hashable, *, comparison: PairedManyClass) -> dict[int, Sample]:
    old, new, rows = _rights(comparison)
    truth = data.truth[rows]
    of_classes = np.split(truth.argsort(kind="stable"), np.cumsum(np.bincount(truth)))
    samples = {
        index: right_or_not(old[own], new[own], data.sampling[rows[own]]) for index, own in enumerate(of_classes)
    }
    return {index: sample for index, sample in samples.items() if sample.totals.any()}


@stage(keep=32, work=lambda data: len(data) * (1 if data.class_scores is None else len(data.classes)))
def _change(data: Predictions, _: Hashable, key: str, level: float, *, comparison: PairedManyClass) -> Value:
    old, new = (_linearised(each, MANY_CLASS_METRICS[key]) for each in (comparison.baseline, comparison.other))
    return change_of_rows(old, new, data.sampling, level)


def _linearised(model: ManyClass, metric: ManyClassMetric) -> Linearised:
    """Of a metric that is defined."""
    if metric.of_rows:
        found = metric.of_rows(model.predictions)
        assert isinstance(found, Linearised)
        return found
    actual, predicted = model.classes_of_rows()
    answered = predicted < len(model.classes)
    if metric.estimator is None:
        return Linearised.mean_of(answered.astype(np.float64), model.predictions.sampling)
    estimate = metric.estimator(model.observed, model.observed_squares)
    assert isinstance(estimate, Estimate)
    return Linearised(estimate.value, answered * estimate.gradient.at(actual, np.where(answered, predicted, 0)))
