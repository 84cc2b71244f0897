"""The metrics of multi-label output as a whole. A row's labels go together, so their intervals go by whole rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.inference.sampled.class_sample import Gradient
from evaldesk.core.inference.sampled.spread import spread_of
from evaldesk.core.metrics.delta_method import Estimate, average_of_cells, with_interval
from evaldesk.core.metrics.measure import NO_ROWS
from evaldesk.core.metrics.metric import Metric, Needs
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.messages import Message, msg

UNJUDGED = 4  # beside a row's place among a label's four cells


@dataclass(frozen=True)
class ManyLabelMetric(Metric):
    part: str | None = None  # the metric of each label that it averages
    pooled: bool = False  # the labels' cells are added up first


_PARTS = ("precision", "recall", "f1")
_RECORDS = (
    *(ManyLabelMetric(f"{part}_micro", part, pooled=True) for part in _PARTS),
    *(ManyLabelMetric(f"{part}_macro", part) for part in _PARTS),
    ManyLabelMetric("exact_match"),
    ManyLabelMetric("hamming_loss", better=-1),
    *(ManyLabelMetric(f"{part}_macro", part, needs=Needs.SCORES) for part in ("roc_auc", "average_precision")),
)
MANY_LABEL_METRICS = {metric.key: metric for metric in _RECORDS}
MANY_LABEL_MAIN = ("precision_micro", "recall_micro", "f1_micro", "f1_macro", "exact_match")
OF_CELLS = tuple(metric.key for metric in _RECORDS if metric.of_counts_alone and metric.key != "exact_match")
_WHY_UNDEFINED = {
    "precision": msg("No label was predicted for any row."),
    "recall": msg("No row has any label."),
    "f1": msg("No row has any label, or was given one."),
}


def pooled(cells: Cells) -> Cells:
    """From arrays with an entry for each label."""
    return Cells(*(cell.sum(keepdims=True) for cell in cells))


def _estimate(key: str, cells: Cells, squares: Cells, names: Sequence[str]) -> Estimate | Message:
    metric = MANY_LABEL_METRICS[key]
    if metric.part is None:
        return _hamming_loss(pooled(cells), pooled(squares))
    if metric.pooled:
        cells, squares = pooled(cells), pooled(squares)
    return average_of_cells(cells, squares, names, metric.part) or _WHY_UNDEFINED[metric.part]


def _hamming_loss(cells: Cells, squares: Cells) -> Estimate | Message:
    total = float(cells.total[0])
    if not total:
        return NO_ROWS
    one = np.ones(1) / total
    trials = total**2 / float(squares.total[0])
    return Estimate(float(cells.fn[0] + cells.fp[0]) / total, Gradient(-2 * one, one, one), trials, most_trials=trials)


def value_of(key: str, cells: Cells, names: Sequence[str]) -> Value:
    """Without an interval, and so without a pass over the rows."""
    found = _estimate(key, cells, cells, names)
    return undefined(found) if isinstance(found, Message) else Value(found.value, left_out=found.left_out)


def with_intervals(
    cells: Cells, squares: Cells, names: Sequence[str], places: Iterable[Ints], sampling: Sampling, level: float
) -> dict[str, Value]:
    """`places` has, for each label, each row's place among its cells, or UNJUDGED."""
    found = {key: _estimate(key, cells, squares, names) for key in OF_CELLS}
    estimates = {key: each for key, each in found.items() if isinstance(each, Estimate)}
    values = {key: undefined(each) for key, each in found.items() if isinstance(each, Message)}
    if not estimates:
        return values
    by_cell = np.stack([_by_cell(key, each, cells) for key, each in estimates.items()], axis=-1)
    moves: Any = 0
    for of_label, own in zip(by_cell, places, strict=True):
        moves += of_label.take(own, axis=0)
    for (key, estimate), of_rows in zip(estimates.items(), moves.T, strict=True):
        values[key] = with_interval(estimate, spread_of([of_rows], [sampling]), level)
    return values


def _by_cell(key: str, estimate: Estimate, cells: Cells) -> Floats:
    """For each label, how far one case in each of its cells moves the estimate."""
    hit, actual, predicted, _ = estimate.gradient
    table = np.zeros((len(cells.tp), UNJUDGED + 1))
    table[:, :3] = np.column_stack([hit + actual + predicted, actual, predicted])
    if key == "hamming_loss":
        table[:, :UNJUDGED] -= estimate.value / float(cells.total.sum())
    return table
