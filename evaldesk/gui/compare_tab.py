"""Pinned scenarios, and models against the first."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.errors import InputError
from evaldesk.gui.services import Services
from evaldesk.gui.table_pane import TablePane
from evaldesk.gui.widgets import Field, Pages, ask_text, button, entry, menu_button
from evaldesk.load.counts import parse_number
from evaldesk.load.source import Source
from evaldesk.messages import tr
from evaldesk.present.models import BROKEN_ROW, FIXED_ROW, THRESHOLD_ROW, model_columns
from evaldesk.present.names import scenario_name, threshold_shown
from evaldesk.present.table import Table
from evaldesk.workspace import edits, scenarios
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.model_thresholds import set_own_threshold
from evaldesk.workspace.rows import RowChoice
from evaldesk.workspace.state import Bundled, Workspace

_SCENARIOS, _MODELS = range(2)


def pinned(now: Evaluation, name: str) -> Workspace:
    return scenarios.pin(now, name.strip() or scenario_name(now))


class ScenariosPage(TablePane):
    def __init__(self, services: Services) -> None:
        self.name = Field(tr("Name of the scenario"), lambda _: None, 170)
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
        apply, kept = self.desk.apply, self.desk.now.workspace.scenarios
        for index, scenario in enumerate(kept):
            own = menu.addMenu(scenario.name.replace("&", "&&"))
            entry(own, tr("Restore"), partial(self._restore, index))
            baseline = scenarios.baseline_of(self.desk.now.workspace) is scenario
            entry(own, tr("Use as the baseline"), partial(apply, edits.change, baseline=scenario.name), baseline)
            rename = partial(apply, scenarios.rename, index)
            entry(own, tr("Rename…"), partial(ask_text, self, tr("Name of the scenario"), scenario.name, rename))
            entry(own, tr("Move left"), partial(apply, scenarios.move, index, -1), enabled=index > 0)
            entry(own, tr("Move right"), partial(apply, scenarios.move, index, 1), enabled=index < len(kept) - 1)
            entry(own, tr("Remove"), partial(apply, scenarios.remove, index))

    def table(self, now: Evaluation) -> Table:
        kept = now.workspace.scenarios
        self.name.setPlaceholderText(scenario_name(now))
        self._arrange.setEnabled(bool(kept))
        self.view.marked_column = next((place for place, each in enumerate(kept, 1) if each.counts == now.matrix), None)
        table = super().table(now)
        return replace(table, notes=(tr("Click a scenario to restore it."), *table.notes))


def _with_threshold(now: Evaluation, model: int, text: str) -> Workspace:
    return set_own_threshold(now, model, parse_number(text) if text.strip() else None)


class ModelsPage(TablePane):
    def __init__(self, services: Services) -> None:
        self._columns = menu_button(tr("Compare with"), self._offer)
        self._reconsider = services.opener.reconsider
        self._join = button(tr("Add a second file…"), services.opener.browse_join)
        super().__init__(services, "models", self._columns, self._join, chosen=self._cell_chosen)

    def _offer(self, menu: QMenu) -> None:
        now = self.desk.now
        read = now.loaded.reading
        first = read.scores[0] if read.scores else now.score.name if now.score else ""
        taken = (first, read.truth, read.predicted, read.count, read.on)
        for column in [name for name in dict.fromkeys((*read.scores, *now.loaded.score_like)) if name not in taken]:
            others = [name for name in read.scores[1:] if name != column] + [column] * (column not in read.scores)
            entry(
                menu,
                column,
                partial(self.desk.apply, edits.set_models, (first, *others)),
                column in read.scores,
                first in now.loaded.columns and not read.confidence,  # a confidence is no class's score
            )
        entry(menu, tr("Another column…"), self._reconsider, enabled=isinstance(now.workspace.source, Source))

    def _cell_chosen(self, row: int, column: int) -> None:
        now = self.desk.now
        model = model_columns(now)[column - 1].model if column else now
        if not model.model:
            return
        if row == THRESHOLD_ROW:
            title = tr("Threshold of the compared model")
            ask_text(self, title, threshold_shown(model), partial(self.desk.apply, _with_threshold, model.model))
        elif row in (FIXED_ROW, BROKEN_ROW):
            self.desk.choose_rows(RowChoice(swap=(model.model, row == FIXED_ROW)), show=True)

    def table(self, now: Evaluation) -> Table:
        scored = now.binary and now.sweep is not None and isinstance(now.workspace.source, Source | Bundled)
        self._columns.setEnabled(scored)
        self._join.setEnabled(scored and isinstance(now.workspace.source, Source))
        return super().table(now)


class CompareTab(Pages):
    def __init__(self, services: Services) -> None:
        super().__init__(
            [(tr("Scenarios"), partial(ScenariosPage, services)), (tr("Models"), partial(ModelsPage, services))]
        )
        self._desk, self._compared = services.desk, len(services.desk.now.models)
        self.turn_to(_MODELS if self._compared else _SCENARIOS)
        services.desk.changed.connect(self._follow)

    def pin(self) -> None:
        page = self.turn_to(_SCENARIOS)
        assert isinstance(page, ScenariosPage)
        page.pin()

    def _follow(self) -> None:
        """Models that have just arrived are what the user will come here for."""
        before, self._compared = self._compared, len(self._desk.now.models)
        if self._compared > before:
            self.turn_to(_MODELS)
