"""The chips, which say how the numbers depart from the plain data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QStyle, QStyleOptionButton, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.layouts import across, empty_layout
from evaldesk.gui.widgets.text import elided, literal, text_width, tip
from evaldesk.messages import tr
from evaldesk.present.text.departures import departures
from evaldesk.present.text.names import EXAMPLE_TITLES, short
from evaldesk.workspace.evaluation import Evaluation

_LONGEST_TEXT = 56


@dataclass(frozen=True)
class _Chip:
    text: str
    remove: Callable[[], object] | None  # None for what cannot be undone


class _ChipButton(QPushButton):
    """Where there is too little room, it shortens its words and keeps its cross."""

    def __init__(self, text: str) -> None:
        super().__init__(literal(text), autoDefault=False)
        self._words = text
        self.setAccessibleName(text)
        self.setProperty("role", "chip")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(60)

    def paintEvent(self, _: QPaintEvent) -> None:
        look = QStyleOptionButton()
        self.initStyleOption(look)
        lacking = max(0, self.sizeHint().width() - self.width())
        room = text_width(self.font(), self._words) - lacking
        look.text = literal(elided(self._words, self.fontMetrics(), room))
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, look, painter, self)


def _button_for(chip: _Chip) -> QWidget:
    widget = _ChipButton(short(chip.text, _LONGEST_TEXT))
    if remove := chip.remove:
        widget.clicked.connect(lambda: remove())
        widget.setIcon(theme.icon("close"))
        widget.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the icon after the text
        widget.setToolTip(tip(tr("Remove: {chip}", chip=chip.text)))
    else:
        widget.setToolTip(tip(tr("The saved counts were made this way.")))
    return widget


class Chips(Pane):
    """A chip for each way in which the numbers depart from the plain data. Removing a chip undoes its departure."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.setObjectName("chips")
        self._drawn: list[tuple[str, bool]] = []  # each chip's text, and whether it can be removed
        self._row = across()
        self.setLayout(self._row)

    def draw(self, evaluation: Evaluation) -> None:
        chips = self._chips(evaluation)
        wanted = [(chip.text, chip.remove is not None) for chip in chips]
        if wanted != self._drawn:
            self._drawn = wanted
            empty_layout(self._row)
            for chip in chips:
                self._row.addWidget(_button_for(chip))

    def _chips(self, evaluation: Evaluation) -> list[_Chip]:
        chips = []
        if self.desk.lesson:
            title = EXAMPLE_TITLES[self.desk.lesson.name]
            chips.append(_Chip(tr("Lesson: {title}", title=title), self.desk.leave_lesson))
        for departure in departures(evaluation):
            remove = partial(self.desk.apply, departure.undo) if departure.undo else None
            chips.append(_Chip(departure.text, remove))
        return chips
