"""The fields that set each rule's target, which stand beside its name."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from evaldesk.core.thresholds.picks import FLOORS, GUARANTEED, Rule
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.tabs.decide.fields import PopulationField
from evaldesk.gui.widgets.controls import TextField, checkbox
from evaldesk.gui.widgets.layouts import Item, across
from evaldesk.gui.widgets.text import label, tip
from evaldesk.gui.widgets.theme import SMALL
from evaldesk.load.counts import parse_count, parse_number, parse_share
from evaldesk.messages import tr
from evaldesk.present.tables.picks import usual_rules
from evaldesk.present.text import numbers
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import target_text
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


def _offered(evaluation: Evaluation, key: str) -> Rule:
    return next(rule for rule in usual_rules(evaluation) if rule.key == key)


def _with_floor(evaluation: Evaluation, key: str, text: str) -> Workspace:
    return edits.set_target(evaluation, replace(_offered(evaluation, key), target=parse_share(text)))


def _with_guarantee(evaluation: Evaluation, key: str, guarantee: bool) -> Workspace:
    return edits.set_target(evaluation, replace(_offered(evaluation, key), guarantee=guarantee))


def _with_limit(evaluation: Evaluation, text: str) -> Workspace:
    return edits.set_target(evaluation, Rule("top", parse_count(text)))


def _with_beta(evaluation: Evaluation, text: str) -> Workspace:
    return edits.change_terms(evaluation, beta=parse_number(text.strip() or "2"))


class RuleInputs(QFrame):
    def __init__(self, *items: Item) -> None:
        super().__init__()
        self.setProperty("role", "inline")
        self.setLayout(across(*items, spacing=SMALL))

    def lead(self, rule: Rule, evaluation: Evaluation) -> str:
        """As much of the rule's name as stands before the fields."""
        raise NotImplementedError

    def draw(self, rule: Rule, evaluation: Evaluation) -> None:
        raise NotImplementedError


class _Beta(RuleInputs):
    def __init__(self, desk: Desk) -> None:
        self.beta = TextField("β", partial(desk.apply, _with_beta), width=40)
        super().__init__(self.beta)

    def lead(self, rule: Rule, evaluation: Evaluation) -> str:
        return tr("Best {metric}", metric="Fβ") + ", β ="

    def draw(self, rule: Rule, evaluation: Evaluation) -> None:
        self.beta.present(numbers.shortest(evaluation.terms.beta))


class _Floor(RuleInputs):
    def __init__(self, desk: Desk, key: str) -> None:
        self.target = TextField(tr("Target"), partial(desk.apply, _with_floor, key), width=44)
        self.guarantee = checkbox(tr("Guarantee"), partial(desk.apply, _with_guarantee, key))
        self.guarantee.setToolTip(tip(tr("The exact lower confidence bound must reach the target.")))
        super().__init__(self.target, self.guarantee)

    def lead(self, rule: Rule, evaluation: Evaluation) -> str:
        return f"{metric_name(rule.key, evaluation)} ≥"

    def draw(self, rule: Rule, evaluation: Evaluation) -> None:
        self.target.present(target_text(rule, evaluation))
        self.guarantee.setChecked(rule.guarantee)
        self.guarantee.setVisible(rule.key in GUARANTEED and not evaluation.is_sampled)


class _Limit(RuleInputs):
    def __init__(self, desk: Desk) -> None:
        self.limit = TextField(tr("Flag at most"), partial(desk.apply, _with_limit), width=60)
        self.population = PopulationField(desk, width=72)
        self.population.setToolTip(tip(tr("The rows that the limit and the cost are for, such as one day's.")))
        super().__init__(self.limit, label("/", "muted"), self.population)

    def lead(self, rule: Rule, evaluation: Evaluation) -> str:
        return tr("Flag at most")

    def draw(self, rule: Rule, evaluation: Evaluation) -> None:
        self.limit.present(numbers.count(rule.target))
        self.population.draw(evaluation)


def inputs_by_rule(desk: Desk) -> dict[str, RuleInputs]:
    return {"fbeta": _Beta(desk), **{key: _Floor(desk, key) for key in FLOORS}, "top": _Limit(desk)}
