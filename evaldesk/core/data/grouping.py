"""Rows sorted into named groups."""

from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Ints

MISSING = "(missing)"
OTHER = "(other)"


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]
    codes: Ints  # for every row of the source's table, its place in `names`
    period: str | None = None  # where the column holds dates
    of_ranges: bool = False  # the column's numbers are too many to be a group each

    def codes_of(self, rows: Ints | None) -> Ints:
        """None stands for all rows."""
        return self.codes if rows is None else self.codes[rows]


def period_number(name: str, period: str) -> int:
    """From a group's name, such as `2024-03` or `2024-W10`. Periods that follow one another differ by 1."""
    if period != "week":
        return int(np.datetime64(name).astype(np.int64))
    year, _, week = name.partition("-W")
    in_first_week = int(np.datetime64(f"{year}-01-04").astype(np.int64))
    return (in_first_week + 3) // 7 + int(week)  # day 0 is a Thursday
