"""Stages: functions that are cached on their own inputs, and that a window runs on a thread if they are slow."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from evaldesk.errors import InputError
from evaldesk.workspace.pending import ROWS_OF_A_FILE, defer_if_slow

Function = TypeVar("Function", bound=Callable[..., Any])

_ABSENT = object()


def instant(_: object) -> float:
    """As a stage's `work`: it is cached only because several parts of one frame ask for it."""
    return 0


def reads_the_file(_: object) -> float:
    """As a stage's `work`: it may have to read the file again."""
    return ROWS_OF_A_FILE


def stage(keep: int, work: Callable[[Any], float] = len) -> Callable[[Function], Function]:
    """Cache a function's last few results, and refusals, for as long as its first argument lives.

    `work` tells from that argument how many rows a run passes over. Neither a result nor another positional argument
    may refer to it, or it would never die. Keyword arguments are passed on, and are no part of the key.
    """

    def decorate(compute: Function) -> Function:
        results: WeakKeyDictionary[Any, OrderedDict[Hashable, Any]] = WeakKeyDictionary()
        lock = threading.Lock()

        def recalled(owner: Any, key: Hashable) -> Any:
            with lock:
                kept = results.get(owner)
                if kept is None or key not in kept:
                    return _ABSENT
                kept.move_to_end(key)
                return kept[key]

        def run(owner: Any, key: tuple[Hashable, ...], others: dict[str, Any]) -> Any:
            try:
                result = compute(owner, *key, **others)
            except InputError as error:
                result = error.with_traceback(None)
            with lock:
                kept = results.setdefault(owner, OrderedDict())
                kept[key] = result
                while len(kept) > keep:
                    kept.popitem(last=False)
            return result

        @wraps(compute)
        def cached(owner: Any, *key: Hashable, **others: Any) -> Any:
            result = recalled(owner, key)
            if result is _ABSENT:
                job = partial(run, owner, key, others)
                defer_if_slow(work(owner), (compute, owner, key), job)
                result = job()
            if isinstance(result, InputError):
                raise InputError(result.message)
            return result

        return cast(Function, cached)

    return decorate
