"""The main window. It puts the desk, the panes and the menus together."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon, QKeyEvent
from PySide6.QtWidgets import QMainWindow

from evaldesk import messages
from evaldesk.errors import Doubt, InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.files.exporting import Exporter
from evaldesk.gui.files.opening import Opener
from evaldesk.gui.files.preferences import Preferences, decode_state, encode_state
from evaldesk.gui.files.saving import Saver
from evaldesk.gui.files.watching import ChangeWatcher
from evaldesk.gui.panes.services import Services
from evaldesk.gui.shell import menus
from evaldesk.gui.shell.actions import Menu, MenuBarActions
from evaldesk.gui.shell.arrangement import PaneArrangement
from evaldesk.gui.shell.chips import Chips
from evaldesk.gui.shell.garbage import timed_collection
from evaldesk.gui.shell.qt_language import QtLanguage
from evaldesk.gui.shell.source_bar import SourceBar
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.banner import Banner
from evaldesk.gui.widgets.layouts import down, framed
from evaldesk.gui.widgets.theme import GAP
from evaldesk.messages import LANGUAGES, tr
from evaldesk.present.text.names import source_name
from evaldesk.resource_files import resource
from evaldesk.workspace.evaluation import Evaluation

_USUAL_SIZE = QSize(1440, 900)
_SMALLEST_FIRST_SIZE = QSize(1180, 660)
# In English, since Japanese could not be read.
_NO_JAPANESE_FONT = "No Japanese font is installed. Install Noto Sans CJK (fonts-noto-cjk on Debian)."


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, evaluation: Evaluation, language: str | None = None) -> None:
        super().__init__()
        self._end_timed_collection = timed_collection.begin()
        self.destroyed.connect(self._end_timed_collection)
        self._last_workspace = evaluation.workspace
        self._may_lose_work = False

        self.preferences = Preferences.read()
        self._qt_language = QtLanguage(self)
        self._use_language(language or self.preferences.language)
        theme.apply(self, self.preferences.theme)
        self.setWindowIcon(QIcon(str(resource("icon.png"))))
        self.setAcceptDrops(True)
        self._restore_geometry()

        self.desk = Desk(evaluation, self)
        self.banner = Banner(self)
        self.saver = Saver(self, self.desk, self.banner, self.preferences)
        self.opener = Opener(self, self.desk, self.banner, self.preferences, self.saver)
        self.exporter = Exporter(self, self.desk, self.banner, self.preferences)
        self._change_watcher = ChangeWatcher(self, self.desk, self.banner)
        self._services = Services(self.desk, self.opener, self.exporter, self.fill_window)

        self.desk.changed.connect(self._refresh)
        self.desk.refused.connect(self._show_refusal)
        self.desk.rows_wanted.connect(partial(self.show_tab, "rows"))
        self.saver.changed.connect(self._refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._rebuild)
        self._build()
        self.opener.workspaces.offer_recovery()

    def _restore_geometry(self) -> None:
        if not self.restoreGeometry(decode_state(self.preferences.geometry)):
            self.resize(self.screen().availableSize().boundedTo(_USUAL_SIZE).expandedTo(_SMALLEST_FIRST_SIZE))

    def _build(self) -> None:
        self.panes = PaneArrangement(self._services, self.preferences)
        self.source_bar = SourceBar(self.desk, self.opener)
        self.banner.noted.connect(self.source_bar.note)
        body = down(Chips(self.desk), self.panes, spacing=0, grow=self.panes)
        self._content = framed(down(self.source_bar, self.banner, body, spacing=GAP, grow=body), margins=(GAP, GAP))
        self.setCentralWidget(self._content)
        self._actions = MenuBarActions(self.menuBar(), self._menus())
        self.panes.histogram.plot.setFocus()
        self._refresh()
        if messages.current_language() == "ja" and not theme.has_japanese_font():
            self.banner.tell(_NO_JAPANESE_FONT, "warning")

    def _menus(self) -> list[Menu]:
        return [
            menus.file_menu(self.desk, self.opener, self.saver, self.exporter, self.preferences, self.panes),
            menus.edit_menu(self.desk, self.opener, self.exporter, self.panes),
            menus.view_menu(self.desk, self.preferences, self.panes, self.set_language, self.set_theme),
            menus.examples_menu(self.desk, self.opener, self.panes),
            menus.help_menu(self),
        ]

    def _rebuild(self) -> None:
        """Makes the panes and menus anew, for another language or theme. They hold no state that would be lost."""
        self.panes.store_in(self.preferences)
        self.preferences.write()
        self.banner.hide()
        self._content.hide()
        theme.apply(self, self.preferences.theme)
        self._build()

    def _use_language(self, language: str) -> None:
        if language not in LANGUAGES:
            language = messages.system_language()
        messages.set_language(language)
        self._qt_language.use(language)

    def set_language(self, language: str) -> None:
        self.preferences.language = language
        self._use_language(language)
        self._rebuild()

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self._rebuild()

    # These two are for callers that outlive a rebuild, and so cannot hold on to `panes`.

    def show_tab(self, key: str) -> None:
        self.panes.show_tab(key)

    def fill_window(self, figure: str | None) -> None:
        self.panes.fill_window(figure)

    def _refresh(self) -> None:
        workspace = self.desk.evaluation.workspace
        if workspace is not self._last_workspace:
            self._last_workspace = workspace
            self.banner.dismiss_refusal()
        if not self.desk.dragging:
            self.panes.arrange()
            self._actions.update_enabled()
            self.setWindowTitle(self._title())

    def _title(self) -> str:
        if self.saver.path and not self.desk.lesson:
            name = self.saver.path.name
        else:
            name = source_name(self.desk.evaluation.workspace)
        unsaved_mark = " •" if self.saver.unsaved else ""
        return f"{name}{unsaved_mark} – evaldesk"

    def _show_refusal(self, error: InputError) -> None:
        self._last_workspace = self.desk.evaluation.workspace  # the refusal stays until the next edit
        if isinstance(error, Doubt):
            self.banner.tell(error.question, "error", [(tr("Import options…"), self.opener.reconsider)])
        else:
            self.banner.tell(error.message, "error")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.panes.is_filled:
            self.panes.fill_window(None)
        else:
            self.banner.hide()
            self.desk.look_at(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open_dropped(event.mimeData())
        event.acceptProposedAction()

    def close_without_asking(self) -> None:
        self._may_lose_work = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        may_lose_work = self._may_lose_work
        self._may_lose_work = False
        if self.desk.workers.writing:  # the window stays, to tell of a failure
            event.ignore()
            self.desk.workers.after_writing(self.close_without_asking if may_lose_work else self.close)
        elif self.saver.unsaved and not may_lose_work:
            event.ignore()
            self.saver.ask_before_losing(self.close_without_asking)
        else:
            event.accept()
            self._shut_down()

    def _shut_down(self) -> None:
        self.panes.store_in(self.preferences)
        self.preferences.geometry = encode_state(self.saveGeometry())
        self.preferences.write()
        self.desk.workers.shut_down()
        self.saver.close()
        self._qt_language.uninstall()  # Qt must not call into a translator that is gone
        self.closed.emit()
        self._end_timed_collection()
