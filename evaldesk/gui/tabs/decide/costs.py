"""Each outcome's cost, and the threshold that costs least."""

from collections.abc import Iterator
from functools import partial

from evaldesk.core.data.confusion import Cells
from evaldesk.core.thresholds.picks import Rule
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.decide.fields import NEEDS_TWO_CLASSES, PriceField, form
from evaldesk.gui.widgets.controls import TextField, button
from evaldesk.gui.widgets.layouts import across, down, scrolling
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import MARGIN, SMALL
from evaldesk.messages import paragraph, tr
from evaldesk.present.scopes import COST_CURVE, OF_A_FILE, SCORED
from evaldesk.present.text.decision import cost_sentences
from evaldesk.present.text.names import CELL_NICKNAMES
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation


class CostsPage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        apply = self.desk.apply
        self.fields = {
            cell: PriceField(self.desk, cell, f"{cell.upper()} · {CELL_NICKNAMES[cell]}") for cell in Cells._fields
        }
        self.unit = TextField(tr("Unit"), lambda text: apply(edits.change_view, unit=text.strip()), width=48)
        self._summary = label(wrap=True)
        self._cheapest = button(tr("Use the cheapest threshold"), partial(apply, edits.set_rule, Rule("cost")))
        curve = PlotPane(services, "cost")
        self.show_when(COST_CURVE.covers, curve)
        self.show_when(SCORED.covers, self._cheapest)
        fields = form(*self.fields.values())
        fields.addLayout(across(None, label(tr("Unit")), self.unit), 0, 2)
        side = scrolling(down(fields, across(self._cheapest, None), self._summary, None, spacing=SMALL))
        side.setMinimumWidth(fields.sizeHint().width() + 2 * MARGIN)
        self.setLayout(self.replaceable(across(side, curve, grow=curve)))

    def draw(self, evaluation: Evaluation) -> None:
        NEEDS_TWO_CLASSES.admit(evaluation)
        for field in self.fields.values():
            field.draw(evaluation)
        self.unit.present(evaluation.view.unit)
        self._cheapest.setEnabled(evaluation.terms.costs is not None)
        hints = [tr("Give each outcome its cost. A gain is a negative cost.")]
        if OF_A_FILE.covers(evaluation) and evaluation.loaded.other_columns:
            hints.append(tr("A cost may also be a column of amounts, or a multiple of one, such as 0.1*amount."))
        self._summary.setText(paragraph(self.until_pending(_sentences(evaluation), [tr("Working…")]) or hints))


def _sentences(evaluation: Evaluation) -> Iterator[str]:
    """Worked out as they are taken, so that the fields need not wait for them."""
    yield from cost_sentences(evaluation)
