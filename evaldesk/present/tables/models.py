"""Models against the first: a column for each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.lazy import cached_property
from evaldesk.messages import tr
from evaldesk.present.scopes import MODELS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import level_heading
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import rule_name, threshold_shown
from evaldesk.present.text.verdicts import objection, verdicts
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores, stages
from evaldesk.workspace.evaluation.models import (
    Swap,
    auc_difference,
    each_model,
    first_on_rows_of,
    gaps,
    swap,
)

THRESHOLD_ROW, FIXED_ROW, BROKEN_ROW = range(3)


@dataclass(frozen=True)
class ModelColumn:
    heading: str
    model: TwoClassScores
    sweep: Sweep
    swap: Swap | None = None  # None for the first model
    objection: str | None = None  # why its decisions cannot be set against the first's

    @cached_property
    def cells(self) -> Cells:
        return self.sweep.cells(self.model.threshold)


@serves(MODELS)
def model_columns(evaluation: TwoClassScores) -> list[ModelColumn]:
    """Before a model with gaps stands the first one again, on the same rows, so that the differences add up."""
    first, *others = each_model(evaluation)
    columns = [ModelColumn(first.model_name, first, first.sweep)]
    for other in others:
        if gaps(other):
            heading = tr("{first}, on the rows of {other}", first=first.model_name, other=other.model_name)
            columns.append(ModelColumn(heading, first, first_on_rows_of(other)))
        columns.append(ModelColumn(other.model_name, other, other.sweep, swap(first, other), objection(first, other)))
    return columns


@serves(MODELS)
def models_table(evaluation: TwoClassScores, narrow: bool = False) -> ResultTable:
    """If `narrow`, an interval has a row of its own, so that more models fit side by side."""
    columns = model_columns(evaluation)
    weighted = bool(evaluation.weighted_by)

    def row(name: str, cell: Callable[..., Cell], *arguments: str) -> tuple[Cell, ...]:
        return Cell(name), *(cell(column, *arguments) for column in columns)

    rows = [
        row(tr("Threshold"), _threshold),
        row(tr("Cases it fixes") if weighted else tr("Rows it fixes"), _swapped, "fixed"),
        row(tr("Cases it breaks") if weighted else tr("Rows it breaks"), _swapped, "broken"),
        row(tr("Sandwich McNemar test") if evaluation.is_sampled else tr("McNemar test"), _mcnemar),
        row(metric_name("roc_auc", evaluation), _of_scores, "roc_auc"),
        row(tr("Difference in AUC"), partial(_auc_difference, interval=not narrow)),
        *([row(level_heading(evaluation), _auc_interval)] if narrow else []),
        row(tr("Obuchowski test") if evaluation.is_sampled else tr("DeLong test"), _delong),
        row(metric_name("average_precision", evaluation), _of_scores, "average_precision"),
        *(row(metric_name(key, evaluation), _of_cells, key) for key in evaluation.count_keys),
        *(row(key.upper(), _count, key) for key in Cells._fields),
        row(tr("Cases"), lambda column: count_cell(column.sweep.total)),
        *([row(tr("Rows"), lambda column: count_cell(column.sweep.rows))] if weighted else []),
    ]
    notes = (
        *verdicts(evaluation),
        _whose_thresholds(evaluation),
        tr("Differences and tests are against the first model, on the rows that both scored."),
    )
    header = ("", *(column.heading for column in columns))
    return ResultTable("models", tr("Models"), header, rows, notes, basis_line_with_tuning(evaluation.without_what_if))


def _threshold(column: ModelColumn) -> Cell:
    color = "accent" if column.swap else None
    return Cell(threshold_shown(column.model), column.model.threshold, color)


def _swapped(column: ModelColumn, which: str) -> Cell:
    return count_cell(getattr(column.swap, which), "accent") if column.swap else Cell("")


def _mcnemar(column: ModelColumn) -> Cell:
    if column.swap is None:
        return Cell("")
    p = column.swap.p
    if column.objection or p is None:
        return Cell("–", color="muted", tip=column.objection)
    return Cell(numbers.p_text(p), p)


def _of_scores(column: ModelColumn, key: str) -> Cell:
    return value_cell(key, stages.score_metric(column.sweep, key, column.model.terms), column.model.view)


def _of_cells(column: ModelColumn, key: str) -> Cell:
    return value_cell(key, measure.of_cells(key, column.cells, column.model.terms, draws=0), column.model.view)


def _auc_difference(column: ModelColumn, *, interval: bool) -> Cell:
    found = auc_difference(column.model) if column.swap else None
    if found is None:
        return Cell("")
    return value_cell("roc_auc", Value(found.value, found.low, found.high), column.model.view, interval)


def _auc_interval(column: ModelColumn) -> Cell:
    found = auc_difference(column.model) if column.swap else None
    return Cell(numbers.interval_text("roc_auc", Value(found.value, found.low, found.high)) if found else "")


def _delong(column: ModelColumn) -> Cell:
    found = auc_difference(column.model) if column.swap else None
    return Cell(numbers.p_text(found.p), found.p) if found and found.p is not None else Cell("")


def _count(column: ModelColumn, key: str) -> Cell:
    cell = count_cell(getattr(column.cells, key))
    if column.swap is None:
        return cell
    change = numbers.signed(numbers.count(getattr(column.swap.change, key)))
    return cell.with_aside(change)


def _whose_thresholds(evaluation: Evaluation) -> str:
    workspace = evaluation.workspace
    if workspace.rule:
        return tr(
            "Each model is at its own threshold under the rule “{rule}”.", rule=rule_name(workspace.rule, evaluation)
        )
    if workspace.own_thresholds:
        names = [name for name, _ in workspace.own_thresholds]
        return tr("These keep a threshold of their own: {models}.", models=names)
    if workspace.threshold is None:
        return tr("Each model is at its own first threshold.")
    return tr("All models share one threshold.")
