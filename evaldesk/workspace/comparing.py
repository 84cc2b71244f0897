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


@stage(keep=1, rows=lambda _: 0)
def each_model(now: Evaluation) -> list[Evaluation]:
    """Kept, since the curves, the table and the warnings of one frame all ask."""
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
    assert data and positive is not None and other.sweep and first.threshold is not None and other.threshold is not None
    if first.threshold == other.threshold and data.scores[0].values.dtype == data.scores[other.model].values.dtype:
        both = _more_cautious(data, positive, other.model, lower)
    else:
        both = _first_where_flagged(data, positive, other.model, lower, other.threshold)
    old, agreed = first_on_rows_of(other).cells(first.threshold), both.cells(first.threshold)
    both_flag = Cells(agreed.tp, old.positives - agreed.tp, agreed.fp, old.negatives - agreed.fp)
    return Swap(old, other.sweep.cells(other.threshold), both_flag)


def gaps(model: Evaluation) -> int:
    """The rows that the first model scored and this one did not."""
    return _first_sweep(model).total - model.rows_used


def _first_sweep(model: Evaluation) -> Sweep:
    assert model.predictions and model.positive is not None
    found = stages.sweep(model.predictions, model.positive, 0, model.workspace.lower_is_positive)
    assert found
    return found


def first_on_rows_of(model: Evaluation) -> Sweep:
    """The first model's scores, on the rows that this one scored too."""
    data, positive, lower = model.predictions, model.positive, model.workspace.lower_is_positive
    assert data and positive is not None
    return _first_where_scored(data, positive, model.model, lower) if gaps(model) else _first_sweep(model)


def _first_where(data: Predictions, positive: int, lower: bool, rows: Mask) -> Sweep:
    first, counts = data.scores[0], None if data.counts is None else data.counts[rows]
    return Sweep.of(replace(first, values=first.values[rows]), data.truth[rows] == positive, counts, lower)


@stage(keep=stages.MOST_MODELS)
def _first_where_scored(data: Predictions, positive: int, model: int, lower: bool) -> Sweep:
    return _first_where(data, positive, lower, ~np.isnan(data.scores[model].values))


@stage(keep=stages.MOST_MODELS)
def _first_where_flagged(data: Predictions, positive: int, model: int, lower: bool, threshold: float) -> Sweep:
    """The other model's threshold holds still while the first one's is dragged, so a drag passes over no rows."""
    return _first_where(data, positive, lower, _flags(data, positive, model, lower, threshold))


@stage(keep=stages.MOST_MODELS)
def _more_cautious(data: Predictions, positive: int, model: int, lower: bool) -> Sweep:
    """At a shared threshold both models flag a row if the more cautious score does, so a drag passes over no rows."""
    first, other = data.scores[0], data.scores[model]
    cautious = replace(first, values=(np.maximum if lower else np.minimum)(first.values, other.values))
    return Sweep.of(cautious, data.truth == positive, data.counts, lower)


def _flags(data: Predictions, positive: int, model: int, lower: bool, threshold: float) -> Mask:
    sweep = stages.sweep(data, positive, model, lower)
    assert sweep
    return sweep.flags(data.scores[model].values, threshold)


def swapped_rows(first: Evaluation, other: Evaluation, fixed: bool) -> Mask:
    data, positive, lower = first.predictions, first.positive, first.workspace.lower_is_positive
    assert data and positive is not None and first.threshold is not None and other.threshold is not None
    old, new = (
        _flags(data, positive, 0, lower, first.threshold),
        _flags(data, positive, other.model, lower, other.threshold),
    )
    now_right = new == (data.truth == positive)
    return np.asarray((old != new) & (now_right == fixed) & ~np.isnan(data.scores[other.model].values))
