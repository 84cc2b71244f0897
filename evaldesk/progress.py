"""Lets slow work say how far it is, and be cancelled, without knowing who is watching."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from evaldesk.messages import Message

Item = TypeVar("Item")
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


def counting(items: Sequence[Item], doing: Message) -> Iterator[Item]:
    """Reports how far through the items the work is."""
    for number, item in enumerate(items):
        report(doing, number / len(items))
        yield item
