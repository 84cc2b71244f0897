"""Models against the first: a column for each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from evaldesk.core.inference.significance import Difference
from evaldesk.core.metrics.values import Value
from evaldesk.messages import tr
from evaldesk.present.scopes import MODELS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note, level_heading
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import metric_name, value_name
from evaldesk.present.text.names import review_shown, rule_name, threshold_shown
from evaldesk.present.text.verdicts import objection, verdicts
from evaldesk.workspace.evaluation import Evaluation, ManyClass, TwoClass, TwoClassScores
from evaldesk.workspace.evaluation.comparing.comparison import Comparison, Swap
from evaldesk.workspace.evaluation.comparing.models import comparisons, each_model, scored_models

_BLANK = Cell("")


@dataclass(frozen=True)
class ModelColumn:
    heading: str
    model: Evaluation
    comparison: Comparison[Evaluation] | None = None  # None for the first model

    @property
    def swap(self) -> Swap | None:
        return self.comparison.swap if self.comparison else None


@dataclass(frozen=True)
class ModelRow:
    name: str
    cell: Callable[[ModelColumn], Cell]
    key: str = ""  # of a row whose cells can be clicked


@serves(MODELS)
def model_columns(evaluation: Evaluation) -> list[ModelColumn]:
    """Before a model with gaps stands the first one again, on the same rows, so that the differences add up."""
    first = each_model(evaluation)[0]
    columns = [ModelColumn(first.model_name, first)]
    for comparison in comparisons(evaluation):
        other = comparison.other
        if comparison.gaps:
            heading = tr("{first}, on the rows of {other}", first=first.model_name, other=other.model_name)
            columns.append(ModelColumn(heading, comparison.baseline))
        columns.append(ModelColumn(other.model_name, other, comparison))
    return columns


def model_rows(evaluation: Evaluation, narrow: bool = False) -> list[ModelRow]:
    """If `narrow`, only the difference in AUC has an interval, in a row of its own, so that more models fit."""
    models = each_model(evaluation)
    keys = sorted(evaluation.count_keys, key=lambda key: key != "policy_cost")  # it decides between two bands
    of_decisions = [ModelRow(value_name(key, evaluation), partial(_measured, key, narrow)) for key in keys]
    has_band = evaluation.review is not None
    rows = []
    if any(model.threshold is not None for model in models):
        rows.append(ModelRow(tr("Threshold"), partial(_threshold, models[0]), "threshold"))
    # A row that goes to review is neither fixed nor broken, so a band is compared by its own metrics.
    rows += [ModelRow(tr("Second line"), _second_line), *of_decisions] if has_band else _swap_rows(evaluation)
    if scored_models(evaluation):
        rows += _ranking_rows(evaluation, narrow)
    rows += [] if has_band else of_decisions
    if isinstance(evaluation, ManyClass):
        of_scores = (key for key in evaluation.keys_on_show if key not in keys)
        rows += [ModelRow(metric_name(key, evaluation), partial(_measured, key, narrow)) for key in of_scores]
    rows += [ModelRow(key.upper(), partial(_count, key)) for key in evaluation.cell_keys]
    rows.append(ModelRow(tr("Cases"), lambda column: count_cell(column.model.cases)))
    if evaluation.weighted_by:
        rows.append(ModelRow(tr("Rows"), lambda column: count_cell(column.model.rows_used)))
    return rows


def _swap_rows(evaluation: Evaluation) -> list[ModelRow]:
    if not any(each.is_paired for each in comparisons(evaluation)):
        return []
    weighted = evaluation.weighted_by
    return [
        ModelRow(tr("Cases it fixes") if weighted else tr("Rows it fixes"), partial(_swapped, "fixed"), "fixed"),
        ModelRow(tr("Cases it breaks") if weighted else tr("Rows it breaks"), partial(_swapped, "broken"), "broken"),
        ModelRow(tr("Sandwich McNemar test") if evaluation.is_sampled else tr("McNemar test"), _mcnemar),
    ]


def _ranking_rows(evaluation: Evaluation, narrow: bool) -> list[ModelRow]:
    rows = [ModelRow(metric_name("roc_auc", evaluation), partial(_measured, "roc_auc", narrow))]
    if any("roc_auc" in each.keys for each in comparisons(evaluation)):
        rows.append(ModelRow(tr("Difference in AUC"), partial(_auc_difference, interval=not narrow)))
        rows += [ModelRow(level_heading(evaluation), _auc_interval)] if narrow else []
        rows.append(ModelRow(tr("Obuchowski test") if evaluation.is_sampled else tr("DeLong test"), _delong))
    return [
        *rows,
        ModelRow(metric_name("average_precision", evaluation), partial(_measured, "average_precision", narrow)),
    ]


@serves(MODELS)
def models_table(evaluation: Evaluation, narrow: bool = False) -> ResultTable:
    """Its first notes are the verdicts, one for each model after the first."""
    columns = model_columns(evaluation)
    rows = [(Cell(row.name), *map(row.cell, columns)) for row in model_rows(evaluation, narrow)]
    notes = (*verdicts(evaluation), *_whose_thresholds(evaluation), *_whose_second_lines(evaluation))
    if all(each.is_paired for each in comparisons(evaluation)):
        notes += (tr("Differences and tests are against the first model, on the rows that both have an output for."),)
    if not narrow:
        notes += (interval_note(evaluation),)
    header = ("", *(column.heading for column in columns))
    return ResultTable("models", tr("Models"), header, rows, notes, basis_line_with_tuning(evaluation.without_what_if))


def _threshold(first: Evaluation, column: ModelColumn) -> Cell:
    color = "accent" if column.comparison and isinstance(column.model, TwoClassScores) else None
    model = first if column.model.beside is not None else column.model
    return Cell(threshold_shown(model), model.threshold, color)


def _swapped(which: str, column: ModelColumn) -> Cell:
    return count_cell(getattr(column.swap, which), "accent") if column.swap else _BLANK


def _mcnemar(column: ModelColumn) -> Cell:
    if column.comparison is None or column.swap is None:
        return _BLANK
    reason, p = objection(column.comparison), column.swap.p
    return Cell("–", color="muted", tip=reason) if reason or p is None else Cell(numbers.p_text(p), p)


def _measured(key: str, narrow: bool, column: ModelColumn) -> Cell:
    model = column.model
    if key not in model.keys:
        return _BLANK
    value = model.quick_value(key) if narrow and model.metrics[key].of_decisions else model.value(key)
    return value_cell(key, value, model.view, interval=not narrow)


def _second_line(column: ModelColumn) -> Cell:
    return Cell(review_shown(column.model), column.model.review)


def _auc_of(column: ModelColumn) -> Difference | None:
    return column.comparison.auc_difference() if column.comparison else None


def _auc_difference(column: ModelColumn, *, interval: bool) -> Cell:
    if (found := _auc_of(column)) is None:
        return _BLANK
    return value_cell("roc_auc", Value(found.value, found.low, found.high), column.model.view, interval)


def _auc_interval(column: ModelColumn) -> Cell:
    found = _auc_of(column)
    return Cell(numbers.interval_text("roc_auc", Value(found.value, found.low, found.high))) if found else _BLANK


def _delong(column: ModelColumn) -> Cell:
    found = _auc_of(column)
    return Cell(numbers.p_text(found.p), found.p) if found and found.p is not None else _BLANK


def _count(key: str, column: ModelColumn) -> Cell:
    def count_of(model: Evaluation) -> float:
        assert isinstance(model, TwoClass)
        count: float = getattr(model.zones, key)
        return count

    count = count_of(column.model)
    if column.comparison is None or not column.comparison.is_paired:
        return count_cell(count)
    return count_cell(count).with_aside(numbers.signed(numbers.count(count - count_of(column.comparison.baseline))))


def _whose_thresholds(evaluation: Evaluation) -> list[str]:
    workspace = evaluation.workspace
    if not scored_models(evaluation):
        return []
    if workspace.rule:
        rule = rule_name(workspace.rule, evaluation)
        return [tr("Each model is at its own threshold under the rule “{rule}”.", rule=rule)]
    if workspace.own_thresholds:
        names = [name for name, _ in workspace.own_thresholds]
        return [tr("These keep a threshold of their own: {models}.", models=names)]
    if workspace.threshold is None:
        return [tr("Each model is at its own first threshold.")]
    return [tr("All models share one threshold.")]


def _whose_second_lines(evaluation: Evaluation) -> list[str]:
    if rule := evaluation.workspace.review_rule:
        return [tr("Each has its own second line under the rule “{rule}”.", rule=rule_name(rule, evaluation))]
    if evaluation.review is not None and not all(model.is_on_scale_of_first for model in scored_models(evaluation)):
        return [
            tr("A model on another scale has its second line where it clears as many rows as the first, if it can.")
        ]
    return []
