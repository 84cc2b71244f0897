"""The histogram, with the box in which the threshold is typed."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import TextField, button, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down, framed
from evaldesk.gui.widgets.text import ShortLabel, tip
from evaldesk.load.counts import parse_number
from evaldesk.messages import tr
from evaldesk.present.figures.score_axis import can_use_logit
from evaldesk.present.scopes import SCORED, TWO_CLASS, TWO_CLASS_SCORES
from evaldesk.present.tables.picks import usual_rules
from evaldesk.present.text.names import class_names, comparison_sign, rule_name, short, threshold_shown
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_BIN_COUNTS = (10, 20, 50, 100, 200)


def offer_histogram_options(desk: Desk, menu: QMenu) -> None:
    view, change = desk.evaluation.view, partial(desk.apply, edits.change_view)
    entry(menu, tr("Overlaid instead of mirrored"), partial(change, overlaid=not view.overlaid), view.overlaid)
    entry(menu, tr("Log counts"), partial(change, log_counts=not view.log_counts), view.log_counts)
    logit = partial(change, logit_axis=not view.logit_axis, zooms=())
    entry(
        menu,
        tr("Logit axis, for scores piled at 0 and 1"),
        logit,
        view.logit_axis,
        SCORED.covers(desk.evaluation) and can_use_logit(desk.evaluation),
    )
    menu.addSeparator()
    scales = {
        "auto": tr("Magnify a small class"),
        "shared": tr("One scale for both classes"),
        "per-class": tr("Shares of each class"),
    }
    for scale, name in scales.items():
        entry(menu, name, partial(change, scale=scale), view.scale == scale, not view.log_counts)
    menu.addSeparator()
    bins = menu.addMenu(tr("Number of bars"))
    for count in (None, *_BIN_COUNTS):
        entry(bins, str(count) if count else tr("Automatic"), partial(change, bins=count), view.bins == count)
    entry(menu, tr("Reset zoom"), partial(change, zooms=()), enabled=bool(view.zooms))


def offer_rules(desk: Desk, menu: QMenu) -> None:
    evaluation = desk.evaluation
    for rule in usual_rules(evaluation):
        usable = TWO_CLASS_SCORES.covers(evaluation)
        entry(
            menu,
            rule_name(rule, evaluation),
            partial(desk.apply, edits.set_rule, rule),
            evaluation.workspace.rule == rule,
            usable,
        )


def _typed_threshold(evaluation: Evaluation, text: str) -> Workspace:
    return edits.set_threshold(evaluation, parse_number(text) if text.strip() else None)


class _ThresholdBox(TextField):
    def __init__(self, desk: Desk) -> None:
        super().__init__(tr("Threshold"), partial(desk.apply, _typed_threshold), 110)
        self._desk = desk
        self.setObjectName("threshold_box")
        self.setToolTip(tip(tr("Type a threshold, or step through the scores with the up and down keys.")))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._desk.apply(edits.step_threshold, 1 if event.key() == Qt.Key.Key_Up else -1)
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.text() == self._shown:
            self._desk.apply(edits.change, what_if=False)  # as any other threshold would
        super().keyPressEvent(event)


class HistogramPane(PlotPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "histogram")
        self.plot.setAccessibleDescription(
            tr("Drag or click to set the threshold. Arrow keys step it, Shift and drag lists rows, the wheel zooms.")
        )

    def tools(self) -> list[QWidget]:
        self._options = menu_button(tr("Options"), partial(offer_histogram_options, self.desk), "quiet")
        return [self._options]

    def arrange(self, top: QLayout, body: QLayout) -> None:
        self._sentence, self._hint, self._box = ShortLabel(), ShortLabel("muted"), _ThresholdBox(self.desk)
        self._pick = menu_button(tr("Pick a threshold…"), partial(offer_rules, self.desk))
        self._controls = framed(across(self._sentence, self._box, self._pick, None, self._hint))
        invitation = ShortLabel("muted")
        invitation.setText(tr("With a score for each row, you can drag a threshold here."))
        self._invitation = framed(across(button(tr("Open a file…"), self.services.opener.browse), invitation, None))
        self.as_card(down(top, body, self._controls, self._invitation, grow=body))

    def draw(self, evaluation: Evaluation) -> None:
        scored = SCORED.covers(evaluation)
        rule = evaluation.workspace.rule
        self._controls.setVisible(scored)
        self._options.setVisible(scored)
        self._invitation.setVisible(not scored)
        self._pick.setVisible(TWO_CLASS.covers(evaluation))
        self._pick.setText(rule_name(rule, evaluation) if rule else tr("Pick a threshold…"))
        self._box.present(threshold_shown(evaluation))
        for control in (self._box, self._pick):
            control.setEnabled(evaluation.workspace.test_set is None)
        if TWO_CLASS.covers(evaluation):
            name = short(class_names(evaluation)[0], 24)
            self._sentence.setText(tr("“{label}” when score {sign}", label=name, sign=comparison_sign(evaluation)))
        else:
            self._sentence.setText(tr("Set aside for review below"))
        hint = tr("Drag the line") if evaluation.workspace.threshold is None and not rule else ""
        if evaluation.against_rest:  # which is why its precision and recall are not those of the Classes tab
            hint = tr("Judged by its own score, and not by which class scores highest.")
        self._hint.setText(tr("Drag the line to return to the data") if evaluation.what_if else hint)
        super().draw(evaluation)
