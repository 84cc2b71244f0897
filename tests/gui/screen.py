"""What the window has painted so far, against what it would paint afresh."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from evaldesk.gui.plot.interaction import Plot


def pixels(picture):
    image = picture.toImage()
    image.convertTo(image.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).copy()


def on_screen(window):
    """What the frames so far have left there. `grab` would paint it all again."""
    for _ in range(3):
        QApplication.processEvents()
    return pixels(window.screen().grabWindow(window.winId()))


def shown_plots(user):
    return [plot for plot in user.window.findChildren(Plot) if plot.isVisible()]


def stale_pixels(user):
    """In the plots, the grid and the metrics: between the screen, and what they show once drawn afresh."""
    window, plots = user.window, shown_plots(user)
    screen = on_screen(window)
    for plot in plots:
        plot.draw(window.desk.evaluation)
        plot._start_afresh()
    differs, count = (screen != pixels(window.grab())).any(axis=2), 0
    for view in (*plots, window.panes.grid.view, window.panes.metrics.view):
        corner = view.viewport().mapTo(window, QPoint())
        if view.isVisible():
            count += differs[corner.y() :, corner.x() :][: view.viewport().height(), : view.viewport().width()].sum()
    return count
