"""Ends the process as soon as the frame in which a plot of some kind is first painted is whole."""

import os

from PySide6.QtCore import QTimer


def leave_once_painted(kind: type) -> None:
    paint = kind.paintEvent

    def paint_and_leave(view, event):
        paint(view, event)
        QTimer.singleShot(0, lambda: os._exit(0))

    kind.paintEvent = paint_and_leave
