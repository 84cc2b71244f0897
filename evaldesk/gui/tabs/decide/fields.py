"""What the pages of the Decide tab share."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.controls import TextField
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP
from evaldesk.load.counts import parse_count
from evaldesk.messages import msg, tr
from evaldesk.present.scopes import ANY
from evaldesk.present.text import numbers
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation, TwoClass
from evaldesk.workspace.state import Workspace

NEEDS_TWO_CLASSES = ANY.of_kind(TwoClass, msg("This judges one class against the rest. Choose a positive class first."))


def form(*fields: QWidget, columns: int = 1) -> QGridLayout:
    """Each field after a label with its name."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(GAP)
    grid.setVerticalSpacing(GAP // 2)
    for place, field in enumerate(fields):
        row, column = divmod(place, columns)
        grid.addWidget(label(field.accessibleName()), row, 2 * column)
        grid.addWidget(field, row, 2 * column + 1)
    grid.setColumnStretch(2 * columns, 1)
    return grid


def _with_population(evaluation: Evaluation, text: str) -> Workspace:
    return edits.change_terms(evaluation, population=parse_count(text) if text.strip() else None)


class PopulationField(TextField):
    def __init__(self, desk: Desk, width: int) -> None:
        super().__init__(tr("Rows in use"), partial(desk.apply, _with_population), width)

    def draw(self, evaluation: Evaluation) -> None:
        population = evaluation.terms.population
        self.present(numbers.count(population) if population else "")
        self.setPlaceholderText(numbers.count(evaluation.matrix.total))
