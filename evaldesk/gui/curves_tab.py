"""As many curves as fit legibly, three at most, each chosen by the user."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy

from evaldesk.gui.pane import Pane
from evaldesk.gui.plot_pane import PlotPane
from evaldesk.gui.services import Services
from evaldesk.gui.widgets import across, entry
from evaldesk.present.catalog import CURVES, FIGURES
from evaldesk.present.curves import two_class_sweep
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import View

_LEGIBLE = 240  # pixels across


def _chosen(view: View) -> list[str]:
    return [name for name in dict.fromkeys((*view.curves, *CURVES)) if name in CURVES][:3]


class CurvesTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        names = _chosen(self.desk.now.view)
        self.slots = [PlotPane(services, name, partial(self._offer, place)) for place, name in enumerate(names)]
        for slot in self.slots:
            slot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(self.replaceable(across(*self.slots)))

    def _offer(self, place: int, menu: QMenu) -> None:
        names = _chosen(self.desk.now.view)
        for name in CURVES:
            # Choosing one that is already on show makes the two change places.
            swapped = tuple(
                name if at == place else names[place] if old == name else old for at, old in enumerate(names)
            )
            entry(
                menu,
                str(FIGURES[name][0]),
                partial(self.desk.apply, edits.change_view, curves=swapped),
                name == names[place],
            )

    def draw(self, now: Evaluation) -> None:
        for slot, name in zip(self.slots, _chosen(now.view), strict=True):
            slot.show_instead(name)
        two_class_sweep(now)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for place, slot in enumerate(self.slots):
            slot.setVisible(place == 0 or (place + 1) * _LEGIBLE <= self.width())
