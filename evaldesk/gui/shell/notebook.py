"""Runs Qt between one cell and the next. Without that, nothing would paint a window that `show` did not wait for."""

import sys

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_TURN = 20  # milliseconds, for which the kernel waits


def keep_alive_between_cells(window: QWidget) -> None:
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    if not shell or shell.active_eventloop == "qt":
        return
    if "ipykernel" in sys.modules and hasattr(shell, "kernel"):
        _take_turns_with_kernel(window)
    elif not shell.active_eventloop:  # in a terminal
        shell.enable_gui("qt")


def _take_turns_with_kernel(window: QWidget) -> None:
    """A kernel's own `%gui qt` can go back to Qt with a cell half begun, which then waits for ever."""
    import asyncio

    kernel = asyncio.get_running_loop()

    def take_turn() -> None:
        if isValid(window) and window.isVisible():
            turn = QEventLoop()
            QTimer.singleShot(_TURN, turn.quit)
            turn.exec()
            kernel.call_later(0.001, take_turn)

    kernel.call_soon(take_turn)
