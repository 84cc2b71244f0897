"""Evaluations of more than two classes together."""

import math
from collections.abc import Mapping

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import Score
from evaldesk.core.data.sampling import Tally
from evaldesk.core.inference.sampled.class_sample import ClassSample
from evaldesk.core.metrics.many_class import MANY_CLASS_MAIN, MANY_CLASS_METRICS, ManyClassMetric, are_grades
from evaldesk.core.metrics.per_class import PER_CLASS, ClassValues, per_class
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.core.thresholds.top_scores import TopScores
from evaldesk.errors import InputError
from evaldesk.lazy import cached_property
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.kinds.base import NO_SCORES_FOR_A_THRESHOLD, NOT_OF_COUNTS, Evaluation, Scored
from evaldesk.workspace.evaluation.samples import classes_of_clusters, sample_at

_are_grades = stage(keep=1, work=instant)(are_grades)


class ManyClass(Evaluation):
    def refuse_unfit_settings(self) -> None:
        workspace = self.workspace
        if self.terms.costs or self.terms.prevalence or self.terms.negatives_kept or workspace.test_set:
            raise InputError(
                msg("Costs, a prevalence and a test set need two classes. Choose one class with --positive.")
            )
        if workspace.lower_is_positive:
            raise InputError(msg("Low scores can only mean one class. Choose it with --positive."))
        super().refuse_unfit_settings()
        if workspace.rule:
            raise InputError(msg("Picking a threshold needs two classes. Choose one class with --positive."))

    @property
    def classes(self) -> tuple[str, ...]:
        return self.loaded.data.classes

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        return self.predictions.truth, stages.given_answers(self.predictions)

    def _tallied(self, tally: Tally) -> Confusion:
        return self._answered(tally)

    @cached_property
    def sample(self) -> ClassSample | None:
        """The rows behind the matrix on show. None where they are plain, or there are none."""
        if not (self.is_sampled and self.has_intervals):
            return None
        clusters = classes_of_clusters(self.predictions, self.threshold) if self.clustered_by else None
        return ClassSample(self.observed_squares, clusters)

    @cached_property
    def metrics(self) -> Mapping[str, ManyClassMetric]:
        return {key: each for key, each in MANY_CLASS_METRICS.items() if self._is_offered(each) and self._has(each)}

    def _is_offered(self, metric: ManyClassMetric) -> bool:
        """One of the matrix that was asked for says why it is undefined."""
        return metric.fits(self.classes) or (metric.estimator is not None and metric.key in (self.view.metrics or ()))

    def _has(self, metric: ManyClassMetric) -> bool:
        return metric.of_counts_alone

    @property
    def main_keys(self) -> tuple[str, ...]:
        return MANY_CLASS_MAIN

    @property
    def usual_keys(self) -> tuple[str, ...]:
        is_graded = "kappa_quadratic" in self.metrics and _are_grades(self.unfiltered.answered_matrix)
        return (*MANY_CLASS_MAIN, "kappa_quadratic") if is_graded else MANY_CLASS_MAIN

    def _measure(self, key: str) -> Value:
        metric = MANY_CLASS_METRICS[key]
        return metric.of(self.matrix, self.terms, self.sample) if metric.of_counts_alone else undefined(NOT_OF_COUNTS)

    def per_class(self) -> list[ClassValues]:
        """Precision, recall and F1, each for every class."""
        found = [per_class(self.matrix, key, self.terms, self.sample) for key in PER_CLASS]
        return found if self.has_intervals else [values.without_intervals() for values in found]


class ManyClassCounts(ManyClass):
    """A matrix, or predicted labels with no score."""

    def refuse_unfit_settings(self) -> None:
        super().refuse_unfit_settings()
        if self.workspace.threshold is not None:
            raise InputError(NO_SCORES_FOR_A_THRESHOLD)


class ManyClassScores(ManyClass, Scored):
    """Each answer comes with its score. A threshold sets the rows aside whose top score is below it."""

    @cached_property
    def top_scores(self) -> TopScores:
        return stages.top_scores(self.predictions)

    @property
    def score(self) -> Score:
        return self.top_scores.top

    @property
    def sorted_scores(self) -> Sweep:
        return self.top_scores.right_and_wrong

    @property
    def threshold(self) -> float | None:
        return self.workspace.threshold

    def _tallied(self, tally: Tally) -> Confusion:
        return self._answered(tally) if self.threshold is None else self.top_scores.confusion(self.threshold, tally)

    @property
    def set_aside(self) -> int:
        return int(self.sorted_scores.unweighted.total - self.observed_rows.total)

    def classes_of_rows(self) -> tuple[Ints, Ints]:
        """A row that is set aside is predicted as one past the last class."""
        actual, answers = super().classes_of_rows()
        if self.threshold is None:
            return actual, answers
        answered = self.sorted_scores.flags(self.score.values, self.threshold)
        return actual, np.where(answered, answers, len(self.classes))

    def sureness(self, rows: Ints) -> Floats:
        return self.score.values[rows].astype(np.float64)

    def _has(self, metric: ManyClassMetric) -> bool:
        """A confidence gives the top score alone."""
        return not metric.needs_class_scores or self.predictions.class_scores is not None

    @property
    def usual_keys(self) -> tuple[str, ...]:
        return super().usual_keys if self.threshold is None else (*super().usual_keys, "answered")

    def _measure(self, key: str) -> Value:
        metric = MANY_CLASS_METRICS[key]
        if metric.of_counts_alone or self.what_if:
            return super()._measure(key)
        if metric.of_answered:
            line = -math.inf if self.threshold is None else self.threshold
            scores = self.sorted_scores
            return metric.of_answered(scores.cells(line), self.terms.for_scores(), sample_at(scores, line))
        return stages.class_score_metric(self.predictions, key, self.terms.for_scores())
