"""Pieces that know nothing of the workspace."""
