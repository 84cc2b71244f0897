"""The tabs below the histogram. They fold away, and each is built only when it is first wanted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.controls import button
from evaldesk.gui.widgets.layouts import UNLIMITED, across, down, framed
from evaldesk.gui.widgets.theme import GAP
from evaldesk.messages import Message, msg, tr
from evaldesk.present.scopes import (
    ANY,
    LABELS,
    MANY_CLASS,
    ONE_TRUTH,
    OTHER_COLUMNS,
    ROWS_TO_LIST,
    TWO_CLASS,
    WITH_CURVES,
)
from evaldesk.present.serving import Scope
from evaldesk.workspace.evaluation import Evaluation


@dataclass(frozen=True)
class Tab:
    title: Message
    scope: Scope[Any]  # the evaluations for which it is offered
    build: Callable[[Services], QWidget]


# Each tab is imported only as it is built, since the window is first painted without them.
def _classes(services: Services) -> QWidget:
    from evaldesk.gui.tabs.classes import ClassesTab

    return ClassesTab(services)


def _labels(services: Services) -> QWidget:
    from evaldesk.gui.tabs.labels import LabelsTab

    return LabelsTab(services)


def _curves(services: Services) -> QWidget:
    from evaldesk.gui.tabs.curves import CurvesTab

    return CurvesTab(services)


def _decide(services: Services) -> QWidget:
    from evaldesk.gui.tabs.decide import DecideTab

    return DecideTab(services)


def _compare(services: Services) -> QWidget:
    from evaldesk.gui.tabs.compare import CompareTab

    return CompareTab(services)


def _groups(services: Services) -> QWidget:
    from evaldesk.gui.tabs.groups import GroupsTab

    return GroupsTab(services)


def _rows(services: Services) -> QWidget:
    from evaldesk.gui.tabs.rows import RowsTab

    return RowsTab(services)


def _learn(services: Services) -> QWidget:
    from evaldesk.gui.tabs.learn import LearnTab

    return LearnTab(services)


TABS = {
    "classes": Tab(msg("Classes"), MANY_CLASS, _classes),
    "labels": Tab(msg("Labels"), LABELS, _labels),
    "curves": Tab(msg("Curves"), WITH_CURVES, _curves),
    "decide": Tab(msg("Decide"), TWO_CLASS, _decide),
    "compare": Tab(msg("Compare"), ONE_TRUTH, _compare),
    "groups": Tab(msg("Groups"), OTHER_COLUMNS, _groups),
    "rows": Tab(msg("Rows"), ROWS_TO_LIST, _rows),
    "learn": Tab(msg("Learn"), ANY, _learn),
}
_KEYS = list(TABS)


def is_offered(key: str, desk: Desk) -> bool:
    return TABS[key].scope.covers(desk.evaluation)


class Tabs(Pane):
    unfolded = Signal()
    room_wanted = Signal()

    def __init__(self, services: Services, first: str, folded: bool) -> None:
        super().__init__(services.desk)
        self._services = services
        self.folded = folded
        self._built: dict[str, QWidget] = {}
        self._painted = False
        self._offered: list[str] = []
        self._lesson = self.desk.lesson
        self.tabs = QTabWidget()
        self.tabs.setObjectName("tabs")
        self.tabs.tabBar().setAccessibleName(tr("Tabs"))
        self._pages = [down() for _ in TABS]
        for page, tab in zip(self._pages, TABS.values(), strict=True):
            self.tabs.addTab(framed(page), str(tab.title))
            page.setContentsMargins(0, GAP - 2, 0, 0)
        self._fold = button(tr("Fold or unfold the tabs"), lambda: self.fold(not self.folded), icon="fold")
        enlarge = button(tr("More or less room for the tabs"), self.room_wanted.emit, icon="fill")
        self.tabs.setCornerWidget(framed(across(enlarge, self._fold, spacing=0)), Qt.Corner.TopRightCorner)
        self.tabs.setCurrentIndex(_KEYS.index(first) if first in TABS else 0)
        self.as_card(down(self.tabs))
        self._offer_tabs(self.desk.evaluation)
        self._other_files = 0
        self._meet_other_files(self.desk.evaluation)
        self.fold(folded)
        self.tabs.currentChanged.connect(self._turned)
        self.tabs.tabBarClicked.connect(self._clicked)

    @property
    def current(self) -> str:
        return _KEYS[self.tabs.currentIndex()]

    def page(self, key: str) -> QWidget:
        if key not in self._built:
            self._built[key] = TABS[key].build(self._services)
            self._pages[_KEYS.index(key)].addWidget(self._built[key])
        return self._built[key]

    def select(self, key: str) -> None:
        """Folded tabs stay folded."""
        self.tabs.setCurrentIndex(_KEYS.index(key))

    def turn_to(self, key: str) -> QWidget:
        self.select(key)
        self.fold(folded=False)
        return self.page(key)

    def _clicked(self, index: int) -> None:
        if index >= 0:
            self.turn_to(_KEYS[index])

    def _turned(self) -> None:
        self.fold(self.folded)

    def fold(self, folded: bool) -> None:
        was_folded = self.folded
        self.folded = folded
        if not folded and self._painted:
            self.page(self.current)
        for page in self._built.values():
            page.setVisible(not folded)
        self._fold.setIcon(theme.icon("unfold" if folded else "fold"))
        bar = self.tabs.tabBar().sizeHint().height() + 2 * GAP + 2
        self.setMinimumHeight(bar if folded else bar + 150)
        self.setMaximumHeight(bar if folded else UNLIMITED)
        if was_folded and not folded:
            self.unfolded.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The first tab is built after the window has been seen, so that it does not hold up the start."""
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(1, self, self._turned)  # after whatever the first frame has queued

    def _offer_tabs(self, evaluation: Evaluation) -> None:
        offered = [key for key, tab in TABS.items() if tab.scope.covers(evaluation)]
        if offered == self._offered:
            return
        current = self.current
        # Many labels are seen in their own tab alone, and many classes better there than in their one curve.
        turns_to_first = offered[0] not in self._offered and (offered[0] == "labels" or current == "curves")
        self._offered = offered
        for key in offered:
            self.tabs.setTabVisible(_KEYS.index(key), True)
        # Before the current one is hidden, or Qt would turn to its neighbour and have that built.
        if current not in offered or turns_to_first:
            self.tabs.setCurrentIndex(_KEYS.index(offered[0]))
        for index, key in enumerate(_KEYS):
            if key not in offered:
                self.tabs.setTabVisible(index, False)

    def _meet_other_files(self, evaluation: Evaluation) -> None:
        """Whoever gives a further file has come for the comparison."""
        before, self._other_files = self._other_files, len(evaluation.workspace.comparing.files)
        if self._other_files > before:
            self.select("compare")

    def draw(self, evaluation: Evaluation) -> None:
        self._offer_tabs(evaluation)
        self._meet_other_files(evaluation)
        if self.desk.lesson != self._lesson:
            self._lesson = self.desk.lesson
            if self._lesson:
                self.turn_to("learn")
