"""Ends the process as soon as the frame in which a plot is first painted is whole."""

import os

import pyqtgraph as pg
from PySide6.QtCore import QTimer


def leave_once_painted() -> None:
    paint = pg.GraphicsView.paintEvent

    def paint_and_leave(view, event):
        paint(view, event)
        QTimer.singleShot(0, lambda: os._exit(0))

    pg.GraphicsView.paintEvent = paint_and_leave
