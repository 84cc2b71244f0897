"""The Decide tab."""

from functools import partial

from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.decide.costs import CostsPage
from evaldesk.gui.tabs.decide.prevalence import PrevalencePage
from evaldesk.gui.tabs.decide.rules import RulesPage
from evaldesk.gui.tabs.decide.second_file import TestSetPage
from evaldesk.gui.widgets.side_pages import SidePages
from evaldesk.messages import tr


class DecideTab(SidePages):
    def __init__(self, services: Services) -> None:
        super().__init__(
            [
                (tr("Rules"), partial(RulesPage, services)),
                (tr("Costs"), partial(CostsPage, services)),
                (tr("Prevalence"), partial(PrevalencePage, services)),
                (tr("Test set"), partial(TestSetPage, services)),
            ]
        )
        self.turn_to(0)
