"""The functions that Python programs call."""

from evaldesk.api.functions import evaluate, show
from evaldesk.export.result import Result

__all__ = ["Result", "evaluate", "show"]
