"""Figures, as descriptions that the window and the exports draw."""
