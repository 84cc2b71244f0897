"""Rules that choose a threshold, each weighing every distinct score."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import Cells
from evaldesk.core.inference.intervals import exact_lower_bound
from evaldesk.core.metrics.policy import COST
from evaldesk.core.metrics.prices import factors_by_column
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.thresholds.ranked import as_threshold
from evaldesk.core.thresholds.sweep import Curve, Sweep
from evaldesk.errors import InputError
from evaldesk.messages import msg

OPTIMA = ("f1", "fbeta", "mcc", "youden", "cost")
FLOORS = ("recall", "precision", "specificity")
GUARANTEED = ("recall", "specificity")
NEARLY = 0.01  # how much worse a threshold may be and still be called nearly as good

_GUARANTEE_WORD = "guaranteed"
_ROUNDING = 2e-15  # values this close, relative to their scale, are equal but for floating point
_ROUNDING_OF_WEIGHTS = 1e-12  # since 0.1 + 0.2 is not 0.3
_ROUNDING_OF_SUMS = 1e-14
_CHUNK = 2**16


@dataclass(frozen=True)
class Rule:
    key: str  # one of OPTIMA, one of FLOORS, or "top"
    target: float = 0.0
    guarantee: bool = False

    @classmethod
    def parse(cls, text: str, guarantee: bool = False) -> "Rule":
        plain = re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", text).lower())
        plain = re.sub("[≥≧]", ">=", plain).replace("sensitivity", "recall")
        if plain.endswith(_GUARANTEE_WORD):
            plain, guarantee = plain.removesuffix(_GUARANTEE_WORD).rstrip(","), True
        if plain in OPTIMA:
            return cls(plain, guarantee=guarantee)
        if found := re.fullmatch(r"top=(\d[\d,]{0,20})", plain):
            return cls("top", int(found[1].replace(",", "")), guarantee)
        if found := re.fullmatch(rf"({'|'.join(FLOORS)})>=(\d+\.?\d*|\.\d+)(%?)", plain):
            key, number, percent = found.groups()
            return cls(key, float(f"{number}e-2" if percent else number), guarantee)  # dividing would round twice
        rules = [*OPTIMA, *(f"{key}>=X" for key in FLOORS), "top=N"]
        raise InputError(msg("“{text}” is no rule for a threshold. The rules are: {rules}.", text=text, rules=rules))

    def __post_init__(self) -> None:
        if self.key in FLOORS and not 0 <= self.target <= 1:
            raise InputError(msg("The target of “{rule}” must be from 0 to 1.", rule=str(self)))
        if self.guarantee and self.key not in GUARANTEED:
            raise InputError(msg("A guarantee needs the rule recall>=X or specificity>=X."))

    @property
    def judged_by(self) -> str:
        """The metric that it optimises or holds to a floor."""
        return "precision" if self.key == "top" else self.key

    @property
    def tunes(self) -> bool:
        """Whether it looks at the true labels. A limit on the flagged does not."""
        return self.key != "top"

    @property
    def in_full(self) -> str:
        """As it could be typed, with its guarantee."""
        return f"{self} {_GUARANTEE_WORD}" if self.guarantee else str(self)

    def __str__(self) -> str:
        if self.key == "top":
            return f"top={int(self.target)}"
        return f"{self.key}>={np.format_float_positional(self.target, trim='-')}" if self.key in FLOORS else self.key


@dataclass(frozen=True)
class Pick:
    threshold: float
    nearly: tuple[float, float]  # the unbroken range of thresholds around it that are nearly as good


class _Merits(NamedTuple):
    """How good each threshold is under a rule."""

    values: Floats  # more is better, and −inf is where the rule is not met
    scale: float  # of the numbers that went into them, which sets how much is mere rounding
    slack: float  # how much less than the best is nearly as good


def along(curve: Curve, formula: Callable[[slice], Floats]) -> Floats:
    """A formula of a part of the curve, at every threshold. Chunks keep its temporary arrays small."""
    result = np.empty(len(curve))
    for start in range(0, len(curve), _CHUNK):
        part = slice(start, start + _CHUNK)
        result[part] = formula(part)
    return result


def metric_along(curve: Curve, key: str, terms: Terms) -> Floats:
    if key == "cost" and terms.cost_columns:
        return along(curve, lambda part: COST.of(curve.ledger(part), terms))
    return along(curve, lambda part: TWO_CLASS_METRICS[key].of(curve.cells(part), terms, curve.thresholds[part]))


def refuse_unweighable(curve: Curve, rule: Rule, terms: Terms) -> None:
    if not curve.cells(-1).total:
        raise InputError(msg("No threshold can be picked, since there are no rows."))
    if terms.prevalence is not None and not (curve.tp[-1] and curve.fp[-1]):
        raise InputError(msg("Picking a threshold at another prevalence needs rows of both classes."))
    if rule.key == "cost" and terms.costs is None:
        raise InputError(msg("Picking by cost needs costs, such as --cost fn=20,fp=1."))


def pick(curve: Curve, rule: Rule, terms: Terms) -> Pick:
    """Among equally good thresholds the one that flags fewest rows wins, which is the earliest on the curve."""
    refuse_unweighable(curve, rule, terms)
    merits = _merits(curve, rule, terms)
    best = merits.values.max()
    rounding = rounding_of(curve) * merits.scale
    if rule.key == "recall":  # the first that meets the floor, since any later one only flags more
        index = int(np.argmax(merits.values > -np.inf))
    else:
        index = int(np.argmax(merits.values >= best - rounding))
    worse = np.flatnonzero(merits.values < best - merits.slack - rounding)
    return Pick(as_threshold(curve.thresholds[index]), range_around(curve, index, worse))


def _is_weighted(curve: Curve) -> bool:
    return curve.tp.dtype.kind == "f"


def rounding_of(curve: Curve) -> float:
    return _ROUNDING_OF_WEIGHTS if _is_weighted(curve) else _ROUNDING


def range_around(curve: Curve, index: int, worse: Ints) -> tuple[float, float]:
    """The lowest and highest threshold that can be reached from a point without meeting a worse one."""
    place = int(worse.searchsorted(index))
    first = worse[place - 1] + 1 if place else 0
    last = worse[place] - 1 if place < len(worse) else len(curve) - 1
    low, high = sorted(as_threshold(curve.thresholds[end]) for end in (first, last))
    return low, high


def _merits(curve: Curve, rule: Rule, terms: Terms) -> _Merits:
    if rule.key == "cost":
        return _cost_merits(curve, terms)
    if rule.key in OPTIMA:
        values = np.nan_to_num(_defined(curve, rule.key, terms), copy=False, nan=-np.inf)
        return _Merits(values, scale=1.0, slack=NEARLY)
    if rule.key in FLOORS:
        return _Merits(_floor(curve, rule, terms), scale=1.0, slack=NEARLY)
    return _Merits(_top(curve, rule, terms), scale=rule.target, slack=NEARLY * rule.target)


def _defined(curve: Curve, key: str, terms: Terms) -> Floats:
    """A metric at every threshold, refused if it is defined at none."""
    values = metric_along(curve, key, terms)
    if np.isnan(values).all():
        raise InputError(msg("No threshold can be picked: “{key}” is undefined at every one of them.", key=key))
    return values


def _cost_merits(curve: Curve, terms: Terms) -> _Merits:
    values = -metric_along(curve, "cost", terms)
    if terms.cost_columns:
        scale = cost_rounding(curve, terms) / rounding_of(curve)
    else:
        assert terms.costs
        best = terms.restated(curve.cells(int(values.argmax())))
        scale = float(sum(abs(count * cost) for count, cost in zip(best, terms.costs, strict=True)))
    return _Merits(values, scale, cost_slack(curve, terms, -float(values.max())))


def cost_rounding(curve: Curve, terms: Terms) -> float:
    """Costs that come from running sums are equal if they are this close: those sums are rounded as their totals."""
    everyone = terms.restated_ledger(curve.ledger(-1))
    scale = 0.0
    for column, factors in factors_by_column(terms.prices).items():
        totals = everyone.zones(column)
        scale += abs(totals.positives) * max(map(abs, factors[:3])) + abs(totals.negatives) * max(map(abs, factors[3:]))
    return _ROUNDING_OF_SUMS * float(scale)


def cost_slack(curve: Curve, terms: Terms, lowest: float) -> float:
    """How much more is nearly as good: a share of what the lowest cost is beyond a perfect model's."""
    everyone = terms.restated_ledger(curve.ledger(-1))
    positives_alone = everyone.mapped(lambda cells: Cells(cells[0], cells[1], 0, 0))
    negatives_alone = everyone.mapped(lambda cells: Cells(0, 0, cells[2], cells[3]))
    ideal = sum(
        min(terms.cost_of(alone.constant_answer(flagged=flagged)) for flagged in (True, False))
        for alone in (positives_alone, negatives_alone)
    )
    return 2 * NEARLY * max(0.0, float(lowest - ideal))


def _floor(curve: Curve, rule: Rule, terms: Terms) -> Floats:
    """What is maximised once the floor is met: specificity under a floor on recall, else recall."""
    values = _defined(curve, rule.key, terms)
    target = rule.target
    if rule.guarantee:
        trials = int(curve.tp[-1] if rule.key == "recall" else curve.fp[-1])
        target = _hits_needed(rule, trials, terms.level) / trials
    is_exact = target == 1 or (rule.key != "precision" and not _is_weighted(curve))
    met = values >= target - (0 if is_exact else rounding_of(curve))
    if not met.any():
        best = _rounded_down(float(np.nanmax(values)), 6)
        raise InputError(msg("No threshold meets {rule}. The best that can be had is {best}.", rule=rule, best=best))
    other = metric_along(curve, "specificity" if rule.key == "recall" else "recall", terms)
    return np.where(met, np.nan_to_num(other, copy=False), -np.inf)


def _rounded_down(value: float, digits: int) -> str:
    """A best value as text, rounded down so that it can be met when it is given back as the target."""
    return f"{Context(digits, ROUND_DOWN).create_decimal(repr(value)).normalize():f}"


def _top(curve: Curve, rule: Rule, terms: Terms) -> Floats:
    """The number of rows flagged, where that is within the limit."""
    flagged = along(curve, lambda part: terms.restated(curve.cells(part)).flagged)
    met = flagged <= rule.target * (1 + rounding_of(curve))
    if not met.any():
        raise InputError(
            msg("No threshold meets {rule}. The best that can be had is {best}.", rule=rule, best=f"{flagged[0]:.0f}")
        )
    return np.where(met, flagged, -np.inf)


def cases_needed(target: float, level: float) -> int:
    """The fewest cases that could guarantee a rate, which they do when every one of them is right."""
    return max(1, math.ceil(math.log(1 - level) / math.log(target) - 1e-9)) if target else 1


def _hits_needed(rule: Rule, trials: int, level: float) -> int:
    """The fewest right answers among the trials that guarantee the rule's target."""
    hits = bisect_left(range(trials + 1), True, key=lambda hits: exact_lower_bound(hits, trials, level) >= rule.target)
    if hits <= trials:
        return hits
    if rule.target == 1:
        raise InputError(msg("No number of cases can guarantee a rate of 1. Choose a target below it."))
    raise InputError(
        msg(
            "Guaranteeing {rule} with {level} confidence takes at least {needed:,} cases of that class, and the data "
            "has {trials:,}. The best that can be guaranteed is {best}.",
            rule=rule,
            level=f"{level * 100:.10g}%",
            needed=cases_needed(rule.target, level),
            trials=trials,
            best=_rounded_down(exact_lower_bound(trials, trials, level), 3),
        )
    )


def nearest_threshold(curve: Curve, wanted: Cells) -> float:
    """Where the model comes closest to some counts: the nearest point in recall and false positive rate."""

    def rates(cells: Cells) -> tuple[Floats, Floats]:
        return cells.tp / np.maximum(cells.positives, 1), cells.fp / np.maximum(cells.negatives, 1)

    wanted_recall, wanted_alarms = rates(wanted)

    def distance(part: slice) -> Floats:
        recall, alarms = rates(curve.cells(part))
        return np.hypot(recall - wanted_recall, alarms - wanted_alarms)

    return as_threshold(curve.thresholds[int(along(curve, distance).argmin())])


def reproducing_threshold(by_own_label: Sweep, usual: float) -> float | None:
    """A threshold that gives a file's own predicted labels, if any does: the usual one, or else the shortest.

    In `by_own_label` the positives are the rows that the file predicts positive.
    """
    lower = by_own_label.lower_is_positive
    flagged = by_own_label.positives.values
    passed = by_own_label.negatives.values
    last_flagged = -1 if lower else 0  # the positions of the scores nearest to the threshold
    first_passed = 0 if lower else -1
    if not len(flagged):
        candidates = [by_own_label.step(as_threshold(passed[first_passed]), upward=not lower)]
    else:
        edge = as_threshold(flagged[last_flagged])
        other = as_threshold(passed[first_passed]) if len(passed) else edge
        middle = edge / 2 + other / 2
        candidates = [*(float(f"{middle:.{digits}g}") for digits in range(1, 12)), edge]
    for threshold in (usual, *candidates):
        cells = by_own_label.cells(threshold)
        if not cells.fn and not cells.fp:
            return threshold
    return None
