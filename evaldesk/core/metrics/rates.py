"""A 2×2 table from four facts about it, such as the rates that a paper gives."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import product

from evaldesk.core.data.confusion import MAX_COUNT, Cells
from evaldesk.core.decimals import shortest
from evaldesk.core.metrics.two_class import CELLS_OF_MARGIN, SHARES, cell_sum
from evaldesk.errors import InputError
from evaldesk.messages import msg

SIZES = {
    "positives": CELLS_OF_MARGIN["positives"],
    "negatives": CELLS_OF_MARGIN["negatives"],
    "cases": CELLS_OF_MARGIN["total"],
}
RATES = {key: SHARES[key] for key in ("recall", "specificity", "precision", "npv", "accuracy", "prevalence")}
FACTS = (*RATES, *SIZES)

Facts = Mapping[str, float]


def cells_from(facts: Facts) -> Cells:
    """The table of whole cases that is nearest to the one that the facts describe. It has the sizes that they give."""
    _refuse_ill_formed(facts)
    listed = [f"{key}={shortest(value)}" for key, value in facts.items()]
    exact = _solved([_equation(key, value) for key, value in facts.items()])
    if exact is None:
        raise InputError(
            msg("{facts} do not fix a table: one follows from the others, or contradicts them.", facts=listed)
        )
    name, lowest = min(exact._asdict().items(), key=lambda item: item[1])
    if lowest <= -0.5:  # a paper's rounded rates may put an empty cell just under zero
        shown = {"facts": listed, "cell": name.upper(), "count": f"{float(lowest):,.0f}".replace("-", "−")}
        raise InputError(msg("No table has {facts}: its {cell} would be {count}.", **shown))
    if max(exact) > MAX_COUNT:
        raise InputError(msg("Counts must be whole numbers from 0 to {limit:,}.", limit=MAX_COUNT))
    cells = _nearest_whole(exact, {key: int(value) for key, value in facts.items() if key in SIZES})
    for key in facts:
        if key in RATES and not cell_sum(cells, RATES[key].denominator):
            raise InputError(msg("With {facts}, no case is left for {key} to be a share of.", facts=listed, key=key))
    return cells


def _refuse_ill_formed(facts: Facts) -> None:
    for key, value in facts.items():
        if key in RATES and not 0 <= value <= 1:
            raise InputError(
                msg(
                    "“{key}” must be from 0 to 1, such as 0.9 or 90%, and {value} is not.",
                    key=key,
                    value=shortest(value),
                )
            )
        if key in SIZES and (value < 0 or value != int(value)):
            raise InputError(
                msg("“{key}” must be a whole number, 0 or more, and {value} is not.", key=key, value=shortest(value))
            )
    if len(facts) != 4 or facts.keys().isdisjoint(SIZES):
        raise InputError(
            msg(
                "A table takes four facts, one of them a number of cases, as in "
                "“sensitivity=90%,specificity=95%,prevalence=1%,cases=10000”."
            )
        )


def _equation(key: str, value: float) -> list[Fraction]:
    """What each cell is multiplied by, and then what they add up to. In fractions, so that 0.1 is a tenth."""
    exact = Fraction(repr(float(value)))
    if key in SIZES:
        return [*(Fraction(cell in SIZES[key]) for cell in Cells._fields), exact]
    above, below = RATES[key]
    return [*((cell in above) - exact * (cell in below) for cell in Cells._fields), Fraction(0)]


def _solved(equations: list[list[Fraction]]) -> Cells | None:
    """By Gauss–Jordan elimination. None unless there is just one solution."""
    done: list[list[Fraction]] = []
    for cell in range(len(equations)):
        pivot = next((equation for equation in equations if equation[cell]), None)
        if pivot is None:
            return None
        equations.remove(pivot)
        unit = [term / pivot[cell] for term in pivot]
        equations = [_without(cell, equation, unit) for equation in equations]
        done = [*(_without(cell, equation, unit) for equation in done), unit]
    return Cells(*(equation[-1] for equation in done))


def _without(cell: int, equation: list[Fraction], unit: list[Fraction]) -> list[Fraction]:
    return [term - equation[cell] * other for term, other in zip(equation, unit, strict=True)]


def _nearest_whole(exact: Cells, sizes: Mapping[str, int]) -> Cells:
    """Rounding each cell by itself could gain or lose a case."""
    neighbours = (range(max(0, math.floor(cell) - 1), math.ceil(cell) + 2) for cell in exact)
    tables = (Cells(*counts) for counts in product(*neighbours))

    def has_the_sizes(table: Cells) -> bool:
        return all(cell_sum(table, SIZES[key]) == size for key, size in sizes.items())

    def distance(table: Cells) -> tuple[Fraction, int]:
        """Of two that are equally near, the one with more mistakes, which does not flatter."""
        gaps = (count - cell for count, cell in zip(table, exact, strict=True))
        return sum((gap**2 for gap in gaps), Fraction(0)), table.tp + table.tn

    return min(filter(has_the_sizes, tables), key=distance)
