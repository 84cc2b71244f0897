"""The chips above the panes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across, empty_layout
from evaldesk.gui.widgets.text import tip
from evaldesk.gui.widgets.theme import GAP
from evaldesk.messages import tr
from evaldesk.present.text.departures import departures
from evaldesk.present.text.names import EXAMPLE_TITLES, short
from evaldesk.workspace.evaluation import Evaluation


def _chip(text: str, remove: Callable[[], object] | None) -> QWidget:
    chip = button(short(text, 56), remove or (lambda: None), "chip")
    chip.setMinimumWidth(60)
    if remove:
        chip.setIcon(theme.icon("close"))
        chip.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        chip.setToolTip(tip(tr("Remove: {chip}", chip=text)))
    else:
        chip.setToolTip(tip(tr("The saved counts were made this way.")))
    return chip


class Chips(Pane):
    """One for each way in which the numbers depart from the plain data. Removing a chip undoes it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.setObjectName("chips")
        self._drawn: list[tuple[str, bool]] = []
        self._row = across()
        self.setLayout(across(self._row, None))

    def draw(self, evaluation: Evaluation) -> None:
        chips: list[tuple[str, Callable[[], object] | None]] = [
            (each.text, each.undo and partial(self.desk.apply, each.undo)) for each in departures(evaluation)
        ]
        if self.desk.lesson:
            chips.insert(0, (tr("Lesson: {title}", title=EXAMPLE_TITLES[self.desk.lesson[0]]), self.desk.leave_lesson))
        # The strip keeps its height through a drag, or the plot would move under the hand.
        self.setMinimumHeight(self.height() if self.desk.dragging else 0)
        wanted = [(text, remove is None) for text, remove in chips]
        if wanted != self._drawn:
            self._drawn = wanted
            empty_layout(self._row)
            for text, remove in chips:
                self._row.addWidget(_chip(text, remove))
            self._row.setContentsMargins(0, 0, 0, GAP if chips else 0)
