"""The rows split by a column. Clicking a group filters the whole desk to it."""

from dataclasses import replace
from functools import partial
from typing import Any

from evaldesk.errors import InputError
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import Dropdown
from evaldesk.gui.widgets.layouts import across, down, in_shares
from evaldesk.gui.widgets.text import label
from evaldesk.messages import msg, tr
from evaldesk.present.scopes import GROUPS
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.groups import groups_table
from evaldesk.present.text.groups import plotted_key
from evaldesk.present.text.metric_wording import value_name
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.filters import grouping
from evaldesk.workspace.evaluation.subgroups import subgroups_of
from evaldesk.workspace.state import Split, Workspace

_ALSO_PLOTTED = ("specificity", "prevalence", "flagged", "roc_auc")


def _with_column(evaluation: Evaluation, column: str | None) -> Workspace:
    return edits.change(evaluation, by=None if column is None else Split(column))


def _with_period(evaluation: Evaluation, period: Any) -> Workspace:
    assert evaluation.workspace.by
    return edits.change(evaluation, by=replace(evaluation.workspace.by, period=period))


def _period(evaluation: Evaluation) -> str | None:
    """Where the rows are split by a column of dates."""
    by = evaluation.workspace.by
    return grouping(evaluation.loaded, by).period if by and evaluation.has_rows else None


class _GroupsTable(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "groups", chosen=lambda row, _: self.choose(row - 1))

    def choose(self, place: int) -> None:
        """A group by its place, or −1 for the row of all of them, which stands before the first."""
        groups = subgroups_of(self.desk.evaluation)
        if place < 0:
            self.desk.apply(edits.change, filters=groups.overall.workspace.filters)
        elif place < len(groups.members):
            self.desk.apply(edits.filter_to, groups.split, groups.members[place].name)

    def table(self, evaluation: Evaluation) -> ResultTable:
        groups = subgroups_of(GROUPS.admit(evaluation))
        chosen = [each.group for each in evaluation.workspace.filters if each.split == groups.split]
        self.view.marked_row = next((row for row, group in enumerate(groups.members, 1) if group.name in chosen), None)
        return groups_table(evaluation, intervals=False)


class GroupsTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        apply = self.desk.apply
        self.column = Dropdown(tr("Split by"), partial(apply, _with_column))
        self.period = Dropdown(tr("Period"), partial(apply, _with_period))
        self.plotted = Dropdown(tr("Metric"), lambda key: apply(edits.change_view, group_metric=key))
        self.table = _GroupsTable(services)
        self.plot = PlotPane(services, "groups")
        self.plot.plot.group_clicked.connect(self.table.choose)
        plotted_label = label(tr("Plot"), "muted")
        self.show_when(GROUPS.covers, plotted_label, self.plotted)
        top = across(label(tr("Split by"), "muted"), self.column, self.period, None, plotted_label, self.plotted)
        body = self.replaceable(in_shares((self.table, 3), (self.plot, 2)))
        self.setLayout(down(top, body, grow=body))

    def _offer_choices(self, evaluation: Evaluation) -> None:
        by = evaluation.workspace.by
        columns = [(name, name) for name in evaluation.loaded.columns]
        self.column.offer([(tr("(none)"), None), *columns], by.column if by else None)
        plotted = plotted_key(evaluation)
        others = [key for key in _ALSO_PLOTTED if key in evaluation.keys]
        keys = dict.fromkeys([*evaluation.keys_on_show, *evaluation.count_keys, *others, plotted])
        self.plotted.offer([(value_name(key, evaluation), key) for key in keys], plotted)

    def draw(self, evaluation: Evaluation) -> None:
        if not self.desk.dragging:
            self._offer_choices(evaluation)
        period = None
        try:
            period = _period(evaluation)
        finally:  # also while the column is being read
            self.period.setVisible(period is not None)
        if not GROUPS.covers(evaluation):
            raise InputError(msg("Choose a column to see whether the model does worse for some of the rows."))
        self.period.offer(((tr("by day"), "day"), (tr("by week"), "week"), (tr("by month"), "month")), period)
