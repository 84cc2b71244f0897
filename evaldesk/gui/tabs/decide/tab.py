"""The Decide tab."""

from functools import partial

from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.decide.costs import CostsPage
from evaldesk.gui.tabs.decide.prevalence import PrevalencePage
from evaldesk.gui.tabs.decide.review import ReviewPage
from evaldesk.gui.tabs.decide.rules import RulesPage
from evaldesk.gui.tabs.decide.second_file import TestSetPage
from evaldesk.gui.tabs.decide.study import StudyPage
from evaldesk.gui.widgets.side_pages import Page, SidePages
from evaldesk.messages import tr
from evaldesk.present.scopes import TWO_CLASS_COUNTS

_NEEDING_SCORES = {"rules", "review", "test"}


class DecideTab(SidePages):
    def __init__(self, services: Services) -> None:
        pages = {
            "rules": Page(tr("Rules"), partial(RulesPage, services)),
            "costs": Page(tr("Costs"), partial(CostsPage, services)),
            "review": Page(tr("Review"), partial(ReviewPage, services)),
            "prevalence": Page(tr("Prevalence"), partial(PrevalencePage, services)),
            "study": Page(tr("Study size"), partial(StudyPage, services)),
            "test": Page(tr("Test set"), partial(TestSetPage, services)),
        }
        super().__init__(pages)
        self._desk = services.desk
        self._all = set(pages)
        self._follow()
        services.desk.changed.connect(self._follow)

    def _follow(self) -> None:
        if not self._desk.dragging:
            self.offer(self._all - _NEEDING_SCORES if TWO_CLASS_COUNTS.covers(self._desk.evaluation) else self._all)
