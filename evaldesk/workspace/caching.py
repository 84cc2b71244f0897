"""Lazy stages, each cached on its own inputs, and the way a window avoids waiting for one."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from evaldesk.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

_patience: ContextVar[float] = ContextVar("patience", default=float("inf"))


class Pending(Exception):
    """A stage is too slow to run here. Call `work` on another thread, and then ask again."""

    def __init__(self, rows: float, key: Hashable, work: Callable[[], object]) -> None:
        super().__init__()
        self.rows = rows
        self.key = key
        self.work = work


@contextmanager
def impatient(rows: float) -> Iterator[None]:
    """Within this block, a stage that has more rows than this to pass over raises Pending instead of running."""
    token = _patience.set(rows)
    try:
        yield
    finally:
        _patience.reset(token)


def defer_if_slow(rows: float, key: Hashable, work: Callable[[], object]) -> None:
    if rows > _patience.get():
        raise Pending(rows, key, work)


def stage(keep: int, rows: Callable[[Any], float] = len) -> Callable[[Function], Function]:
    """Cache a function's last few results, and refusals, for as long as its first argument lives.

    `rows` tells from that argument how much work a run is. No result may refer to that argument, or it would never die.
    """

    def decorate(compute: Function) -> Function:
        results: WeakKeyDictionary[Any, OrderedDict[Hashable, Any]] = WeakKeyDictionary()
        lock = threading.Lock()

        def run(owner: Any, arguments: tuple[Hashable, ...]) -> Any:
            try:
                result = compute(owner, *arguments)
            except InputError as error:
                result = error.with_traceback(None)
            with lock:
                kept = results.setdefault(owner, OrderedDict())
                kept[arguments] = result
                while len(kept) > keep:
                    kept.popitem(last=False)
            return result

        @wraps(compute)
        def cached(owner: Any, *arguments: Hashable) -> Any:
            with lock:
                kept = results.get(owner)
                found = kept is not None and arguments in kept
                if kept and found:
                    kept.move_to_end(arguments)
                    result = kept[arguments]
            if not found:
                defer_if_slow(rows(owner), (compute, owner, arguments), lambda: run(owner, arguments))
                result = run(owner, arguments)
            if isinstance(result, InputError):
                raise InputError(result.message)
            return result

        return cast(Function, cached)

    return decorate
