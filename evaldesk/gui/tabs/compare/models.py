"""Other models against the first."""

from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.errors import InputError
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.controls import button, entry, menu_button, relabel
from evaldesk.load.counts import parse_number
from evaldesk.load.source import Source
from evaldesk.messages import first_few, msg, tr
from evaldesk.present.scopes import TWO_CLASS_SCORES
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.models import BROKEN_ROW, FIXED_ROW, THRESHOLD_ROW, model_columns, models_table
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace import edits
from evaldesk.workspace.edits.rivals import compare_likely_rivals, has_own_column, likely_rivals
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.state import Bundled, Workspace


def _with_threshold(evaluation: Evaluation, model: str, text: str) -> Workspace:
    return edits.set_own_threshold(evaluation, model, parse_number(text) if text.strip() else None)


def can_compare(evaluation: Evaluation) -> bool:
    return TWO_CLASS_SCORES.covers(evaluation) and isinstance(evaluation.workspace.source, Source | Bundled)


class ModelsPage(TablePane):
    def __init__(self, services: Services) -> None:
        self._columns = menu_button(tr("Compare with"), self._offer)
        self._reconsider = services.opener.reconsider
        self._join = button(tr("Add a second file…"), services.opener.browse_join)
        self._all = button("", partial(services.desk.apply, compare_likely_rivals), "primary")
        super().__init__(services, "models", self._all, self._columns, self._join, chosen=self._cell_chosen)
        self.show_when(lambda evaluation: isinstance(evaluation.workspace.source, Source), self._join)

    def _offer(self, menu: QMenu) -> None:
        evaluation = TWO_CLASS_SCORES.admit(self.desk.evaluation)
        loaded = evaluation.loaded
        reading = loaded.reading
        first = evaluation.model_name
        taken = (first, reading.truth, reading.predicted, *reading.sampling_columns, reading.on)
        for column in dict.fromkeys((*reading.scores, *loaded.kinds.fractions)):
            if column in taken:
                continue
            compared = column in reading.scores
            others = [name for name in reading.scores[1:] if name != column]
            if not compared:
                others.append(column)
            toggle = partial(self.desk.apply, edits.set_models, (first, *others))
            entry(menu, column, toggle, checked=compared, enabled=has_own_column(evaluation))
        entry(menu, tr("Another column…"), self._reconsider, enabled=isinstance(evaluation.workspace.source, Source))

    def _cell_chosen(self, row: int, column: int) -> None:
        if column == 0:  # the rows' names
            return
        model = model_columns(self.desk.evaluation)[column - 1].model
        if model.model == 0:  # the one that the others are compared with
            return
        if row == THRESHOLD_ROW:
            title = tr("Threshold of the compared model")
            ask_text(self, title, threshold_shown(model), partial(self.desk.apply, _with_threshold, model.model_name))
        elif row in (FIXED_ROW, BROKEN_ROW) and not model.has_band:
            self.desk.choose_rows(RowChoice(swap=(model.model, row == FIXED_ROW)), show=True)

    def table(self, evaluation: Evaluation) -> ResultTable:
        return models_table(evaluation, narrow=True)

    def draw(self, evaluation: Evaluation) -> None:
        rivals = likely_rivals(evaluation)
        relabel(self._all, tr("Compare these {count} models", count=len(rivals) + 1) if rivals else "")
        if rivals:
            names = first_few((tr("“{name}”", name=name) for name in rivals), 6)
            raise InputError(msg("These columns look like other models' scores: {columns}.", columns=names))
        super().draw(evaluation)
