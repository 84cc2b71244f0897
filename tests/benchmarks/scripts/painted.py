"""Ends the process as soon as the frame in which a plot is first painted is whole."""

import os

import pyqtgraph as pg
from PySide6.QtCore import QTimer


def leave_once_painted() -> None:
    prepare = pg.GraphicsScene.prepareForPaint

    def prepare_and_leave(scene):
        prepare(scene)
        QTimer.singleShot(0, lambda: os._exit(0))

    pg.GraphicsScene.prepareForPaint = prepare_and_leave
