"""Evaluations of one positive class against a negative one, or against all the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.sampling import Tally
from evaldesk.core.data.zones import Lines, Zones
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.costs import constant_costs, savings
from evaldesk.core.metrics.metric import OF_SCORES, Metric, Needs
from evaldesk.core.metrics.policy import COST, POLICY_METRICS, SAVINGS, of_ledger
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import CLINICAL, TWO_CLASS_MAIN, TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.kinds.base import NO_SCORES_FOR_A_THRESHOLD, NOT_OF_COUNTS, Evaluation
from evaldesk.workspace.evaluation.kinds.positive import PositiveClass
from evaldesk.workspace.evaluation.policy import Policy, goes_by_ledger, policy_needs_met
from evaldesk.workspace.evaluation.samples import BETWEEN_LABELS, sample_at, sweep_of_labels

_OF_FIRST_LINE = {"pv_acted": "precision", "lr_acted": "lr_positive"}
_MAIN_OF_BAND = ("errors_left", "pv_acted", "recall_reviewed")
_CLINICAL_OF_BAND = (
    *("recall_reviewed", "specificity"),
    *("pv_acted", "pv_reviewed", "pv_cleared"),
    *("lr_acted", "lr_reviewed", "lr_cleared"),
)


@dataclass(frozen=True, eq=False)
class TwoClass(Evaluation):
    positive: PositiveClass

    @property
    def classes(self) -> tuple[str, ...]:
        return self.positive.label, self.positive.negative_label

    @property
    def positive_label(self) -> str:
        return self.positive.label

    @property
    def against_rest(self) -> bool:
        return self.positive.against_rest

    @cached_property
    def terms(self) -> Terms:
        """With thinned negatives, each group and each what-if has the prevalence that its own counts imply."""
        terms = self._terms_of_a_day()
        if terms.negatives_kept is None:
            return terms
        return terms.for_classes(*(self.matrix.actual_totals.tolist() if self.what_if else self._class_sizes))

    @property
    def _class_sizes(self) -> list[float]:
        return list(self.observed.actual_totals.tolist())

    @property
    def cases_at_large(self) -> Any:
        """Also where the negatives were thinned."""
        positives, negatives = self._class_sizes
        return positives + negatives / (self.workspace.terms.negatives_kept or 1)

    @cached_property
    def sample(self) -> Sample | None:
        """The rows behind the matrix on show. None where they are plain, or there are none."""
        return self._observed_sample() if self.is_sampled and self.has_intervals else None

    def _observed_sample(self) -> Sample | None:
        raise NotImplementedError

    @cached_property
    def policy(self) -> Policy | None:
        """None where four counts say it all, with one line and no amounts, and for typed counts."""
        if self.what_if or (self.review is None and not self.terms.cost_columns):
            return None
        return self._observed_policy()

    def _observed_policy(self) -> Policy:
        raise NotImplementedError

    @property
    def zones(self) -> Zones:
        """Of the matrix on show."""
        return self.policy.zones if self.policy else Zones.of(self.matrix.cells)

    def savings(self) -> list[Value]:
        """Of the first line alone: over flagging everything, and over flagging nothing."""
        if self.policy and self.terms.cost_columns:
            return [self.policy.at_first_line.measured(metric) for metric in SAVINGS]
        found = savings(self.matrix.cells, self.terms, self.sample)
        return found if self.has_intervals else [value.without_interval() for value in found]

    def constant_costs(self) -> list[float | None]:
        """Of flagging everything, and of flagging nothing."""
        if self.policy is None:
            return constant_costs(self.matrix.cells, self.terms)
        ledgers = (self.policy.ledger.constant_answer(flagged=flagged) for flagged in (True, False))
        return [of_ledger(COST, ledger, self.terms).value for ledger in ledgers]

    def zones_of_rows(self) -> Ints:
        """For each row, how many of the lines do not flag it. It passes over the rows."""
        raise NotImplementedError

    def _places(self, codes: Ints) -> Ints:
        """From the data's classes to those of the matrix."""
        return np.asarray(codes != self.positive.index, dtype=np.int8)

    @cached_property
    def metrics(self) -> Mapping[str, Metric]:
        met = policy_needs_met(self.workspace.terms, self.has_band)
        of_policy = {key: metric for key, metric in POLICY_METRICS.items() if metric.needs in met}
        of_one_line = {key: metric for key, metric in TWO_CLASS_METRICS.items() if self._has(metric.needs)}
        return of_policy | of_one_line if self.has_band else of_one_line | of_policy

    @property
    def has_band(self) -> bool:
        return self.workspace.second_line is not None

    def _has(self, needs: Needs) -> bool:
        return needs is Needs.COUNTS or (needs is Needs.COSTS and self.workspace.terms.costs is not None)

    @property
    def main_keys(self) -> tuple[str, ...]:
        return TWO_CLASS_MAIN

    @property
    def cost_key(self) -> str:
        """That of the whole policy's cost."""
        return "policy_cost" if self.has_band else "cost"

    @property
    def usual_keys(self) -> tuple[str, ...]:
        if self.has_band:
            return self.usual_keys_with_band
        return (*self._with_cost(TWO_CLASS_MAIN), *(("saving", "money_share") if self.terms.money_column else ()))

    @property
    def usual_keys_with_band(self) -> tuple[str, ...]:
        keys = ["reviewed", "reviews"] if self.terms.population else ["reviewed"]
        keys += _CLINICAL_OF_BAND if self.view.clinical else _MAIN_OF_BAND
        if self.terms.costs:
            keys += ["policy_cost", "saving"]
        return (*keys, "money_share") if self.terms.money_column else tuple(keys)

    @property
    def keys_on_show(self) -> tuple[str, ...]:
        """Those that were chosen for one line would say nothing of the band."""
        keys = super().keys_on_show
        if not self.has_band or any(self.metrics[key].needs is Needs.BAND for key in keys):
            return keys
        return self.usual_keys if keys == CLINICAL else tuple(dict.fromkeys((*self.usual_keys, *keys)))

    @property
    def count_keys(self) -> tuple[str, ...]:
        return self._with_cost(super().count_keys)

    def _with_cost(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        return (*keys, self.cost_key) if self.terms.costs and self.cost_key not in keys else keys

    @property
    def cell_keys(self) -> tuple[str, ...]:
        return Zones._fields if self.has_band else Cells._fields

    def quick_value(self, key: str) -> Value:
        return self._of_policy(key, interval=False) if goes_by_ledger(key, self.terms) else super().quick_value(key)

    def _of_policy(self, key: str, *, interval: bool) -> Value:
        return self.policy.value(key, interval=interval) if self.policy else undefined(measure.NO_AMOUNTS)

    def _measure(self, key: str) -> Value:
        if key in _OF_FIRST_LINE:  # or one number would have two intervals, from different draws
            return self._measure_cells(_OF_FIRST_LINE[key])
        if goes_by_ledger(key, self.terms):
            return self._minding_tuning(key, self._of_policy(key, interval=True))
        return undefined(NOT_OF_COUNTS) if TWO_CLASS_METRICS[key].needs in OF_SCORES else self._measure_cells(key)

    def _measure_cells(self, key: str) -> Value:
        value = measure.of_cells(key, self.matrix.cells, self.terms, self.threshold, sample=self.sample)
        return self._minding_tuning(key, value)

    def _minding_tuning(self, key: str, value: Value) -> Value:
        metric = POLICY_METRICS.get(key) or TWO_CLASS_METRICS[key]
        flattered = self.is_tuned and metric.better != 0 and value.value is not None
        return replace(value, optimistic=True) if flattered else value


class TwoClassCounts(TwoClass):
    """A matrix, or predicted labels with no score."""

    def refuse_unfit_settings(self) -> None:
        super().refuse_unfit_settings()
        if self.workspace.threshold is not None or self.workspace.rule:
            raise InputError(NO_SCORES_FOR_A_THRESHOLD)
        if self.workspace.test_set:
            raise InputError(msg("A test set is judged at a threshold, and this data has no scores."))

    def _tallied(self, tally: Tally) -> Confusion:
        return Confusion.from_cells(self.classes, self._answered(tally).cells_of(self.positive.index))

    def _observed_sample(self) -> Sample | None:
        return sample_at(sweep_of_labels(self.predictions, self.positive.index), BETWEEN_LABELS)

    def _observed_policy(self) -> Policy:
        return Policy(sweep_of_labels(self.predictions, self.positive.index), Lines(BETWEEN_LABELS), self.terms)

    def zones_of_rows(self) -> Ints:
        return self._places(stages.given_answers(self.predictions))

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        return self._places(self.predictions.truth), self.zones_of_rows()
