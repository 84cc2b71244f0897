"""Sorted scores, and what follows from them at any threshold."""
