"""The Compare tab."""

from functools import partial

from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.compare.models import ModelsPage
from evaldesk.gui.tabs.compare.scenarios import ScenariosPage
from evaldesk.gui.widgets.side_pages import SidePages
from evaldesk.messages import tr

_SCENARIOS, _MODELS = range(2)


class CompareTab(SidePages):
    def __init__(self, services: Services) -> None:
        super().__init__(
            [(tr("Scenarios"), partial(ScenariosPage, services)), (tr("Models"), partial(ModelsPage, services))]
        )
        self._desk = services.desk
        self._model_count = len(services.desk.evaluation.models)
        self.turn_to(_MODELS if self._model_count else _SCENARIOS)
        services.desk.changed.connect(self._follow)

    def pin(self) -> None:
        page = self.turn_to(_SCENARIOS)
        assert isinstance(page, ScenariosPage)
        page.pin()

    def _follow(self) -> None:
        """Models that have just arrived are what the user will come here for."""
        before = self._model_count
        self._model_count = len(self._desk.evaluation.models)
        if self._model_count > before:
            self.turn_to(_MODELS)
