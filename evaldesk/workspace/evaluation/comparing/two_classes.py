"""Two models of two classes on the same rows.

A stage here is cached on the other model's rows and on where the lines stand, and is handed the comparison besides.
An evaluation would not do as its key, since every move of a drag makes a new one.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from evaldesk.core.data.confusion import Changes, Crossed
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.data.sampling import Tally
from evaldesk.core.inference.money.ledger_sample import LedgerSample
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.inference.significance import Difference, paired_delong
from evaldesk.core.metrics.changes import GAINS, change_of_cells, change_of_rows, paired_p, without_change
from evaldesk.core.metrics.costs import cost_change
from evaldesk.core.metrics.policy import policy_cost_change
from evaldesk.core.metrics.scores.row_moves import row_moves
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.lazy import cached_property
from evaldesk.workspace.evaluation.caching import stage
from evaldesk.workspace.evaluation.comparing.comparison import Comparison, Swap
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.evaluation.samples import ledger_samples_of

_IN_CHANGES = (0, 1, 2, 2, 3, 4, 5, 5)  # the place of each cell of `Crossed`


class PairedTwoClass(Comparison[TwoClass]):
    @property
    def _is_plain(self) -> bool:
        return not self.first.is_sampled

    @property
    def _sides(self) -> tuple[int, bool]:
        return self.first.positive.index, self.first.workspace.lower_is_positive

    @property
    def _setting(self) -> Hashable:
        return self._sides, *((each.threshold, each.review) for each in (self.first, self.other))

    @cached_property
    def sample(self) -> Sample:
        """Of the cells of `Crossed`. Without clusters, a drag passes over no rows for it."""
        old, new = self.baseline, self.other
        ratio = self.first.sample.weight_ratio if self.first.sample else 1.0
        if old.clustered_by or not isinstance(old, TwoClassScores):
            return _sample_of_rows(new.predictions, self._setting, old=old, new=new, weight_ratio=ratio)
        if isinstance(new, TwoClassScores) and _share_a_line(old, new):
            both = _more_cautious(new.predictions, self._sides, old=old, new=new)
        else:
            both = _first_where_flagged(new.predictions, self._sides, new.threshold, old=old, new=new)
        of_each = ((each.observed, each.observed_rows, each.observed_squares) for each in (old, new))
        amounts, rows, squares = (
            Crossed.of(before.cells, after.cells, both.tallied(tally).cells(old.threshold))
            for tally, before, after in zip(Tally, *of_each, strict=True)
        )
        return Sample.of_sums(amounts, rows, squares, ratio, None)

    @property
    def _changes(self) -> Changes:
        return Crossed(*(self.sample.totals if self.first.weighted_by else self.sample.rows).tolist()).changes

    @cached_property
    def swap(self) -> Swap:
        changes = self._changes
        return Swap(changes.fixed, changes.broken, paired_p(self.sample, GAINS["accuracy"], is_plain=self._is_plain))

    def change(self, key: str, *, interval: bool = True) -> Value:
        terms = self.other.terms
        if key == self.other.cost_key:
            return self._change_in_cost()
        if self.first.metrics[key].of_decisions:
            return change_of_cells(key, self.sample, terms, is_plain=self._is_plain, interval=interval)
        if key == "roc_auc" and (found := self.auc_difference()):
            return Value(found.value, found.low, found.high, p=found.p)
        return _change_of_scores(self.other.predictions, self._sides, key, terms.for_scores(), comparison=self)

    def auc_difference(self) -> Difference | None:
        old, new = self.baseline, self.other
        if not (isinstance(old, TwoClassScores) and isinstance(new, TwoClassScores)):
            return None
        return _auc_difference(new.predictions, self._sides, new.terms.level, old=old, new=new)

    def _change_in_cost(self) -> Value:
        """Of the whole policy."""
        terms = self.other.terms
        if self.other.policy:
            return policy_cost_change(_crossed_zones(self.other.predictions, self._setting, comparison=self), terms)
        return cost_change(self._changes, terms, None if self._is_plain else self.sample.merged(_IN_CHANGES))


def _share_a_line(old: TwoClassScores, new: TwoClassScores) -> bool:
    return old.threshold == new.threshold and old.score.values.dtype == new.score.values.dtype


@stage(keep=2)
def _auc_difference(
    data: Predictions, sides: tuple[int, bool], level: float, *, old: TwoClassScores, new: TwoClassScores
) -> Difference | None:
    positive, lower = sides
    return paired_delong(old.score.values, new.score.values, data.truth == positive, data.sampling, lower, level)


@stage(keep=8)
def _change_of_scores(
    data: Predictions, sides: tuple[int, bool], key: str, terms: Terms, *, comparison: PairedTwoClass
) -> Value:
    models = (comparison.baseline, comparison.other)
    if reason := without_change(*(each.value(key) for each in models)):
        return reason
    moves = []
    for each in models:
        assert isinstance(each, TwoClassScores)
        moves.append(row_moves(key, each.value(key).value or 0.0, each.sweep, each.predictions, sides[0], terms))
    return change_of_rows(moves[0], moves[1], data.sampling, terms.level, strata=data.truth == sides[0])


@stage(keep=2)
def _first_where_flagged(
    data: Predictions, sides: tuple[int, bool], _threshold: float | None, *, old: TwoClassScores, new: TwoClass
) -> Sweep:
    """The other model's threshold holds still while the first one's is dragged."""
    positive, lower = sides
    rows = new.zones_of_rows() == 0
    scores = replace(old.score, values=old.score.values[rows])
    return Sweep.of(scores, data.truth[rows] == positive, data.sampling[rows], lower)


@stage(keep=1)
def _more_cautious(data: Predictions, sides: tuple[int, bool], *, old: TwoClassScores, new: TwoClassScores) -> Sweep:
    """At a shared threshold, both models flag a row if the more cautious score does."""
    positive, lower = sides
    more_cautious = np.maximum if lower else np.minimum
    cautious = replace(old.score, values=more_cautious(old.score.values, new.score.values))
    return Sweep.of(cautious, data.truth == positive, data.sampling, lower)


@stage(keep=2)
def _sample_of_rows(data: Predictions, _: Hashable, *, old: TwoClass, new: TwoClass, weight_ratio: float) -> Sample:
    old_flags, new_flags = (each.zones_of_rows() == 0 for each in (old, new))
    places = np.where(old_flags == new_flags, 3 - old_flags, old_flags) + 4 * (data.truth != old.positive.index)
    return Sample.of_rows(places, data.sampling, weight_ratio, len(Crossed._fields))


@stage(keep=2)
def _crossed_zones(data: Predictions, _: Hashable, *, comparison: PairedTwoClass) -> LedgerSample:
    """A cell for each class, old zone and new zone."""
    policy, old, new = comparison.first.policy, comparison.baseline, comparison.other
    assert policy
    zones = 1 + len(policy.lines.thresholds)
    cells = ((data.truth != old.positive.index) * zones + old.zones_of_rows()) * zones + new.zones_of_rows()
    samples = ledger_samples_of(policy.sweep)
    return LedgerSample.of_rows(cells, 2 * zones**2, data.sampling, samples.weight_ratio, samples.tails)
