"""A result: a number with its interval, or undefined with the reason."""

from dataclasses import dataclass, replace
from enum import Flag, auto

from evaldesk.messages import Message


class Basis(Flag):
    """How a result departs from the plain data."""

    OBSERVED = 0
    WHAT_IF = auto()
    RESTATED = auto()
    SIMULATED = auto()
    FILTERED = auto()
    WEIGHTED = auto()
    CLUSTERED = auto()


SAMPLED = Basis.WEIGHTED | Basis.CLUSTERED


@dataclass(frozen=True)
class Value:
    """A metric's result. Where `value` is None, `undefined` says why."""

    value: float | None
    low: float | None = None  # the ends of its interval, if it has one
    high: float | None = None
    undefined: Message | None = None
    se: float | None = None  # its standard error
    fraction: tuple[float, float] | None = None  # n and N, for a plain proportion
    left_out: tuple[str, ...] = ()  # the classes that an average could not include
    basis: Basis = Basis.OBSERVED
    optimistic: bool = False  # it is measured on the rows that chose its threshold
    p: float | None = None  # of a test's statistic; it is shown in place of the interval

    def without_interval(self) -> "Value":
        return replace(self, low=None, high=None, se=None, p=None)


def undefined(reason: Message) -> Value:
    return Value(None, undefined=reason)
