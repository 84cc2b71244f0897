"""Settling a threshold: rules, costs, another prevalence and a test set."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.terms import prevalence_before_sampling
from evaldesk.core.thresholds.picks import FLOORS, GUARANTEED, Rule
from evaldesk.errors import InputError
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import TextField, button, checkbox
from evaldesk.gui.widgets.layouts import across, down, scrolling
from evaldesk.gui.widgets.side_pages import SidePages
from evaldesk.gui.widgets.text import label, tip
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.load.counts import parse_count, parse_number
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present.scopes import ANY, SCORED, TEST_SET
from evaldesk.present.serving import gathered
from evaldesk.present.tables import picks
from evaldesk.present.tables.description import Cell, ResultTable
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import cost_sentences, guarantee_sentence, nearly_sentence, restated_sentence
from evaldesk.present.text.names import CELL_NICKNAMES
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation, TwoClass
from evaldesk.workspace.ranges import within
from evaldesk.workspace.state import Workspace


def _form(*rows: tuple[str, QWidget], columns: int = 1) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(GAP)
    grid.setVerticalSpacing(GAP // 2)
    for place, (name, field) in enumerate(rows):
        row, column = divmod(place, columns)
        grid.addWidget(label(name), row, 2 * column)
        grid.addWidget(field, row, 2 * column + 1)
    grid.setColumnStretch(2 * columns, 1)
    return grid


_NEEDS_TWO_CLASSES = ANY.of_kind(
    TwoClass, msg("This judges one class against the rest. Choose a positive class first.")
)


def _with_term(name: str, parse: Callable[[str], object]) -> Callable[[Evaluation, str], Workspace]:
    return lambda evaluation, text: edits.change_terms(evaluation, **{name: parse(text) if text.strip() else None})


def _present_population(field: TextField, evaluation: Evaluation) -> None:
    field.present(numbers.count(evaluation.terms.population) if evaluation.terms.population else "")
    field.setPlaceholderText(numbers.count(evaluation.matrix.total))


def _with_floor(evaluation: Evaluation, text: str) -> Workspace:
    return edits.set_targets(evaluation, floor=within(tr("Target"), parse_number(text), 0, 1))


def _with_top(evaluation: Evaluation, text: str) -> Workspace:
    return edits.set_targets(evaluation, top=parse_count(text))


class RulesPage(TablePane):
    def __init__(self, services: Services) -> None:
        apply = services.desk.apply
        self.floor = TextField(tr("Target"), partial(apply, _with_floor), 56)
        self.guarantee = checkbox(tr("Guarantee"), lambda on: apply(edits.set_targets, guarantee=on))
        self.guarantee.setToolTip(
            tip(tr("The exact lower confidence bound of recall or specificity must reach the target."))
        )
        self.top = TextField(tr("Flag at most"), partial(apply, _with_top), 96)
        self.population = TextField(tr("Rows in use"), partial(apply, _with_term("population", parse_count)), 104)
        self.population.setToolTip(tip(tr("The rows that the limit and the cost are for, such as one day's.")))
        self.beta = TextField("β", lambda text: apply(_with_term("beta", parse_number), text.strip() or "2"), 44)
        tools = (
            label(tr("Target")),
            self.floor,
            self.guarantee,
            None,
            label(tr("Flag at most")),
            self.top,
            label("/"),
            self.population,
            None,
        )
        super().__init__(services, "picks", *tools, label("β"), self.beta, chosen=lambda row, _: self._use(row))

    def _use(self, row: int) -> None:
        self.desk.apply(edits.set_rule, picks.usual_rules(self.desk.evaluation)[row])

    def table(self, evaluation: Evaluation) -> ResultTable:
        used, rules = evaluation.workspace.rule, picks.usual_rules(evaluation)
        self.floor.present(numbers.shortest(used.target if used and used.key in FLOORS else evaluation.view.floor))
        self.guarantee.setChecked(used.guarantee if used and used.key in GUARANTEED else evaluation.view.guarantee)
        self.top.present(numbers.count(rules[-1].target))
        _present_population(self.population, evaluation)
        self.beta.present(numbers.shortest(evaluation.terms.beta))
        self.view.marked_row = rules.index(used) if used in rules else None
        table = picks.picks_table(evaluation, partial(self.until_pending, then=[Cell("…", color="muted")]))
        hint = tr("Click a rule to use it. “Held out” is what to expect on new rows.")
        return replace(
            table, notes=(paragraph(gathered(evaluation, guarantee_sentence, nearly_sentence)) or hint, *table.notes)
        )


def _with_cost(evaluation: Evaluation, cell: str, text: str) -> Workspace:
    costs = (evaluation.terms.costs or Cells(0.0, 0.0, 0.0, 0.0))._replace(
        **{cell: parse_number(text) if text.strip() else 0.0}
    )
    return edits.change_terms(evaluation, costs=costs if any(costs) else None)


class CostsPage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        names = {cell: f"{cell.upper()} · {CELL_NICKNAMES[cell]}" for cell in Cells._fields}
        self.fields = {
            cell: TextField(name, partial(self.desk.apply, _with_cost, cell), 60, "0") for cell, name in names.items()
        }
        self._said = label(wrap=True)
        self._cheapest = button(
            tr("Use the cheapest threshold"), partial(self.desk.apply, edits.set_rule, Rule("cost"))
        )
        self._curve = PlotPane(services, "cost")
        form = _form(*((names[cell], field) for cell, field in self.fields.items()), columns=2)
        side = scrolling(down(form, self._said, across(self._cheapest, None), None, spacing=GAP))
        side.setMinimumWidth(form.sizeHint().width() + MARGIN)
        self.setLayout(self.replaceable(across(side, self._curve, grow=self._curve)))

    def draw(self, evaluation: Evaluation) -> None:
        _NEEDS_TWO_CLASSES.admit(evaluation)
        for cell, field in self.fields.items():
            cost = getattr(evaluation.terms.costs, cell, 0)
            field.present(numbers.shortest(cost) if cost else "")
        self._said.setText(
            paragraph(cost_sentences(evaluation)) or tr("Give each outcome its cost. A gain is a negative cost.")
        )
        self._curve.setVisible(evaluation.terms.costs is not None)
        self._cheapest.setEnabled(evaluation.terms.costs is not None and SCORED.covers(evaluation))


def _with_sampling(evaluation: Evaluation, text: str) -> Workspace:
    cells, one_in = evaluation.matrix.cells, within(tr("Negatives kept: 1 in"), parse_number(text), 1, 1e9)
    if not (cells.positives and cells.negatives):
        raise InputError(msg("Restating it at another prevalence needs rows of both classes."))
    return edits.change_terms(
        evaluation, prevalence=prevalence_before_sampling(cells.positives, cells.negatives, one_in)
    )


class PrevalencePage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        apply, names = self.desk.apply, (tr("Share of positives in use"), tr("Negatives kept: 1 in"), tr("Rows in use"))
        self.prevalence = TextField(names[0], partial(apply, _with_term("prevalence", parse_number)), 100)
        self.sampling = TextField(names[1], partial(apply, _with_sampling), 100)
        self.population = TextField(names[2], partial(apply, _with_term("population", parse_count)), 100)
        self._said = label(wrap=True)
        form = _form(*zip(names, (self.prevalence, self.sampling, self.population), strict=True))
        about = tr(
            "Precision, F1, MCC, costs, curves and picks depend on how common the positive class is. Give its share "
            "where the model will be used (such as 1%), or say how the negatives were sampled. "
            "The intervals still reflect the rows that were observed."
        )
        self.setLayout(
            self.replaceable(
                down(scrolling(down(form, self._said, label(about, "muted", wrap=True), None, spacing=GAP)))
            )
        )

    def draw(self, evaluation: Evaluation) -> None:
        _NEEDS_TWO_CLASSES.admit(evaluation)
        cells, share = evaluation.matrix.cells, evaluation.terms.prevalence
        self.prevalence.present("" if share is None else numbers.exact_percent(share))
        self.prevalence.setPlaceholderText(numbers.percent(cells.positives / cells.total) if cells.total else "")
        one_in = cells.positives * (1 - share) / (share * cells.negatives) if share and cells.negatives else 0
        self.sampling.setPlaceholderText(f"{one_in:.4g}" if one_in >= 1 else "")
        _present_population(self.population, evaluation)
        self._said.setText(paragraph(restated_sentence(evaluation)))
        self._said.setVisible(share is not None)


class TestSetPage(TablePane):
    def __init__(self, services: Services) -> None:
        self._remove = button(
            tr("Remove the test set"), partial(services.desk.apply, edits.change, test_set=None), "link"
        )
        super().__init__(
            services, "test", button(tr("Apply to a test set…"), services.opener.browse_test_set), self._remove
        )

    def table(self, evaluation: Evaluation) -> ResultTable:
        self._remove.setVisible(TEST_SET.covers(evaluation))
        if not TEST_SET.covers(evaluation):
            raise InputError(msg("Lock this threshold, and judge it on a second file that has the same columns."))
        return super().table(evaluation)


class DecideTab(SidePages):
    def __init__(self, services: Services) -> None:
        names = (tr("Rules"), tr("Costs"), tr("Prevalence"), tr("Test set"))
        pages = (partial(page, services) for page in (RulesPage, CostsPage, PrevalencePage, TestSetPage))
        super().__init__(list(zip(names, pages, strict=True)))
        self.turn_to(0)
