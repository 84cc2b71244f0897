"""The functions that Python programs call."""

from evaldesk.api.functions import Result, evaluate, show

__all__ = ["Result", "evaluate", "show"]
