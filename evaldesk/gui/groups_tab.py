"""The rows split by a column. Clicking a group filters the whole desk to it."""

from dataclasses import replace

from PySide6.QtWidgets import QSizePolicy

from evaldesk.errors import InputError
from evaldesk.gui.pane import Pane
from evaldesk.gui.plot_pane import PlotPane
from evaldesk.gui.services import Services
from evaldesk.gui.table_pane import TablePane
from evaldesk.gui.widgets import Choice, across, down, label
from evaldesk.messages import msg, tr
from evaldesk.present.comparison import count_keys
from evaldesk.present.groups import groups_of, groups_table, plotted_key
from evaldesk.present.table import Table
from evaldesk.present.wording import metric_name
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.splitting import grouping
from evaldesk.workspace.state import Split


class _GroupsTable(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "groups", chosen=lambda row, _: self.choose(row - 1))

    def choose(self, place: int) -> None:
        """Before the first group stands the row for all of them."""
        groups = groups_of(self.desk.now)
        if place < 0:
            self.desk.apply(edits.change, filters=groups.overall.workspace.filters)
        elif place < len(groups.members):
            self.desk.apply(edits.filter_to, groups.split, groups.members[place].name)

    def table(self, now: Evaluation) -> Table:
        groups = groups_of(now)
        chosen = [each.group for each in now.workspace.filters if each.split == groups.split]
        self.view.marked_row = next((row for row, group in enumerate(groups.members, 1) if group.name in chosen), None)
        return groups_table(now, intervals=False)


class GroupsTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        apply = self.desk.apply
        self.column = Choice(
            tr("Split by"), lambda column: apply(edits.change, by=None if column is None else Split(column))
        )
        self.period = Choice(
            tr("Period"),
            lambda period: apply(lambda now: edits.change(now, by=replace(now.workspace.by, period=period))),
        )
        self.plotted = Choice(tr("Metric"), lambda key: apply(edits.change_view, group_metric=key))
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

    def draw(self, now: Evaluation) -> None:
        by = now.workspace.by
        if not self.desk.dragging:
            self.column.offer(
                [(tr("(none)"), None), *((name, name) for name in now.loaded.columns)], by.column if by else None
            )
            keys = [
                *count_keys(now),
                *(key for key in ("specificity", "prevalence", "flagged", "roc_auc") if key in now.keys),
            ]
            self.plotted.offer(
                ((metric_name(key, now), key) for key in dict.fromkeys([*keys, plotted_key(now)])), plotted_key(now)
            )
        self.column.setEnabled(now.predictions is not None)
        for widget in (self._metric_label, self.plotted):
            widget.setVisible(by is not None)
        period = None
        try:
            if now.predictions is None:
                raise InputError(msg("Groups need a file of rows, and this is a table of counts."))
            if by is None:
                raise InputError(msg("Choose a column to see whether the model does worse for some of the rows."))
            period = grouping(now.loaded, by).period
        finally:
            self.period.setVisible(period is not None)
        self.period.offer(((tr("by day"), "day"), (tr("by week"), "week"), (tr("by month"), "month")), period)
