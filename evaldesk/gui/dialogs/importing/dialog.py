"""Shows how a file is being read, lets the user change it, and shows the resulting classes as they do."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from evaldesk.errors import Doubt, InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.workers import LatestJob
from evaldesk.gui.dialogs.importing import changes
from evaldesk.gui.dialogs.importing.controls import ClassControls, DialectControls, RowControls
from evaldesk.gui.dialogs.importing.preview_table import PreviewTable
from evaldesk.gui.widgets.controls import Dropdown
from evaldesk.gui.widgets.layouts import across, down, framed
from evaldesk.gui.widgets.text import label, set_role
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.load.source import FileSource
from evaldesk.messages import tr
from evaldesk.present.text.column_roles import class_counts, reasons_text
from evaldesk.present.text.names import short
from evaldesk.workspace.import_trial import Trial, try_reading
from evaldesk.workspace.state import Workspace

_LONGEST_MESSAGE = 400
_Button = QDialogButtonBox.StandardButton


class ImportDialog(QDialog):
    """Every change is tried on a worker, and the controls then show what that trial found."""

    answered = Signal(object)  # a prepared Evaluation

    def __init__(
        self, parent: QWidget, desk: Desk, tried: Workspace, choose_second_file: Callable[[], FileSource | None]
    ) -> None:
        super().__init__(parent)
        self._store = desk.store
        self._job = LatestJob(desk.workers)
        self._tried = tried
        self._trial: Trial | None = None
        self._choose_second_file = choose_second_file
        self.setObjectName("import_dialog")
        self.setWindowTitle(tr("Import “{name}”", name=getattr(tried.source, "name", "")))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 540)

        self.question = label(wrap=True)
        self._question_box = framed(down(self.question), "warning", (MARGIN, GAP))
        self._question_box.hide()
        self.dialect = DialectControls(self._apply)
        self.table = PreviewTable(partial(self._apply, changes.set_column_role))
        self.reasons = label(role="muted", wrap=True)
        self.classes = ClassControls(self._apply)
        self.rows = RowControls(self._apply, self._toggle_join)
        self.outcome = label(wrap=True)
        self._buttons = QDialogButtonBox(_Button.Open | _Button.Cancel, self)
        self.open_button = self._buttons.button(_Button.Open)
        self.setLayout(self._layout())

        self._buttons.accepted.connect(self._answer)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(self._job.cancel)
        self._try(tried)

    def _layout(self) -> QLayout:
        options = across(
            self.classes.positive_frame,
            self.classes.ignore_frame,
            self.rows.skip,
            self.rows.transposed,
            None,
            self.rows.key_frame,
            self.rows.join,
            spacing=MARGIN,
        )
        layout = down(
            self._question_box,
            self.dialect.row,
            self.table,
            self.reasons,
            self.classes.names_frame,
            options,
            across(self.outcome, self._buttons, grow=self.outcome),
            spacing=GAP,
            grow=self.table,
        )
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        return layout

    @property
    def roles(self) -> dict[str, Dropdown]:
        """The dropdown of each column."""
        return self.table.roles

    @property
    def choices(self) -> dict[str, Dropdown]:
        """The other dropdowns, by the option that each sets."""
        return {
            **self.dialect.dropdowns,
            "positive": self.classes.positive,
            "ignore": self.classes.ignore,
            "on": self.rows.key,
        }

    def _apply(self, change: Callable[..., Workspace], *arguments: Any, **fields: Any) -> None:
        self._try(change(self._tried, *arguments, **fields))

    def _try(self, workspace: Workspace) -> None:
        self._tried = workspace
        self.open_button.setEnabled(False)
        self._show_outcome(tr("Reading…"), "muted")
        self._job.run(partial(try_reading, workspace, self._store), self._present, self._show_error)

    def _toggle_join(self) -> None:
        if self._tried.reading.join:
            self._apply(changes.set_join, None, keep_roles=False)
        elif other := self._choose_second_file():
            reads_alone = self._trial is not None and self._trial.error is None
            self._apply(changes.set_join, other, keep_roles=reads_alone)

    def _present(self, trial: Trial) -> None:
        self._trial = trial
        self._tried = trial.workspace
        if trial.doubt:
            self.question.setText(short(str(trial.doubt.question), _LONGEST_MESSAGE))
            self._question_box.show()
        self.dialect.present(trial)
        self.table.present(trial.preview, trial.workspace.reading, control_height=self.rows.join.sizeHint().height())
        self.reasons.setText("\n".join(map(reasons_text, trial.preview.reasons)))
        self.classes.present(trial)
        self.rows.present(trial)
        self._present_outcome(trial)

    def _present_outcome(self, trial: Trial) -> None:
        self.open_button.setEnabled(trial.evaluation is not None)
        if trial.evaluation:
            self._show_outcome(class_counts(trial.evaluation))
            self.open_button.setDefault(True)
        elif isinstance(trial.error, Doubt) and str(trial.error.question) == self.question.text():
            self._show_outcome("")  # it is asked at the top already
        elif trial.error:
            self._show_error(trial.error)

    def _show_error(self, error: InputError) -> None:
        message = error.question if isinstance(error, Doubt) else error.message
        self._show_outcome(short(str(message), _LONGEST_MESSAGE), "problem")

    def _show_outcome(self, text: str, role: str = "") -> None:
        set_role(self.outcome, role)
        self.outcome.setText(text)

    def _answer(self) -> None:
        if self._trial and self._trial.evaluation:
            self.answered.emit(self._trial.evaluation)
            self.accept()
