"""The `evaldesk` command, until its window is first painted."""

import os

from PySide6.QtWidgets import QApplication

from evaldesk.cli import main


def paint_and_leave() -> None:
    QApplication.processEvents()
    QApplication.processEvents()
    os._exit(0)


QApplication.exec = paint_and_leave
main([])
raise SystemExit("no window was shown")
