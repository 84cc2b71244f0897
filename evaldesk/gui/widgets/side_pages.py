"""Pages that are chosen from a list at the side."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across, down


class SidePages(QWidget):
    """A few pages, each built when first wanted, chosen from a list at the side, where there is room to spare."""

    def __init__(self, pages: Sequence[tuple[str, Callable[[], QWidget]]]) -> None:
        super().__init__()
        self._makers = [make for _, make in pages]
        self._built: dict[int, QWidget] = {}
        self._stack = QStackedWidget()
        self._buttons = QButtonGroup(self)
        for place, (name, _) in enumerate(pages):
            self._buttons.addButton(button(name, partial(self.turn_to, place), "page"), place)
            self._buttons.button(place).setCheckable(True)
        side = down(*self._buttons.buttons(), None, spacing=2)
        self.setLayout(across(side, self._stack, grow=self._stack))

    def turn_to(self, place: int) -> QWidget:
        if place not in self._built:
            self._built[place] = self._makers[place]()
            self._stack.addWidget(self._built[place])
        self._stack.setCurrentWidget(self._built[place])
        self._buttons.button(place).setChecked(True)
        return self._built[place]
