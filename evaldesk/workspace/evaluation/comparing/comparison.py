"""What comparisons of every kind have, and that of a model on other rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from evaldesk.core.inference.significance import Difference, unpaired_delong
from evaldesk.core.metrics.changes import GAINS, change_between, p_between
from evaldesk.core.metrics.policy import POLICY_METRICS
from evaldesk.core.metrics.values import Basis, Value, undefined
from evaldesk.lazy import cached_property
from evaldesk.load.loaded import Model
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.kinds.base import Evaluation
from evaldesk.workspace.evaluation.kinds.many_class import ManyClass

Kind = TypeVar("Kind", bound=Evaluation, covariant=True)

# These say nothing of a model, or have no interval for their change.
_NOT_COMPARED = ("prevalence", "chi_square", "net_benefit", "calibration_slope", "calibration_intercept")
_TOTALS = ("cost", "policy_cost")


class Swap(NamedTuple):
    """The rows that the other model gets right and the first does not, and the other way round."""

    fixed: float
    broken: float
    p: float | None  # None with only one cluster


class ClassChange(NamedTuple):
    place: int  # among the classes
    cases: float  # of the class, among the other model's rows
    value: float  # the change in its recall
    p: float | None
    in_full: Callable[[], Value]  # with its interval
    swap: Swap | None


@dataclass(frozen=True, eq=False)
class Comparison(Generic[Kind]):
    first: Kind
    other: Kind

    @property
    def model(self) -> Model:
        return self.other.models[self.other.model]

    @property
    def is_paired(self) -> bool:
        return not self.model.is_unpaired

    @cached_property
    def gaps(self) -> int:
        """The first model's rows that the other has no output for."""
        return self.first.rows_used - self.other.rows_used if self.is_paired else 0

    @cached_property
    def baseline(self) -> Kind:
        """The first model, on the other's rows if those are paired. The two then have their rows in one order."""
        if self.model.rival is None or self.first.predictions.rivals[self.model.rival].judged is None:
            return self.first
        return replace(self.first.at_fixed_lines(), beside=self.model.rival)

    @property
    def keys(self) -> list[str]:
        """The metrics that both have, and whose change can be given."""
        both = (key for key in self.first.keys if key in self.other.keys and key not in _NOT_COMPARED)
        cost = "cost" if self.first.review is None else "policy_cost"
        return [key for key in both if key == cost or key not in (*POLICY_METRICS, "cost")]

    @property
    def swap(self) -> Swap | None:
        """None where the rows are not paired."""
        return None

    def change(self, key: str, *, interval: bool = True) -> Value:
        """From the first model to the other. `p` is set for the metrics that have a test."""
        raise NotImplementedError

    def in_one_average(self, key: str) -> list[str]:
        """The classes that only one model's average has. They move it, whatever the models do on the others."""
        if not isinstance(self.first, ManyClass) or not self.first.metrics[key].of_decisions:
            return []
        old, new = (set(each.quick_value(key).left_out) for each in (self.baseline, self.other))
        return sorted(old ^ new)

    def class_changes(self) -> list[ClassChange]:
        """Among many classes, of those that have rows."""
        return []

    def auc_difference(self) -> Difference | None:
        """Of two classes' scores."""
        return None


class Unpaired(Comparison[Evaluation]):
    def change(self, key: str, *, interval: bool = True) -> Value:
        if key in _TOTALS and not self.first.workspace.terms.population:
            return undefined(msg("Totals of other rows can be compared only for one --population."))
        old, new = self.first.value(key), self.other.value(key)
        if key == "roc_auc" and (found := self.auc_difference()):
            return Value(found.value, found.low, found.high, p=found.p)
        change = change_between(old, new)
        if key not in GAINS or change.value is None or change.basis & Basis.RESTATED:
            return change
        return replace(change, p=p_between(old, new, self.first.terms.level, is_plain=not self.first.is_sampled))

    def auc_difference(self) -> Difference | None:
        if "roc_auc" not in self.keys or isinstance(self.first, ManyClass):
            return None
        return auc_between(self.first, self.other)

    def class_changes(self) -> list[ClassChange]:
        first, other = self.first, self.other
        if not (isinstance(first, ManyClass) and isinstance(other, ManyClass)):
            return []
        found = []
        for index, (old, new) in enumerate(zip(_recalls(first), _recalls(other), strict=True)):
            change = change_between(old, new)
            if change.value is not None:
                p = p_between(old, new, first.terms.level, is_plain=not first.is_sampled)
                cases = other.matrix.actual_totals[index].item()
                found.append(ClassChange(index, cases, change.value, p, partial(change_between, old, new), None))
        return found


def _recalls(evaluation: ManyClass) -> list[Value]:
    recalls = next(each for each in evaluation.per_class() if each.key == "recall")
    fractions = zip(evaluation.matrix.counts.diagonal().tolist(), evaluation.matrix.actual_totals.tolist(), strict=True)
    return [replace(recalls[index], fraction=fraction) for index, fraction in enumerate(fractions)]


def auc_between(one: Evaluation, other: Evaluation) -> Difference | None:
    """The other's ROC AUC less this one's, of independent rows."""
    units = (one.clusters or one.rows_used, other.clusters or other.rows_used)
    return unpaired_delong(one.value("roc_auc"), other.value("roc_auc"), units, one.terms.level)


def ranked_changes(comparison: Comparison[Evaluation]) -> list[ClassChange]:
    """The largest first, of either sign."""
    return sorted(comparison.class_changes(), key=lambda each: (-round(abs(each.value), 12), each.p or 1.0))


def beyond_chance(changes: Sequence[ClassChange], level: float) -> list[ClassChange]:
    """Bonferroni: all the tests together point out a class by chance no more often than one would."""
    return [each for each in changes if each.p is not None and each.p * len(changes) < 1 - level]
