"""Other models against the first."""

from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.controls import button, entry, menu_button
from evaldesk.load.counts import parse_number
from evaldesk.load.source import Source
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS_SCORES
from evaldesk.present.tables.models import BROKEN_ROW, FIXED_ROW, THRESHOLD_ROW, model_columns
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice
from evaldesk.workspace.state import Bundled, Workspace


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
        loaded = evaluation.loaded
        reading = loaded.reading
        first = TWO_CLASS_SCORES.admit(evaluation).model_name
        taken = (first, reading.truth, reading.predicted, reading.count, reading.on)
        comparable = first in loaded.columns and not reading.confidence  # a confidence is no class's score
        for column in dict.fromkeys((*reading.scores, *loaded.score_like)):
            if column in taken:
                continue
            compared = column in reading.scores
            others = [name for name in reading.scores[1:] if name != column]
            if not compared:
                others.append(column)
            toggle = partial(self.desk.apply, edits.set_models, (first, *others))
            entry(menu, column, toggle, checked=compared, enabled=comparable)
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
        elif row in (FIXED_ROW, BROKEN_ROW):
            self.desk.choose_rows(RowChoice(swap=(model.model, row == FIXED_ROW)), show=True)

    def draw(self, evaluation: Evaluation) -> None:
        scored = TWO_CLASS_SCORES.covers(evaluation) and isinstance(evaluation.workspace.source, Source | Bundled)
        self._columns.setEnabled(scored)
        self._join.setEnabled(scored and isinstance(evaluation.workspace.source, Source))
        super().draw(evaluation)
