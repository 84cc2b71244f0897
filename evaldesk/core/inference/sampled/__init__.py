"""Intervals and tests for rows that have weights or come in clusters."""
