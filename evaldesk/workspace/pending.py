"""How a window avoids waiting: slow work raises `Pending` instead of running. Only `gui` catches it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ROWS_OF_A_FILE = 10**12  # stands for the rows of a file that has not been read, which may be any number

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
