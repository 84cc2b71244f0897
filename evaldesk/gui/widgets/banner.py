"""A message above the panes, which blocks nothing."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across, empty_layout
from evaldesk.gui.widgets.text import label, set_role
from evaldesk.gui.widgets.theme import GAP, SMALL
from evaldesk.messages import tr
from evaldesk.present.text.names import short

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does

_LONGEST = 700  # characters


class Banner(QFrame):
    """A refusal or a piece of news, with what can be done about it."""

    noted = Signal(str)  # news that needs no answer, and so should not push the panes down

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self._text = label(wrap=True)
        self._offers = across()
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
        empty_layout(self._offers)
        for name, act in offers:
            self._offers.addWidget(button(name, partial(self._take, act)))
        self._text.setText(short(str(text), _LONGEST))
        set_role(self, role)
        self.show()

    def dismiss_outdated(self) -> None:
        """Called when other data has been opened, which only a lasting message outlives."""
        if not self._lasting:
            self.hide()

    def dismiss_refusal(self) -> None:
        if self.property("role") == "error":
            self.hide()

    def _take(self, act: Callable[[], object]) -> None:
        self.hide()
        act()
