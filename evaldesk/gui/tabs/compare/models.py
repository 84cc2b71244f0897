"""Other models against the first: side by side, each with its verdict."""

from functools import partial

from evaldesk.errors import InputError
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.tabs.compare.choosing import offer_models, offer_pairings
from evaldesk.gui.widgets.asking import ask_text
from evaldesk.gui.widgets.controls import button, menu_button, relabel
from evaldesk.gui.widgets.layouts import down, scrolling
from evaldesk.gui.widgets.text import label, set_wrapped_text
from evaldesk.load.counts import parse_number
from evaldesk.load.source import Source
from evaldesk.messages import msg, quoted, tr
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.tables.models import model_columns, model_rows, models_table
from evaldesk.present.text.names import threshold_shown
from evaldesk.workspace import edits
from evaldesk.workspace.edits.rivals import compare_likely_rivals, likely_rivals
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores
from evaldesk.workspace.evaluation.rows import RowChoice, is_paired_model
from evaldesk.workspace.state import Bundled, Workspace


def _with_threshold(evaluation: Evaluation, model: str, text: str) -> Workspace:
    return edits.set_own_threshold(evaluation, model, parse_number(text) if text.strip() else None)


def can_compare(evaluation: Evaluation) -> bool:
    return isinstance(evaluation.workspace.source, Source | Bundled) and not evaluation.loaded.label_names


class ModelsPage(TablePane):
    def __init__(self, services: Services) -> None:
        self._all = button("", partial(services.desk.apply, compare_likely_rivals), "primary")
        columns = menu_button(tr("Compare with"), partial(offer_models, services))
        add_file = button(tr("Add a model's file…"), services.opener.browse_other_model)
        pairing = menu_button(tr("Pair the rows"), partial(offer_pairings, services))
        self.verdicts = label(wrap=True)
        self.verdicts.setObjectName("verdicts")
        beside = scrolling(down(self.verdicts, None))
        tools = (self._all, columns, add_file, pairing)
        super().__init__(services, "models", *tools, chosen=self._cell_chosen, notes_shown=0, beside=beside)
        self.view.copy_in_full = partial(services.exporter.copy_table, "models")
        self.show_when(lambda evaluation: evaluation.workspace.comparing.files, pairing)

    def _cell_chosen(self, row: int, column: int) -> None:
        evaluation = self.desk.evaluation
        if column == 0:  # the rows' names
            return
        model = model_columns(evaluation)[column - 1].model
        key = model_rows(evaluation, narrow=True)[row].key
        if key == "threshold" and model.model and isinstance(model, TwoClassScores):
            title = tr("Threshold of the compared model")
            ask_text(self, title, threshold_shown(model), partial(self.desk.apply, _with_threshold, model.model_name))
        elif key in ("fixed", "broken") and is_paired_model(evaluation, model.model):
            self.desk.choose_rows(RowChoice(swap=(model.model, key == "fixed")), show=True)

    def table(self, evaluation: Evaluation) -> ResultTable:
        table = models_table(evaluation, narrow=True)
        set_wrapped_text(self.verdicts, "\n\n".join(table.notes), hold_size=self.desk.dragging)
        return table

    def draw(self, evaluation: Evaluation) -> None:
        rivals = likely_rivals(evaluation)
        relabel(self._all, tr("Compare these {count} models", count=len(rivals) + 1) if rivals else "")
        if rivals:
            names = quoted(rivals, 6)
            raise InputError(msg("These columns look like other models' outputs: {columns}.", columns=names))
        super().draw(evaluation)
