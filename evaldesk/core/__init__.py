"""Numbers, with no I/O. The names listed here are offered to other programs; the modules are not."""

from evaldesk.core.confusion import Cells
from evaldesk.core.measure import count_metric
from evaldesk.core.terms import Terms
from evaldesk.core.values import Value

__all__ = ["Cells", "Terms", "Value", "count_metric"]
