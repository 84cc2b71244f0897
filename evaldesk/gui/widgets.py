"""Small pieces that every pane is built from. Text is plain in all of them, so users' names stay as they are."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFrame,
    QInputDialog,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from evaldesk.gui import theme
from evaldesk.gui.theme import GAP, SMALL

UNLIMITED = 2**24 - 1  # the largest size that Qt has
Item = QWidget | QLayout | None  # None is stretch


def literal(text: str) -> str:
    """For menus and buttons, which take & for a shortcut."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    """For tooltips, which take what looks like HTML for HTML."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def elided(text: str, metrics: QFontMetrics, width: int) -> str:
    """A sentence loses its end, but a name its middle, since names often differ only at the end."""
    if metrics.horizontalAdvance(text) <= width:
        return text
    where = Qt.TextElideMode.ElideRight if text.endswith((".", "。")) else Qt.TextElideMode.ElideMiddle
    return metrics.elidedText(text, where, width + 1)


def set_role(widget: QWidget, role: str) -> None:
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    found = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    found.setProperty("role", role)
    if wrap:
        found.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        found.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return found


class ShortLabel(QLabel):
    """One line that is cut short where there is no room, and so never makes the window wider."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), self.fontMetrics().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        text = elided(self.text(), self.fontMetrics(), self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)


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


class Choice(QComboBox):
    """Offers values under names, and tells of the user's choices alone."""

    def __init__(self, name: str, chosen: Callable[..., object], characters: int = 0) -> None:
        super().__init__()
        self._options: list[tuple[str, object]] = []
        self._most = characters or 18
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._chosen, self._place = chosen, -1
        self.activated.connect(self._choose)

    def _choose(self, index: int) -> None:
        self.setCurrentIndex(self._place)  # what is refused leaves the old value; what is taken is offered anew
        self._chosen(self._options[index][1])

    def offer(self, options: Iterable[tuple[str, object]], current: object) -> None:
        options = list(options)
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([name for name, _ in options])
            widest = max((self.fontMetrics().horizontalAdvance(name) for name, _ in options[:200]), default=0)
            self.view().setMinimumWidth(min(480, widest + 32))
        place = self._place = next((index for index, (_, value) in enumerate(options) if value == current), -1)
        if place != self.currentIndex() or options is self._options:
            self.setCurrentIndex(place)
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = min(metrics.horizontalAdvance(self.currentText()), self._most * metrics.horizontalAdvance("0"))
        return QSize(max(width, 24) + 40, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(min(90, self.sizeHint().width()), self.sizeHint().height())


class Field(QLineEdit):
    """A short entry that reports its text when the user has changed it and is done."""

    def __init__(self, name: str, entered: Callable[[str], object], width: int = 72, hint: str = "") -> None:
        super().__init__(placeholderText=hint)
        self._shown = ""
        self._entered = entered
        self.setAccessibleName(name)
        self.setFixedWidth(width)
        self.setAcceptDrops(False)
        self.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        typed = self.text()
        if typed != self._shown:
            self.setText(self._shown)  # what is refused leaves the old value; what is taken is shown anew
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
        idle = event.type() == QEvent.Type.ShortcutOverride and self.text() == self._shown
        if idle and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Z, Qt.Key.Key_Y):
            return False
        return super().event(event)


def ask_text(parent: QWidget, title: str, text: str, entered: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(title)
    dialog.setTextValue(text)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.textValueSelected.connect(entered)
    dialog.open()


def ask_where(parent: QWidget, title: str, start: Path, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each suffix. A name typed without one gets that of the kind that was chosen."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(start), ";;".join(filters))
    if not name or Path(name).suffix.lower() in kinds:
        return Path(name) if name else None
    path = Path(name + filters.get(chosen, start.suffix))
    # The dialog has not asked about overwriting this other name.
    return ask_where(parent, title, path, kinds) if path.exists() else path


def _box(direction: QBoxLayout.Direction, items: Sequence[Item], spacing: int, grow: Item) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


def across(*items: Item, spacing: int = GAP, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, grow)


def down(*items: Item, spacing: int = SMALL, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, grow)


def framed(layout: QLayout, role: str = "", margins: tuple[int, int] = (0, 0)) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    layout.setContentsMargins(*margins, *margins)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    page = framed(layout, "page")
    page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(page)
    return area


class Pages(QWidget):
    """A few pages, each built when first wanted, chosen from a list at the side, where there is room to spare."""

    def __init__(self, pages: Sequence[tuple[str, Callable[[], QWidget]]]) -> None:
        super().__init__()
        self._makers, self._built = [make for _, make in pages], dict[int, QWidget]()
        self._stack, self._buttons = QStackedWidget(), QButtonGroup(self)
        for place, (name, _) in enumerate(pages):
            self._buttons.addButton(button(name, partial(self.turn_to, place), "page"), place)
            self._buttons.button(place).setCheckable(True)
        self.setLayout(across(down(*self._buttons.buttons(), None, spacing=2), self._stack, grow=self._stack))

    def turn_to(self, place: int) -> QWidget:
        if place not in self._built:
            self._built[place] = self._makers[place]()
            self._stack.addWidget(self._built[place])
        self._stack.setCurrentWidget(self._built[place])
        self._buttons.button(place).setChecked(True)
        return self._built[place]
