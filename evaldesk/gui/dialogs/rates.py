"""Builds a table from four facts, such as the rates that a paper gives."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QWidget

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.rates import RATES, cells_from
from evaldesk.core.metrics.terms import Terms
from evaldesk.errors import InputError
from evaldesk.gui.widgets.controls import Dropdown, button
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import label, set_role
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.load.counts import parse_count, parse_shares
from evaldesk.messages import msg, tr
from evaldesk.present.text import numbers

# Each fact's name, and an example of it.
_FACTS = {
    "recall": (msg("Sensitivity (recall)"), "90%"),
    "specificity": (msg("Specificity"), "95%"),
    "precision": (msg("PPV (precision)"), "80%"),
    "npv": (msg("NPV"), "99%"),
    "accuracy": (msg("Accuracy"), "90%"),
    "prevalence": (msg("Prevalence"), "1%"),
    "positives": (msg("Actual positives"), "100"),
    "negatives": (msg("Actual negatives"), "9,900"),
    "cases": (msg("Cases"), "10,000"),
}
_USUAL = ("recall", "specificity", "prevalence", "cases")


class RatesDialog(QDialog):
    answered = Signal(object)  # the Cells

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._keys = list(_USUAL)
        self._cells: Cells | None = None
        self.setObjectName("rates_dialog")
        self.setWindowTitle(tr("A table from a paper's rates"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.kinds = [Dropdown(tr("Fact"), partial(self._choose, place), characters=30) for place in range(len(_USUAL))]
        self.fields = [QLineEdit() for _ in _USUAL]
        grid = QGridLayout()
        grid.setSpacing(GAP)
        for row, (kind, field) in enumerate(zip(self.kinds, self.fields, strict=True)):
            kind.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that Tab goes from value to value
            field.textChanged.connect(self._work_out)
            grid.addWidget(kind, row, 0)
            grid.addWidget(field, row, 1)
        self.outcome = label(wrap=True)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.outcome.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self._use = button(tr("Use these counts"), self._answer)
        self._use.setDefault(True)
        about = label(
            tr("Any four facts that fix the table will do, one of them a number of cases."), "muted", wrap=True
        )
        buttons = across(None, button(tr("Cancel"), self.reject), self._use)
        layout = down(about, grid, self.outcome, buttons, spacing=MARGIN)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.setMinimumWidth(440)
        self._show_kinds()
        self.fields[0].setFocus()

    def _choose(self, place: int, key: str) -> None:
        """Choosing one that is already asked for makes the two change places."""
        if key in self._keys:
            other = self._keys.index(key)
            self._keys[other] = self._keys[place]
            own_text, other_text = self.fields[place].text(), self.fields[other].text()
            self.fields[other].setText(own_text)
            self.fields[place].setText(other_text)
        self._keys[place] = key
        self._show_kinds()
        self.fields[place].setFocus()
        self.fields[place].selectAll()

    def _show_kinds(self) -> None:
        for key, kind, field in zip(self._keys, self.kinds, self.fields, strict=True):
            name, example = _FACTS[key]
            kind.offer([(str(name), each) for each, (name, _) in _FACTS.items()], key)
            field.setAccessibleName(str(name))
            field.setPlaceholderText(tr("such as {example}", example=example))
        self._work_out()

    def _work_out(self) -> None:
        texts = {key: field.text().strip() for key, field in zip(self._keys, self.fields, strict=True)}
        self._cells = None
        problem = ""
        if all(texts.values()):
            try:
                rates = parse_shares({key: text for key, text in texts.items() if key in RATES})
                sizes = {key: parse_count(text) for key, text in texts.items() if key not in RATES}
                self._cells = cells_from({**rates, **sizes})
            except InputError as error:
                problem = str(error.message)
        set_role(self.outcome, "problem" if problem else "")
        self.outcome.setText(self._described(self._cells) if self._cells else problem)
        self._use.setEnabled(self._cells is not None)

    def _described(self, cells: Cells) -> str:
        """With the rates that whole cases give, which may differ from those that were typed."""
        counts = numbers.cells_text(cells)
        values = {key: of_cells(key, cells, Terms()).value for key in self._keys if key in RATES}
        rates = [f"{_FACTS[key][0]} {numbers.percent(value or 0.0)}" for key, value in values.items()]
        return "\n".join([counts, tr("In whole cases: {rates}.", rates=rates)]) if rates else counts

    def _answer(self) -> None:
        self.accept()
        self.answered.emit(self._cells)
