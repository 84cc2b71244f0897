"""As many curves as fit legibly, three at most, each chosen by the user."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from evaldesk.gui.panes.histogram import picture_for
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import entry
from evaldesk.gui.widgets.layouts import in_shares
from evaldesk.messages import tr
from evaldesk.present.catalog import FIGURES, FigureEntry
from evaldesk.present.scopes import RATES, TOP_PROBABILITIES
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import View

_SLOTS = 3
_LEGIBLE = 240  # pixels across


def _offered(evaluation: Evaluation) -> list[FigureEntry]:
    """Those that it has, but for the one that already stands in the histogram's place."""
    entries = (entry for entry in FIGURES.values() if entry.among_curves and entry.name != picture_for(evaluation))
    return [entry for entry in entries if entry.describe.serves(evaluation)]


def _chosen(evaluation: Evaluation) -> list[str]:
    """The user's choices, filled up with the usual ones."""
    offered = [entry.name for entry in _offered(evaluation)]
    return [name for name in dict.fromkeys((*evaluation.view.curves, *offered)) if name in offered][:_SLOTS]


def _with_curve(names: list[str], place: int, name: str) -> tuple[str, ...]:
    """Choosing one that is already on show makes the two change places."""
    changed = list(names)
    if name in names:
        changed[names.index(name)] = names[place]
    changed[place] = name
    return tuple(changed)


class CurvesTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self._names: list[str] = []
        self.slots = [PlotPane(services, name, partial(self._offer, place)) for place, name in enumerate(View().curves)]
        self.setLayout(self.replaceable(in_shares(*((slot, 1) for slot in self.slots))))

    def _offer(self, place: int, menu: QMenu) -> None:
        evaluation = self.desk.evaluation

        def offer(target: QMenu, figure: FigureEntry) -> None:
            choose = partial(self.desk.apply, edits.change_view, curves=_with_curve(self._names, place, figure.name))
            entry(target, str(figure.title), choose, checked=figure.name == self._names[place])

        offered = _offered(evaluation)
        further = [figure for figure in offered if figure.for_clinical_use and not evaluation.view.clinical]
        for figure in offered:
            if figure not in further:
                offer(menu, figure)
        if further:
            more = menu.addMenu(tr("More"))
            for figure in further:
                offer(more, figure)

    def draw(self, evaluation: Evaluation) -> None:
        if not TOP_PROBABILITIES.covers(evaluation):
            RATES.admit(evaluation)  # one reason in place of all the slots, and not one in each
        names = _chosen(evaluation)
        if names != self._names:
            self._names = names
            for slot, name in zip(self.slots, names, strict=False):
                slot.show_instead(name)
            self._show_those_that_fit()

    def follow(self, evaluation: Evaluation) -> None:
        """Each plot follows by itself."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_those_that_fit()

    def _show_those_that_fit(self) -> None:
        fitting = max(1, min(len(self._names), self.width() // _LEGIBLE))
        for place, slot in enumerate(self.slots):
            slot.setVisible(place < fitting)
