"""The two strips above the panes: a message that blocks nothing, and the chips."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from evaldesk.gui import theme
from evaldesk.gui.desk import Desk
from evaldesk.gui.pane import Pane
from evaldesk.gui.theme import GAP, SMALL
from evaldesk.gui.widgets import across, button, label, set_role, tip
from evaldesk.messages import tr
from evaldesk.present.departures import departures
from evaldesk.present.names import EXAMPLE_TITLES, short
from evaldesk.workspace.evaluation import Evaluation

Offer = tuple[str, Callable[[], object]]


def _empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Banner(QFrame):
    """A refusal or a piece of news, with what can be done about it."""

    noted = Signal(str)  # news that needs no answer, and so should not push the panes down

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self._text, self._offers = label(wrap=True), across()
        self._lasting = False
        self._close = button(tr("Dismiss"), self.hide, icon="close")
        layout = across(self._text, self._offers, self._close, grow=self._text)
        layout.setContentsMargins(GAP + SMALL, SMALL, SMALL, SMALL)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def tell(self, text: object, role: str = "info", offers: Sequence[Offer] = (), lasting: bool = False) -> None:
        self._lasting = lasting
        _empty(self._offers)
        for name, act in offers:
            self._offers.addWidget(button(name, partial(self._take, act)))
        self._text.setText(short(str(text), 700))
        set_role(self, role)
        self.show()

    def dismiss_outdated(self) -> None:
        """Once other data is open."""
        if not self._lasting:
            self.hide()

    def dismiss_refusal(self) -> None:
        if self.property("role") == "error":
            self.hide()

    def _take(self, act: Callable[[], object]) -> None:
        self.hide()
        act()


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

    def draw(self, now: Evaluation) -> None:
        chips: list[tuple[str, Callable[[], object] | None]] = [
            (each.text, each.undo and partial(self.desk.apply, each.undo)) for each in departures(now)
        ]
        if self.desk.lesson:
            chips.insert(0, (tr("Lesson: {title}", title=EXAMPLE_TITLES[self.desk.lesson[0]]), self.desk.leave_lesson))
        # The strip keeps its height through a drag, or the plot would move under the hand.
        self.setMinimumHeight(self.height() if self.desk.dragging else 0)
        wanted = [(text, remove is None) for text, remove in chips]
        if wanted != self._drawn:
            self._drawn = wanted
            _empty(self._row)
            for text, remove in chips:
                self._row.addWidget(_chip(text, remove))
            self._row.setContentsMargins(0, 0, 0, GAP if chips else 0)
