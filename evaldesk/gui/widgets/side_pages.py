"""Pages that are chosen from a list at the side."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QStackedWidget, QWidget

from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import across, down


class Page(NamedTuple):
    title: str
    build: Callable[[], QWidget]


class SidePages(QWidget):
    """A few pages, each built when first wanted, chosen from a list at the side, where there is room to spare."""

    def __init__(self, pages: Mapping[str, Page]) -> None:
        super().__init__()
        self.current: str | None = None
        self._pages = pages
        self._built: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._buttons = {key: button(page.title, partial(self.turn_to, key), "page") for key, page in pages.items()}
        for each in self._buttons.values():
            each.setCheckable(True)
        side = down(*self._buttons.values(), None, spacing=2)
        self.setLayout(across(side, self._stack, grow=self._stack))

    def offer(self, keys: Collection[str]) -> None:
        """Only these are listed, and one page alone needs no list."""
        for key, each in self._buttons.items():
            each.setVisible(key in keys and len(keys) > 1)
        if self.current not in keys:
            self.turn_to(next(key for key in self._pages if key in keys))

    def turn_to(self, key: str) -> QWidget:
        self.current = key
        if key not in self._built:
            self._built[key] = self._pages[key].build()
            self._stack.addWidget(self._built[key])
        self._stack.setCurrentWidget(self._built[key])
        for other, each in self._buttons.items():
            each.setChecked(other == key)
        return self._built[key]
