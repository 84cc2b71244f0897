"""Spreads work over the processor's cores, which numpy allows by letting go of Python's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(4, os.cpu_count() or 1)  # more would only queue for the lock


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item, in threads. The results keep their order, so any number of cores gives the same sum."""
    if len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(CORES, "evaldesk-numbers") as threads:
        return list(threads.map(work, items))
