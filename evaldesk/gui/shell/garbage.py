"""While a window is open, Python's garbage is collected from a timer on the UI thread, and at no other moment.

Left alone, a collection starts at any allocation. On a worker it would destroy Qt objects on the wrong thread. Inside
a Qt call that holds the signal lock, it would destroy one whose destructor waits for that lock, for ever.
"""

import gc
from collections.abc import Callable

from pyqtgraph.util.garbage_collector import GarbageCollector

_SECONDS = 0.5


class _TimedCollection:
    def __init__(self) -> None:
        self._windows: set[object] = set()
        self._collector: GarbageCollector | None = None
        self._was_automatic = True

    def begin(self) -> Callable[[], None]:
        """Starts it for one more window. Returns the function that ends it for that window, however often called."""
        if self._collector is None:
            self._was_automatic = gc.isenabled()
            self._collector = GarbageCollector(_SECONDS)
        window = object()
        self._windows.add(window)
        return lambda: self._end(window)

    def _end(self, window: object) -> None:
        """After the last window, the host, such as a notebook, gets its collector back."""
        self._windows.discard(window)
        if self._collector and not self._windows:
            self._collector.timer.stop()
            self._collector.timer.deleteLater()
            self._collector = None
            if self._was_automatic:
                gc.enable()


timed_collection = _TimedCollection()
