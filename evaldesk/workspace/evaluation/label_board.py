"""All of many labels side by side, each at its own threshold, while the desk shows them all or one of them."""

from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.data.sampling import Tally
from evaldesk.core.metrics.many_labels import MANY_LABEL_METRICS, value_of
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.held_out import FOLDS
from evaldesk.core.thresholds.placing import Settings
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.lazy import cached_property
from evaldesk.workspace.evaluation import label_stages, stages
from evaldesk.workspace.evaluation.cross_validation import HeldOut
from evaldesk.workspace.evaluation.filters import filtered
from evaldesk.workspace.evaluation.kinds.base import NO_SCORES_FOR_A_THRESHOLD, Evaluation
from evaldesk.workspace.evaluation.label_stages import Placed
from evaldesk.workspace.evaluation.samples import cluster_count
from evaldesk.workspace.state import LabelLine


@dataclass(frozen=True, eq=False)
class LabelBoard:
    """Of the observed rows, at one line each. During a drag, all but the label on the desk comes from the cache."""

    desk: Evaluation

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.desk.loaded.label_names

    @cached_property
    def terms(self) -> Terms:
        return terms_of_all_labels(self.desk.workspace.terms)

    @property
    def _lower(self) -> bool:
        return self.desk.workspace.lower_is_positive

    @cached_property
    def data(self) -> Predictions:
        return filtered(self.desk.loaded, self.desk.workspace.filters)

    @cached_property
    def _whole(self) -> Predictions:
        """Thresholds are chosen on all rows."""
        return filtered(self.desk.loaded, ())

    @cached_property
    def _placed_apart(self) -> tuple[Placed, ...]:
        """As if the label on the desk had no setting."""
        lines = list(self.desk.workspace.lines_of(self.names))
        if self.desk.label is not None:
            lines[self.desk.label] = LabelLine("")
        return label_stages.placed(self._whole, tuple(lines), self._lower, self.terms)

    @cached_property
    def placed(self) -> tuple[Placed, ...]:
        found = list(self._placed_apart)
        if self.desk.label is not None:
            found[self.desk.label] = Placed(self.desk.threshold, self.desk.workspace.rule)
        return tuple(found)

    @cached_property
    def thresholds(self) -> label_stages.Thresholds:
        return tuple(each.threshold for each in self.placed)

    @property
    def is_tuned(self) -> bool:
        return any(each.rule and each.rule.tunes for each in self.placed)

    @cached_property
    def sweeps(self) -> tuple[Sweep, ...]:
        return label_stages.sweeps(self.data, self._lower)

    def tuning_sweep(self, label: int) -> Sweep:
        return label_stages.sweeps(self._whole, self._lower)[label]

    def tallied(self, tally: Tally) -> Cells:
        """As arrays, with an entry for each label."""
        sweeps, label = self.sweeps, self.desk.label
        apart = tuple(each.threshold for each in self._placed_apart)
        table = label_stages.tallied(self.data, apart, self._lower, tally)
        if label is not None:
            table = table.copy()
            table[label] = sweeps[label].tallied(tally).cells(label_stages.cut_at(self.thresholds[label]))
        return Cells(*table.T)

    @cached_property
    def cells(self) -> Cells:
        return self.tallied(Tally.AMOUNTS)

    def value(self, key: str, *, interval: bool = True) -> Value:
        """Of all labels together. Without its interval, one of the counts passes over no rows."""
        metric, level = MANY_LABEL_METRICS[key], self.terms.level
        if not metric.of_decisions:
            return label_stages.average_of_scores(self.data, metric.part or "", self._lower, level)
        if key == "exact_match":
            moving = self.desk.label or 0
            found = label_stages.exact_match(
                self.data, self.thresholds, self._lower, self.terms, moving, interval=interval
            )
        elif interval:
            found = label_stages.averages(self.data, self.thresholds, self._lower, level)[key]
        else:
            found = value_of(key, self.cells, self.names)
        return replace(found, optimistic=self.is_tuned and found.value is not None)

    def label_value(self, label: int, key: str) -> Value:
        sweep, threshold = self.sweeps[label], self.thresholds[label]
        if TWO_CLASS_METRICS[key].of_decisions:
            return label_stages.label_value(sweep, label_stages.cut_at(threshold), key, self.terms)
        return (
            undefined(NO_SCORES_FOR_A_THRESHOLD) if threshold is None else stages.score_metric(sweep, key, self.terms)
        )

    def label_values(self, key: str) -> Floats:
        """Of a metric of the counts, for every label at once. NaN where it is undefined."""
        return TWO_CLASS_METRICS[key].of(self.cells, self.terms)

    @cached_property
    def held_out(self) -> tuple[HeldOut | None, ...]:
        """Of each label's rule, on all rows."""
        if self._whole.sampling.clusters is not None and cluster_count(self._whole) < FOLDS:
            return (None,) * len(self.names)
        rules = tuple(each.rule for each in self._placed_apart)
        found = list(label_stages.held_out(self._whole, rules, self._lower, self.terms))
        label, rule = self.desk.label, self.desk.workspace.rule
        if label is not None and rule and terms_of_all_labels(self.desk.terms) == self.desk.terms:
            found[label] = stages.pooled_folds(self.tuning_sweep(label), Settings(rule, None), self.terms)
        return tuple(each and HeldOut(*each, self.terms) for each in found)

    def held_out_value(self, key: str) -> Value | None:
        """A label that no rule set counts as it stands. None if a rule has no held-out result.

        Each label has its own folds, so there is no exact match, and no interval.
        """
        if any(each.rule and held is None for each, held in zip(self.placed, self.held_out, strict=True)):
            return None
        as_they_stand = label_stages.tallied(self._whole, self.thresholds, self._lower, Tally.AMOUNTS)
        table = [held.cells if held else own for held, own in zip(self.held_out, as_they_stand, strict=True)]
        return value_of(key, Cells(*np.array(table).T), self.names)


def terms_of_all_labels(terms: Terms) -> Terms:
    """Without what holds for one label only: its prevalence, its amounts, its day and its reviews."""
    costs = None if terms.cost_columns else terms.costs
    return Terms(costs=costs, population=terms.population, per_day=terms.per_day).under(terms)
