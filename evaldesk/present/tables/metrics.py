"""The metrics, as a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter

from evaldesk.core.metrics.values import Basis, Value
from evaldesk.messages import first_few, tr
from evaldesk.present.scopes import ANY
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, value_cell
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import optimism_sentence
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import glossed_name, wording_of
from evaldesk.present.text.names import threshold_sentence
from evaldesk.workspace.evaluation import Evaluation


def fraction_text(value: Value) -> str:
    """Sums of weights would pass for the size of the sample."""
    return "/".join(map(numbers.count, value.fraction)) if value.fraction and Basis.WEIGHTED not in value.basis else ""


def sample_sizes(evaluation: Evaluation) -> dict[str, Callable[[Evaluation], int]]:
    """By name, what a table adds to the number of cases where the rows have weights or clusters."""
    sizes: dict[str, Callable[[Evaluation], int]] = {}
    if evaluation.weighted_by:
        sizes[tr("Rows")] = attrgetter("rows_used")
    if evaluation.clustered_by:
        sizes[tr("Clusters")] = attrgetter("clusters")
    return sizes


def basis_text(evaluation: Evaluation, value: Value) -> str:
    """Once anything is restated, every number says which it is."""
    if evaluation.terms.prevalence is None or value.value is None:
        return ""
    if Basis.RESTATED in value.basis:
        return tr("restated")
    if evaluation.what_if:
        return ""
    return tr("weighted") if evaluation.weighted_by else tr("observed")


def change_from_data(evaluation: Evaluation, key: str) -> str:
    """Empty outside a what-if."""
    if not evaluation.what_if:
        return ""
    return numbers.change_text(key, evaluation.value(key), evaluation.without_what_if.value(key), evaluation.view)


def level_heading(evaluation: Evaluation) -> str:
    return tr("{level} interval", level=numbers.exact_percent(evaluation.terms.level))


@serves(ANY)
def metrics_table(evaluation: Evaluation, keys: Sequence[str] | None = None) -> ResultTable:
    """By default all of them, those on show first."""
    rows = [_row(evaluation, key) for key in _listed(evaluation, keys)]
    level = numbers.exact_percent(evaluation.terms.level)
    ends = (tr("{level} low", level=level), tr("{level} high", level=level))
    header = (tr("Metric"), tr("Value"), *ends, "n/N", tr("Note"))
    return ResultTable("metrics", tr("Metrics"), header, rows, _notes(evaluation), basis_line(evaluation))


@serves(ANY)
def metrics_for_people(evaluation: Evaluation, keys: Sequence[str] | None = None) -> ResultTable:
    """Each value with its interval and its counts in one cell, as in a paper."""
    rows = []
    for key in _listed(evaluation, keys):
        value = replace(evaluation.value(key), optimistic=False)  # the note under the table says so once
        cell = value_cell(key, value, evaluation.view, interval=value.p is None)
        if fraction := fraction_text(value):
            cell = cell.with_aside(fraction)
        rows.append((Cell(glossed_name(key, evaluation)), cell, Cell(_remarks(evaluation, key, value))))
    heading = tr("Value ({interval})", interval=level_heading(evaluation)) if evaluation.has_intervals else tr("Value")
    header = (tr("Metric"), heading, tr("Note"))
    return ResultTable("metrics", tr("Metrics"), header, rows, _notes(evaluation), basis_line(evaluation))


@serves(ANY)
def metrics_for_a_paper(evaluation: Evaluation) -> ResultTable:
    """Those that were chosen, or if none were then all that have a value. It says at which threshold."""
    defined = (key for key in evaluation.keys if evaluation.value(key).value is not None)
    keys = dict.fromkeys((*evaluation.keys_on_show, *(() if evaluation.view.metrics else defined)))
    table = metrics_for_people(evaluation, list(keys))
    line = [] if evaluation.what_if else [threshold_sentence(evaluation)]
    return replace(table, notes=(*filter(None, line), *table.notes))


def _notes(evaluation: Evaluation) -> tuple[str, ...]:
    notes = tuple(optimism_sentence(evaluation))
    if not evaluation.has_intervals:
        notes += (tr("There are no intervals, since no weighted or clustered rows are behind these counts."),)
    return notes


def _listed(evaluation: Evaluation, keys: Sequence[str] | None) -> Sequence[str]:
    return tuple(dict.fromkeys((*evaluation.keys_on_show, *evaluation.keys))) if keys is None else keys


def _row(evaluation: Evaluation, key: str) -> tuple[Cell, ...]:
    value = evaluation.value(key)

    def end(number: float | None) -> Cell:
        return (
            Cell("")
            if number is None or value.p is not None
            else Cell(numbers.metric_number(key, number, value, evaluation.view), number)
        )

    return (
        Cell(glossed_name(key, evaluation)),
        value_cell(key, value, evaluation.view),
        end(value.low),
        end(value.high),
        Cell(fraction_text(value)),
        Cell(_remarks(evaluation, key, value, str(wording_of(key, evaluation).remark or ""))),
    )


def _remarks(evaluation: Evaluation, key: str, value: Value, also: str = "") -> str:
    remarks = [basis_text(evaluation, value), str(value.undefined or "")]
    if value.p is not None:
        remarks.append(numbers.p_text(value.p))
    if key == "chi_square" and evaluation.is_sampled and value.value is not None:
        remarks.append(tr("the statistic itself is no test"))
    if change := change_from_data(evaluation, key):
        remarks.append(tr("{change} from the data", change=change))
    if value.optimistic:
        remarks.append(tr("optimistic"))
    if value.left_out:
        remarks.append(tr("without {classes}", classes=first_few(value.left_out, 5)))
    return "; ".join(filter(None, (*remarks, also)))


def interval_note(evaluation: Evaluation) -> str:
    return tr("{level} intervals are in brackets.", level=numbers.exact_percent(evaluation.terms.level))
