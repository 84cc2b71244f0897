"""Checks on what users set, the same whether it is typed in the window, given as an option or read from a file."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real

from evaldesk.core.data.confusion import MAX_COUNT, Cells
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import Terms
from evaldesk.errors import InputError, one_of
from evaldesk.load.counts import parse_number
from evaldesk.messages import msg

MOST_CASES = 10_000_000
SIMULATION_RANGES = {
    "separation": (-20.0, 20.0),
    "positive_spread": (0.01, 20.0),
    "negative_spread": (0.01, 20.0),
    "bias": (-20.0, 20.0),
    "prevalence": (1e-7, 1 - 1e-7),
    "cases": (2, MOST_CASES),
    "seed": (0, 2**32),
}


def number(value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(str(value)) if type(value).__name__ == "float32" else float(value)
    return parse_number(str(value))


def within(name: str, value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        facts = {"low": f"{low:,.10g}", "high": f"{high:,.16g}", "value": f"{value:,.16g}"}
        raise InputError(msg("“{name}” must be from {low} to {high}, and {value} is not.", name=name, **facts))
    return value


def checked_terms(terms: Terms) -> Terms:
    within("beta", terms.beta, 0.001, 1000)
    if not 0 < terms.level < 1:
        raise InputError(
            msg("The level must be between 0 and 1, such as 0.95, and {value:g} is not.", value=terms.level)
        )
    if terms.prevalence is not None and not 0 < terms.prevalence < 1:
        raise InputError(
            msg(
                "The prevalence must be between 0 and 1, such as 0.01 or 1%, and {value:g} is not.",
                value=terms.prevalence,
            )
        )
    if terms.population is not None:
        within("population", terms.population, 1, MAX_COUNT)
    for cost in terms.costs or ():
        within("cost", cost, -MAX_COUNT, MAX_COUNT)
    return terms


def named_numbers(name: str, given: str | Mapping[str, object], allowed: Iterable[str]) -> dict[str, float]:
    """From a mapping, or from text such as `fn=20,fp=1`."""
    pairs = [part.partition("=")[::2] for part in given.split(",")] if isinstance(given, str) else given.items()
    found: dict[str, float] = {}
    for key, value in pairs:
        key = one_of(name, str(key).strip().lower().replace("-", "_"), allowed)
        if key in found:
            raise InputError(msg("“{key}” is given twice in {name}.", key=key, name=name))
        found[key] = number(value)
    return found


def costs_from(given: str | Mapping[str, object]) -> Cells:
    named = named_numbers("--cost", given, Cells._fields)
    return Cells(*(named.get(key, 0.0) for key in Cells._fields))


def checked_simulation(simulation: Simulation) -> Simulation:
    for name, (low, high) in SIMULATION_RANGES.items():
        within(name, getattr(simulation, name), low, high)
    return simulation
