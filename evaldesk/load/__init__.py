"""Bytes to a table, a table to column roles, roles to the core's types.

`source`, `loaded` and `counts` import no polars, so that the window can start without it.
"""
