"""The toolbar: what is open, which columns are being judged, and what to do with the result."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.core.metrics.values import Basis
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.files.opening import Opener
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.shell.column_choices import Choices, positive_choices, score_choices, set_model_output, truth_choices
from evaldesk.gui.widgets.controls import Dropdown, button, checkbox
from evaldesk.gui.widgets.layouts import across, framed
from evaldesk.gui.widgets.text import ShortLabel, label, set_role, tip
from evaldesk.load.source import Source
from evaldesk.messages import tr
from evaldesk.present.scopes import OF_A_FILE, ONE_TRUTH, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.text.names import comparison_sign
from evaldesk.present.text.narrative import heading
from evaldesk.workspace import edits
from evaldesk.workspace.edits.truth import set_truth
from evaldesk.workspace.evaluation import Evaluation


class SourceBar(Pane):
    def __init__(self, desk: Desk, opener: Opener, export_menu: QMenu, pin: Callable[[], object]) -> None:
        super().__init__(desk)
        self._drawn_for: tuple[object, ...] = ()
        self._name = ShortLabel()

        self.truth = Dropdown(tr("Truth"), partial(desk.apply, set_truth))
        self.score = Dropdown(tr("Score"), partial(desk.apply, set_model_output), characters=24)
        self._columns = framed(across(label(tr("Truth"), "muted"), self.truth, label(tr("Score"), "muted"), self.score))
        self.positive = Dropdown(tr("Positive class"), partial(desk.apply, edits.set_positive))
        self._positive_caption = label(role="muted")
        self.direction = button("≥", partial(desk.apply, edits.reverse_direction))
        self.direction.setAccessibleName(tr("Whether high or low scores mean positive"))
        self.direction.setToolTip(tip(self.direction.accessibleName()))
        self._import_options = button(tr("Import options…"), opener.reconsider, "link")

        self.clinical = checkbox(tr("Clinical use"), partial(desk.apply, edits.set_clinical))
        self.clinical.setToolTip(tip(tr("Clinical terms, layout, percentages, rules and warnings, all together.")))
        self.show_when(lambda evaluation: TWO_CLASS.covers(evaluation) or evaluation.view.clinical, self.clinical)
        export = button(tr("Export"), lambda: None)
        export.setProperty("menu", True)
        export.setMenu(export_menu)

        pin_button = button(tr("Pin"), pin)
        self.show_when(ONE_TRUTH.covers, pin_button)
        row = across(
            button(tr("Open…"), opener.browse),
            self._name,
            self._columns,
            self._positive_caption,
            self.positive,
            self.direction,
            self._import_options,
            None,
            self.clinical,
            pin_button,
            export,
        )
        self.setLayout(row)

    def draw(self, evaluation: Evaluation) -> None:
        name = heading(evaluation)
        if Basis.SIMULATED in evaluation.basis:
            name += " · " + tr("simulated")
        self._name.setText(name)
        self.clinical.setChecked(evaluation.view.clinical)
        inputs = _inputs_of_controls(evaluation)
        if inputs != self._drawn_for:  # a thousand columns are slow to list
            self._drawn_for = inputs
            self._draw_controls(evaluation)

    def follow(self, evaluation: Evaluation) -> None:
        """Nothing here depends on the lines."""

    def _draw_controls(self, evaluation: Evaluation) -> None:
        has_labels = bool(evaluation.loaded.label_names)
        self._columns.setVisible(OF_A_FILE.covers(evaluation) and not has_labels)
        self._positive_caption.setText(tr("Label") if has_labels else tr("Positive class"))
        self._import_options.setVisible(isinstance(evaluation.workspace.source, Source))
        self.direction.setVisible(TWO_CLASS_SCORES.covers(evaluation))
        self.direction.setText(comparison_sign(evaluation))
        _offer(self.truth, truth_choices(evaluation))
        _offer(self.score, score_choices(evaluation))
        _offer(self.positive, positive_choices(evaluation))


def _inputs_of_controls(evaluation: Evaluation) -> tuple[object, ...]:
    loaded = evaluation.loaded
    workspace = evaluation.workspace
    return (
        loaded.reading,
        loaded.columns,
        loaded.data.classes,
        loaded.label_names,
        loaded.positive_guessed,
        evaluation.classes,
        type(workspace.source),
        workspace.positive,
        workspace.lower_is_positive,
        workspace.reading,
        workspace.example,
    )


def _offer(dropdown: Dropdown, choices: Choices) -> None:
    dropdown.offer(choices.options, choices.current)
    if choices.guessed:
        set_role(dropdown, "guessed")
        dropdown.setToolTip(tip(tr("A guess that nothing in the names supports. Please check it.")))
    else:
        set_role(dropdown, "")
        dropdown.setToolTip("")
