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
        super().__init__(services, "classes", chosen=self._judge, told=2)
        header = self.view.horizontalHeader()
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self.refresh)

    def _judge(self, row: int, _: int) -> None:
        self.desk.apply(edits.set_positive, self.view.table.rows[row][0].text)

    def table(self, evaluation: Evaluation) -> ResultTable:
        header = self.view.horizontalHeader()
        table = classes_table(
            evaluation, header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        )
        return replace(
            table, notes=(tr("Click a class to judge it against the rest, or a heading to sort."), *table.notes)
        )
