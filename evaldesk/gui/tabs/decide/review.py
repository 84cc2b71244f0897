"""The band between two lines: a review's price, a day's volume and budget, and what each zone holds."""

from dataclasses import replace
from functools import partial

from evaldesk.errors import InputError
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.panes.table import TablePane
from evaldesk.gui.tabs.decide.fields import PriceField, form
from evaldesk.gui.widgets.controls import TextField, button, relabel
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import tip
from evaldesk.load.counts import parse_count
from evaldesk.messages import msg, tr
from evaldesk.present.scopes import BAND
from evaldesk.present.tables.description import ResultTable
from evaldesk.present.text import numbers
from evaldesk.present.text.names import short
from evaldesk.workspace import edits
from evaldesk.workspace.edits.volume import set_per_day
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_NEEDS_COSTS = msg("The cheapest band needs costs. Give them on the Costs page first.")


def _cheapest(evaluation: Evaluation) -> Workspace:
    if evaluation.terms.costs is None:
        raise InputError(_NEEDS_COSTS)
    return edits.use_cheapest_band(evaluation)


def _with_budget(evaluation: Evaluation, text: str) -> Workspace:
    if text.strip() and evaluation.terms.costs is None:
        raise InputError(_NEEDS_COSTS)
    return edits.set_review_budget(evaluation, parse_count(text) if text.strip() else None)


class _Zones(TablePane):
    def table(self, evaluation: Evaluation) -> ResultTable:
        """Without the counts, which are in the grid."""
        if not BAND.covers(evaluation):
            raise InputError(
                msg("With a second line, the rows between the two go to review. Add one, or give a budget.")
            )
        table = super().table(evaluation)
        return replace(
            table, header=(*table.header[:2], *table.header[4:]), rows=[(*row[:2], *row[4:]) for row in table.rows]
        )


class ReviewPage(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        apply = self.desk.apply
        self.price = PriceField(self.desk, "review", tr("Cost of a review"))
        self.per_day = TextField(tr("Cases a day"), partial(apply, set_per_day), width=96)
        self.budget = TextField(tr("Reviews at most"), partial(apply, _with_budget), width=96)
        self.budget.setToolTip(tip(tr("Finds the band that prevents the most cost within this many reviews.")))
        self._from_dates = button("", self._use_dates, "link")
        fields = form(self.price, self.per_day, self.budget, columns=2)
        fields.addWidget(button(tr("Use the cheapest band"), partial(apply, _cheapest)), 1, 2, 1, 2)
        zones = _Zones(services, "zones")
        self.setLayout(down(fields, zones, grow=zones))
        fields.addLayout(across(self._from_dates, None), 0, 4)

    def _use_dates(self) -> None:
        self.desk.apply(set_per_day, self.desk.evaluation.loaded.kinds.dates[0])

    def draw(self, evaluation: Evaluation) -> None:
        terms, population = evaluation.terms, evaluation.population
        self.price.draw(evaluation)
        self.per_day.present(numbers.count(population) if terms.per_day and population else "")
        self.budget.present("" if terms.review_budget is None else numbers.count(terms.review_budget))
        cases = numbers.count(population or evaluation.unfiltered.cases)
        self.budget.setPlaceholderText(tr("a day") if terms.per_day else tr("of {cases}", cases=cases))
        dates = evaluation.loaded.kinds.dates
        offer = tr("Count a day from “{column}”", column=short(dates[0], 14)) if dates and not terms.per_day else ""
        relabel(self._from_dates, offer)
