"""What one row costs: a number, or a multiple of the row's amount in a column."""

from collections.abc import Mapping
from typing import NamedTuple

from evaldesk.core.data.zones import Zones

OUTCOMES = ("tp", "fn", "fp", "tn", "review")

# A reviewed row costs its review, and then counts as rightly decided.
_OUTCOMES_OF_CELL = Zones(("tp",), ("review", "tp"), ("fn",), ("fp",), ("review", "tn"), ("tn",))


class Price(NamedTuple):
    factor: float = 0.0
    column: str | None = None


def factors_by_column(prices: Mapping[str, Price]) -> dict[str | None, Zones]:
    """What a unit of each column costs in each cell. Under None is what a row costs whatever its amounts."""

    def factor(column: str | None, outcomes: tuple[str, ...]) -> float:
        return sum(prices[outcome].factor for outcome in outcomes if prices[outcome].column == column)

    columns = dict.fromkeys(price.column for price in prices.values())
    return {column: Zones(*(factor(column, outcomes) for outcomes in _OUTCOMES_OF_CELL)) for column in columns}
