"""Adding the icon to double-click from the window, and offering to, once."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from evaldesk.desktop import launcher
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.widgets.banner import Banner
from evaldesk.messages import tr

_LOOK_AGAIN_MILLISECONDS = 3000


def add_icon(desk: Desk, banner: Banner) -> None:
    desk.workers.write(
        launcher.install,
        lambda _: desk.noted.emit(tr("evaldesk is now in {place}.", place=launcher.place())),
        lambda error: banner.tell(error.message, "error"),
    )


class IconOffer(QObject):
    """It waits until there is no other message and no warning, and the user is in the middle of nothing."""

    def __init__(self, desk: Desk, banner: Banner, preferences: Preferences, is_warning: Callable[[], bool]) -> None:
        super().__init__(banner)
        self._desk = desk
        self._banner = banner
        self._preferences = preferences
        self._is_warning = is_warning
        self._timer = QTimer(self, singleShot=True, interval=_LOOK_AGAIN_MILLISECONDS)
        self._timer.timeout.connect(self.look)

    def look(self) -> None:
        if self._banner.window().isVisible():
            # On a worker, since the home folder may be on a slow server.
            self._desk.workers.run(launcher.is_missing, self._offer_if, lambda _: None, quiet=True)

    def _offer_if(self, is_missing: bool) -> None:
        if is_missing and self._is_calm():
            self._offer()
        elif is_missing:
            self._timer.start()

    def _is_calm(self) -> bool:
        desk = self._desk
        is_asked = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        is_told = not self._banner.isHidden() or self._is_warning()
        return not (is_told or is_asked or desk.dragging or desk.lesson or desk.workers.current)

    def _offer(self) -> None:
        self._preferences.icon_offered = True
        self._preferences.write()
        message = tr(
            "Add evaldesk to {place}, to start it without a terminal? The Help menu can do this too.",
            place=launcher.place(),
        )
        self._banner.tell(message, "info", [(tr("Add the icon"), lambda: add_icon(self._desk, self._banner))])
