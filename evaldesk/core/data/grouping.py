"""Rows sorted into named groups."""

from dataclasses import dataclass

from evaldesk.core.arrays import Ints

MISSING = "(missing)"
OTHER = "(other)"


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]
    codes: Ints  # for every row of the source's table, its place in `names`
    period: str | None = None  # where the column holds dates
