"""The requirements: a badge with their tally, and a small window in which they are added and removed."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDialog, QLabel, QLineEdit, QMenu, QWidget

from evaldesk.errors import InputError
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import button, entry, menu_button, relabel
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import label, tip
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.messages import tr
from evaldesk.present.scopes import REQUIREMENTS
from evaldesk.present.tables.requirements import requirements_sentences, tally_text
from evaldesk.workspace.edits.requirements import add_requirement, remove_requirement
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.requirements import verdicts_on
from evaldesk.workspace.pending import Pending


class RequirementsTable(TablePane):
    def __init__(self, services: Services, problem: QLabel) -> None:
        self.field = QLineEdit(placeholderText="recall>=0.9")
        self.field.setAccessibleName(tr("Requirement"))
        self.field.setMinimumWidth(220)
        self.field.returnPressed.connect(self._add)
        self._problem = problem
        remove = menu_button(tr("Remove"), self._offer_removal)
        super().__init__(services, "requirements", self.field, button(tr("Add"), self._add), remove, notes_shown=0)
        self.show_when(REQUIREMENTS.covers, remove)

    def _add(self) -> None:
        """What was typed stays in the field if it is refused."""
        if text := self.field.text().strip():
            self.field.clear()
            self._problem.clear()
            self.desk.apply(add_requirement, text, failed=partial(self._refused, text))

    def _refused(self, text: str, error: InputError) -> None:
        self.field.setText(text)
        self._problem.setText(str(error.message))

    def _offer_removal(self, menu: QMenu) -> None:
        for place, each in enumerate(self.desk.evaluation.workspace.requirements):
            entry(menu, str(each), partial(self.desk.apply, remove_requirement, place))


class RequirementsDialog(QDialog):
    """It is not modal, so that the verdicts can be watched during a drag."""

    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Requirements"))
        self.setObjectName("requirements_dialog")
        self.problem = label(role="problem", wrap=True)
        self.table = RequirementsTable(services, self.problem)
        hint = tr(
            "Write >= or <=. recall.low and recall.high are the ends of the interval, and recall.change is the "
            "change from the first model. Of several models, the last is judged."
        )
        close = across(None, button(tr("Close"), self.accept))
        layout = down(label(hint, "muted", wrap=True), self.table, self.problem, close, spacing=GAP, grow=self.table)
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.resize(640, 360)


class RequirementsBadge(Pane):
    """It is there only while something is required."""

    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self._services = services
        self._dialog: RequirementsDialog | None = None
        self.button = button("", self.open_dialog, "verdict")
        self.button.setObjectName("requirements_badge")
        self.setLayout(across(self.button))

    def open_dialog(self) -> None:
        self._dialog = self._dialog or RequirementsDialog(self, self._services)
        self._dialog.show()
        self._dialog.activateWindow()
        self._dialog.table.field.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._dialog and not event.spontaneous():  # the window has closed, and was not just minimised
            self._dialog.close()

    def draw(self, evaluation: Evaluation) -> None:
        try:
            verdicts = verdicts_on(evaluation)
            sentences = requirements_sentences(evaluation, verdicts)
        except Pending as pending:  # an older verdict may no longer hold
            self.wait_for(pending)
            self._show(tr("Requirements…"), "", "")
            return
        state = "met" if all(each.holds for each in verdicts) else "unmet"
        self._show(tally_text(verdicts) if verdicts else "", state, "\n".join(sentences))

    def follow(self, evaluation: Evaluation) -> None:
        if evaluation.workspace.requirements:
            self.draw(evaluation)

    def _show(self, text: str, state: str, details: str) -> None:
        relabel(self.button, text)
        self.button.setToolTip(tip(details))
        if self.button.property("state") != state:
            self.button.setProperty("state", state)
            self.button.style().polish(self.button)
