"""The box in which the second line is typed, and the rules that can place it."""

from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.core.thresholds.picks import Rule
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.controls import SteppedField, entry
from evaldesk.gui.widgets.text import tip
from evaldesk.messages import tr
from evaldesk.present.tables.picks import review_rules
from evaldesk.present.text.names import rule_name
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options.policy import line_setting
from evaldesk.workspace.state import Workspace


def _with_typed_line(evaluation: Evaluation, text: str) -> Workspace:
    if not text.strip():
        return edits.remove_review(evaluation)
    setting = line_setting(text)
    if isinstance(setting, Rule):
        return edits.set_review_rule(evaluation, setting)
    return edits.type_review(evaluation, setting)


def offer_review_rules(desk: Desk, menu: QMenu) -> None:
    evaluation = desk.evaluation
    used = evaluation.workspace.review_rule
    for rule in review_rules(evaluation):
        entry(menu, rule_name(rule, evaluation), partial(desk.apply, edits.set_review_rule, rule), checked=rule == used)
    if evaluation.terms.costs:
        entry(menu, tr("The cheapest pair of lines"), partial(desk.apply, edits.use_cheapest_band))
    parent = menu.parentWidget()
    assert parent
    title, start = tr("Rule for the second line"), (used or Rule("recall", 0.98)).in_full
    entry(
        menu,
        tr("Another rule…"),
        partial(ask_text, parent.window(), title, start, partial(desk.apply, _with_typed_line)),
    )


def second_line_box(desk: Desk) -> SteppedField:
    typed, step = partial(desk.apply, _with_typed_line), partial(desk.apply, edits.step_review)
    box = SteppedField(tr("Second line"), typed, step, width=84)
    box.setObjectName("review_box")
    box.setToolTip(tip(tr("Type the second line, or step through the scores with the up and down keys.")))
    return box
