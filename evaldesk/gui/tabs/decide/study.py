"""How many cases a study needs for a chosen margin."""

from functools import partial

from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.widgets.controls import TextField
from evaldesk.gui.widgets.text import label
from evaldesk.load.counts import parse_number
from evaldesk.messages import tr
from evaldesk.present.text import numbers
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.study import USUAL_MARGIN
from evaldesk.workspace.state import Workspace


def _with_margin(evaluation: Evaluation, text: str) -> Workspace:
    return edits.change_view(evaluation, margin=parse_number(text) if text.strip() else None)


class StudyPage(TablePane):
    def __init__(self, services: Services) -> None:
        enter = partial(services.desk.apply, _with_margin)
        self.margin = TextField(tr("Margin"), enter, width=70, hint=numbers.exact_percent(USUAL_MARGIN))
        super().__init__(services, "study", label(tr("Wanted margin: ±")), self.margin, notes_shown=2)

    def draw(self, evaluation: Evaluation) -> None:
        margin = evaluation.view.margin
        self.margin.present("" if margin is None else numbers.exact_percent(margin))
        super().draw(evaluation)
