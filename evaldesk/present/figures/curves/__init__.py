"""The curves of a two-class score."""
