"""Several models on the same rows: each one's evaluation, and what swapping the first for it would do."""

from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.arrays import Mask
from evaldesk.core.data.confusion import Cells, Changes
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.data.sampling import Tally
from evaldesk.core.data.zones import Lines
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.inference.sampled.sample import ClusterSums, Sample
from evaldesk.core.inference.significance import Difference, mcnemar_p, paired_delong
from evaldesk.core.metrics.costs import cost_change
from evaldesk.core.metrics.policy import policy_cost_change
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.evaluation.policy import Policy
from evaldesk.workspace.evaluation.samples import ledger_samples_of, samples_of

_GAINS = Changes(caught=1, lost=-1, same_positives=0, new_alarms=-1, ended_alarms=1, same_negatives=0)


@dataclass(frozen=True)
class Swap:
    """Another model against the first, on the rows that both scored."""

    old: Cells
    new: Cells
    changes: Changes
    sample: Sample | None  # behind the changes; None for plain rows

    @property
    def change(self) -> Cells:
        return Cells(*(after - before for after, before in zip(self.new, self.old, strict=True)))

    @property
    def fixed(self) -> float:
        return self.changes.fixed

    @property
    def broken(self) -> float:
        return self.changes.broken

    @property
    def p(self) -> float | None:
        return self.sample.contrast_p(_GAINS) if self.sample else mcnemar_p(int(self.fixed), int(self.broken))


@stage(keep=1, work=instant)
def each_model(evaluation: TwoClassScores) -> list[TwoClassScores]:
    """Empty unless several are compared."""
    if not evaluation.models:
        return []
    observed = evaluation.varied(what_if=False, test_set=None)
    return [observed.for_model(index) for index in range(len(evaluation.models))]


def auc_difference(other: TwoClassScores) -> Difference | None:
    """This model's ROC AUC less the first's. None without both classes."""
    return _auc_difference(*_stage_arguments(other), other.terms.level)


def swap(first: TwoClassScores, other: TwoClassScores) -> Swap:
    same_precision = first.score.values.dtype == other.score.values.dtype
    if first.threshold == other.threshold and same_precision:
        both = _more_cautious(*_stage_arguments(other))
    else:
        both = _first_where_flagged(*_stage_arguments(other), other.threshold)
    old = first_on_rows_of(other)

    def changes(tally: Tally) -> Changes:
        return Changes.of(
            old.tallied(tally).cells(first.threshold),
            other.sweep.tallied(tally).cells(other.threshold),
            both.tallied(tally).cells(first.threshold),
        )

    sample = None
    if first.is_sampled:
        thresholds = (first.threshold, other.threshold)
        clusters = _changes_of_clusters(*_stage_arguments(other), *thresholds) if first.clustered_by else None
        amounts, rows, squares = map(changes, Tally)
        sample = Sample.of_sums(amounts, rows, squares, samples_of(first.sweep).weight_ratio, clusters)
    return Swap(old.cells(first.threshold), other.sweep.cells(other.threshold), changes(Tally.AMOUNTS), sample)


def change_in_cost(first: TwoClassScores, other: TwoClassScores) -> Value:
    """Of the other model's whole policy, on the rows that both scored."""
    if other.policy:
        return policy_cost_change(_crossed(*_stage_arguments(other), first.lines, other.lines), other.terms)
    change = swap(first, other)
    return cost_change(change.changes, other.terms, change.sample)


def gaps(model: TwoClassScores) -> int:
    """The rows that the first model scored and this one did not."""
    return model.for_model(0).rows_used - model.rows_used


def first_on_rows_of(model: TwoClassScores) -> Sweep:
    """The first model's scores, on the rows that this one scored too."""
    return _first_where_scored(*_stage_arguments(model)) if gaps(model) else model.for_model(0).sweep


def first_policy_on_rows_of(model: TwoClassScores) -> Policy:
    return Policy(first_on_rows_of(model), model.for_model(0).lines, model.terms)


def swapped_rows(first: TwoClassScores, other: TwoClassScores, fixed: bool) -> Mask:
    """The rows that the other model fixes, or else those that it breaks."""
    flagged = other.flagged_rows()
    changed = flagged != first.flagged_rows()
    right = flagged == (first.predictions.truth == first.positive.index)
    scored = ~np.isnan(other.score.values)
    return np.asarray(changed & (right == fixed) & scored)


def missed_range(model: TwoClassScores) -> tuple[float, float] | None:
    """The range of a compared model's scores, if it was given a threshold that lies outside it."""
    sweep = model.unfiltered.sweep
    given = model.given_threshold
    if given is None or not sweep.total or model.workspace.rule:
        return None
    low, high = sweep.extent
    return None if low <= given <= high else (low, high)


def _stage_arguments(model: TwoClassScores) -> tuple[Predictions, int, int, bool]:
    """What the stages below are cached on. An evaluation would not do, since every move of a drag makes a new one."""
    return model.predictions, model.positive.index, model.model, model.workspace.lower_is_positive


@stage(keep=stages.MOST_MODELS)
def _auc_difference(data: Predictions, positive: int, model: int, lower: bool, level: float) -> Difference | None:
    is_positive = data.truth == positive
    return paired_delong(data.scores[0].values, data.scores[model].values, is_positive, data.sampling, lower, level)


def _first_where(data: Predictions, positive: int, lower: bool, rows: Mask) -> Sweep:
    first = data.scores[0]
    return Sweep.of(replace(first, values=first.values[rows]), data.truth[rows] == positive, data.sampling[rows], lower)


@stage(keep=stages.MOST_MODELS)
def _first_where_scored(data: Predictions, positive: int, model: int, lower: bool) -> Sweep:
    return _first_where(data, positive, lower, ~np.isnan(data.scores[model].values))


@stage(keep=stages.MOST_MODELS)
def _first_where_flagged(data: Predictions, positive: int, model: int, lower: bool, threshold: float) -> Sweep:
    """The other model's threshold holds still while the first one's is dragged, so a drag passes over no rows."""
    flagged = stages.sweep(data, positive, model, lower).flags(data.scores[model].values, threshold)
    return _first_where(data, positive, lower, flagged)


@stage(keep=stages.MOST_MODELS)
def _more_cautious(data: Predictions, positive: int, model: int, lower: bool) -> Sweep:
    """At a shared threshold both models flag a row if the more cautious score does, so a drag passes over no rows."""
    first = data.scores[0]
    more_cautious = np.maximum if lower else np.minimum
    cautious = replace(first, values=more_cautious(first.values, data.scores[model].values))
    return Sweep.of(cautious, data.truth == positive, data.sampling, lower)


@stage(keep=stages.MOST_MODELS)
def _changes_of_clusters(
    data: Predictions, positive: int, model: int, lower: bool, old_threshold: float, new_threshold: float
) -> ClusterSums | None:
    """Unlike the others, it passes over the rows at each threshold."""
    flags = stages.sweep(data, positive, 0, lower).flags
    old = flags(data.scores[0].values, old_threshold)
    new = flags(data.scores[model].values, new_threshold)
    places = np.where(old == new, 2, old) + 3 * (data.truth != positive)  # among the fields of `Changes`
    scored = ~np.isnan(data.scores[model].values)
    return ClusterSums.of(places[scored], len(Changes._fields), data.sampling[scored])


@stage(keep=stages.MOST_MODELS)
def _crossed(data: Predictions, positive: int, model: int, lower: bool, old: Lines, new: Lines) -> LedgerSample:
    """A cell for each class, old zone and new zone. It too passes over the rows."""
    sweep = stages.sweep(data, positive, 0, lower)
    zones = 1 + len(old.thresholds)
    old_zones, new_zones = sweep.zones_of(data.scores[0].values, old), sweep.zones_of(data.scores[model].values, new)
    cells = ((data.truth != positive) * zones + old_zones) * zones + new_zones
    scored = ~np.isnan(data.scores[model].values)
    samples = ledger_samples_of(sweep)
    return LedgerSample.of_rows(cells[scored], 2 * zones**2, data.sampling[scored], samples.weight_ratio, samples.tails)
