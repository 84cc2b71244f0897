"""Settling a threshold: rules, costs, another prevalence and a test set."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from evaldesk.core.confusion import Cells
from evaldesk.core.picks import FLOORS, GUARANTEED, Rule
from evaldesk.core.terms import prevalence_before_sampling
from evaldesk.errors import InputError
from evaldesk.gui.pane import Pane
from evaldesk.gui.plot_pane import PlotPane
from evaldesk.gui.services import Services
from evaldesk.gui.table_pane import TablePane
from evaldesk.gui.theme import GAP, MARGIN
from evaldesk.gui.widgets import Field, Pages, across, button, checkbox, down, label, scrolling, tip
from evaldesk.load.counts import parse_count, parse_number
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present import decision, numbers
from evaldesk.present.names import CELL_NICKNAMES
from evaldesk.present.table import Table
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.settings import within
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


def _two_classes(now: Evaluation) -> None:
    if not now.binary:
        raise InputError(msg("This judges one class against the rest. Choose a positive class first."))


def _with_term(name: str, parse: Callable[[str], object]) -> Callable[[Evaluation, str], Workspace]:
    return lambda now, text: edits.change_terms(now, **{name: parse(text) if text.strip() else None})


def _present_population(field: Field, now: Evaluation) -> None:
    field.present(numbers.count(now.terms.population) if now.terms.population else "")
    field.setPlaceholderText(numbers.count(now.matrix.total))


def _with_floor(now: Evaluation, text: str) -> Workspace:
    return edits.set_targets(now, floor=within(tr("Target"), parse_number(text), 0, 1))


def _with_top(now: Evaluation, text: str) -> Workspace:
    return edits.set_targets(now, top=parse_count(text))


class RulesPage(TablePane):
    def __init__(self, services: Services) -> None:
        apply = services.desk.apply
        self.floor = Field(tr("Target"), partial(apply, _with_floor), 56)
        self.guarantee = checkbox(tr("Guarantee"), lambda on: apply(edits.set_targets, guarantee=on))
        self.guarantee.setToolTip(
            tip(tr("The exact lower confidence bound of recall or specificity must reach the target."))
        )
        self.top = Field(tr("Flag at most"), partial(apply, _with_top), 96)
        self.population = Field(tr("Rows in use"), partial(apply, _with_term("population", parse_count)), 104)
        self.population.setToolTip(tip(tr("The rows that the limit and the cost are for, such as one day's.")))
        self.beta = Field("β", lambda text: apply(_with_term("beta", parse_number), text.strip() or "2"), 44)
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
        self.desk.apply(edits.set_rule, decision.usual_rules(self.desk.now)[row])

    def table(self, now: Evaluation) -> Table:
        used, rules = now.workspace.rule, decision.usual_rules(now)
        self.floor.present(numbers.shortest(used.target if used and used.key in FLOORS else now.view.floor))
        self.guarantee.setChecked(used.guarantee if used and used.key in GUARANTEED else now.view.guarantee)
        self.top.present(numbers.count(rules[-1].target))
        _present_population(self.population, now)
        self.beta.present(numbers.shortest(now.terms.beta))
        self.view.marked_row = rules.index(used) if used in rules else None
        table = decision.picks_table(now, self.wait_for)
        hint = tr("Click a rule to use it. “Held out” is what to expect on new rows.")
        return replace(table, notes=(paragraph(decision.pick_sentences(now)[1:][::-1]) or hint, *table.notes))


def _with_cost(now: Evaluation, cell: str, text: str) -> Workspace:
    costs = (now.terms.costs or Cells(0.0, 0.0, 0.0, 0.0))._replace(
        **{cell: parse_number(text) if text.strip() else 0.0}
    )
    return edits.change_terms(now, costs=costs if any(costs) else None)


class CostsPage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        names = {cell: f"{cell.upper()} · {CELL_NICKNAMES[cell]}" for cell in Cells._fields}
        self.fields = {
            cell: Field(name, partial(self.desk.apply, _with_cost, cell), 60, "0") for cell, name in names.items()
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

    def draw(self, now: Evaluation) -> None:
        _two_classes(now)
        for cell, field in self.fields.items():
            cost = getattr(now.terms.costs, cell, 0)
            field.present(numbers.shortest(cost) if cost else "")
        self._said.setText(
            paragraph(decision.cost_sentences(now)) or tr("Give each outcome its cost. A gain is a negative cost.")
        )
        self._curve.setVisible(now.terms.costs is not None)
        self._cheapest.setEnabled(now.terms.costs is not None and now.sweep is not None)


def _with_sampling(now: Evaluation, text: str) -> Workspace:
    cells, one_in = now.matrix.cells, within(tr("Negatives kept: 1 in"), parse_number(text), 1, 1e9)
    if not (cells.positives and cells.negatives):
        raise InputError(msg("Restating it at another prevalence needs rows of both classes."))
    return edits.change_terms(now, prevalence=prevalence_before_sampling(cells.positives, cells.negatives, one_in))


class PrevalencePage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        apply, names = self.desk.apply, (tr("Share of positives in use"), tr("Negatives kept: 1 in"), tr("Rows in use"))
        self.prevalence = Field(names[0], partial(apply, _with_term("prevalence", parse_number)), 100)
        self.sampling = Field(names[1], partial(apply, _with_sampling), 100)
        self.population = Field(names[2], partial(apply, _with_term("population", parse_count)), 100)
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

    def draw(self, now: Evaluation) -> None:
        _two_classes(now)
        cells, share = now.matrix.cells, now.terms.prevalence
        self.prevalence.present("" if share is None else numbers.exact_percent(share))
        self.prevalence.setPlaceholderText(numbers.percent(cells.positives / cells.total) if cells.total else "")
        one_in = cells.positives * (1 - share) / (share * cells.negatives) if share and cells.negatives else 0
        self.sampling.setPlaceholderText(f"{one_in:.4g}" if one_in >= 1 else "")
        _present_population(self.population, now)
        self._said.setText(paragraph(decision.restated_sentences(now)))
        self._said.setVisible(share is not None)


class TestSetPage(TablePane):
    def __init__(self, services: Services) -> None:
        self._remove = button(
            tr("Remove the test set"), partial(services.desk.apply, edits.change, test_set=None), "link"
        )
        super().__init__(
            services, "test", button(tr("Apply to a test set…"), services.opener.browse_test_set), self._remove
        )

    def table(self, now: Evaluation) -> Table:
        self._remove.setVisible(now.test is not None)
        if now.test is None:
            raise InputError(msg("Lock this threshold, and judge it on a second file that has the same columns."))
        return super().table(now)


class DecideTab(Pages):
    def __init__(self, services: Services) -> None:
        names = (tr("Rules"), tr("Costs"), tr("Prevalence"), tr("Test set"))
        pages = (partial(page, services) for page in (RulesPage, CostsPage, PrevalencePage, TestSetPage))
        super().__init__(list(zip(names, pages, strict=True)))
        self.turn_to(0)
