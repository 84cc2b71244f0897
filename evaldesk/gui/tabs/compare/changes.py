"""One model against the first, closely: each metric's change, and among many classes each class's."""

from PySide6.QtWidgets import QLayout, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import Dropdown
from evaldesk.gui.widgets.layouts import across, down, in_shares
from evaldesk.gui.widgets.text import label
from evaldesk.messages import tr
from evaldesk.present.tables.changes import changes_table
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.comparing.models import chosen_model
from evaldesk.workspace.evaluation.rows import RowChoice, is_paired_model

_FIXED_COLUMN, _BROKEN_COLUMN = 2, 3


class _ModelChoice(Pane):
    """It is there only where several models could be set against the first."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._dropdown = Dropdown(tr("Model"), lambda name: desk.apply(edits.change_view, compared=name), characters=30)
        self.setLayout(across(label(tr("Model"), "muted"), self._dropdown, None))

    @staticmethod
    def is_needed(evaluation: Evaluation) -> bool:
        return len(evaluation.models) > 2

    def draw(self, evaluation: Evaluation) -> None:
        names = [model.name for model in evaluation.models]
        if self.is_needed(evaluation):
            self._dropdown.offer([(name, name) for name in names[1:]], names[chosen_model(evaluation)])


class _ChangesTable(TablePane):
    def table(self, evaluation: Evaluation) -> ResultTable:
        return changes_table(evaluation, only_chosen=True)


class _ClassChangesTable(TablePane):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "class_changes", chosen=self._cell_chosen)

    def _cell_chosen(self, row: int, column: int) -> None:
        evaluation = self.desk.evaluation
        model = chosen_model(evaluation)
        if column in (_FIXED_COLUMN, _BROKEN_COLUMN) and is_paired_model(evaluation, model):
            of_class = evaluation.classes.index(self.view.table.rows[row][0].text)
            self.desk.choose_rows(RowChoice(swap=(model, column == _FIXED_COLUMN), of_class=of_class), show=True)


class _ChosenModelPage(Pane):
    def __init__(self, services: Services, body: QLayout) -> None:
        super().__init__(services.desk)
        choice = _ModelChoice(services.desk)
        self.show_when(choice.is_needed, choice)
        self.setLayout(down(choice, body, grow=body))

    def draw(self, evaluation: Evaluation) -> None:
        """Its parts draw themselves."""


def changes_page(services: Services) -> QWidget:
    return _ChosenModelPage(services, down(_ChangesTable(services, "changes")))


def classes_page(services: Services) -> QWidget:
    return _ChosenModelPage(
        services, in_shares((_ClassChangesTable(services), 3), (PlotPane(services, "difference"), 2))
    )
