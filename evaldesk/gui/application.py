"""Starts Qt, and catches what nobody expected."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QEventLoop, QThread
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QDialog
from shiboken6 import isValid

from evaldesk.gui.dialogs.small import show_unexpected
from evaldesk.gui.files.preferences import own_folder
from evaldesk.gui.shell.notebook import keep_alive_between_cells
from evaldesk.gui.shell.window import MainWindow
from evaldesk.load.source import FileSource
from evaldesk.version import __version__
from evaldesk.workspace.document import Document
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.examples import EXAMPLES, FIRST
from evaldesk.workspace.saving import workspace_file
from evaldesk.workspace.store import Store

_LONGEST_LOG = 2**20  # bytes
_INTERRUPTED = 130  # the exit status that shells give to Ctrl+C
_windows: list[MainWindow] = []  # keeps a window alive whose caller dropped it


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        """macOS passes a double-clicked file this way, and not as an argument."""
        if isinstance(event, QFileOpenEvent) and _windows:
            _windows[-1].opener.open(FileSource.at(event.file()))
        return super().event(event)


class ErrorReporter:
    """A `sys.excepthook` that logs the error and shows it, one dialog at a time, so that the work stays open."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._dialog: QDialog | None = None
        self._last_traceback = ""

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.exit(_INTERRUPTED)
            return
        text = "".join(traceback.format_exception(kind, error, trace))
        if text == self._last_traceback:  # a fault in painting would otherwise come back for ever
            return
        self._last_traceback = text
        details = f"evaldesk {__version__}, Python {sys.version.split()[0]}, {sys.platform}\n{text}"
        print(details, file=sys.stderr)
        log = own_folder() / "errors.log"
        _append_to_log(log, details)
        if self._dialog is None or not isValid(self._dialog):
            self._dialog = show_unexpected(self._window, details, str(log))


def _append_to_log(log: Path, details: str) -> None:
    """A log that has grown too long is started afresh."""
    with suppress(OSError):
        too_long = log.exists() and log.stat().st_size > _LONGEST_LOG
        with log.open("w" if too_long else "a", encoding="utf-8") as file:
            file.write(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z} {details}\n")


def _arguments_for_qt() -> list[str]:
    """macOS sends the process's arguments back as files to open, a script's own name too, unless Qt knows them.

    Options are left out. They are no files, and Qt would act on one such as --title or --style.
    """
    words = [word for word in sys.orig_argv[1:] if not word.startswith("-")]
    return ["evaldesk", *(word.encode(errors="replace").decode() for word in words)]  # PySide crashes on bad Unicode


def _open_window(evaluation: Evaluation, language: str | None) -> MainWindow:
    if QApplication.instance() is None:
        _Application(_arguments_for_qt())
        QApplication.setDesktopFileName("evaldesk")
        QApplication.setStyle("Fusion")
    window = MainWindow(evaluation, language)
    still_open = [other for other in _windows if isValid(other) and other.isVisible()]
    _windows[:] = [*still_open, window]
    window.show()
    return window


def _wait_until_closed(window: MainWindow) -> int:
    previous_hook = sys.excepthook
    sys.excepthook = ErrorReporter(window)
    loop = QEventLoop()
    host_runs_qt = QThread.currentThread().loopLevel() > 0
    # Qt would wait for every window, and in a notebook for ever.
    window.closed.connect(loop.quit if host_runs_qt else QApplication.exit)
    try:
        return loop.exec() if host_runs_qt else QApplication.exec()
    finally:
        sys.excepthook = previous_hook


def show_evaluation(evaluation: Evaluation, source: object, language: str | None, block: bool) -> MainWindow:
    window = _open_window(evaluation, language)
    if isinstance(source, str | Path) and Path(source).exists():
        path = Path(source).absolute()
        window.preferences.note_recent(path)
        if workspace_file.is_workspace(path):
            # Read again, so that options that were given beside the file count as unsaved changes.
            saved = workspace_file.read(path, evaluation.store)
            window.saver.begin(Document(saved.file))
    if block:
        _wait_until_closed(window)
    else:
        keep_alive_between_cells(window)
    return window


def open_on_example(language: str | None) -> MainWindow:
    return _open_window(prepared(EXAMPLES[FIRST], Store()), language)


def run(window: MainWindow, source: str | None) -> int:
    """Runs until the window is closed. The file, if any, takes the example's place."""
    if source is None:
        window.opener.offer_last_work()
    else:
        window.opener.open(FileSource.at(source))
    window.offer_icon_soon()
    return _wait_until_closed(window)
