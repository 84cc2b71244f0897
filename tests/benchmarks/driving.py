"""Opens a window off screen, and works it as a hand would."""

import math
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import (
    QAbstractEventDispatcher,
    QEvent,
    QEventLoop,
    QPoint,
    QPointF,
    QSize,
    Qt,
    qInstallMessageHandler,
)
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

import evaldesk

Step = Callable[[int], None]  # what the hand does in the frame of this number

_LEFT = Qt.MouseButton.LeftButton
_NO_BUTTON = Qt.MouseButton.NoButton
_NO_KEY = Qt.KeyboardModifier.NoModifier
_MOST_ROUNDS = 50
_settings = tempfile.TemporaryDirectory()
os.environ["XDG_CONFIG_HOME"] = _settings.name
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
qInstallMessageHandler(lambda _, __, text: text.startswith("This plugin does not") or print(text, file=sys.stderr))


def paint() -> None:
    """Twice, since a change of layout asks for its paint only once it has been handled."""
    QApplication.processEvents()
    QApplication.processEvents()


def finish_frame() -> None:
    """Until nothing is left to do, or a window's later rounds of layout and paint would count against the next one."""
    events = QAbstractEventDispatcher.instance()
    paint()
    for _ in range(_MOST_ROUNDS):
        if not events.processEvents(QEventLoop.ProcessEventsFlag.AllEvents):
            return


def run_until(done: Callable[[], bool]) -> None:
    """Handles events as the main loop does, resting in between so that the workers get their share."""
    paint()
    while not done():
        time.sleep(0.002)
        paint()


def settle(window) -> None:
    run_until(lambda: window.desk.workers.current is None)


@contextmanager
def opened(source=None, tab: str = "curves", **options) -> Iterator:
    window = evaldesk.show(source, block=False, lang="en", **options)
    try:
        window.resize(1440, 900)
        window.show_tab(tab)
        settle(window)
        yield window
    finally:
        window.close_without_asking()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def dragging(window) -> Iterator[Step]:
    """Holds the line nearest to the histogram's middle, and swings it without ever repeating a place."""
    plot = window.panes.histogram.plot
    area = plot.frame.rect

    def send(kind: QEvent.Type, button: Qt.MouseButton, held: Qt.MouseButton, frame: int) -> None:
        point = QPointF(area.center().x() + 0.4 * area.width() * math.sin(frame / 9), area.center().y())
        event = QMouseEvent(kind, point, plot.viewport().mapToGlobal(point), button, held, _NO_KEY)
        QApplication.sendEvent(plot.viewport(), event)

    send(QEvent.Type.MouseButtonPress, _LEFT, _LEFT, 0)
    before = window.desk.evaluation.threshold, window.desk.evaluation.review
    yield lambda frame: send(QEvent.Type.MouseMove, _NO_BUTTON, _LEFT, frame)
    send(QEvent.Type.MouseButtonRelease, _LEFT, _NO_BUTTON, 0)
    assert (window.desk.evaluation.threshold, window.desk.evaluation.review) != before, "the drag moved nothing"
    settle(window)


@contextmanager
def bare_plot(size: QSize) -> Iterator[Step]:
    """The least that such a window could do: one plot of 100 bars, whose line swings."""
    plot = pg.PlotWidget()
    places = np.linspace(0, 1, 100)
    plot.addItem(pg.BarGraphItem(x=places, height=np.random.default_rng(0).random(100), width=0.01, pen=None))
    line = pg.InfiniteLine(movable=True)
    plot.addItem(line)
    plot.resize(size)
    plot.show()
    yield lambda frame: line.setValue(0.5 + 0.4 * math.sin(frame / 9))
    plot.close()


@contextmanager
def scrolling(window) -> Iterator[Step]:
    """The wheel over the grid, zoomed in far enough to show its numbers."""
    grid = window.panes.grid.view
    grid.go_to(grid.grid.size // 2, grid.grid.size // 2)
    point = QPointF(grid.viewport().rect().center())
    places = set()

    def turn(frame: int) -> None:
        notch = QPoint(0, 120 if frame // 8 % 2 else -120)
        phase = Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            grid.viewport(), QWheelEvent(point, point, QPoint(), notch, _NO_BUTTON, _NO_KEY, phase, False)
        )
        places.add(grid.verticalScrollBar().value())

    yield turn
    assert len(places) > 1, "the wheel scrolled nothing"


@contextmanager
def editing(window) -> Iterator[Step]:
    grid = window.panes.grid.view
    middle = grid.grid.size // 2
    grid.go_to(middle, middle - 1)
    yield lambda frame: grid.model().setData(grid.model().index(middle, middle - 1), str(100 + frame))
    assert window.desk.evaluation.what_if, "the edit changed nothing"
