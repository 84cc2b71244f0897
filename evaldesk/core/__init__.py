"""Numbers, with no I/O. The names listed here are offered to other programs; the modules are not."""

from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.measure import count_metric
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value

__all__ = ["Cells", "Terms", "Value", "count_metric"]
