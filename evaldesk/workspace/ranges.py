"""Checks that a value is within its range, from which the options' records take theirs."""

from collections.abc import Callable, Iterable

from evaldesk.core.data.confusion import MAX_COUNT
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.prices import OUTCOMES
from evaldesk.core.metrics.terms import Terms
from evaldesk.errors import InputError, one_of
from evaldesk.messages import msg

MOST_CASES = 10_000_000
LONGEST_UNIT = 12
SIMULATION_RANGES = {
    "separation": (-20.0, 20.0),
    "positive_spread": (0.01, 20.0),
    "negative_spread": (0.01, 20.0),
    "bias": (-20.0, 20.0),
    "prevalence": (1e-7, 1 - 1e-7),
    "cases": (2, MOST_CASES),
    "seed": (0, 2**32),
}


def within(name: str, value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        facts = {"low": f"{low:,.10g}", "high": f"{high:,.16g}", "value": f"{value:,.16g}"}
        raise InputError(msg("“{name}” must be from {low} to {high}, and {value} is not.", name=name, **facts))
    return value


def checked_simulation(simulation: Simulation) -> Simulation:
    for name, (low, high) in SIMULATION_RANGES.items():
        within(name, getattr(simulation, name), low, high)
    return simulation


def between(name: str, low: float, high: float) -> Callable[[float], float]:
    return lambda value: within(name, value, low, high)


def among(name: str, allowed: Iterable[str]) -> Callable[[str], str]:
    return lambda value: one_of(name, value, allowed)


def level(value: float) -> float:
    if not 0 < value < 1:
        raise InputError(msg("The level must be between 0 and 1, such as 0.95, and {value:g} is not.", value=value))
    return value


def prevalence(value: float) -> float:
    if not 0 < value < 1:
        raise InputError(
            msg("The prevalence must be between 0 and 1, such as 0.01 or 1%, and {value:g} is not.", value=value)
        )
    return value


def margin(value: float) -> float:
    if not 1e-6 <= value < 0.5:
        raise InputError(
            msg("The margin must be between 0 and 0.5, such as 0.05 or 5%, and {value:g} is not.", value=value)
        )
    return value


def prices(terms: Terms) -> None:
    for outcome, _ in terms.cost_columns:
        one_of("cost", outcome, OUTCOMES)
    for price in terms.prices.values():
        within("cost", price.factor, -MAX_COUNT, MAX_COUNT)


def unit(text: str) -> str:
    if len(text) > LONGEST_UNIT or not text.isprintable():
        raise InputError(msg("A unit is a sign or a word of up to {limit} characters.", limit=LONGEST_UNIT))
    return text
