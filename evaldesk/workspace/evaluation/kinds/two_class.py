"""Evaluations of one positive class against a negative one, or against all the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.predictions import Predictions, Score, ScoreKind
from evaldesk.core.data.sampling import Tally
from evaldesk.core.inference.sampled.sample import Sample
from evaldesk.core.metrics import measure
from evaldesk.core.metrics.costs import savings
from evaldesk.core.metrics.metric import Needs
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_MAIN, TWO_CLASS_METRICS, TwoClassMetric
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.picks import Pick, reproducing_threshold
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.kinds.base import NO_SCORES_FOR_A_THRESHOLD, NOT_OF_COUNTS, Evaluation, Scored
from evaldesk.workspace.evaluation.kinds.positive import PositiveClass, has_score_for, positive_class
from evaldesk.workspace.evaluation.kinds.second_file import reading_of_test_set, refuse_other_classes
from evaldesk.workspace.evaluation.samples import sample_at, sample_of_labels
from evaldesk.workspace.state import Workspace

_OF_SCORES = (Needs.SCORES, Needs.PROBABILITIES)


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
        terms = self.workspace.terms
        if terms.negatives_kept is None:
            return terms
        return terms.for_classes(*(self.matrix.actual_totals.tolist() if self.what_if else self._class_sizes))

    @property
    def _class_sizes(self) -> list[float]:
        return list(self.observed.actual_totals.tolist())

    @cached_property
    def sample(self) -> Sample | None:
        """The rows behind the matrix on show. None where they are plain, or there are none."""
        return self._observed_sample() if self.is_sampled and self.has_intervals else None

    def _observed_sample(self) -> Sample | None:
        raise NotImplementedError

    def savings(self) -> list[Value]:
        """Over flagging everything, and over flagging nothing."""
        found = savings(self.matrix.cells, self.terms, self.sample)
        return found if self.has_intervals else [value.without_interval() for value in found]

    def _places(self, codes: Ints) -> Ints:
        """From the data's classes to those of the matrix."""
        return np.asarray(codes != self.positive.index, dtype=np.int8)

    @cached_property
    def metrics(self) -> Mapping[str, TwoClassMetric]:
        return {key: metric for key, metric in TWO_CLASS_METRICS.items() if self._has(metric.needs)}

    def _has(self, needs: Needs) -> bool:
        return needs is Needs.COUNTS or (needs is Needs.COSTS and self.workspace.terms.costs is not None)

    @property
    def main_keys(self) -> tuple[str, ...]:
        return TWO_CLASS_MAIN

    @property
    def usual_keys(self) -> tuple[str, ...]:
        return self._with_cost(TWO_CLASS_MAIN)

    @property
    def count_keys(self) -> tuple[str, ...]:
        return self._with_cost(super().count_keys)

    def _with_cost(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        return (*keys, "cost") if self.terms.costs and "cost" not in keys else keys

    @property
    def cell_keys(self) -> tuple[str, ...]:
        return Cells._fields

    def _measure(self, key: str) -> Value:
        metric = TWO_CLASS_METRICS[key]
        return undefined(NOT_OF_COUNTS) if metric.needs in _OF_SCORES else self._measure_cells(metric)

    def _measure_cells(self, metric: TwoClassMetric) -> Value:
        value = measure.of_cells(metric.key, self.matrix.cells, self.terms, self.threshold, sample=self.sample)
        flattered = self.workspace.tuned and metric.better != 0 and value.value is not None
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

    def _observed_sample(self) -> Sample:
        return sample_of_labels(self.predictions, self.positive.index)

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        return self._places(self.predictions.truth), self._places(stages.given_answers(self.predictions))


@dataclass(frozen=True, eq=False)
class TwoClassScores(TwoClass, Scored):
    """A score for the positive class, which a threshold cuts."""

    model: int = 0  # which of several scores is judged

    def refuse_unfit_settings(self) -> None:
        if len(self.models) > stages.MOST_MODELS:
            raise InputError(msg("At most {limit} models can be compared at once.", limit=stages.MOST_MODELS))
        _ = self.threshold  # a rule may be one that cannot be met
        _ = self.sample  # so that a window has it before the first drag
        if self.test:
            _ = self.test.observed

    @property
    def models(self) -> tuple[Score, ...]:
        data = self.loaded.data
        return data.scores if isinstance(data, Predictions) and len(data.scores) > 1 else ()

    def for_model(self, model: int) -> "TwoClassScores":
        return replace(self, model=model)

    @property
    def model_name(self) -> str:
        return self.score.name

    @property
    def score(self) -> Score:
        return stages.score(self.predictions, self.positive.index, self.model)

    @cached_property
    def sweep(self) -> Sweep:
        """The positives' scores against the negatives'."""
        return stages.sweep(self.predictions, self.positive.index, self.model, self.workspace.lower_is_positive)

    @property
    def sorted_scores(self) -> Sweep:
        return self.sweep

    @property
    def sweep_by_own_label(self) -> Sweep | None:
        """The scores of the rows that the file itself predicts positive, against the others'. None if it does not."""
        return stages.sweep_by_own_label(self.predictions, self.positive.index, self.workspace.lower_is_positive)

    @cached_property
    def pick(self) -> Pick | None:
        """None unless a rule is in use."""
        rule = self.workspace.rule
        if rule is None:
            return None
        tuning = self.tuning
        try:
            return stages.pick(tuning.sweep, rule, tuning.terms)
        except InputError as error:
            if not self.models:
                raise
            facts = {"name": self.model_name, "problem": error.message}
            raise InputError(msg("For the model “{name}”: {problem}", **facts)) from None

    @property
    def given_threshold(self) -> float | None:
        shared = self.workspace.threshold
        return dict(self.workspace.own_thresholds).get(self.model_name, shared) if self.model else shared

    @property
    def first_threshold(self) -> float:
        """Until one is given or picked. Where the outputs hold the model's own answers, it gives those."""
        if self.sweep.kind is ScoreKind.LOGIT and not self.predictions.scores:
            return 0.0  # the score is the difference of two logits
        usual = self.sweep.first_threshold
        by_own_label = self.sweep_by_own_label if self.loaded.reading.confidence else None
        found = reproducing_threshold(by_own_label, usual) if by_own_label else None
        return usual if found is None else found

    @cached_property
    def threshold(self) -> float:
        if self.pick:
            return self.pick.threshold
        given = self.given_threshold
        return self.unfiltered.first_threshold if given is None else given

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

    def flagged_rows(self) -> Mask:
        """It passes over the rows."""
        return self.sweep.flags(self.score.values, self.threshold)

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        return self._places(self.predictions.truth), (~self.flagged_rows()).astype(np.int8)

    def sureness(self, rows: Ints) -> Floats:
        with np.errstate(over="ignore"):
            return np.abs(self.score.values[rows].astype(np.float64) - self.threshold)

    def _has(self, needs: Needs) -> bool:
        return needs in _OF_SCORES or super()._has(needs)

    def _measure(self, key: str) -> Value:
        metric = TWO_CLASS_METRICS[key]
        if metric.needs not in _OF_SCORES or self.what_if:
            return super()._measure(key)
        if metric.measure:
            return stages.score_metric(self.sweep, key, self.terms)
        return self._measure_cells(metric) if self.sweep.probabilities else undefined(measure.NO_PROBABILITIES)

    @cached_property
    def test(self) -> "TwoClassScores | None":
        """The same columns of another file, judged at this threshold. None unless a test set is in use."""
        source = self.workspace.test_set
        if source is None:
            return None
        reading = reading_of_test_set(self.workspace, self.loaded.reading)
        loaded = self.store.loaded(source, reading, sheet_option="test_sheet")
        if not self.against_rest:
            refuse_other_classes(source.name, loaded, self.loaded)
        positive = positive_class(loaded, self.positive.label)
        if positive is None or not has_score_for(positive, loaded):
            raise InputError(NO_SCORES_FOR_A_THRESHOLD)
        workspace = Workspace(
            source,
            reading,
            positive=self.positive.label,
            lower_is_positive=self.workspace.lower_is_positive,
            threshold=self.threshold,
            terms=replace(self.terms, negatives_kept=None),  # its negatives may have been thinned otherwise, or not
            view=self.view,
        )
        return TwoClassScores(workspace, self.store, loaded, positive)
