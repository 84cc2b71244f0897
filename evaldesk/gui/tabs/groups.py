"""The rows split by a column. Clicking a group filters the whole desk to it."""

from dataclasses import replace

from PySide6.QtWidgets import QSizePolicy

from evaldesk.errors import InputError
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import Dropdown
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import label
from evaldesk.messages import msg, tr
from evaldesk.present.scopes import GROUPS
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.groups import groups_table
from evaldesk.present.text.groups import plotted_key
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.filters import NEEDS_ROWS_FOR_GROUPS, grouping
from evaldesk.workspace.evaluation.subgroups import subgroups_of
from evaldesk.workspace.state import Split


class _GroupsTable(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "groups", chosen=lambda row, _: self.choose(row - 1))

    def choose(self, place: int) -> None:
        """Before the first group stands the row for all of them."""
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
        self.column = Dropdown(
            tr("Split by"), lambda column: apply(edits.change, by=None if column is None else Split(column))
        )
        self.period = Dropdown(
            tr("Period"),
            lambda period: apply(
                lambda evaluation: edits.change(evaluation, by=replace(evaluation.workspace.by, period=period))
            ),
        )
        self.plotted = Dropdown(tr("Metric"), lambda key: apply(edits.change_view, group_metric=key))
        self.table, self.plot = _GroupsTable(services), PlotPane(services, "groups")
        self.plot.plot.row_clicked.connect(self.table.choose)
        self._metric_label = label(tr("Plot"), "muted")
        both = across(self.table, self.plot)
        for place, (pane, share) in enumerate(((self.table, 3), (self.plot, 2))):
            pane.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            both.setStretch(place, share)
        body = self.replaceable(both)
        top = across(label(tr("Split by"), "muted"), self.column, self.period, None, self._metric_label, self.plotted)
        self.setLayout(down(top, body, grow=body))

    def draw(self, evaluation: Evaluation) -> None:
        by = evaluation.workspace.by
        if not self.desk.dragging:
            self.column.offer(
                [(tr("(none)"), None), *((name, name) for name in evaluation.loaded.columns)], by.column if by else None
            )
            keys = [
                *evaluation.count_keys,
                *(key for key in ("specificity", "prevalence", "flagged", "roc_auc") if key in evaluation.keys),
            ]
            self.plotted.offer(
                ((metric_name(key, evaluation), key) for key in dict.fromkeys([*keys, plotted_key(evaluation)])),
                plotted_key(evaluation),
            )
        self.column.setEnabled(evaluation.has_rows)
        for widget in (self._metric_label, self.plotted):
            widget.setVisible(by is not None)
        period = None
        try:
            if not evaluation.has_rows:
                raise InputError(NEEDS_ROWS_FOR_GROUPS)
            if by is None:
                raise InputError(msg("Choose a column to see whether the model does worse for some of the rows."))
            period = grouping(evaluation.loaded, by).period
        finally:
            self.period.setVisible(period is not None)
        self.period.offer(((tr("by day"), "day"), (tr("by week"), "week"), (tr("by month"), "month")), period)
