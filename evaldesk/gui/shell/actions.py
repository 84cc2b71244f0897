"""Menus and their actions as records, and the menu bar that is built from them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from evaldesk.gui.widgets.controls import live_menu
from evaldesk.gui.widgets.text import literal


@dataclass(frozen=True)
class Action:
    name: str  # the QAction's object name
    text: str
    run: Callable[[], object]
    _: KW_ONLY
    keys: Sequence[QKeySequence.StandardKey | str] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None  # for a switch


class Separator:
    """A line between groups of items."""


@dataclass(frozen=True)
class LiveMenu:
    """A menu that is filled each time it opens, because its entries depend on the data or the preferences."""

    title: str
    fill: Callable[[QMenu], None]
    shown: Callable[[], bool] = lambda: True


@dataclass(frozen=True)
class Menu:
    title: str
    items: "Sequence[MenuItem]"


MenuItem = Action | Separator | LiveMenu | Menu


class MenuBarActions:
    """Replaces what a menu bar holds with the given menus, and keeps their actions enabled or disabled."""

    def __init__(self, bar: QMenuBar, menus: Sequence[Menu]) -> None:
        self.submenus: dict[str, QMenu] = {}  # by their titles
        self._live: dict[QAction, LiveMenu] = {}
        self._records: dict[QAction, Action] = {}
        for old in bar.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.deleteLater()
        bar.clear()
        for menu in menus:
            self._fill(bar.addMenu(menu.title), menu)

    def update_enabled(self) -> None:
        for action, menu in self._live.items():
            action.setVisible(menu.shown())
        for action, record in self._records.items():
            action.setEnabled(record.enabled())
            if record.checked:
                action.setCheckable(True)
                action.setChecked(record.checked())

    def keys(self) -> list[tuple[str, str]]:
        """Each shortcut as this system writes it, and what it does."""
        with_keys = (action for action in self._records if action.shortcuts())
        native = QKeySequence.SequenceFormat.NativeText
        return [(action.shortcut().toString(native), self._records[action].text) for action in with_keys]

    def _fill(self, target: QMenu, menu: Menu) -> None:
        for item in menu.items:
            match item:
                case Action():
                    self._add_action(target, item)
                case Separator():
                    target.addSeparator()
                case LiveMenu():
                    self._live[live_menu(target.addMenu(item.title), item.fill).menuAction()] = item
                case Menu():
                    self.submenus[item.title] = target.addMenu(item.title)
                    self._fill(self.submenus[item.title], item)

    def _add_action(self, target: QMenu, record: Action) -> None:
        action = target.addAction(literal(record.text))
        action.setObjectName(record.name)
        action.setShortcuts([QKeySequence(key) for key in record.keys])
        action.triggered.connect(lambda: record.run())  # without Qt's `checked` argument
        self._records[action] = record
