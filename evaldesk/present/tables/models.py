"""Models against the first: a column for each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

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
from evaldesk.present.text.metric_wording import metric_name, value_name
from evaldesk.present.text.names import review_shown, rule_name, threshold_shown
from evaldesk.present.text.verdicts import objection, verdicts
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores, stages
from evaldesk.workspace.evaluation.models import (
    Swap,
    auc_difference,
    each_model,
    first_on_rows_of,
    first_policy_on_rows_of,
    gaps,
    swap,
)
from evaldesk.workspace.evaluation.policy import Policy

THRESHOLD_ROW, FIXED_ROW, BROKEN_ROW = range(3)


@dataclass(frozen=True)
class ModelColumn:
    heading: str
    model: TwoClassScores
    sweep: Sweep
    swap: Swap | None = None  # None for the first model
    objection: str | None = None  # why its decisions cannot be set against the first's
    first: Policy | None = None  # the first model's, on this one's rows

    @cached_property
    def policy(self) -> Policy:
        return Policy(self.sweep, self.model.lines, self.model.terms)


@serves(MODELS)
def model_columns(evaluation: TwoClassScores) -> list[ModelColumn]:
    """Before a model with gaps stands the first one again, on the same rows, so that the differences add up."""
    first, *others = each_model(evaluation)
    columns = [ModelColumn(first.model_name, first, first.sweep)]
    for other in others:
        if gaps(other):
            heading = tr("{first}, on the rows of {other}", first=first.model_name, other=other.model_name)
            columns.append(ModelColumn(heading, first, first_on_rows_of(other)))
        against = (swap(first, other), objection(first, other), first_policy_on_rows_of(other))
        columns.append(ModelColumn(other.model_name, other, other.sweep, *against))
    return columns


@serves(MODELS)
def models_table(evaluation: TwoClassScores, narrow: bool = False) -> ResultTable:
    """If `narrow`, an interval has a row of its own, so that more models fit side by side."""
    columns = model_columns(evaluation)
    weighted = bool(evaluation.weighted_by)

    def row(name: str, cell: Callable[..., Cell], *arguments: str) -> tuple[Cell, ...]:
        return Cell(name), *(cell(column, *arguments) for column in columns)

    keys = sorted(evaluation.count_keys, key=lambda key: key != "policy_cost")  # it decides between two bands
    of_decisions = [row(value_name(key, evaluation), _of_decisions, key) for key in keys]
    of_swap = [
        row(tr("Cases it fixes") if weighted else tr("Rows it fixes"), _swapped, "fixed"),
        row(tr("Cases it breaks") if weighted else tr("Rows it breaks"), _swapped, "broken"),
        row(tr("Sandwich McNemar test") if evaluation.is_sampled else tr("McNemar test"), _mcnemar),
    ]
    # A row that goes to review is neither fixed nor broken, so a band is compared by its own metrics.
    opening = [row(tr("Second line"), _second_line), *of_decisions] if evaluation.has_band else of_swap
    rows = [
        row(tr("Threshold"), _threshold),
        *opening,
        row(metric_name("roc_auc", evaluation), _of_scores, "roc_auc"),
        row(tr("Difference in AUC"), partial(_auc_difference, interval=not narrow)),
        *([row(level_heading(evaluation), _auc_interval)] if narrow else []),
        row(tr("Obuchowski test") if evaluation.is_sampled else tr("DeLong test"), _delong),
        row(metric_name("average_precision", evaluation), _of_scores, "average_precision"),
        *([] if evaluation.has_band else of_decisions),
        *(row(key.upper(), _count, key) for key in evaluation.cell_keys),
        row(tr("Cases"), lambda column: count_cell(column.sweep.total)),
        *([row(tr("Rows"), lambda column: count_cell(column.sweep.rows))] if weighted else []),
    ]
    notes = (
        *verdicts(evaluation),
        _whose_thresholds(evaluation),
        *_whose_second_lines(evaluation),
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


def _second_line(column: ModelColumn) -> Cell:
    return Cell(review_shown(column.model), column.model.review)


def _of_decisions(column: ModelColumn, key: str) -> Cell:
    return value_cell(key, column.policy.value(key, interval=False), column.model.view)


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
    count = getattr(column.policy.zones, key)
    if column.first is None:
        return count_cell(count)
    return count_cell(count).with_aside(numbers.signed(numbers.count(count - getattr(column.first.zones, key))))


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


def _whose_second_lines(evaluation: TwoClassScores) -> list[str]:
    if rule := evaluation.workspace.review_rule:
        return [tr("Each has its own second line under the rule “{rule}”.", rule=rule_name(rule, evaluation))]
    if evaluation.has_band and not all(model.is_on_scale_of_first for model in each_model(evaluation)):
        return [
            tr("A model on another scale has its second line where it clears as many rows as the first, if it can.")
        ]
    return []
