"""A message that floats in the lower right of the window, and so moves nothing and blocks nothing."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across, down, empty_layout
from evaldesk.gui.widgets.text import label, set_role
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.messages import tr
from evaldesk.present.text.names import short

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does

_LONGEST = 700  # characters
_WIDTH = 400


class Banner(QFrame):
    """A refusal or a piece of news, with what can be done about it."""

    came_or_went = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self._text = label(wrap=True)
        self._offers = across()
        self._lasting = False
        self._close = button(tr("Dismiss"), self.hide, icon="close")
        top = across(self._text, self._close, spacing=0, grow=self._text)
        top.setAlignment(self._close, Qt.AlignmentFlag.AlignTop)
        layout = down(top, across(None, self._offers))
        layout.setContentsMargins(MARGIN, GAP, GAP, GAP)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def tell(self, text: object, role: str = "info", offers: Sequence[Offer] = (), lasting: bool = False) -> None:
        self._lasting = lasting
        empty_layout(self._offers)
        for name, act in offers:
            offer = button(name, partial(self._take, act))
            self._offers.addWidget(offer)
            offer.show()  # or it would take no room until later
        self._text.setText(short(str(text), _LONGEST))
        set_role(self, role)
        self.show()
        self.take_place()

    def take_place(self) -> None:
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        corner = self.window().rect().bottomRight() - QPoint(GAP + MARGIN, GAP + MARGIN)
        self.move(corner - self.rect().bottomRight())
        self.raise_()

    def setVisible(self, visible: bool) -> None:
        changes = visible == self.isHidden()
        super().setVisible(visible)
        if changes:
            self.came_or_went.emit()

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
