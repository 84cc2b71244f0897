"""What comes and goes: the chips, the verdict on the requirements, news, and the progress of slow work."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QFrame, QMenuBar

from evaldesk.gui.panes.requirements import RequirementsBadge
from evaldesk.gui.panes.services import Services
from evaldesk.gui.shell.chips import Chips
from evaldesk.gui.shell.progress import ProgressIndicator
from evaldesk.gui.widgets.layouts import across
from evaldesk.gui.widgets.text import ShortLabel
from evaldesk.gui.widgets.theme import GAP, SMALL

_NOTE_MILLISECONDS = 5000
_AROUND_A_MENU = 24  # pixels beside its name


class StatusStrip(QFrame):
    """It has the rest of the menu bar's row, whatever it holds, and so never moves the panes."""

    def __init__(self, services: Services, menu_bar: QMenuBar) -> None:
        super().__init__()
        desk = services.desk
        self._menu_bar = menu_bar
        self._note = ShortLabel("title")
        self._note_timer = QTimer(self, singleShot=True, interval=_NOTE_MILLISECONDS)
        self._note_timer.timeout.connect(self._note.clear)
        self.chips = Chips(desk)
        self.requirements = RequirementsBadge(services)
        row = across(None, self._note, ProgressIndicator(desk.workers), self.chips, self.requirements)
        row.setContentsMargins(0, 0, SMALL, 0)
        self.setLayout(row)
        self.setFixedHeight(self.fontMetrics().height() + GAP + 2)

    def note(self, text: str) -> None:
        """Shows a piece of news for a few seconds."""
        self._note.setText(text)
        self._note_timer.start()

    def sizeHint(self) -> QSize:
        width_of = self._menu_bar.fontMetrics().horizontalAdvance
        menus = sum(width_of(action.text()) + _AROUND_A_MENU for action in self._menu_bar.actions())
        return QSize(max(0, self._menu_bar.width() - menus), self.height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.height())
