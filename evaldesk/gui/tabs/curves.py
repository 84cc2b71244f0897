"""As many curves as fit legibly, three at most, each chosen by the user."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import entry
from evaldesk.gui.widgets.layouts import in_shares
from evaldesk.present.catalog import FIGURES
from evaldesk.present.scopes import CURVES
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import View

_OFFERED = [name for name, figure in FIGURES.items() if figure.among_curves]
_SLOTS = 3
_LEGIBLE = 240  # pixels across


def _chosen(view: View) -> list[str]:
    """The user's choices, filled up with the usual ones."""
    return [name for name in dict.fromkeys((*view.curves, *_OFFERED)) if name in _OFFERED][:_SLOTS]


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
        names = _chosen(self.desk.evaluation.view)
        self.slots = [PlotPane(services, name, partial(self._offer, place)) for place, name in enumerate(names)]
        self.setLayout(self.replaceable(in_shares(*((slot, 1) for slot in self.slots))))

    def _offer(self, place: int, menu: QMenu) -> None:
        names = _chosen(self.desk.evaluation.view)
        for name in _OFFERED:
            choose = partial(self.desk.apply, edits.change_view, curves=_with_curve(names, place, name))
            entry(menu, str(FIGURES[name].title), choose, checked=name == names[place])

    def draw(self, evaluation: Evaluation) -> None:
        for slot, name in zip(self.slots, _chosen(evaluation.view), strict=True):
            slot.show_instead(name)
        CURVES.admit(evaluation)  # one reason in place of all the slots, and not one in each

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for place, slot in enumerate(self.slots):
            slot.setVisible(place == 0 or (place + 1) * _LEGIBLE <= self.width())
