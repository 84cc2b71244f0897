"""Pinned scenarios, and models against the first."""

from evaldesk.gui.tabs.compare.tab import CompareTab

__all__ = ["CompareTab"]
