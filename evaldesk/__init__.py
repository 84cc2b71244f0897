"""A desk for judging a classifier. `evaluate` gives the numbers, and `show` opens the window."""

from typing import TYPE_CHECKING, Any

from evaldesk.errors import InputError
from evaldesk.version import __version__

if TYPE_CHECKING:
    from evaldesk.api import Result, evaluate, show

__all__ = ["InputError", "Result", "__version__", "evaluate", "show"]


def __getattr__(name: str) -> Any:
    """Puts off numpy and the rest until something is asked for."""
    if name in __all__:
        from evaldesk import api

        return getattr(api, name)
    raise AttributeError(f"module 'evaldesk' has no attribute {name!r}")
