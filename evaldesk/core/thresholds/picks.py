"""Rules that choose a threshold, each weighing every distinct score."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.inference.intervals import exact_lower_bound
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.thresholds.sweep import Curve, Sweep, as_threshold
from evaldesk.errors import InputError
from evaldesk.messages import msg

OPTIMA = ("f1", "fbeta", "mcc", "youden", "cost")
FLOORS = ("recall", "precision", "specificity")
GUARANTEED = ("recall", "specificity")
NEARLY = 0.01  # how much worse a threshold may be and still be called nearly as good

_ROUNDING = 2e-15  # values this close, relative to their scale, are equal but for floating point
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
        if plain in OPTIMA:
            return cls(plain, guarantee=guarantee)
        if found := re.fullmatch(r"top=(\d[\d,]{0,20})", plain):
            return cls("top", int(found[1].replace(",", "")), guarantee)
        if found := re.fullmatch(rf"({'|'.join(FLOORS)})>=(\d+\.?\d*|\.\d+)(%?)", plain):
            return cls(found[1], float(found[2] + ("e-2" if found[3] else "")), guarantee)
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

    def __str__(self) -> str:
        if self.key == "top":
            return f"top={int(self.target)}"
        return f"{self.key}>={np.format_float_positional(self.target, trim='-')}" if self.key in FLOORS else self.key


@dataclass(frozen=True)
class Pick:
    threshold: float
    nearly: tuple[float, float]  # the unbroken range of thresholds around it that are nearly as good


def along(curve: Curve, formula: Callable[[Cells, Floats], Floats]) -> Floats:
    """A formula of the cells and the threshold, at every threshold, without its temporaries at full size."""
    result = np.empty(len(curve))
    for start in range(0, len(curve), _CHUNK):
        part = slice(start, start + _CHUNK)
        result[part] = formula(curve.cells(part), curve.thresholds[part])
    return result


def metric_along(curve: Curve, key: str, terms: Terms) -> Floats:
    return along(curve, lambda cells, thresholds: TWO_CLASS_METRICS[key].of(cells, terms, thresholds))


def pick(curve: Curve, rule: Rule, terms: Terms) -> Pick:
    """Among equally good thresholds the one that flags fewest rows wins, which is the earliest on the curve."""
    if not curve.cells(-1).total:
        raise InputError(msg("No threshold can be picked, since there are no rows."))
    if terms.prevalence is not None and not (curve.tp[-1] and curve.fp[-1]):
        raise InputError(msg("Picking a threshold at another prevalence needs rows of both classes."))
    if rule.key in OPTIMA:
        merit, scale, slack = _optimum(curve, rule, terms)
    elif rule.key in FLOORS:
        merit, scale, slack = _floor(curve, rule, terms), 1.0, NEARLY
    else:
        merit, scale, slack = _top(curve, rule, terms), rule.target, NEARLY * rule.target
    best = merit.max()
    if rule.key == "recall":
        index = int(np.argmax(merit > -np.inf))
    else:
        index = int(np.argmax(merit >= best - _ROUNDING * scale))
    worse = np.flatnonzero(merit < best - slack - _ROUNDING * scale)
    place = int(worse.searchsorted(index))
    first = worse[place - 1] + 1 if place else 0
    last = worse[place] - 1 if place < len(worse) else len(curve) - 1
    low, high = sorted(as_threshold(curve.thresholds[end]) for end in (first, last))
    return Pick(as_threshold(curve.thresholds[index]), (low, high))


def _defined(curve: Curve, key: str, terms: Terms) -> Floats:
    values = metric_along(curve, key, terms)
    if np.isnan(values).all():
        raise InputError(msg("No threshold can be picked: “{key}” is undefined at every one of them.", key=key))
    return values


def _optimum(curve: Curve, rule: Rule, terms: Terms) -> tuple[Floats, float, float]:
    """Each threshold's merit, the scale of its rounding, and how much less is nearly as good."""
    if rule.key != "cost":
        return np.nan_to_num(_defined(curve, rule.key, terms), copy=False, nan=-np.inf), 1.0, NEARLY
    if terms.costs is None:
        raise InputError(msg("Picking by cost needs costs, such as --cost fn=20,fp=1."))
    merit = -metric_along(curve, "cost", terms)
    everyone, costs = terms.restated(curve.cells(-1)), terms.costs
    ideal = everyone.positives * min(costs.tp, costs.fn) + everyone.negatives * min(costs.fp, costs.tn)
    best = terms.restated(curve.cells(int(merit.argmax())))
    scale = float(sum(abs(count * cost) for count, cost in zip(best, costs, strict=True)))
    return merit, scale, 2 * NEARLY * max(0.0, float(-merit.max() - ideal))


def _floor(curve: Curve, rule: Rule, terms: Terms) -> Floats:
    """What is maximised once the floor is met: specificity under a floor on recall, else recall."""
    values = _defined(curve, rule.key, terms)
    target = rule.target
    if rule.guarantee:
        trials = int(curve.tp[-1] if rule.key == "recall" else curve.fp[-1])
        target = _hits_needed(rule, trials, terms.level) / trials
    met = values >= target - (_ROUNDING if rule.key == "precision" else 0)
    if not met.any():
        best = _rounded_down(float(np.nanmax(values)), 6)
        raise InputError(msg("No threshold meets {rule}. The best that can be had is {best}.", rule=rule, best=best))
    other = metric_along(curve, "specificity" if rule.key == "recall" else "recall", terms)
    return np.where(met, np.nan_to_num(other, copy=False), -np.inf)


def _rounded_down(value: float, digits: int) -> str:
    """So that it can be met when it is given back as the target."""
    return f"{Context(digits, ROUND_DOWN).create_decimal(repr(value)).normalize():f}"


def _top(curve: Curve, rule: Rule, terms: Terms) -> Floats:
    flagged = along(curve, lambda cells, _: terms.restated(cells).flagged)
    met = flagged <= rule.target * (1 + _ROUNDING)
    if not met.any():
        raise InputError(
            msg("No threshold meets {rule}. The best that can be had is {best}.", rule=rule, best=f"{flagged[0]:.0f}")
        )
    return np.where(met, flagged, -np.inf)


def cases_needed(target: float, level: float) -> int:
    """The fewest cases that could guarantee a rate, which they do when every one of them is right."""
    return max(1, math.ceil(math.log(1 - level) / math.log(target) - 1e-9)) if target else 1


def _hits_needed(rule: Rule, trials: int, level: float) -> int:
    hits = bisect_left(range(trials + 1), True, key=lambda hits: exact_lower_bound(hits, trials, level) >= rule.target)
    if hits <= trials:
        return hits
    if rule.target == 1:
        raise InputError(msg("No number of cases can guarantee a rate of 1. Choose a target below it."))
    facts = {
        "rule": rule,
        "level": f"{level * 100:.10g}%",
        "needed": cases_needed(rule.target, level),
        "trials": trials,
        "best": _rounded_down(exact_lower_bound(trials, trials, level), 3),
    }
    raise InputError(
        msg(
            "Guaranteeing {rule} with {level} confidence takes at least {needed:,} cases of that class, and the data "
            "has {trials:,}. The best that can be guaranteed is {best}.",
            **facts,
        )
    )


def nearest_threshold(curve: Curve, wanted: Cells) -> float:
    """Where the model comes closest to some counts: the nearest point in recall and false positive rate."""

    def rates(cells: Cells) -> tuple[Floats, Floats]:
        return cells.tp / np.maximum(cells.positives, 1), cells.fp / np.maximum(cells.negatives, 1)

    def distance(cells: Cells, _: Floats) -> Floats:
        (recall, alarms), (wanted_recall, wanted_alarms) = rates(cells), rates(wanted)
        return np.hypot(recall - wanted_recall, alarms - wanted_alarms)

    return as_threshold(curve.thresholds[int(along(curve, distance).argmin())])


def reproducing_threshold(by_own_label: Sweep, usual: float) -> float | None:
    """A threshold that gives a file's own predicted labels, if any does: the usual one, or else the shortest."""
    lower = by_own_label.lower_is_positive
    flagged, passed = by_own_label.positives.values, by_own_label.negatives.values
    if not len(flagged):
        candidates = [by_own_label.step(as_threshold(passed[0 if lower else -1]), upward=not lower)]
    else:
        edge = as_threshold(flagged[-1 if lower else 0])
        other = as_threshold(passed[0 if lower else -1]) if len(passed) else edge
        candidates = [*(float(f"{edge / 2 + other / 2:.{digits}g}") for digits in range(1, 12)), edge]
    for threshold in (usual, *candidates):
        cells = by_own_label.cells(threshold)
        if not cells.fn and not cells.fp:
            return threshold
    return None
