"""The Compare tab."""

from functools import partial

from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.compare.changes import changes_page, classes_page
from evaldesk.gui.tabs.compare.models import ModelsPage, can_compare
from evaldesk.gui.tabs.compare.scenarios import ScenariosPage
from evaldesk.gui.widgets.side_pages import Page, SidePages
from evaldesk.messages import tr
from evaldesk.present.scopes import MANY_CLASS_MODELS, MODELS
from evaldesk.workspace.edits.rivals import likely_rivals


class CompareTab(SidePages):
    def __init__(self, services: Services) -> None:
        super().__init__(
            {
                "scenarios": Page(tr("Scenarios"), partial(ScenariosPage, services)),
                "models": Page(tr("Models"), partial(ModelsPage, services)),
                "changes": Page(tr("Changes"), partial(changes_page, services)),
                "classes": Page(tr("By class"), partial(classes_page, services)),
            }
        )
        self._desk = services.desk
        self._model_count = 0
        self._follow()
        services.desk.changed.connect(self._follow)

    def pin(self) -> None:
        page = self.turn_to("scenarios")
        assert isinstance(page, ScenariosPage)
        page.pin()

    def _follow(self) -> None:
        """The user will come for models that have just arrived, or that could be compared while nothing is pinned."""
        if self._desk.dragging:
            return
        evaluation = self._desk.evaluation
        before = self._model_count
        rivals = {} if evaluation.workspace.scenarios else likely_rivals(evaluation)
        self._model_count = len(evaluation.models) + len(rivals)
        if self._model_count > before:
            self.turn_to("models")
        offered = {
            "scenarios": True,
            "models": can_compare(evaluation),
            "changes": MODELS.covers(evaluation),
            "classes": MANY_CLASS_MODELS.covers(evaluation),
        }
        self.offer([page for page, is_offered in offered.items() if is_offered])
