"""Each of many classes' own metrics. Clicking one judges it against the rest."""

from dataclasses import replace

from PySide6.QtCore import Qt

from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.messages import tr
from evaldesk.present.tables.classes import classes_table
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation


class ClassesTab(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "classes", chosen=self._judge, notes_shown=2)
        header = self.view.horizontalHeader()
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self.refresh)

    def _judge(self, row: int, _: int) -> None:
        name, *_metrics = self.view.table.rows[row]
        self.desk.apply(edits.set_positive, name.text)

    def table(self, evaluation: Evaluation) -> ResultTable:
        header = self.view.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        table = classes_table(evaluation, header.sortIndicatorSection(), descending)
        hint = tr("Click a class to judge it against the rest, or a heading to sort.")
        return replace(table, notes=(hint, *table.notes))
