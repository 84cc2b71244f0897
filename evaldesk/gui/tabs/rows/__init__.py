"""The rows behind a cell or a range of scores."""

from evaldesk.gui.tabs.rows.tab import RowsTab

__all__ = ["RowsTab"]
