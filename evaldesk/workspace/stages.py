"""The slow steps from predictions to numbers. None of them depends on where the threshold stands."""

from dataclasses import replace

import numpy as np

from evaldesk import progress
from evaldesk.core import calibration, held_out, measure, picks
from evaldesk.core.arrays import Ints
from evaldesk.core.confusion import Cells, Confusion
from evaldesk.core.picks import Pick, Rule
from evaldesk.core.predictions import Predictions, Score
from evaldesk.core.review import Review, answers, top_k_hits
from evaldesk.core.sweep import Curve, Sweep
from evaldesk.core.terms import Terms
from evaldesk.core.values import Value
from evaldesk.messages import msg
from evaldesk.workspace.caching import stage

MOST_MODELS = 20


def sweep_rows(sweep: Sweep) -> int:
    return len(sweep.positives.values) + len(sweep.negatives.values)


def _numbers(predictions: Predictions) -> int:
    return len(predictions) if predictions.class_scores is None else predictions.class_scores.values.size


@stage(keep=1)
def classes_present(predictions: Predictions) -> tuple[str, ...]:
    sizes = np.bincount(predictions.truth, minlength=len(predictions.classes))
    return tuple(label for label, size in zip(predictions.classes, sizes, strict=True) if size)


@stage(keep=2, rows=_numbers)
def _class_score(predictions: Predictions, positive: int) -> Score | None:
    return predictions.score_of(positive)


def score(predictions: Predictions, positive: int, model: int) -> Score | None:
    return predictions.scores[model] if predictions.scores else _class_score(predictions, positive)


@stage(keep=MOST_MODELS + 2)
def sweep(predictions: Predictions, positive: int, model: int, lower_is_positive: bool) -> Sweep | None:
    progress.report(msg("Sorting the scores…"))
    scores = score(predictions, positive, model)
    if scores is None:
        return None
    return Sweep.of(scores, predictions.truth == positive, predictions.counts, lower_is_positive)


@stage(keep=2)
def sweep_by_own_label(predictions: Predictions, positive: int, lower_is_positive: bool) -> Sweep | None:
    """The scores split by the file's own prediction, so that its errors are the rows on which the two disagree."""
    scores = score(predictions, positive, 0)
    if scores is None or predictions.predicted is None:
        return None
    return Sweep.of(scores, predictions.predicted == positive, predictions.counts, lower_is_positive)


@stage(keep=1, rows=_numbers)
def given_answers(predictions: Predictions) -> Ints | None:
    return answers(predictions)


@stage(keep=1, rows=_numbers)
def answered_matrix(predictions: Predictions) -> Confusion | None:
    given = given_answers(predictions)
    return None if given is None else predictions.confusion(given)


@stage(keep=1, rows=_numbers)
def review(predictions: Predictions) -> Review | None:
    given = given_answers(predictions)
    return None if given is None else Review.of(predictions, given)


@stage(keep=4, rows=_numbers)
def top_k(predictions: Predictions, k: int) -> int:
    return top_k_hits(predictions, k)


@stage(keep=1, rows=sweep_rows)
def curve(sweep: Sweep) -> Curve:
    return sweep.curve()


@stage(keep=32, rows=sweep_rows)
def _score_metric(sweep: Sweep, key: str, terms: Terms) -> Value:
    progress.report(msg("Measuring the scores…"))
    return measure.of_scores(sweep, key, terms)


def score_metric(sweep: Sweep, key: str, terms: Terms) -> Value:
    return _score_metric(sweep, key, Terms(level=terms.level, prevalence=terms.prevalence))


@stage(keep=4, rows=sweep_rows)
def calibration_curve(sweep: Sweep, level: float, prevalence: float | None) -> calibration.CalibrationCurve:
    return calibration.calibration_curve(sweep, Terms(level=level, prevalence=prevalence))


def _bearing_on(rule: Rule, terms: Terms) -> Terms:
    """Only the terms that this rule depends on, so that changing another discards no work."""
    plain = Terms()
    return replace(
        terms,
        beta=terms.beta if rule.key == "fbeta" else plain.beta,
        costs=terms.costs if rule.key == "cost" else None,
        level=terms.level if rule.guarantee else plain.level,
    )


@stage(keep=64, rows=sweep_rows)
def _pick(sweep: Sweep, rule: Rule, terms: Terms) -> Pick:
    progress.report(msg("Weighing every threshold…"))
    return picks.pick(curve(sweep), rule, terms)


def pick(sweep: Sweep, rule: Rule, terms: Terms) -> Pick:
    return _pick(sweep, rule, _bearing_on(rule, terms))


@stage(keep=1, rows=sweep_rows)
def _dealt(sweep: Sweep) -> list[Ints]:
    return held_out.deal(sweep)


@stage(keep=64, rows=lambda sweep: 50 * sweep_rows(sweep))  # five sorts and picks, for each rule on show
def _held_out(sweep: Sweep, rule: Rule, terms: Terms) -> Cells | None:
    return held_out.held_out_cells(sweep, rule, terms, _dealt(sweep))


def held_out_cells(sweep: Sweep, rule: Rule, terms: Terms) -> Cells | None:
    return _held_out(sweep, rule, _bearing_on(rule, terms))


@stage(keep=2, rows=sweep_rows)
def nearest_threshold(sweep: Sweep, wanted: Cells) -> float:
    return picks.nearest_threshold(curve(sweep), wanted)
