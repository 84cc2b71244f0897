"""Each group's counts at the one threshold, and which groups do worse than chance explains."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.inference.group_tests import Errors, cluster_variances, plain_p, sampled_p
from evaldesk.core.inference.significance import Difference
from evaldesk.core.metrics.values import Value
from evaldesk.lazy import cached_property
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.comparing.comparison import auc_between
from evaldesk.workspace.evaluation.filters import grouping, rows_by_group
from evaldesk.workspace.evaluation.kinds.base import Evaluation
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.state import Filter, Split

FEW = 10  # with fewer rows than this in a class, a rate says little
_FEW_CLUSTERS = 5  # with fewer, a group could hardly fail its test, however badly it did


class Across(NamedTuple):
    """A metric over the groups that have it, each counting once."""

    mean: float | None
    sd: float | None  # with n − 1
    groups: int


class AucGap(NamedTuple):
    first: str
    second: str
    difference: Difference  # the second group's ROC AUC less the first's
    adjusted_p: float  # Bonferroni's, for all the pairs


@dataclass(frozen=True)
class Subgroup:
    name: str
    evaluation: Evaluation
    worse_in: tuple[str, ...]  # the rates in which it is worse than the rest, beyond chance
    too_small_for: tuple[str, ...]  # the rates that it has too few rows or clusters for

    @property
    def too_small(self) -> bool:
        return bool(self.too_small_for)


@dataclass(frozen=True)
class Subgroups:
    split: Split
    overall: Evaluation

    @cached_property
    def evaluations(self) -> dict[str, Evaluation]:
        filters = self.overall.workspace.filters
        names = rows_by_group(self.overall.loaded, filters, self.split)
        return {name: self.overall.varied(filters=(*filters, Filter(self.split, name))) for name in names}

    @cached_property
    def _rows(self) -> Errors:
        return _errors(each.observed_rows for each in self.evaluations.values())

    @cached_property
    def members(self) -> list[Subgroup]:
        rates = tested_rates(self.overall)
        clusters = np.array(
            [math.inf if each.clusters is None else each.clusters for each in self.evaluations.values()]
        )
        enough = {
            key: (self._rows.of_classes(classes).sizes.sum(axis=1) >= FEW) & (clusters >= _FEW_CLUSTERS)
            for key, classes in rates.items()
        }
        # Bonferroni: all the tests together point out a group by chance no more often than one test would.
        limit = (1 - self.overall.terms.level) / max(1, sum(int(each.sum()) for each in enough.values()))
        worse = {
            key: enough[key] & (self._judging(classes)._p_values(classes) <= limit) for key, classes in rates.items()
        }
        return [
            Subgroup(
                name,
                evaluation,
                worse_in=tuple(key for key in rates if worse[key][place]),
                too_small_for=tuple(key for key in rates if not enough[key][place]),
            )
            for place, (name, evaluation) in enumerate(self.evaluations.items())
        ]

    def _judging(self, classes: tuple[int, ...]) -> "Subgroups":
        """At the one line whose mistakes are theirs: a positive is missed only past the second."""
        overall = self.overall
        if overall.review is None:
            return self
        line = overall.review if classes == (0,) else overall.threshold
        return Subgroups(self.split, overall.varied(threshold=line, review=None))

    def _p_values(self, classes: tuple[int, ...]) -> Floats:
        overall = self.overall
        if not overall.is_sampled:
            return plain_p(self._rows.of_classes(classes))
        errors = _errors(each.observed for each in self.evaluations.values()).of_classes(classes)
        squares = _errors(each.observed_squares for each in self.evaluations.values()).of_classes(classes)
        of_clusters = None
        if overall.clustered_by:
            line = (overall.positive_label, overall.workspace.lower_is_positive, overall.threshold)
            of_clusters = _of_clusters(overall.predictions, self.split, line, classes, overall=overall, errors=errors)
        return sampled_p(errors, squares, of_clusters)

    @cached_property
    def auc_gaps(self) -> list[AucGap]:
        """For each pair of groups that have enough rows of both classes, the surest difference first."""
        if not isinstance(self.overall, TwoClassScores):
            return []
        large = [group for group in self.members if not group.too_small]
        pairs = [
            (one.name, other.name, auc_between(one.evaluation, other.evaluation))
            for one, other in combinations(large, 2)
        ]
        tested = [(one, other, found, found.p) for one, other, found in pairs if found and found.p is not None]
        gaps = (AucGap(one, other, found, min(1.0, p * len(tested))) for one, other, found, p in tested)
        return sorted(gaps, key=lambda gap: gap.difference.p or 0.0)

    def across(self, value_of: Callable[[Evaluation], Value]) -> Across:
        values = [value for each in self.evaluations.values() if (value := value_of(each).value) is not None]
        mean = float(np.mean(values)) if values else None
        if len(values) < 2:
            return Across(mean, None, len(values))
        is_constant = math.isclose(min(values), max(values), rel_tol=1e-14)  # but for rounding
        return Across(mean, 0.0 if is_constant else float(np.std(values, ddof=1)), len(values))


@stage(keep=1, work=instant)
def subgroups_of(evaluation: Evaluation) -> Subgroups:
    split = evaluation.workspace.by
    assert split
    # While the desk is filtered to one of these groups, the others stay beside it.
    others = tuple(kept for kept in evaluation.workspace.filters if kept.split.column != split.column)
    overall = evaluation.at_fixed_lines(filters=others, what_if=False, test_set=None)
    return Subgroups(split, overall)


def tested_rates(evaluation: Evaluation) -> dict[str, tuple[int, ...]]:
    """Each with the classes that it is about. Unlike precision, these are not moved by a group's mix of classes."""
    size = len(evaluation.classes)
    if size > 2:
        return {"accuracy": tuple(range(size))}
    return {"recall_reviewed" if "recall_reviewed" in evaluation.keys else "recall": (0,), "specificity": (1,)}


def _errors(matrices: Iterable[Confusion]) -> Errors:
    right, sizes = map(np.array, zip(*((each.counts.diagonal(), each.actual_totals) for each in matrices), strict=True))
    return Errors(sizes - right, right)


@stage(keep=2)
def _of_clusters(
    data: Predictions, split: Split, _line: object, classes: tuple[int, ...], *, overall: Evaluation, errors: Errors
) -> Floats:
    """Cached on what decides each row's answer, since every edit makes a new evaluation."""
    codes = grouping(overall.loaded, split).codes_of(data.rows)
    groups = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]  # among those that have rows
    actual, predicted = overall.classes_of_rows()
    tested = np.isin(actual, classes) & (predicted < len(overall.classes))
    own_class = actual[tested] - classes[0]
    return cluster_variances(errors, groups[tested], own_class, (actual != predicted)[tested], data.sampling[tested])
