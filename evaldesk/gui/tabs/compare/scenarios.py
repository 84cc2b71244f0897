"""The pinned scenarios, side by side."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.errors import InputError
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.closing_header import CROSS_WIDTH, ClosingHeader
from evaldesk.gui.widgets.controls import TextField, button, entry, menu_button
from evaldesk.gui.widgets.text import literal
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import SCENARIOS
from evaldesk.present.tables.description import Cell, ResultTable
from evaldesk.present.tables.scenarios import FIRST_PINNED_COLUMN, scenarios_table
from evaldesk.present.text.names import scenario_name, short
from evaldesk.workspace import edits
from evaldesk.workspace.edits import scenarios
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.scenarios import baseline_of
from evaldesk.workspace.state import Workspace

_WIDEST_NAME = 220  # pixels
_LONGEST_ORIGIN = 17  # characters; or that one row would set the width of every column


def _pinned(evaluation: Evaluation, name: str) -> Workspace:
    return scenarios.pin(evaluation, name.strip() or scenario_name(evaluation))


class ScenariosPage(TablePane):
    def __init__(self, services: Services) -> None:
        self.name = TextField(tr("Name of the scenario"), lambda _: None, width=170)
        self.name.editingFinished.disconnect()  # the name stays in the field until it is pinned
        self.name.returnPressed.connect(self.pin)
        self._arrange = menu_button(tr("Arrange"), self._offer)
        tools = (self.name, button(tr("Pin"), self.pin), self._arrange)
        super().__init__(services, "scenarios", *tools, chosen=lambda _, column: self._column_chosen(column))
        self.header = ClosingHeader(FIRST_PINNED_COLUMN, self.view)
        self.header.sectionClicked.connect(self._column_chosen)
        self.header.close_wanted.connect(lambda column: self.desk.apply(scenarios.remove, column - FIRST_PINNED_COLUMN))
        self.view.setHorizontalHeader(self.header)
        self.view.copy_in_full = partial(services.exporter.copy_table, "scenarios")
        self.view.marked_column = FIRST_PINNED_COLUMN - 1
        self.show_when(SCENARIOS.covers, self._arrange)

    def pin(self) -> None:
        self.desk.apply(_pinned, self.name.text())
        self.name.clear()

    def _column_chosen(self, column: int) -> None:
        if column >= FIRST_PINNED_COLUMN:
            self._restore(column - FIRST_PINNED_COLUMN)

    def _restore(self, index: int) -> None:
        def without_file(error: InputError) -> None:
            self.desk.apply(scenarios.restore_counts, index)
            self.desk.refused.emit(error)

        self.desk.apply(scenarios.restore, index, failed=without_file)

    def _offer(self, menu: QMenu) -> None:
        apply = self.desk.apply
        workspace = self.desk.evaluation.workspace
        kept = workspace.scenarios
        for index, scenario in enumerate(kept):
            submenu = menu.addMenu(literal(scenario.name))
            entry(submenu, tr("Restore"), partial(self._restore, index))
            make_baseline = partial(apply, edits.change, baseline=scenario.name)
            entry(submenu, tr("Use as the baseline"), make_baseline, checked=baseline_of(workspace) is scenario)
            rename = partial(apply, scenarios.rename, index)
            entry(submenu, tr("Rename…"), partial(ask_text, self, tr("Name of the scenario"), scenario.name, rename))
            entry(submenu, tr("Move left"), partial(apply, scenarios.move, index, -1), enabled=index > 0)
            entry(submenu, tr("Move right"), partial(apply, scenarios.move, index, 1), enabled=index < len(kept) - 1)
            entry(submenu, tr("Remove"), partial(apply, scenarios.remove, index))

    def draw(self, evaluation: Evaluation) -> None:
        kept = evaluation.workspace.scenarios
        self.name.setPlaceholderText(scenario_name(evaluation))
        widths = (min(_WIDEST_NAME, self.fontMetrics().horizontalAdvance(scenario.name)) for scenario in kept)
        self.view.least_widths = {
            column: width + 2 * CROSS_WIDTH for column, width in enumerate(widths, FIRST_PINNED_COLUMN)
        }
        super().draw(evaluation)

    def table(self, evaluation: Evaluation) -> ResultTable:
        table = scenarios_table(evaluation, intervals=False)
        hints = [tr("Green is better, and magenta worse."), tr("Click a scenario to restore it.")]
        *rows, (heading, *origins) = table.rows
        brief = (Cell(short(cell.text, _LONGEST_ORIGIN), color=cell.color, tip=cell.text) for cell in origins)
        return replace(table, rows=[*rows, (heading, *brief)], notes=(paragraph([*table.notes, *hints]),))
