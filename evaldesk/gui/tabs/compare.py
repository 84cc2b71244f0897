"""Pinned scenarios, and models against the first."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.errors import InputError
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.controls import TextField, button, entry, menu_button
from evaldesk.gui.widgets.side_pages import SidePages
from evaldesk.load.counts import parse_number
from evaldesk.load.source import Source
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS_SCORES
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.models import BROKEN_ROW, FIXED_ROW, THRESHOLD_ROW, model_columns
from evaldesk.present.text.names import scenario_name, threshold_shown
from evaldesk.workspace import edits
from evaldesk.workspace.edits import scenarios
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.evaluation.scenarios import baseline_of
from evaldesk.workspace.state import Bundled, Workspace

_SCENARIOS, _MODELS = range(2)


def pinned(evaluation: Evaluation, name: str) -> Workspace:
    return scenarios.pin(evaluation, name.strip() or scenario_name(evaluation))


class ScenariosPage(TablePane):
    def __init__(self, services: Services) -> None:
        self.name = TextField(tr("Name of the scenario"), lambda _: None, 170)
        self.name.editingFinished.disconnect()
        self.name.returnPressed.connect(self.pin)
        self._arrange = menu_button(tr("Arrange"), self._offer)
        tools = (self.name, button(tr("Pin"), self.pin), self._arrange)
        super().__init__(services, "scenarios", *tools, chosen=lambda _, column: self._restore(column - 1), told=2)
        self.view.horizontalHeader().sectionClicked.connect(lambda column: self._restore(column - 1))

    def pin(self) -> None:
        self.desk.apply(pinned, self.name.text())
        self.name.clear()

    def _restore(self, index: int) -> None:
        def without_file(error: InputError) -> None:
            self.desk.apply(scenarios.restore_counts, index)
            self.desk.refused.emit(error)

        if index >= 0:
            self.desk.apply(scenarios.restore, index, failed=without_file)

    def _offer(self, menu: QMenu) -> None:
        apply, kept = self.desk.apply, self.desk.evaluation.workspace.scenarios
        for index, scenario in enumerate(kept):
            own = menu.addMenu(scenario.name.replace("&", "&&"))
            entry(own, tr("Restore"), partial(self._restore, index))
            baseline = baseline_of(self.desk.evaluation.workspace) is scenario
            entry(own, tr("Use as the baseline"), partial(apply, edits.change, baseline=scenario.name), baseline)
            rename = partial(apply, scenarios.rename, index)
            entry(own, tr("Rename…"), partial(ask_text, self, tr("Name of the scenario"), scenario.name, rename))
            entry(own, tr("Move left"), partial(apply, scenarios.move, index, -1), enabled=index > 0)
            entry(own, tr("Move right"), partial(apply, scenarios.move, index, 1), enabled=index < len(kept) - 1)
            entry(own, tr("Remove"), partial(apply, scenarios.remove, index))

    def table(self, evaluation: Evaluation) -> ResultTable:
        kept = evaluation.workspace.scenarios
        self.name.setPlaceholderText(scenario_name(evaluation))
        self._arrange.setEnabled(bool(kept))
        self.view.marked_column = next(
            (place for place, each in enumerate(kept, 1) if each.counts == evaluation.matrix), None
        )
        table = super().table(evaluation)
        return replace(table, notes=(tr("Click a scenario to restore it."), *table.notes))


def _with_threshold(evaluation: Evaluation, model: str, text: str) -> Workspace:
    return edits.set_own_threshold(evaluation, model, parse_number(text) if text.strip() else None)


class ModelsPage(TablePane):
    def __init__(self, services: Services) -> None:
        self._columns = menu_button(tr("Compare with"), self._offer)
        self._reconsider = services.opener.reconsider
        self._join = button(tr("Add a second file…"), services.opener.browse_join)
        super().__init__(services, "models", self._columns, self._join, chosen=self._cell_chosen)

    def _offer(self, menu: QMenu) -> None:
        evaluation = self.desk.evaluation
        read = evaluation.loaded.reading
        first = TWO_CLASS_SCORES.admit(evaluation).model_name
        taken = (first, read.truth, read.predicted, read.count, read.on)
        for column in [
            name for name in dict.fromkeys((*read.scores, *evaluation.loaded.score_like)) if name not in taken
        ]:
            others = [name for name in read.scores[1:] if name != column] + [column] * (column not in read.scores)
            entry(
                menu,
                column,
                partial(self.desk.apply, edits.set_models, (first, *others)),
                column in read.scores,
                first in evaluation.loaded.columns and not read.confidence,  # a confidence is no class's score
            )
        entry(menu, tr("Another column…"), self._reconsider, enabled=isinstance(evaluation.workspace.source, Source))

    def _cell_chosen(self, row: int, column: int) -> None:
        if column == 0:  # the rows' names
            return
        model = model_columns(self.desk.evaluation)[column - 1].model
        if model.model == 0:
            return
        if row == THRESHOLD_ROW:
            title = tr("Threshold of the compared model")
            ask_text(self, title, threshold_shown(model), partial(self.desk.apply, _with_threshold, model.model_name))
        elif row in (FIXED_ROW, BROKEN_ROW):
            self.desk.choose_rows(RowChoice(swap=(model.model, row == FIXED_ROW)), show=True)

    def table(self, evaluation: Evaluation) -> ResultTable:
        scored = TWO_CLASS_SCORES.covers(evaluation) and isinstance(evaluation.workspace.source, Source | Bundled)
        self._columns.setEnabled(scored)
        self._join.setEnabled(scored and isinstance(evaluation.workspace.source, Source))
        return super().table(evaluation)


class CompareTab(SidePages):
    def __init__(self, services: Services) -> None:
        super().__init__(
            [(tr("Scenarios"), partial(ScenariosPage, services)), (tr("Models"), partial(ModelsPage, services))]
        )
        self._desk, self._compared = services.desk, len(services.desk.evaluation.models)
        self.turn_to(_MODELS if self._compared else _SCENARIOS)
        services.desk.changed.connect(self._follow)

    def pin(self) -> None:
        page = self.turn_to(_SCENARIOS)
        assert isinstance(page, ScenariosPage)
        page.pin()

    def _follow(self) -> None:
        """Models that have just arrived are what the user will come here for."""
        before, self._compared = self._compared, len(self._desk.evaluation.models)
        if self._compared > before:
            self.turn_to(_MODELS)
