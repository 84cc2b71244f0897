"""The main window. It puts the desk, the panes and the menus together, and knows little of any of them."""

from functools import partial

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu, QStackedWidget

from evaldesk import messages
from evaldesk.errors import Doubt, InputError
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.files.exporting import Exporter
from evaldesk.gui.files.opening import Opener
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.files.recovery import abandoned
from evaldesk.gui.files.saving import Saver
from evaldesk.gui.panes.plot import PlotPane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.plot.interaction import Plot
from evaldesk.gui.shell import menus
from evaldesk.gui.shell.arrangement import Panes
from evaldesk.gui.shell.chips import Chips
from evaldesk.gui.shell.garbage import timed_collection
from evaldesk.gui.shell.qt_language import QtLanguage
from evaldesk.gui.shell.source_bar import SourceBar
from evaldesk.gui.widgets import theme
from evaldesk.gui.widgets.banner import Banner
from evaldesk.gui.widgets.copying_table import CopyingTable
from evaldesk.gui.widgets.layouts import down, framed
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.messages import LANGUAGES, tr
from evaldesk.present.text.names import source_name
from evaldesk.resource_files import resource
from evaldesk.workspace.evaluation import Evaluation


def _end_of(lifetime: object, *_: object) -> None:
    timed_collection.end(lifetime)


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, evaluation: Evaluation, language: str | None = None) -> None:
        super().__init__()
        self._lifetime = object()
        timed_collection.begin(self._lifetime)
        self.destroyed.connect(partial(_end_of, self._lifetime))
        self.preferences = Preferences.read()
        self._qt_language = QtLanguage(self)
        self._speak(language or self.preferences.language)
        theme.apply(self, self.preferences.theme)
        self.desk, self.banner = Desk(evaluation, self), Banner(self)
        self.saver = Saver(self, self.desk, self.banner, self.preferences)
        self.opener = Opener(self, self.desk, self.banner, self.preferences, self.saver)
        self.exporter = Exporter(self, self.desk, self.banner, self.preferences)
        self._services = Services(self.desk, self.opener, self.exporter, self.fill_window)
        self._actions: list[tuple[QAction, menus.Action]] = []
        self._drawn = evaluation.workspace
        self._may_close = False
        self.setWindowIcon(QIcon(str(resource("icon.png"))))
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromHex(self.preferences.geometry.encode(errors="ignore"))):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)).expandedTo(QSize(1180, 660)))
        self.desk.changed.connect(self._follow)
        self.desk.refused.connect(self._refuse)
        self.desk.rows_wanted.connect(partial(self.show_tab, "rows"))
        self.saver.changed.connect(self._follow)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._rebuild)
        self._build()
        self._offer_recovery()

    def _build(self) -> None:
        self.panes = Panes(self._services, self.preferences)
        self.source_bar, self._stack = SourceBar(self._services), QStackedWidget()
        self.banner.noted.connect(self.source_bar.note)
        self._stack.addWidget(self.panes.widget)
        below = down(Chips(self.desk), self._stack, spacing=0, grow=self._stack)
        self._content = framed(down(self.source_bar, self.banner, below, spacing=GAP, grow=below), margins=(GAP, GAP))
        self.setCentralWidget(self._content)
        for old in self.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.deleteLater()
        self.menuBar().clear()
        self._actions = [
            pair for menu in menus.menus_of(self) for pair in menus.build(self.menuBar().addMenu(menu.title), menu)
        ]
        self.panes.histogram.plot.setFocus()
        self._follow()
        if messages.current_language() == "ja" and not theme.has_japanese_font():
            # In English, since Japanese could not be read.
            self.banner.tell(
                "No Japanese font is installed. Install Noto Sans CJK (fonts-noto-cjk on Debian).", "warning"
            )

    def _rebuild(self) -> None:
        """Panes hold no state, so another language or theme simply has them made anew."""
        self.panes.remember(self.preferences)
        self.preferences.write()
        self.banner.hide()
        self._content.hide()
        theme.apply(self, self.preferences.theme)
        self._build()

    def _speak(self, language: str) -> None:
        language = language if language in LANGUAGES else messages.system_language()
        messages.set_language(language)
        self._qt_language.speak(language)

    def set_language(self, language: str) -> None:
        self.preferences.language = language
        self._speak(language)
        self._rebuild()

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self._rebuild()

    def _follow(self) -> None:
        evaluation = self.desk.evaluation
        if evaluation.workspace is not self._drawn:
            self._drawn = evaluation.workspace
            self.banner.dismiss_refusal()
        if not self.desk.dragging:
            self.panes.arrange()
            for action, record in self._actions:
                action.setEnabled(record.enabled is None or bool(record.enabled()))
            name = (
                self.saver.path.name if self.saver.path and not self.desk.lesson else source_name(evaluation.workspace)
            )
            self.setWindowTitle(f"{name}{' •' * self.saver.unsaved} – evaldesk")

    def _refuse(self, error: InputError) -> None:
        self._drawn = self.desk.evaluation.workspace
        offers = [(tr("Import options…"), self.opener.reconsider)] * isinstance(error, Doubt)
        self.banner.tell(error.question if isinstance(error, Doubt) else error.message, "error", offers)

    def _offer_recovery(self) -> None:
        if path := next(abandoned(), None):
            offers = [
                (tr("Recover it"), partial(self.opener.open_workspace, path, recovered=True)),
                (tr("Discard it"), partial(path.unlink, missing_ok=True)),
            ]
            self.banner.tell(
                tr("evaldesk did not close properly, and some unsaved work was kept."), "warning", offers, lasting=True
            )

    def show_tab(self, key: str) -> None:
        self.fill_window(None)
        self.panes.tabs.turn_to(key)

    def pin(self) -> None:
        from evaldesk.gui.tabs.compare import CompareTab

        tab = self.panes.tabs.turn_to("compare")
        assert isinstance(tab, CompareTab)
        tab.pin()

    def fill_window(self, figure: str | None) -> None:
        if old := self._stack.widget(1):
            self._stack.removeWidget(old)
            old.deleteLater()
        if figure:
            pane = PlotPane(self._services, figure, filling=True)
            self._stack.setCurrentIndex(self._stack.addWidget(framed(down(pane), "card", (MARGIN, GAP))))
            pane.plot.setFocus()

    def new_table(self) -> None:
        self.fill_window(None)
        self.opener.new_table(self._start_typing)

    def _start_typing(self) -> None:
        grid = self.panes.grid.view
        grid.setFocus()
        grid.setCurrentIndex(grid.model().index(0, 0))

    def focus_threshold(self) -> None:
        self.fill_window(None)
        if box := self.findChild(QLineEdit, "threshold_box"):
            box.setFocus()
            box.selectAll()

    def copy(self) -> None:
        focused = self.focusWidget()
        if isinstance(focused, Plot):
            self.exporter.copy_figure(focused.name)
        else:
            (focused if isinstance(focused, CopyingTable) else self.panes.grid.view).copy()

    def paste(self) -> None:
        """Counts go into the grid where it has the focus; elsewhere the cells are opened like a file."""
        if self.focusWidget() is self.panes.grid.view:
            self.panes.grid.view.paste()
        else:
            self.opener.open_dropped(QGuiApplication.clipboard().mimeData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self._stack.count() > 1:
            self.fill_window(None)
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
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        asked, self._may_close = self._may_close, False
        if self.desk.workers.writing:  # the window stays, to tell of a failure
            event.ignore()
            self.desk.workers.after_writing(self.close_without_asking if asked else self.close)
            return
        if self.saver.unsaved and not asked:
            event.ignore()
            self.saver.ask_before_losing(self.close_without_asking)
            return
        self.panes.remember(self.preferences)
        self.preferences.geometry = bytes(self.saveGeometry().data()).hex()
        self.preferences.write()
        self.desk.workers.shut_down()
        self.saver.close()
        self._qt_language.speak("en")  # Qt must not call into a translator that is gone
        event.accept()
        self.closed.emit()
        timed_collection.end(self._lifetime)
