"""Each outcome's cost, and the threshold that costs least."""

from functools import partial

from evaldesk.core.data.confusion import Cells
from evaldesk.core.thresholds.picks import Rule
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.decide.fields import NEEDS_TWO_CLASSES, form
from evaldesk.gui.widgets.controls import TextField, button
from evaldesk.gui.widgets.layouts import across, down, scrolling
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.load.counts import parse_number
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import COST_CURVE, SCORED
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import cost_sentences
from evaldesk.present.text.names import CELL_NICKNAMES
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_FREE = Cells(0.0, 0.0, 0.0, 0.0)


def _with_cost(evaluation: Evaluation, cell: str, text: str) -> Workspace:
    cost = parse_number(text) if text.strip() else 0.0
    costs = (evaluation.terms.costs or _FREE)._replace(**{cell: cost})
    return edits.change_terms(evaluation, costs=costs if any(costs) else None)


class CostsPage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self.fields = {cell: self._field(cell) for cell in Cells._fields}
        self._summary = label(wrap=True)
        use_cheapest = partial(self.desk.apply, edits.set_rule, Rule("cost"))
        self._cheapest = button(tr("Use the cheapest threshold"), use_cheapest)
        curve = PlotPane(services, "cost")
        self.show_when(COST_CURVE.covers, curve)
        self.show_when(SCORED.covers, self._cheapest)
        fields = form(*self.fields.values(), columns=2)
        side = scrolling(down(fields, self._summary, across(self._cheapest, None), None, spacing=GAP))
        side.setMinimumWidth(fields.sizeHint().width() + MARGIN)
        self.setLayout(self.replaceable(across(side, curve, grow=curve)))

    def _field(self, cell: str) -> TextField:
        name = f"{cell.upper()} · {CELL_NICKNAMES[cell]}"
        return TextField(name, partial(self.desk.apply, _with_cost, cell), width=60, hint="0")

    def draw(self, evaluation: Evaluation) -> None:
        NEEDS_TWO_CLASSES.admit(evaluation)
        costs = evaluation.terms.costs
        for field, cost in zip(self.fields.values(), costs or _FREE, strict=True):
            field.present(numbers.shortest(cost) if cost else "")
        hint = tr("Give each outcome its cost. A gain is a negative cost.")
        self._summary.setText(paragraph(cost_sentences(evaluation)) or hint)
        self._cheapest.setEnabled(costs is not None)
