"""The groups of a column, as a table."""

from evaldesk.core.metrics.any_matrix import of_matrix
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import GROUPS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, LazyRows, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text.groups import groups_basis, groups_sentence, plotted_key, worse_metrics
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import group_name
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.subgroups import Subgroup, subgroups_of


@serves(GROUPS)
def groups_table(evaluation: Evaluation, intervals: bool = True) -> ResultTable:
    """The first row is all groups together. Without `intervals`, only the plotted metric has its own."""
    groups = subgroups_of(evaluation)
    shares = [key for key in ("prevalence", "flagged") if key in evaluation.keys]
    keys = list(dict.fromkeys([plotted_key(evaluation), *shares, *evaluation.count_keys]))

    def metric_cell(group: Evaluation, key: str) -> Cell:
        if intervals or key == keys[0]:
            return value_cell(key, group.value(key), evaluation.view, interval=True)
        return value_cell(key, of_matrix(key, group.matrix, group.terms), evaluation.view)

    def line(name: str, group: Evaluation, remark: Cell) -> tuple[Cell, ...]:
        named = Cell(name, color=remark.color, tip=remark.text)
        return named, count_cell(group.rows_used), *(metric_cell(group, key) for key in keys), remark

    def row(place: int) -> tuple[Cell, ...]:
        if place == 0:
            return line(tr("All"), groups.overall, Cell(""))
        group = groups.members[place - 1]
        return line(group_name(group.name), group.evaluation, _remark(evaluation, group))

    header = (groups.split.column, tr("Cases"), *(metric_name(key, evaluation) for key in keys), tr("Note"))
    rows = LazyRows(len(groups.members) + 1, row)
    return ResultTable("groups", tr("Groups"), header, rows, _notes(evaluation, intervals), groups_basis(evaluation))


def _remark(evaluation: Evaluation, group: Subgroup) -> Cell:
    if group.worse_in:
        return Cell(tr("worse in {metrics}", metrics=worse_metrics(evaluation, group)), color="worse")
    return Cell(tr("too small to judge"), color="muted") if group.too_small else Cell("")


def _notes(evaluation: Evaluation, intervals: bool) -> tuple[str, ...]:
    verdict = [groups_sentence(evaluation)]
    if evaluation.terms.prevalence:
        verdict.append(tr("Every group is restated for the same prevalence, whatever its own."))
    return (paragraph(verdict), interval_note(evaluation)) if intervals else (paragraph(verdict),)
