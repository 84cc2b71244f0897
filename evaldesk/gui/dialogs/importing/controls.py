"""The import dialog's rows of controls. Each shows what a trial found, and hides what does not apply to the file."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from evaldesk.gui.dialogs.importing import changes
from evaldesk.gui.widgets.controls import Dropdown, TextField, button, checkbox
from evaldesk.gui.widgets.layouts import Item, across, framed
from evaldesk.gui.widgets.text import label, literal
from evaldesk.gui.widgets.theme import MARGIN
from evaldesk.messages import tr
from evaldesk.present.text.names import short
from evaldesk.workspace.import_trial import Trial
from evaldesk.workspace.options.forms import joined

Apply = Callable[..., None]  # takes a function from `changes` and its arguments, and tries the result

_ENCODINGS = {
    "utf-8": "utf-8",
    "utf-16": "utf-16",
    "cp932": "Shift_JIS (cp932)",
    "euc_jp": "euc_jp",
    "cp1252": "cp1252",
    "cp1250": "cp1250",
    "cp1251": "cp1251",
    "gb18030": "gb18030",
    "big5": "big5",
    "cp949": "cp949",
    "mac_roman": "mac_roman",
}


def _labelled(control: QWidget, *after: Item) -> QFrame:
    """The control behind its name, hidden until a trial calls for it."""
    frame = framed(across(label(control.accessibleName(), "muted"), control, *after))
    frame.hide()
    return frame


class DialectControls:
    """How the file is split into cells. Each dropdown is kept under the name of the field of `Reading` that it sets."""

    def __init__(self, apply: Apply) -> None:
        names = {
            "sheet": tr("Sheet"),
            "separator": tr("Separator"),
            "encoding": tr("Encoding"),
            "decimal": tr("Decimal mark"),
            "join_sheet": tr("Sheet to join"),
        }
        self.dropdowns = {
            field: Dropdown(name, partial(apply, changes.change_dialect, field)) for field, name in names.items()
        }
        self._frames = {field: _labelled(dropdown) for field, dropdown in self.dropdowns.items()}
        self.row = across(*self._frames.values(), None, spacing=MARGIN)

    def present(self, trial: Trial) -> None:
        reading = trial.preview.reading
        separators = {",": tr("comma"), ";": tr("semicolon"), "\t": tr("tab"), "|": tr("bar"), " ": tr("spaces")}
        encodings = dict(_ENCODINGS)
        if reading.encoding:
            encodings.setdefault(reading.encoding, reading.encoding)
        self._offer("sheet", {name: name for name in trial.preview.sheets}, reading.sheet)
        self._offer("separator", separators, reading.separator)
        self._offer("encoding", encodings, reading.encoding)
        self._offer("decimal", {".": "0.5", ",": "0,5"}, reading.decimal)
        self._offer("join_sheet", {name: name for name in trial.join_sheets}, reading.join_sheet)
        self._frames["join_sheet"].setVisible(len(trial.join_sheets) > 1)  # also where none of them could be joined

    def _offer(self, field: str, names: Mapping[str, str], current: str | None) -> None:
        self.dropdowns[field].offer([(name, value) for value, name in names.items()], current)
        self._frames[field].setVisible(current is not None)


class ClassControls:
    """Which class is positive, which are left out, and the names of classes whose scores have none."""

    def __init__(self, apply: Apply) -> None:
        self._apply = apply
        self.positive = Dropdown(tr("Positive"), lambda label: apply(replace, positive=label))
        self.ignore = Dropdown(tr("Leave out"), self._toggle_ignored)
        self.names = TextField(
            tr("Classes, in the order of the scores"),
            partial(apply, changes.name_classes),
            width=320,
            hint="cat, dog, …",
        )
        self.positive_frame = _labelled(self.positive)
        self.ignore_frame = _labelled(self.ignore)
        self.names_frame = _labelled(self.names, None)

    def _toggle_ignored(self, label: str | None) -> None:
        if label is not None:  # None is the first entry, which only sums up the others
            self._apply(changes.toggle_ignored, label)

    def present(self, trial: Trial) -> None:
        self._offer_positive(trial)
        self._offer_ignored(trial)
        self._show_names(trial)

    def _offer_positive(self, trial: Trial) -> None:
        options: list[tuple[str, str | None]] = [(label, label) for label in trial.classes]
        if trial.workspace.reading.labels:
            options.insert(0, (tr("All labels"), None))
        elif len(trial.classes) > 2:
            options.insert(0, (tr("All classes"), None))
        self.positive.offer(options, trial.evaluation.positive_label if trial.evaluation else None)
        self.positive_frame.setVisible(bool(trial.classes))

    def _offer_ignored(self, trial: Trial) -> None:
        ignored = trial.workspace.reading.ignore
        summary = ", ".join(ignored) or tr("no class")
        to_bring_back = [(tr("Bring back “{label}”", label=label), label) for label in ignored]
        to_leave_out = [(label, label) for label in trial.classes if label not in ignored]
        self.ignore.offer([(summary, None), *to_bring_back, *to_leave_out], None)
        can_spare_a_class = len(to_leave_out) > 2 and not (trial.is_matrix or trial.workspace.reading.labels)
        self.ignore_frame.setVisible(bool(ignored) or can_spare_a_class)

    def _show_names(self, trial: Trial) -> None:
        reading = trial.workspace.reading
        in_doubt = trial.doubt is not None and trial.doubt.option == "class_scores"
        scores_are_lists = len(reading.class_scores) == 1 or len(reading.labels) == 1
        self.names_frame.setVisible(in_doubt or scores_are_lists or bool(reading.classes))
        self.names.present(joined(reading.classes))


class RowControls:
    """What the rows are: which are skipped, which way a matrix lies, and what a second file adds to them."""

    def __init__(self, apply: Apply, toggle_join: Callable[[], object]) -> None:
        change = partial(apply, changes.change_reading)
        self.skip = checkbox(tr("Skip rows whose score is text"), lambda on: change(skip_unreadable=on))
        self.transposed = checkbox(tr("The rows are predicted classes"), lambda on: change(transposed=on))
        self.transposed.hide()
        self.key = Dropdown(tr("Match rows by"), lambda column: change(on=column))
        self.key_frame = _labelled(self.key)
        self.join = button(tr("Join a second file…"), toggle_join)

    def present(self, trial: Trial) -> None:
        reading = trial.workspace.reading
        self.skip.setChecked(reading.skip_unreadable)
        self.skip.setVisible(not trial.is_matrix)
        self.transposed.setChecked(reading.transposed)
        self.transposed.setVisible(trial.is_matrix)
        self.key.offer([(tr("row order"), None), *((column, column) for column in trial.keys)], reading.on)
        self.key_frame.setVisible(reading.join is not None)
        if reading.join:
            self.join.setText(literal(tr("Remove “{name}”", name=short(reading.join.name, 24))))
        else:
            self.join.setText(literal(tr("Join a second file…")))
