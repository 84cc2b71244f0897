"""Whole reports: printed, HTML and PDF."""
