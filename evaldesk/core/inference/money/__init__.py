"""Intervals for sums of amounts, of which a few may be far larger than the rest."""
