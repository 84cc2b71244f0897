"""What the pages of the Decide tab share."""

from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QGridLayout, QWidget

from evaldesk.core.metrics.prices import Price
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.controls import TextField
from evaldesk.gui.widgets.text import label, tip
from evaldesk.gui.widgets.theme import GAP
from evaldesk.load.counts import parse_count
from evaldesk.messages import msg, tr
from evaldesk.present.scopes import ANY
from evaldesk.present.text import numbers
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation, TwoClass
from evaldesk.workspace.options.prices import price_from, price_text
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
        population = evaluation.population
        self.present(numbers.count(population) if population else "")
        self.setPlaceholderText(numbers.count(evaluation.matrix.total))


def _with_price(evaluation: Evaluation, outcome: str, text: str) -> Workspace:
    return edits.set_price(evaluation, outcome, price_from(text) if text.strip() else Price())


class PriceField(TextField):
    """A number, a column or a multiple of one. It completes the names of the columns of numbers."""

    def __init__(self, desk: Desk, outcome: str, name: str) -> None:
        super().__init__(name, partial(desk.apply, _with_price, outcome), width=96, hint="0")
        self._outcome = outcome
        self._columns = QStringListModel(self)
        completer = QCompleter(self._columns, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
        self.setCompleter(completer)
        self.setToolTip(tip(tr("A number, a column of amounts, or a multiple of one, such as 0.1*amount.")))

    def draw(self, evaluation: Evaluation) -> None:
        price = evaluation.terms.prices[self._outcome]
        self.present("" if price == Price() else price_text(price))
        numeric = set(evaluation.loaded.kinds.numbers)
        columns = [name for name in evaluation.loaded.other_columns if name in numeric and name[:1].isalpha()]
        if columns != self._columns.stringList():
            self._columns.setStringList(columns)
