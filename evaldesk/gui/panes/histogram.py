"""The histogram, with the box in which the threshold is typed."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.second_line import offer_review_rules, second_line_box
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import SteppedField, button, entry, menu_button
from evaldesk.gui.widgets.layouts import Backdrop, across, down
from evaldesk.gui.widgets.text import ShortLabel, tip
from evaldesk.load.counts import parse_number
from evaldesk.messages import tr
from evaldesk.present.figures.score_axis import can_use_logit
from evaldesk.present.scopes import (
    BAND,
    MANY_LABELS,
    MONEY,
    SCORED,
    TWO_CLASS,
    TWO_CLASS_COUNTS,
    TWO_CLASS_SCORES,
    WITH_A_LINE,
    WITH_RULES,
)
from evaldesk.present.tables.picks import usual_rules
from evaldesk.present.text.labels import shared_threshold
from evaldesk.present.text.names import class_names, comparison_sign, review_shown, rule_name, short, threshold_shown
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_BOX_WIDTH = 110
_LEAST_RULE_WIDTH = 64
_NEAR_AN_END = 0.04
_BIN_COUNTS = (10, 20, 50, 100, 200)


def picture_for(evaluation: Evaluation) -> str:
    """The figure that stands in the histogram's place."""
    if MANY_LABELS.covers(evaluation):
        return "labels"
    return "people" if TWO_CLASS_COUNTS.covers(evaluation) else "histogram"


def offer_histogram_options(desk: Desk, menu: QMenu) -> None:
    evaluation = desk.evaluation
    view = evaluation.view
    change = partial(desk.apply, edits.change_view)
    if MONEY.covers(evaluation):
        entry(menu, tr("In money instead of rows"), partial(change, in_money=not view.in_money), checked=view.in_money)
    entry(menu, tr("Overlaid instead of mirrored"), partial(change, overlaid=not view.overlaid), checked=view.overlaid)
    entry(menu, tr("Log counts"), partial(change, log_counts=not view.log_counts), checked=view.log_counts)
    entry(
        menu,
        tr("Logit axis, for scores piled at 0 and 1"),
        partial(change, logit_axis=not view.logit_axis, zooms=()),
        checked=view.logit_axis,
        enabled=SCORED.covers(evaluation) and can_use_logit(evaluation),
    )
    menu.addSeparator()
    scales = {
        "auto": tr("One scale, fitted to the mistakes"),
        "shared": tr("One scale, with every bar whole"),
        "magnified": tr("Magnify a small class"),
        "per-class": tr("Shares of each class"),
    }
    for scale, name in scales.items():
        entry(menu, name, partial(change, scale=scale), checked=view.scale == scale, enabled=not view.log_counts)
    menu.addSeparator()
    bins = menu.addMenu(tr("Number of bars"))
    entry(bins, tr("Automatic"), partial(change, bins=None), checked=view.bins is None)
    for count in _BIN_COUNTS:
        entry(bins, str(count), partial(change, bins=count), checked=view.bins == count)
    entry(menu, tr("Reset zoom"), partial(change, zooms=()), enabled=bool(view.zooms))


def offer_rules(desk: Desk, menu: QMenu) -> None:
    evaluation = desk.evaluation
    for rule in usual_rules(evaluation):
        use = partial(desk.apply, edits.set_rule, rule)
        entry(menu, rule_name(rule, evaluation), use, checked=evaluation.workspace.rule == rule)


def _with_typed_threshold(evaluation: Evaluation, text: str) -> Workspace:
    return edits.set_threshold(evaluation, parse_number(text) if text.strip() else None)


def _threshold_caption(evaluation: Evaluation) -> str:
    """The words before the box, which say what the threshold does."""
    if MANY_LABELS.covers(evaluation):
        return tr("Every label when score {sign}", sign=comparison_sign(evaluation))
    if not TWO_CLASS.covers(evaluation):
        return tr("Set aside for review below")
    positive = short(class_names(evaluation)[0], 24)
    if evaluation.review is not None:
        return f"{tr('“{name}”', name=short(positive, 12))} {comparison_sign(evaluation)}"
    return tr("“{label}” when score {sign}", label=positive, sign=comparison_sign(evaluation))


def _hint(evaluation: Evaluation) -> str:
    if MANY_LABELS.covers(evaluation):
        own = len(evaluation.workspace.label_lines)
        return tr("Labels with a threshold of their own: {count}", count=own) if own else ""
    if evaluation.review is not None:  # its controls need the room
        return ""
    if evaluation.what_if:
        return tr("Drag the line to return to the data")
    if evaluation.against_rest:  # which is why its precision and recall are not those of the Classes tab
        return tr("Judged by its own score, and not by which class scores highest.")
    if evaluation.workspace.threshold is None and not evaluation.workspace.rule:
        return tr("Drag the line")
    return ""


def _line_is_in_a_pile(evaluation: Evaluation) -> bool:
    """So near to 0 or 1 that only the logit axis has room for what lies past it."""
    if not TWO_CLASS_SCORES.covers(evaluation) or evaluation.view.logit_axis or not can_use_logit(evaluation):
        return False
    return 0 < min(evaluation.threshold, 1 - evaluation.threshold) < _NEAR_AN_END


class _ThresholdBox(SteppedField):
    def __init__(self, desk: Desk) -> None:
        typed, step = partial(desk.apply, _with_typed_threshold), partial(desk.apply, edits.step_threshold)
        super().__init__(tr("Threshold"), typed, step, _BOX_WIDTH)
        self._desk = desk
        self.setObjectName("threshold_box")
        self.setToolTip(tip(tr("Type a threshold, or step through the scores with the up and down keys.")))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.edited:
            self._desk.apply(edits.change, what_if=False)  # entering any threshold, even this one, ends a what-if
        super().keyPressEvent(event)


class HistogramPane(PlotPane):
    def __init__(self, services: Services) -> None:
        super().__init__(services, "histogram")
        self.plot.setAccessibleDescription(
            tr("Drag or click to set the threshold. Arrow keys step it, Shift and drag lists rows, the wheel zooms.")
        )
        self.plot.group_clicked.connect(self._open_label)

    def _open_label(self, place: int) -> None:
        if place >= 0:
            self.desk.apply(edits.set_positive, self.desk.evaluation.loaded.label_names[place])

    def tools(self) -> list[QWidget]:
        options = menu_button(tr("Options"), partial(offer_histogram_options, self.desk), "quiet")
        self.show_when(SCORED.covers, options)
        return [options]

    def arrange(self, top: QLayout, body: QLayout) -> None:
        self._caption = ShortLabel()
        self._box = _ThresholdBox(self.desk)
        self._pick = menu_button(tr("Pick a threshold…"), partial(offer_rules, self.desk))
        self._hint = ShortLabel("muted")
        spread = button(
            tr("Spread the scores"), partial(self.desk.apply, edits.change_view, logit_axis=True, zooms=()), "link"
        )
        self.show_when(_line_is_in_a_pile, spread)
        self._review_caption = ShortLabel()
        self._review_box = second_line_box(self.desk)
        self._review_pick = menu_button(tr("Rule…"), partial(offer_review_rules, self.desk))
        self._add = button(tr("Add a second line"), partial(self.desk.apply, edits.add_review), "link")
        self._add.setToolTip(tip(tr("The rows between the two lines go to review.")))
        self._remove = button(tr("Remove the second line"), partial(self.desk.apply, edits.remove_review), icon="close")
        second = (self._review_caption, self._review_box, self._review_pick, self._remove)
        self.show_when(BAND.covers, *second)
        for control in second:
            control.hide()  # or the window would open wide enough for the controls of one line and of two
        self.show_when(lambda evaluation: TWO_CLASS_SCORES.covers(evaluation) and not evaluation.has_band, self._add)
        row = across(self._caption, self._box, self._pick, self._add, *second, None, self._hint, spread, spacing=6)
        controls = Backdrop(row)
        self.show_when(WITH_A_LINE.covers, controls)
        self.show_when(WITH_RULES.covers, self._pick)
        self.as_card(down(top, body, controls, grow=body))

    def draw(self, evaluation: Evaluation) -> None:
        self.plot.name = picture_for(evaluation)
        rule = evaluation.workspace.rule
        locked = evaluation.workspace.test_set is not None
        self._caption.setText(_threshold_caption(evaluation))
        self._present_lines(evaluation)
        has_band = evaluation.review is not None
        unruled = tr("Rule…") if has_band else tr("Pick a threshold…")
        self._pick.setText(rule_name(rule, evaluation) if rule else unruled)
        if has_band:
            review_rule = evaluation.workspace.review_rule
            self._review_caption.setText(tr("else review {sign}", sign=comparison_sign(evaluation)))
            self._review_pick.setText(rule_name(review_rule, evaluation) if review_rule else unruled)
        self._box.setFixedWidth(self._review_box.width() if has_band else _BOX_WIDTH)
        for rules in (self._pick, self._review_pick):  # two long rules must not widen the window
            rules.setMinimumWidth(_LEAST_RULE_WIDTH if has_band else 0)
        for control in (self._box, self._pick, self._add, self._review_box, self._review_pick, self._remove):
            control.setEnabled(not locked)
        self._hint.setText(_hint(evaluation))
        super().draw(evaluation)

    def follow(self, evaluation: Evaluation) -> None:
        self._present_lines(evaluation)
        super().follow(evaluation)

    def _present_lines(self, evaluation: Evaluation) -> None:
        shown = shared_threshold(evaluation) if MANY_LABELS.covers(evaluation) else threshold_shown(evaluation)
        self._box.present(shown)
        if evaluation.review is not None:
            self._review_box.present(review_shown(evaluation))
