"""The groups of a column, as a table."""

from functools import cache, partial

from evaldesk.core.metrics.values import Value
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import GROUPS, GROUPS_WITH_SCORES
from evaldesk.present.serving import serves
from evaldesk.present.tables.changes import change_cell
from evaldesk.present.tables.description import Cell, LazyRows, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note, sample_sizes
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.groups import (
    across_sentence,
    auc_sentence,
    groups_basis,
    groups_sentence,
    plotted_key,
    worse_metrics,
)
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.names import group_name
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores
from evaldesk.workspace.evaluation.subgroups import FEW, Across, AucGap, Subgroup, subgroups_of


@serves(GROUPS)
def groups_table(evaluation: Evaluation, intervals: bool = True) -> ResultTable:
    """The first row is all groups together, and the last two their mean and spread.

    Without `intervals`, only the plotted metric has its own.
    """
    groups = subgroups_of(evaluation)
    shares = [key for key in ("prevalence", "flagged") if key in evaluation.keys]
    keys = list(dict.fromkeys([plotted_key(evaluation), *shares, *evaluation.keys_on_show, *evaluation.count_keys]))
    sizes = sample_sizes(evaluation)
    everyone = [groups.overall, *groups.evaluations.values()]
    slow_keys = [key for key in keys if not evaluation.metrics[key].of_decisions]
    for group in everyone:  # now, and not as a row comes into view, since a window may have to wait for them
        _ = group.clusters, [group.value(key) for key in (keys[0], *slow_keys)]

    @cache
    def value_of(key: str, group: Evaluation) -> Value:
        if intervals or key == keys[0] or key in slow_keys:
            return group.value(key)
        return group.quick_value(key)

    def line(name: str, group: Evaluation, remark: Cell) -> tuple[Cell, ...]:
        values = (value_cell(key, value_of(key, group), evaluation.view, intervals or key == keys[0]) for key in keys)
        named = Cell(name, color=remark.color, tip=remark.text)
        return named, count_cell(group.cases), *values, *(count_cell(size(group)) for size in sizes.values()), remark

    def summary(name: str, part: str) -> tuple[Cell, ...]:
        across = (groups.across(partial(value_of, key)) for key in keys)
        cells = (_summary_cell(key, each, part, evaluation) for key, each in zip(keys, across, strict=True))
        return Cell(name), Cell(""), *cells, *[Cell("")] * (len(sizes) + 1)

    def row(place: int) -> tuple[Cell, ...]:
        if place == 0:
            return line(tr("All"), groups.overall, Cell(""))
        if place >= len(everyone):
            return summary(tr("Mean"), "mean") if place == len(everyone) else summary(tr("SD"), "sd")
        group = groups.members[place - 1]
        return line(group_name(group.name), group.evaluation, _remark(evaluation, group))

    header = (groups.split.column, tr("Cases"), *(value_name(key, evaluation) for key in keys), *sizes, tr("Note"))
    rows = LazyRows(len(everyone) + 2, row)
    return ResultTable("groups", tr("Groups"), header, rows, _notes(evaluation, intervals), groups_basis(evaluation))


def _summary_cell(key: str, across: Across, part: str, evaluation: Evaluation) -> Cell:
    cell = value_cell(key, Value(getattr(across, part)), evaluation.view)
    if cell.number is None or across.groups == len(subgroups_of(evaluation).evaluations):
        return cell
    return cell.with_aside(tr("of {count}", count=across.groups))


def _remark(evaluation: Evaluation, group: Subgroup) -> Cell:
    if group.worse_in:
        return Cell(tr("worse in {metrics}", metrics=worse_metrics(evaluation, group)), color="worse")
    return Cell(tr("too small to judge"), color="muted") if group.too_small else Cell("")


def _notes(evaluation: Evaluation, intervals: bool) -> tuple[str, ...]:
    verdict = [groups_sentence(evaluation), *across_sentence(evaluation)]
    if intervals or plotted_key(evaluation) == "roc_auc":
        verdict += auc_sentence(evaluation)
    if evaluation.terms.fixes_prevalence:
        verdict.append(tr("Every group is restated for the same prevalence, whatever its own."))
    split = evaluation.workspace.by
    if split and evaluation.terms.per_day and split.column != evaluation.workspace.terms.day_column:
        verdict.append(tr("A group's totals are its share of an average day."))
    return (paragraph(verdict), interval_note(evaluation)) if intervals else (paragraph(verdict),)


@serves(GROUPS_WITH_SCORES)
def group_aucs_table(evaluation: TwoClassScores) -> ResultTable:
    groups = subgroups_of(evaluation)

    def row(gap: AucGap) -> tuple[Cell, ...]:
        found, view = gap.difference, evaluation.view
        aucs = (value_cell("roc_auc", groups.evaluations[name].value("roc_auc"), view) for name in gap[:2])
        change = change_cell("roc_auc", Value(found.value, found.low, found.high), view)
        tests = (Cell(numbers.p_text(p), p) for p in (found.p or 0.0, gap.adjusted_p))
        return Cell(group_name(gap.first)), Cell(group_name(gap.second)), *aucs, change, *tests

    header = ("A", "B", "AUC (A)", "AUC (B)", "B − A", tr("Test"), tr("Allowing for all pairs"))
    notes = (tr("A group with fewer than {few} rows of a class is left out.", few=FEW), interval_note(evaluation))
    basis = basis_line(groups.overall, leaving_out=("restated", "population"))
    return ResultTable("group_aucs", tr("AUC between groups"), header, list(map(row, groups.auc_gaps)), notes, basis)
