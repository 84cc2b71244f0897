"""Models against the first: a table, and a verdict on each."""

from collections.abc import Callable
from dataclasses import dataclass

from evaldesk.core import measure
from evaldesk.core.confusion import Cells
from evaldesk.core.sweep import Sweep
from evaldesk.core.terms import Terms
from evaldesk.core.values import Value
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present import numbers
from evaldesk.present.comparison import count_keys
from evaldesk.present.departures import marks_with_tuning
from evaldesk.present.names import rule_name, threshold_shown
from evaldesk.present.table import Cell, Table, count_cell, value_cell
from evaldesk.present.wording import metric_name
from evaldesk.workspace import stages
from evaldesk.workspace.comparing import Swap, auc_difference, each_model, first_on_rows_of, gaps, swap
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.model_thresholds import missed_range

THRESHOLD_ROW, FIXED_ROW, BROKEN_ROW = range(3)


@dataclass(frozen=True)
class ModelColumn:
    heading: str
    model: Evaluation
    sweep: Sweep
    swap: Swap | None = None  # None for the first model
    objection: str | None = None  # why its decisions cannot be set against the first's

    @cached_property
    def cells(self) -> Cells:
        assert self.model.threshold is not None
        return self.sweep.cells(self.model.threshold)


def model_columns(now: Evaluation) -> list[ModelColumn]:
    """Before a model with gaps stands the first one again, on the same rows, so that the differences add up."""
    if not now.models:
        raise InputError(msg("There is only one model. Add another score column, or a second file, to compare them."))
    first, *others = each_model(now)
    assert first.sweep
    columns = [ModelColumn(now.models[0].name, first, first.sweep)]
    for other in others:
        name = now.models[other.model].name
        if gaps(other):
            heading = tr("{first}, on the rows of {other}", first=now.models[0].name, other=name)
            columns.append(ModelColumn(heading, first, first_on_rows_of(other)))
        assert other.sweep
        columns.append(ModelColumn(name, other, other.sweep, swap(first, other), _objection(first, other)))
    return columns


def models_table(now: Evaluation) -> Table:
    columns = model_columns(now)

    def row(name: str, cell: Callable[..., Cell], *arguments: str) -> tuple[Cell, ...]:
        return Cell(name), *(cell(column, *arguments) for column in columns)

    rows = [
        row(tr("Threshold"), _threshold),
        row(tr("Rows it fixes"), _swapped, "fixed"),
        row(tr("Rows it breaks"), _swapped, "broken"),
        row(tr("McNemar test"), _mcnemar),
        row(metric_name("roc_auc", now), _of_scores, "roc_auc"),
        row(tr("Difference in AUC"), _auc_difference),
        row(tr("DeLong test"), _delong),
        row(metric_name("average_precision", now), _of_scores, "average_precision"),
        *(row(metric_name(key, now), _of_cells, key) for key in count_keys(now)),
        *(row(key.upper(), _count, key) for key in Cells._fields),
        row(tr("Cases"), lambda column: count_cell(column.sweep.total)),
    ]
    notes = (
        *_verdicts(columns),
        _whose_thresholds(now),
        tr("Differences and tests are against the first model, on the rows that both scored."),
    )
    header = ("", *(column.heading for column in columns))
    return Table("models", tr("Models"), header, rows, notes, marks_with_tuning(now.without_what_if))


def _threshold(column: ModelColumn) -> Cell:
    color = "accent" if column.swap else None
    return Cell(threshold_shown(column.model), column.model.threshold, color)


def _swapped(column: ModelColumn, which: str) -> Cell:
    return count_cell(getattr(column.swap, which), "accent") if column.swap else Cell("")


def _mcnemar(column: ModelColumn) -> Cell:
    if column.swap is None:
        return Cell("")
    if column.objection:
        return Cell("–", color="muted", tip=column.objection)
    return Cell(numbers.p_text(column.swap.p), column.swap.p)


def _of_scores(column: ModelColumn, key: str) -> Cell:
    return value_cell(key, stages.score_metric(column.sweep, key, column.model.terms))


def _of_cells(column: ModelColumn, key: str) -> Cell:
    return value_cell(key, measure.of_cells(key, column.cells, column.model.terms, draws=0))


def _auc_difference(column: ModelColumn) -> Cell:
    found = auc_difference(column.model) if column.swap else None
    return value_cell("roc_auc", Value(found.value, found.low, found.high), True) if found else Cell("")


def _delong(column: ModelColumn) -> Cell:
    found = auc_difference(column.model) if column.swap else None
    return Cell(numbers.p_text(found.p), found.p) if found and found.p is not None else Cell("")


def _count(column: ModelColumn, key: str) -> Cell:
    cell = count_cell(getattr(column.cells, key), f"{key}_text")
    if column.swap is None:
        return cell
    change = numbers.signed(numbers.count(getattr(column.swap.change, key)))
    return cell._replace(text=f"{cell.text} ({change})")


def _whose_thresholds(now: Evaluation) -> str:
    workspace = now.workspace
    if workspace.rule:
        return tr("Each model is at its own threshold under the rule “{rule}”.", rule=rule_name(workspace.rule, now))
    if workspace.own_thresholds:
        names = [name for name, _ in workspace.own_thresholds]
        return tr("These keep a threshold of their own: {models}.", models=names)
    if workspace.threshold is None:
        return tr("Each model is at its own first threshold.")
    return tr("All models share one threshold.")


def _objection(first: Evaluation, other: Evaluation) -> str | None:
    """A model whose threshold misses all its scores gives one answer to every row, which says nothing of the model."""
    for model in (other, first):
        if missed_range(model):
            return tr(
                "Their decisions cannot be compared, since the threshold {threshold} is outside the scores "
                "of “{model}”.",
                threshold=threshold_shown(model),
                model=other.models[model.model].name,
            )
    return None


def verdicts(now: Evaluation) -> list[str]:
    """For each model against the first: which ranks the rows better, and what a swap would come to."""
    return _verdicts(model_columns(now)) if now.models else []


def _verdicts(columns: list[ModelColumn]) -> list[str]:
    compared = (column for column in columns if column.swap)
    return [paragraph([*_shared_rows(each.model), _ranking(each.model), *_decisions(each)]) for each in compared]


def _shared_rows(other: Evaluation) -> list[str]:
    if not gaps(other):
        return []
    return [tr("Only the {count} rows that both scored are compared.", count=numbers.count(other.rows_used))]


def _ranking(other: Evaluation) -> str:
    found, level = auc_difference(other), other.terms.level
    names = {"other": other.models[other.model].name, "first": other.models[0].name}
    if found is None or found.p is None:
        return tr("Whether “{other}” ranks the rows better than “{first}” cannot be tested on these rows.", **names)
    if found.p >= 1 - level:
        sentence = msg("These rows cannot tell whether “{other}” ranks them better or worse than “{first}” ({gap}).")
    elif found.value > 0:
        sentence = msg("“{other}” ranks the rows better than “{first}” ({gap}).")
    else:
        sentence = msg("“{other}” ranks the rows worse than “{first}” ({gap}).")
    gap = tr(
        "AUC {difference}, {interval}",
        difference=numbers.signed(numbers.decimal(found.value)),
        interval=numbers.named_interval("roc_auc", Value(found.value, found.low, found.high), level),
    )
    return sentence.filled(gap=gap, **names)


def _decisions(column: ModelColumn) -> list[str]:
    if column.objection:
        return [column.objection]
    change, terms = column.swap, column.model.terms
    assert change
    if change.p < 1 - terms.level:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, more than chance explains.")
    else:
        sentence = msg("At these thresholds it fixes {fixed} and breaks {broken}, which could be chance.")
    tp, fp = (numbers.signed(numbers.count(gap)) for gap in (change.change.tp, change.change.fp))
    return [
        sentence.filled(fixed=numbers.count(change.fixed), broken=numbers.count(change.broken)),
        tr("It changes the number caught by {tp}, and the false alarms by {fp}.", tp=tp, fp=fp),
        *_cost_verdict(change, terms),
    ]


def _cost_verdict(change: Swap, terms: Terms) -> list[str]:
    if terms.costs is None or (gap := change.cost(terms)).value is None:
        return []
    before, after = (
        numbers.value_text("cost", measure.of_cells("cost", cells, terms, draws=0))
        for cells in (change.old, change.new)
    )
    said = tr(
        "It takes the cost from {before} to {after}, a change of {gap} ({interval}).",
        before=before,
        after=after,
        gap=numbers.signed(numbers.amount(gap.value)),
        interval=numbers.named_interval("cost", gap, terms.level),
    )
    unsure = gap.low is not None and gap.high is not None and gap.low <= 0 <= gap.high
    return [said, *[tr("So these rows cannot tell which costs less.")] * unsure]
