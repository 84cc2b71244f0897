"""Each of many labels' own metrics. Clicking one gives it the desk."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import button, entry, menu_button
from evaldesk.gui.widgets.text import ShortLabel
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import LABELS, TWO_CLASS_SCORES
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.labels import AVERAGES, label_order, labels_table
from evaldesk.present.tables.picks import usual_rules
from evaldesk.present.text.names import rule_name
from evaldesk.workspace import edits
from evaldesk.workspace.edits.threshold import set_rule_of_all_labels
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import board_of
from evaldesk.workspace.pending import Pending


class LabelsTab(TablePane):
    def __init__(self, services: Services) -> None:
        self._order: list[int] = []
        self._whole_rows = ShortLabel()
        self._whole_rows.setObjectName("whole_rows")
        show_all = button(tr("All labels"), partial(services.desk.apply, edits.set_positive, None), "link")
        pick = menu_button(tr("Pick for all labels…"), self._offer_rules)
        super().__init__(services, "labels", self._whole_rows, show_all, pick, chosen=self._open)
        self.show_when(lambda evaluation: evaluation.label is not None, show_all)
        self.show_when(TWO_CLASS_SCORES.covers, pick)
        header = self.view.horizontalHeader()
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self.refresh)

    def _offer_rules(self, menu: QMenu) -> None:
        evaluation = self.desk.evaluation
        for rule in usual_rules(evaluation):
            entry(menu, rule_name(rule, evaluation), partial(self.desk.apply, set_rule_of_all_labels, rule))

    def offer_export(self, menu: QMenu) -> None:
        super().offer_export(menu)
        menu.addSeparator()
        entry(menu, tr("Export the thresholds…"), partial(self._exporter.table, "label_thresholds"))

    def _open(self, row: int, _: int) -> None:
        names = self.desk.evaluation.loaded.label_names
        self.desk.apply(edits.set_positive, None if row < len(AVERAGES) else names[self._order[row - len(AVERAGES)]])

    def table(self, evaluation: Evaluation) -> ResultTable:
        label = LABELS.admit(evaluation).label
        if not self.desk.dragging:  # or its row would move under the hand
            header = self.view.horizontalHeader()
            descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self._order = label_order(evaluation, header.sortIndicatorSection(), descending)
        self.view.marked_row = None if label is None else len(AVERAGES) + self._order.index(label)
        table = self._as_far_as_known(evaluation)
        whole_rows, *notes = table.notes
        self._whole_rows.setText(whole_rows)
        tuned = [tr("Values are optimistic where these rows chose the threshold.")] * board_of(evaluation).is_tuned
        return replace(table, notes=(paragraph([tr("Click a label to give it the desk."), *notes, *tuned]),))

    def _as_far_as_known(self, evaluation: Evaluation) -> ResultTable:
        describe = partial(labels_table, evaluation, self._order, brief=True)
        if not self.desk.dragging:
            try:
                return describe()
            except Pending as pending:
                self.wait_for(pending)
        return describe(slow_parts=False)
