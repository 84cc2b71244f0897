"""Shows how a file is being read, lets the user change it, and shows the resulting classes as they do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTableWidget, QTableWidgetItem, QWidget

from evaldesk.errors import Doubt, InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.desk.workers import Job
from evaldesk.gui.widgets.controls import Dropdown, TextField, button, checkbox
from evaldesk.gui.widgets.layouts import across, down, framed
from evaldesk.gui.widgets.text import label, literal, set_role
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.load.loaded import Preview
from evaldesk.load.source import FileSource
from evaldesk.messages import tr
from evaldesk.present.text.column_roles import ROLES, class_counts, has_role, reasons_text, with_role
from evaldesk.present.text.names import short
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.import_trial import Trial, try_reading
from evaldesk.workspace.options.forms import joined, listed
from evaldesk.workspace.state import Workspace

_ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp932",
    "euc_jp",
    "cp1252",
    "cp1250",
    "cp1251",
    "gb18030",
    "big5",
    "cp949",
    "mac_roman",
)
_MOST_COLUMNS = 100  # shown besides those that have a role


class ImportDialog(QDialog):
    answered = Signal(object)  # a prepared Evaluation

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        tried: Workspace,
        ask_for_file: Callable[[Callable[[FileSource], object]], None],
    ) -> None:
        super().__init__(parent)
        self._desk = desk
        self._tried = tried
        self._job: Job | None = None
        self._trial: Trial | None = None
        self._shown: tuple[object, ...] = ()
        self.roles: dict[str, Dropdown] = {}
        self.setObjectName("import_dialog")
        self.setWindowTitle(tr("Import “{name}”", name=getattr(tried.source, "name", "")))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 540)

        self.question, self.outcome = label(wrap=True), label(wrap=True)
        self._question_box = framed(down(self.question), "warning", (MARGIN, GAP))
        self._question_box.hide()
        names = {
            "sheet": tr("Sheet"),
            "separator": tr("Separator"),
            "encoding": tr("Encoding"),
            "decimal": tr("Decimal mark"),
            "join_sheet": tr("Sheet to join"),
        }
        self.choices = {key: Dropdown(name, partial(self._change_dialect, key)) for key, name in names.items()}
        self.choices["on"] = Dropdown(tr("Match rows by"), lambda key: self._change(on=key))
        self.choices["positive"] = Dropdown(tr("Positive"), self._choose_positive)
        self.choices["ignore"] = Dropdown(tr("Leave out"), self._toggle_ignored)
        self._labelled = {
            key: framed(across(label(each.accessibleName(), "muted"), each)) for key, each in self.choices.items()
        }
        self.classes = TextField(tr("Classes, in the order of the scores"), self._name_classes, 320, "cat, dog, …")
        self._labelled["classes"] = framed(across(label(self.classes.accessibleName(), "muted"), self.classes, None))
        self.reasons = label(role="muted", wrap=True)
        self.skip = checkbox(tr("Skip rows whose score is text"), lambda on: self._change(skip_unreadable=on))
        self.transposed = checkbox(tr("The rows are predicted classes"), lambda on: self._change(transposed=on))
        self.join = button(
            tr("Join a second file…"),
            lambda: self._join(None) if self._tried.reading.join else ask_for_file(self._join),
        )
        self.table = QTableWidget()
        self.table.setAccessibleName(tr("The first rows"))
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        self.open_button = self.buttons.button(QDialogButtonBox.StandardButton.Open)
        self.buttons.accepted.connect(self._answer)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(self._stop)
        layout = down(
            self._question_box,
            across(*(self._labelled[key] for key in names), None, spacing=MARGIN),
            self.table,
            self.reasons,
            self._labelled["classes"],
            across(
                self._labelled["positive"],
                self._labelled["ignore"],
                self.skip,
                self.transposed,
                None,
                self._labelled["on"],
                self.join,
                spacing=MARGIN,
            ),
            across(self.outcome, self.buttons, grow=self.outcome),
            spacing=GAP,
            grow=self.table,
        )
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        for part in (*self._labelled.values(), self.transposed):
            part.hide()
        self._try(tried)

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _try(self, workspace: Workspace) -> None:
        self._stop()
        self._tried = workspace
        self.open_button.setEnabled(False)
        set_role(self.outcome, "muted")
        self.outcome.setText(tr("Reading…"))
        self._job = self._desk.workers.run(
            partial(try_reading, workspace, self._desk.store), self._present, self._complain
        )

    def _change(self, **fields: Any) -> None:
        self._try(replace(self._tried, reading=replace(self._tried.reading, **fields)))

    def _change_dialect(self, key: str, value: Any) -> None:
        """Other columns may come of it, so their roles are guessed anew."""
        reading = replace(self._tried.reading.without_roles(), **{key: value})
        if key == "decimal":
            reading = replace(reading, decimal_chosen=True)
        self._try(Workspace(self._tried.source, reading))

    def _join(self, source: FileSource | None) -> None:
        kept = (
            self._tried.reading
            if source and self._trial and not self._trial.error
            else self._tried.reading.without_roles()
        )
        self._try(replace(self._tried, reading=kept.joined_to(source)))

    def _choose_positive(self, positive: str | None) -> None:
        self._try(replace(self._tried, positive=positive))

    def _toggle_ignored(self, label: str | None) -> None:
        ignored = self._tried.reading.ignore
        if label is not None:
            changed = tuple(each for each in ignored if each != label) if label in ignored else (*ignored, label)
            positive = None if label == self._tried.positive else self._tried.positive
            self._try(replace(self._tried, reading=replace(self._tried.reading, ignore=changed), positive=positive))

    def _name_classes(self, text: str) -> None:
        names = tuple(listed(text.replace("、", ",")))
        self._try(replace(self._tried, reading=replace(self._tried.reading, classes=names), positive=None))

    def _choose_role(self, column: str, role: str | None) -> None:
        reading = with_role(self._tried.reading, column, role)
        self._try(
            Workspace(
                self._tried.source,
                reading,
                positive=self._tried.positive if reading.truth == self._tried.reading.truth else None,
            )
        )

    def _complain(self, error: InputError) -> None:
        set_role(self.outcome, "problem")
        self.outcome.setText(short(str(error.question if isinstance(error, Doubt) else error.message), 400))

    def _present(self, trial: Trial) -> None:
        self._trial, self._tried, preview, reading = trial, trial.workspace, trial.preview, trial.workspace.reading
        if trial.doubt:
            self.question.setText(short(str(trial.doubt.question), 400))
            self._question_box.show()
        self._offer_dialect(preview, trial.join_sheets)
        self._fill_table(preview)
        for column, choice in self.roles.items():
            role = next((role for role in ROLES if has_role(reading, column, role)), None)
            choice.offer([(tr("(not used)"), None), *((str(name), role) for role, name in ROLES.items())], role)
            set_role(choice, "chosen" if role else "")
        together = [(tr("All classes"), None)] * (len(trial.classes) > 2)
        evaluation = trial.evaluation
        self.choices["positive"].offer(
            [*together, *zip(trial.classes, trial.classes, strict=True)],
            evaluation.positive_label if evaluation else None,
        )
        self.choices["on"].offer([(tr("row order"), None), *zip(trial.keys, trial.keys, strict=True)], reading.on)
        self._labelled["positive"].setVisible(bool(trial.classes))
        self._offer_classes(trial)
        self.reasons.setText("\n".join(map(reasons_text, preview.reasons)))
        self._labelled["on"].setVisible(reading.join is not None)
        self.join.setText(
            literal(
                tr("Remove “{name}”", name=short(reading.join.name, 24)) if reading.join else tr("Join a second file…")
            )
        )
        self.skip.setChecked(reading.skip_unreadable)
        self.skip.setVisible(not trial.is_matrix)
        self.transposed.setChecked(reading.transposed)
        self.transposed.setVisible(trial.is_matrix)
        self.open_button.setEnabled(evaluation is not None)
        if evaluation:
            set_role(self.outcome, "")
            self.outcome.setText(class_counts(evaluation))
            self.open_button.setDefault(True)
        elif trial.error and str(getattr(trial.error, "question", "")) == self.question.text() != "":
            self.outcome.setText("")
        elif trial.error:
            self._complain(trial.error)

    def _offer_classes(self, trial: Trial) -> None:
        reading = trial.workspace.reading
        summary = ", ".join(reading.ignore) or tr("no class")
        kept = [(label, label) for label in trial.classes if label not in reading.ignore]
        ignored = [(tr("Bring back “{label}”", label=label), label) for label in reading.ignore]
        self.choices["ignore"].offer([(summary, None), *ignored, *kept], None)
        self._labelled["ignore"].setVisible(bool(ignored) or (len(kept) > 2 and not trial.is_matrix))
        in_doubt = trial.doubt is not None and trial.doubt.option == "class_scores"
        self._labelled["classes"].setVisible(in_doubt or bool(reading.classes) or len(reading.class_scores) == 1)
        self.classes.present(joined(reading.classes))

    def _offer_dialect(self, preview: Preview, join_sheets: tuple[str, ...]) -> None:
        read = preview.reading
        separators = {",": tr("comma"), ";": tr("semicolon"), "\t": tr("tab"), "|": tr("bar"), " ": tr("spaces")}
        offers = {
            "sheet": {name: name for name in preview.sheets},
            "separator": separators,
            "encoding": {name: name for name in (*_ENCODINGS, read.encoding or "utf-8")}
            | {"cp932": "Shift_JIS (cp932)"},
            "decimal": {".": "0.5", ",": "0,5"},
            "join_sheet": {name: name for name in join_sheets},
        }
        for key, options in offers.items():
            self.choices[key].offer(((name, value) for value, name in options.items()), getattr(read, key))
            self._labelled[key].setVisible(getattr(read, key) is not None)
        self._labelled["join_sheet"].setVisible(len(join_sheets) > 1)  # also where none of them could be joined

    def _fill_table(self, preview: Preview) -> None:
        if self._shown == (preview.columns, preview.rows):
            return
        self._shown, reading = (preview.columns, preview.rows), self._tried.reading
        named = (reading.truth, reading.predicted, reading.confidence, reading.count, *reading.scores)
        shown = [
            at
            for at, name in enumerate(preview.columns)
            if at < _MOST_COLUMNS or name in named or at >= len(preview.columns) - 10
        ]
        self.table.clear()
        self.table.setColumnCount(len(shown))
        self.table.setRowCount(len(preview.rows) + 1)
        self.table.setHorizontalHeaderLabels([preview.columns[at] for at in shown])
        self.roles = {}
        for place, at in enumerate(shown):
            name = preview.columns[at]
            self.roles[name] = Dropdown(tr("Role of “{column}”", column=name), partial(self._choose_role, name))
            self.table.setCellWidget(0, place, self.roles[name])
            for row, cells in enumerate(preview.rows, 1):
                self.table.setItem(row, place, QTableWidgetItem(cells[at][:200]))
        self.table.setRowHeight(0, self.join.sizeHint().height() + 4)
        self.table.horizontalHeader().setDefaultSectionSize(
            max(136, (self.table.width() - 24) // max(1, len(shown)) if len(shown) > 3 else 200)
        )

    def _answer(self) -> None:
        evaluation: Evaluation | None = self._trial.evaluation if self._trial else None
        if evaluation:
            self.answered.emit(evaluation)
            self.accept()
