"""Settling a threshold: rules, costs, another prevalence and a test set."""

from evaldesk.gui.tabs.decide.tab import DecideTab

__all__ = ["DecideTab"]
