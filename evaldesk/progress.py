"""Lets slow work say how far it is, and be cancelled, without knowing who is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from evaldesk.messages import Message

Watcher = Callable[[Message, float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to stop the work that reported to it."""


def report(doing: Message, fraction: float | None = None) -> None:
    watcher = _watcher.get()
    if watcher:
        watcher(doing, fraction)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
