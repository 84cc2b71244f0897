"""The rules that pick a threshold, each with what it gives."""

from dataclasses import replace
from functools import partial

from evaldesk.core.thresholds.picks import FLOORS, GUARANTEED
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.tabs.decide.fields import PopulationField
from evaldesk.gui.widgets.controls import TextField, checkbox
from evaldesk.gui.widgets.text import label, tip
from evaldesk.load.counts import parse_count, parse_number
from evaldesk.messages import paragraph, tr
from evaldesk.present.serving import gathered
from evaldesk.present.tables import picks
from evaldesk.present.tables.description import Cell, ResultTable
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import guarantee_sentence, nearly_sentence
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.ranges import within
from evaldesk.workspace.state import Workspace


def _with_floor(evaluation: Evaluation, text: str) -> Workspace:
    return edits.set_targets(evaluation, floor=within(tr("Target"), parse_number(text), 0, 1))


def _with_top(evaluation: Evaluation, text: str) -> Workspace:
    return edits.set_targets(evaluation, top=parse_count(text))


def _with_beta(evaluation: Evaluation, text: str) -> Workspace:
    return edits.change_terms(evaluation, beta=parse_number(text.strip() or "2"))


class RulesPage(TablePane):
    def __init__(self, services: Services) -> None:
        apply = services.desk.apply
        self.floor = TextField(tr("Target"), partial(apply, _with_floor), width=56)
        self.guarantee = checkbox(tr("Guarantee"), lambda on: apply(edits.set_targets, guarantee=on))
        self.guarantee.setToolTip(
            tip(tr("The exact lower confidence bound of recall or specificity must reach the target."))
        )
        self.top = TextField(tr("Flag at most"), partial(apply, _with_top), width=96)
        self.population = PopulationField(services.desk, width=104)
        self.population.setToolTip(tip(tr("The rows that the limit and the cost are for, such as one day's.")))
        self.beta = TextField("β", partial(apply, _with_beta), width=44)
        target = (label(tr("Target")), self.floor, self.guarantee)
        limit = (label(tr("Flag at most")), self.top, label("/"), self.population)
        super().__init__(services, "picks", *target, None, *limit, None, label("β"), self.beta, chosen=self._use)

    def _use(self, row: int, _: int) -> None:
        self.desk.apply(edits.set_rule, picks.usual_rules(self.desk.evaluation)[row])

    def draw(self, evaluation: Evaluation) -> None:
        used = evaluation.workspace.rule
        rules = picks.usual_rules(evaluation)
        limit_rule = rules[-1]
        self.floor.present(numbers.shortest(used.target if used and used.key in FLOORS else evaluation.view.floor))
        self.guarantee.setChecked(used.guarantee if used and used.key in GUARANTEED else evaluation.view.guarantee)
        self.top.present(numbers.count(limit_rule.target))
        self.population.draw(evaluation)
        self.beta.present(numbers.shortest(evaluation.terms.beta))
        self.view.marked_row = rules.index(used) if used in rules else None
        super().draw(evaluation)

    def table(self, evaluation: Evaluation) -> ResultTable:
        table = picks.picks_table(evaluation, partial(self.until_pending, then=[Cell("…", color="muted")]))
        about_rule = paragraph(gathered(evaluation, guarantee_sentence, nearly_sentence))
        hint = tr("Click a rule to use it. “Held out” is what to expect on new rows.")
        return replace(table, notes=(about_rule or hint, *table.notes))
