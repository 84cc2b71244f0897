"""Each group's counts at the one threshold, and which groups do worse than chance explains."""

from dataclasses import dataclass
from typing import NamedTuple

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.inference.significance import excess_errors_p
from evaldesk.lazy import cached_property
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.filters import rows_by_group
from evaldesk.workspace.evaluation.kinds.base import Evaluation
from evaldesk.workspace.state import Filter, Split

FEW = 10  # with fewer rows than this in a class, a rate says little


class _Errors(NamedTuple):
    wrong: int
    rows: int


@dataclass(frozen=True)
class Subgroup:
    name: str
    evaluation: Evaluation
    worse_in: tuple[str, ...]  # the rates in which it is worse than the rest, beyond chance
    too_small_for: tuple[str, ...]  # the rates that it has too few rows for

    @property
    def too_small(self) -> bool:
        return bool(self.too_small_for)


@dataclass(frozen=True)
class Subgroups:
    split: Split
    overall: Evaluation

    @cached_property
    def members(self) -> list[Subgroup]:
        filters = self.overall.workspace.filters
        names = rows_by_group(self.overall.loaded, filters, self.split)
        evaluations = {name: self.overall.varied(filters=(*filters, Filter(self.split, name))) for name in names}
        errors = {name: _errors(each.matrix) for name, each in evaluations.items()}
        # Bonferroni: all the tests together point out a group by chance no more often than one test would.
        tests = sum(rate.rows >= FEW for rates in errors.values() for rate in rates.values())
        limit = (1 - self.overall.terms.level) / max(1, tests)
        overall = _errors(self.overall.matrix)

        def member(name: str) -> Subgroup:
            rates = errors[name]
            too_small_for = tuple(key for key in rates if rates[key].rows < FEW)
            tested = (key for key in rates if key not in too_small_for)
            worse_in = tuple(key for key in tested if excess_errors_p(*rates[key], *overall[key]) <= limit)
            return Subgroup(name, evaluations[name], worse_in, too_small_for)

        return [member(name) for name in names]


@stage(keep=1, work=instant)
def subgroups_of(evaluation: Evaluation) -> Subgroups:
    split = evaluation.workspace.by
    assert split
    # While the desk is filtered to one of these groups, the others stay beside it.
    others = tuple(kept for kept in evaluation.workspace.filters if kept.split.column != split.column)
    overall = evaluation.varied(filters=others, threshold=evaluation.threshold, rule=None, what_if=False, test_set=None)
    return Subgroups(split, overall)


def tested_rates(evaluation: Evaluation) -> tuple[str, ...]:
    """The first is plotted unless another metric is chosen."""
    return tuple(_errors(evaluation.observed))


def _errors(matrix: Confusion) -> dict[str, _Errors]:
    """Behind each rate that is tested. Unlike precision, these do not move with prevalence."""
    if not matrix.binary:
        return {"accuracy": _Errors(matrix.total - int(matrix.counts.trace()), matrix.total)}
    (tp, fn), (fp, tn) = matrix.counts.tolist()
    return {"recall": _Errors(fn, tp + fn), "specificity": _Errors(fp, fp + tn)}
