"""Several models on the same rows: each one's evaluation, and what swapping the first for it would do."""

from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.arrays import Mask
from evaldesk.core.comparison import Difference, mcnemar_p, paired_delong
from evaldesk.core.confusion import Cells
from evaldesk.core.costs import cost_change
from evaldesk.core.predictions import Predictions
from evaldesk.core.sweep import Sweep
from evaldesk.core.terms import Terms
from evaldesk.core.values import Value
from evaldesk.workspace import stages
from evaldesk.workspace.caching import stage
from evaldesk.workspace.evaluation import Evaluation


@dataclass(frozen=True)
class Swap:
    """Another model against the first, on the rows that both scored."""

    old: Cells
    new: Cells
    both: Cells  # if only what both flag were flagged

    @property
    def change(self) -> Cells:
        return Cells(*(after - before for after, before in zip(self.new, self.old, strict=True)))

    @property
    def fixed(self) -> int:
        return int(self.new.tp - self.both.tp + self.old.fp - self.both.fp)

    @property
    def broken(self) -> int:
        return int(self.old.tp - self.both.tp + self.new.fp - self.both.fp)

    @property
    def p(self) -> float:
        return mcnemar_p(self.fixed, self.broken)

    def cost(self, terms: Terms) -> Value:
        return cost_change(self.old, self.new, self.both, terms)


def each_model(now: Evaluation) -> list[Evaluation]:
    workspace = replace(now.workspace, what_if=False, test_set=None)
    return [Evaluation(workspace, index) for index in range(len(now.models))]


@stage(keep=stages.MOST_MODELS)
def _auc_difference(data: Predictions, positive: int, model: int, lower: bool, level: float) -> Difference | None:
    first, other = data.scores[0].values, data.scores[model].values
    return paired_delong(first, other, data.truth == positive, data.counts, lower, level)


def auc_difference(other: Evaluation) -> Difference | None:
    assert other.predictions and other.positive is not None
    lower = other.workspace.lower_is_positive
    return _auc_difference(other.predictions, other.positive, other.model, lower, other.terms.level)


def swap(first: Evaluation, other: Evaluation) -> Swap:
    data, positive, lower = first.predictions, first.positive, first.workspace.lower_is_positive
    assert data and positive is not None and first.threshold is not None and other.threshold is not None
    if first.threshold == other.threshold and data.scores[0].values.dtype == data.scores[other.model].values.dtype:
        return Swap(*(sweep.cells(first.threshold) for sweep in _paired(data, positive, other.model, lower)))
    return Swap(*_counted(data, positive, other.model, lower, first.threshold, other.threshold))


@stage(keep=stages.MOST_MODELS)
def _paired(data: Predictions, positive: int, model: int, lower: bool) -> tuple[Sweep, Sweep, Sweep]:
    """At a shared threshold both models flag a row if the more cautious score does, so a drag passes over no rows."""
    first, other, is_positive = data.scores[0], data.scores[model], data.truth == positive
    old, new = (stages.sweep(data, positive, index, lower) for index in (0, model))
    assert old and new
    if new.total != old.total:
        shared = replace(first, values=np.where(np.isnan(other.values), other.values, first.values))
        old = Sweep.of(shared, is_positive, data.counts, lower)
    cautious = replace(first, values=(np.maximum if lower else np.minimum)(first.values, other.values))
    return old, new, Sweep.of(cautious, is_positive, data.counts, lower)


def _flags(data: Predictions, positive: int, model: int, lower: bool, threshold: float) -> Mask:
    sweep = stages.sweep(data, positive, model, lower)
    assert sweep
    return sweep.flags(data.scores[model].values, threshold)


@stage(keep=2 * stages.MOST_MODELS)
def _counted(
    data: Predictions, positive: int, model: int, lower: bool, first: float, other: float
) -> tuple[Cells, Cells, Cells]:
    scored, is_positive = ~np.isnan(data.scores[model].values), data.truth == positive
    old, new = _flags(data, positive, 0, lower, first), _flags(data, positive, model, lower, other)

    def cells(flags: Mask) -> Cells:
        masks = (side & said & scored for side in (is_positive, ~is_positive) for said in (flags, ~flags))
        return Cells(*(int(mask.sum() if data.counts is None else data.counts[mask].sum()) for mask in masks))

    return cells(old), cells(new), cells(old & new)


def swapped_rows(first: Evaluation, other: Evaluation, fixed: bool) -> Mask:
    data, positive, lower = first.predictions, first.positive, first.workspace.lower_is_positive
    assert data and positive is not None and first.threshold is not None and other.threshold is not None
    old, new = (
        _flags(data, positive, 0, lower, first.threshold),
        _flags(data, positive, other.model, lower, other.threshold),
    )
    now_right = new == (data.truth == positive)
    return np.asarray((old != new) & (now_right == fixed) & ~np.isnan(data.scores[other.model].values))
