"""The evaluation of a score for the positive class, which one line or two cut."""

from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.data.sampling import Tally
from evaldesk.core.data.zones import Lines
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.metric import OF_SCORES, Needs
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.cheapest_band import Placed
from evaldesk.core.thresholds.picks import Pick, Rule, reproducing_threshold
from evaldesk.core.thresholds.placing import Settings, place_lines
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.kinds.base import NO_SCORES_FOR_A_THRESHOLD, Scored
from evaldesk.workspace.evaluation.kinds.second_file import reading_of_test_set, refuse_other_classes
from evaldesk.workspace.evaluation.kinds.two_class import TwoClass
from evaldesk.workspace.evaluation.policy import Policy
from evaldesk.workspace.evaluation.samples import ledger_samples_of, sample_at
from evaldesk.workspace.state import Workspace

# A reviewed row has one past the last class, as has a row of many classes that is set aside.
PREDICTED_IN_ZONE = (0, 2, 1)

_LEAST_OVERLAP = 0.8  # of the range that two scores of unknown kind cover together


@dataclass(frozen=True, eq=False)
class TwoClassScores(TwoClass, Scored):
    """A score for the positive class, which a threshold cuts."""

    def refuse_unfit_settings(self) -> None:
        if self.what_if and self.has_band:
            raise InputError(msg("Typed counts (--what-if) are of one line, and cannot go with a second (--review)."))
        _ = self.threshold  # a rule may be one that cannot be met
        _ = self.sample  # so that a window has it before the first drag
        if self.policy:
            ledger_samples_of(self.sweep)
        if self.test:
            _ = self.test.observed

    @cached_property
    def _first(self) -> "TwoClassScores | None":
        """The first model, on all its rows. None if it has no scores."""
        first = self.for_model(0).unfiltered
        return first if isinstance(first, TwoClassScores) else None

    @property
    def score(self) -> Score:
        return stages.score(self.predictions, self.positive.index)

    @cached_property
    def sweep(self) -> Sweep:
        """The positives' scores against the negatives'."""
        return stages.sweep(self.predictions, self.positive.index, self.workspace.lower_is_positive)

    @property
    def sorted_scores(self) -> Sweep:
        return self.sweep

    @property
    def sweep_by_own_label(self) -> Sweep | None:
        """The scores of the rows that the file itself predicts positive, against the others'. None if it does not."""
        return stages.sweep_by_own_label(self.predictions, self.positive.index, self.workspace.lower_is_positive)

    @property
    def is_on_scale_of_first(self) -> bool:
        """Whether a number means the same for this model as for the first, as it does for two probabilities."""
        if not self.model:
            return True
        kind = self.unfiltered.score.kind
        if self._first is None or kind is not self._first.score.kind:
            return False
        if kind is not ScoreKind.OTHER:
            return True
        first_low, first_high = self._first.sweep.extent
        low, high = self.unfiltered.sweep.extent
        shared = min(first_high, high) - max(first_low, low)
        covered = max(first_high, high) - min(first_low, low)
        return shared >= _LEAST_OVERLAP * covered

    @property
    def has_other_scale(self) -> bool:
        """Than the first model, if that has scores at all."""
        return self._first is not None and not self.is_on_scale_of_first

    @cached_property
    def settings(self) -> Settings:
        """How this model's lines are set."""
        given = self.given_threshold
        first = self.workspace.rule or (self.unfiltered.first_threshold if given is None else given)
        second = self.workspace.second_line
        if second is None or isinstance(second, Rule) or not self.model or self._first is None:
            return Settings(first, second)
        second = self._first.lines.thresholds[-1]  # the first line may have carried it along
        if self.is_on_scale_of_first:
            return Settings(first, second)
        if given is None and self.workspace.rule is None:
            first = self._flagging_as(self._first, self._first.threshold)
        return Settings(first, self._flagging_as(self._first, second))

    def _flagging_as(self, first: "TwoClassScores", line: float) -> float:
        """Where this model flags as many rows as the first does at a line."""
        of_first = first.sweep.unweighted
        return self.unfiltered.sweep.flagging(of_first.cells(line).flagged / of_first.total)

    @cached_property
    def _placed(self) -> Placed:
        def pick(rule: Rule) -> Pick:
            return stages.pick(self.tuning.sweep, rule, self.tuning.terms)

        def cheapest(first: float | None, second: float | None) -> Placed:
            return stages.cheapest(self.tuning.sweep, self.tuning.terms, first, second)

        try:
            return place_lines(self.settings, self.workspace.lower_is_positive, pick, cheapest)
        except InputError as error:
            if not self.models:
                raise
            facts = {"name": self.model_name, "problem": error.message}
            raise InputError(msg("For the model “{name}”: {problem}", **facts)) from None

    @property
    def pick(self) -> Pick | None:
        """None unless a rule places the first line."""
        return Pick(self.threshold, self._placed.nearly) if self._placed.nearly else None

    @property
    def given_threshold(self) -> float | None:
        shared = self.workspace.threshold
        return dict(self.workspace.own_thresholds).get(self.model_name, shared) if self.model else shared

    @property
    def first_threshold(self) -> float:
        """Until one is given or picked. Where the outputs hold the model's own answers, it gives those."""
        if self.sweep.kind is ScoreKind.LOGIT and not self.predictions.score:
            return 0.0  # the score is the difference of two logits
        usual = self.sweep.first_threshold
        by_own_label = self.sweep_by_own_label if self.predictions.by_confidence else None
        found = reproducing_threshold(by_own_label, usual) if by_own_label else None
        return usual if found is None else found

    @property
    def lines(self) -> Lines:
        return self._placed.lines

    @property
    def threshold(self) -> float:
        return self.lines.first

    @property
    def review(self) -> float | None:
        return self.lines.second

    def _observed_policy(self) -> Policy:
        return Policy(self.sweep, self.lines, self.terms)

    @property
    def sweep_in_money(self) -> Sweep | None:
        """None unless the histogram is to be drawn in money, and can be."""
        column = self.terms.money_column
        return stages.sweep_in_money(self.sweep, column) if column and self.view.in_money else None

    def _tallied(self, tally: Tally) -> Confusion:
        return Confusion.from_cells(self.classes, self.sweep.tallied(tally).cells(self.threshold))

    @property
    def _class_sizes(self) -> list[float]:
        """Not from the matrix, whose threshold may depend on them."""
        return [side.total for side in self.sweep.sides]

    def _observed_sample(self) -> Sample | None:
        return sample_at(self.sweep, self.threshold)

    @property
    def tuning(self) -> "TwoClassScores":
        """The rows that a rule weighs: all of them, as observed."""
        return self.unfiltered.without_what_if

    def zones_of_rows(self) -> Ints:
        return self.sweep.zones_of(self.score.values, self.lines)

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        zones = self.zones_of_rows()
        predicted = np.array(PREDICTED_IN_ZONE, dtype=np.int8)[zones] if self.has_band else zones
        return self._places(self.predictions.truth), predicted

    def sureness(self, rows: Ints) -> Floats:
        with np.errstate(over="ignore"):
            return np.abs(self.score.values[rows].astype(np.float64) - self.threshold)

    def _has(self, needs: Needs) -> bool:
        return needs in OF_SCORES or super()._has(needs)

    def _measure(self, key: str) -> Value:
        metric = TWO_CLASS_METRICS.get(key)
        if metric is None or metric.needs not in OF_SCORES or self.what_if:
            return super()._measure(key)
        if metric.measure:
            return stages.score_metric(self.sweep, key, self.terms)
        return self._measure_cells(key) if self.sweep.probabilities else undefined(measure.NO_PROBABILITIES)

    @property
    def test_totals_compare(self) -> bool:
        """Whether a cost here and one on the test set are for as many cases."""
        return bool(self.population) and not (self.workspace.filters and self.terms.per_day)

    @cached_property
    def test(self) -> "TwoClassScores | None":
        """The same columns of another file, judged at this threshold. None unless a test set is in use."""
        source = self.workspace.test_set
        if source is None:
            return None
        reading = reading_of_test_set(self.workspace, self.loaded.reading)
        workspace = Workspace(
            source,
            reading,
            renames=self.workspace.renames,
            positive=self.positive.label,
            lower_is_positive=self.workspace.lower_is_positive,
            threshold=self.threshold,
            review=self.review,
            # Its negatives may have been thinned otherwise, or not at all.
            terms=replace(self.terms, negatives_kept=None).for_population(self.population),
            view=self.view,
        )
        loaded = self.store.opened(workspace, sheet_option="test_sheet")
        if not self.against_rest:
            refuse_other_classes(source.name, loaded, self.loaded)
        found = replace(self, workspace=workspace, loaded=loaded).for_model(0)
        if not isinstance(found, TwoClassScores):
            raise InputError(NO_SCORES_FOR_A_THRESHOLD)
        return found
