"""Buttons, menus and fields. Text is plain in all of them, so users' names stay as they are."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMenu, QPushButton

from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.text import literal, tip


def button(text: str, clicked: Callable[[], object], role: str = "", icon: str | None = None) -> QPushButton:
    """With an icon, the text is its name and its tooltip."""
    found = QPushButton("" if icon else literal(text), autoDefault=False)
    found.setAccessibleName(text)
    found.setProperty("role", "quiet" if icon else role)
    found.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        found.setIcon(theme.icon(icon))
        found.setToolTip(tip(text))
    found.clicked.connect(lambda: clicked())
    return found


def relabel(widget: QPushButton, text: str) -> None:
    """A button with no text is hidden."""
    widget.setText(literal(text))
    widget.setAccessibleName(text)
    widget.setVisible(bool(text))


def menu_button(text: str, fill: Callable[[QMenu], None], role: str = "", icon: str | None = None) -> QPushButton:
    """The menu is made each time it opens, so it holds no state."""
    found = button(text, lambda: None, role, icon)
    found.setProperty("menu", icon is None)
    found.setMenu(live_menu(QMenu(found), fill))
    return found


def live_menu(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    def refill() -> None:
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def entry(
    menu: QMenu, text: str, chosen: Callable[[], object], checked: bool | None = None, enabled: bool = True
) -> None:
    action = menu.addAction(literal(text))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.setEnabled(enabled)
    action.triggered.connect(lambda: chosen())


def checkbox(text: str, toggled: Callable[[bool], object]) -> QCheckBox:
    found = QCheckBox(literal(text))
    found.setAccessibleName(text)
    found.clicked.connect(lambda: toggled(found.isChecked()))
    return found


class Dropdown(QComboBox):
    """A list of named values. `chosen` is called when the user picks one, and never when the program does."""

    def __init__(self, name: str, chosen: Callable[..., object], characters: int = 18) -> None:
        super().__init__()
        self._options: list[tuple[str, object]] = []
        self._most_characters = characters
        self._chosen = chosen
        self._offered_index = -1
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._choose)

    def _choose(self, index: int) -> None:
        # Back to the old value, which stays if the choice is refused. If it is taken, `offer` shows it.
        self.setCurrentIndex(self._offered_index)
        _, value = self._options[index]
        self._chosen(value)

    def offer(self, options: Iterable[tuple[str, object]], current: object) -> None:
        options = list(options)
        changed = options != self._options
        if changed:
            self._options = options
            self.clear()
            self.addItems([name for name, _ in options])
            widest = max((self.fontMetrics().horizontalAdvance(name) for name, _ in options[:200]), default=0)
            self.view().setMinimumWidth(min(480, widest + 32))
        self._offered_index = next((index for index, (_, value) in enumerate(options) if value == current), -1)
        if changed or self._offered_index != self.currentIndex():
            self.setCurrentIndex(self._offered_index)
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = min(
            metrics.horizontalAdvance(self.currentText()), self._most_characters * metrics.horizontalAdvance("0")
        )
        return QSize(max(width, 24) + 40, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(min(90, self.sizeHint().width()), self.sizeHint().height())


class TextField(QLineEdit):
    """A short entry that reports its text when the user has changed it and is done."""

    def __init__(self, name: str, entered: Callable[[str], object], width: int = 72, hint: str = "") -> None:
        super().__init__(placeholderText=hint)
        self._shown = ""
        self._entered = entered
        self.setAccessibleName(name)
        self.setFixedWidth(width)
        self.setAcceptDrops(False)
        self.editingFinished.connect(self._finish)

    @property
    def edited(self) -> bool:
        return self.text() != self._shown

    def _finish(self) -> None:
        if self.edited:
            typed = self.text()
            # Back to the old text, which stays if the entry is refused. If it is taken, `present` shows it.
            self.setText(self._shown)
            self._entered(typed)
        if self.hasFocus():
            self.selectAll()

    def present(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.setText(text)
            self.setCursorPosition(0)
            if self.hasFocus():
                self.selectAll()

    def event(self, event: QEvent) -> bool:
        """Unless something has been typed, Undo and Redo belong to the desk."""
        idle = event.type() == QEvent.Type.ShortcutOverride and not self.edited
        if idle and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y):
            return False
        return super().event(event)


class SteppedField(TextField):
    """The up and down keys step its value by 1 and by −1."""

    def __init__(self, name: str, entered: Callable[[str], object], step: Callable[[int], object], width: int) -> None:
        super().__init__(name, entered, width)
        self._step = step

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._step(1 if event.key() == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)
