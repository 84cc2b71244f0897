"""The main window. It puts the desk, the panes and the menus together."""

import sys
from functools import partial

from PySide6.QtCore import QLocale, QMargins, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMainWindow

from evaldesk import messages
from evaldesk.errors import Doubt, InputError
from evaldesk.export.result import Result
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.files import last_work
from evaldesk.gui.files.exporting import Exporter
from evaldesk.gui.files.opening import Opener
from evaldesk.gui.files.preferences import Preferences, decode_state, encode_state
from evaldesk.gui.files.saving import Saver
from evaldesk.gui.files.watching import ChangeWatcher
from evaldesk.gui.panes.services import Services
from evaldesk.gui.shell import menus
from evaldesk.gui.shell.actions import Menu, MenuBarActions
from evaldesk.gui.shell.arrangement import PaneArrangement
from evaldesk.gui.shell.garbage import timed_collection
from evaldesk.gui.shell.qt_language import QtLanguage
from evaldesk.gui.shell.source_bar import SourceBar
from evaldesk.gui.shell.status_strip import StatusStrip
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.banner import Banner
from evaldesk.gui.widgets.layouts import down, framed
from evaldesk.gui.widgets.side_pages import SidePages
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP
from evaldesk.messages import LANGUAGES, tr
from evaldesk.present.text.names import source_name
from evaldesk.resource_files import resource
from evaldesk.workspace.evaluation import Evaluation

_USUAL_SIZE = QSize(1440, 900)
_FRAME = QMargins(8, 40, 8, 8)  # enough for any desktop's; its real size is not known until the window is shown
# In English, since Japanese could not be read.
_NO_JAPANESE_FONT = "No Japanese font is installed. Install Noto Sans CJK (fonts-noto-cjk on Debian)."
_ICON_OFFER_MILLISECONDS = 5000  # after the start, which it must not delay
_IS_OWN_ICON = sys.platform == "darwin" and getattr(sys, "frozen", False)  # the packaged application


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
        self._services = Services(self.desk, self.opener, self.exporter, self.banner, self.show_page, self.fill_window)

        self.desk.changed.connect(self._refresh)
        self.desk.refused.connect(self._show_refusal)
        self.desk.rows_wanted.connect(partial(self.show_tab, "rows"))
        self.opener.awaited_changed.connect(self._refresh)
        self.saver.changed.connect(self._refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._rebuild)
        self._build()
        self.opener.workspaces.offer_recovery()

    def _restore_geometry(self) -> None:
        if not self.restoreGeometry(decode_state(self.preferences.geometry)):
            self.resize(self.screen().availableSize().shrunkBy(_FRAME).boundedTo(_USUAL_SIZE))

    def result(self) -> Result:
        """What is on show, or was when the window closed."""
        return Result(self.desk.evaluation, self._language)

    def _build(self) -> None:
        self.panes = PaneArrangement(self._services, self.preferences)
        self._actions = MenuBarActions(self.menuBar(), self._menus())
        export_menu = self._actions.submenus[tr("Export")]
        self.source_bar = SourceBar(self.desk, self.opener, export_menu, self.panes.pin_scenario)
        self._desk_page = framed(down(self.source_bar, self.panes, spacing=GAP, grow=self.panes))
        self._waiting_page = label(role="muted")
        self._waiting_page.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column = down(self._desk_page, self._waiting_page)
        self._add_status_strip(column)
        self._content = framed(column, margins=(GAP, GAP))
        self.setCentralWidget(self._content)
        self.panes.histogram.plot.setFocus()
        self._refresh()
        if messages.current_language() == "ja" and not theme.has_japanese_font():
            self.banner.tell(_NO_JAPANESE_FONT, "warning")

    def _add_status_strip(self, column: QBoxLayout) -> None:
        bar = self.menuBar()
        self.status = StatusStrip(self._services, bar)
        self.desk.noted.connect(self.status.note)
        if bar.isNativeMenuBar():  # it is at the top of the screen, and has no corner
            column.insertWidget(0, self.status)
        else:
            bar.setCornerWidget(self.status)
            self.status.show()

    def _menus(self) -> list[Menu]:
        return [
            menus.file_menu(self.desk, self.opener, self.saver, self.exporter, self.preferences, self.panes),
            menus.edit_menu(
                self.desk, self.opener, self.exporter, self.panes, lambda: self.status.requirements.open_dialog()
            ),
            menus.view_menu(self.desk, self.preferences, self.panes, self.set_language, self.set_theme),
            menus.examples_menu(self.desk, self.opener, self.panes),
            menus.help_menu(self, lambda: self._actions.keys(), None if _IS_OWN_ICON else self._add_icon),
        ]

    def _add_icon(self) -> None:
        from evaldesk.gui.shell.icon_offer import add_icon  # the window starts without it

        add_icon(self.desk, self.banner)

    def offer_icon_soon(self) -> None:
        def offer() -> None:
            from evaldesk.gui.shell.icon_offer import IconOffer  # the window starts without it

            IconOffer(self.desk, self.banner, self.preferences, lambda: self.panes.metrics.commentary.is_warning).look()

        if not (self.preferences.icon_offered or _IS_OWN_ICON):
            QTimer.singleShot(_ICON_OFFER_MILLISECONDS, self, offer)

    def _rebuild(self) -> None:
        """Makes the panes and menus anew, for another language or theme. They hold no state that would be lost."""
        self.panes.store_in(self.preferences)
        self.preferences.write()
        self.banner.hide()
        self._content.hide()
        self.status.hide()
        self.status.deleteLater()
        theme.apply(self, self.preferences.theme)
        self._build()

    def _use_language(self, language: str) -> None:
        if language not in LANGUAGES:
            language = messages.system_language(QLocale.system().uiLanguages())
        self._language = language
        messages.set_language(language)
        self._qt_language.use(language)

    def set_language(self, language: str) -> None:
        self.preferences.language = language
        self._use_language(language)
        self._rebuild()

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self._rebuild()

    # These are for callers that outlive a rebuild, and so cannot hold on to `panes`.

    def show_tab(self, key: str) -> None:
        self.panes.show_tab(key)

    def show_page(self, tab: str, page: str) -> None:
        pages = self.panes.show_tab(tab)
        assert isinstance(pages, SidePages)
        pages.turn_to(page)

    def fill_window(self, figure: str | None) -> None:
        self.panes.fill_window(figure)

    def _refresh(self) -> None:
        workspace = self.desk.evaluation.workspace
        if workspace is not self._last_workspace:
            self._last_workspace = workspace
            self.banner.dismiss_refusal()
            if self.desk.lesson:
                self.banner.dismiss_outdated()
        if not self.desk.dragging:
            self.panes.arrange()
            self._actions.update_enabled()
            self._show_desk_or_wait()
            self.setWindowTitle(self._title())

    @property
    def _awaited(self) -> str | None:
        """The file that is on its way, while an example is on the desk. Its numbers could be taken for the file's."""
        return self.opener.awaited if self.desk.evaluation.workspace.example else None

    def _show_desk_or_wait(self) -> None:
        awaited = self._awaited
        was_waiting = self._desk_page.isHidden()
        self._waiting_page.setText(tr("Opening “{name}”…", name=awaited) if awaited else "")
        self._waiting_page.setVisible(bool(awaited))
        self._desk_page.setVisible(not awaited)
        if was_waiting and not awaited:
            self.panes.histogram.plot.setFocus()

    def _title(self) -> str:
        if self._awaited:
            name = self._awaited
        elif self.saver.path and not self.desk.lesson:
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.banner.take_place()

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
        last_work.remember(self.preferences, self.desk.own, self.saver.path)
        self.preferences.geometry = encode_state(self.saveGeometry())
        self.preferences.write()
        self.desk.workers.shut_down()
        self.saver.close()
        self._qt_language.uninstall()  # Qt must not call into a translator that is gone
        self.closed.emit()
        self._end_timed_collection()
