"""The slow steps from predictions to numbers. None of them depends on where the threshold stands."""

from dataclasses import replace

import numpy as np

from evaldesk import progress
from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import MAX_CLASSES, Cells, Confusion
from evaldesk.core.data.predictions import Predictions, Score
from evaldesk.core.data.sampling import Sampling, Tally
from evaldesk.core.metrics import calibration, measure
from evaldesk.core.metrics.many_class import MANY_CLASS_METRICS
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds import held_out, picks
from evaldesk.core.thresholds.cheapest_band import Placed, cheapest_band
from evaldesk.core.thresholds.picks import Pick, Rule
from evaldesk.core.thresholds.placing import Settings
from evaldesk.core.thresholds.sweep import Curve, Sweep
from evaldesk.core.thresholds.top_scores import TopScores, answers
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.evaluation.caching import stage

MOST_MODELS = 20


def sweep_rows(sweep: Sweep) -> int:
    return len(sweep.positives.values) + len(sweep.negatives.values)


def _score_count(predictions: Predictions) -> int:
    return len(predictions) if predictions.class_scores is None else predictions.class_scores.values.size


@stage(keep=1)
def classes_present(predictions: Predictions) -> tuple[str, ...]:
    sizes = np.bincount(predictions.truth, minlength=len(predictions.classes))
    return tuple(label for label, size in zip(predictions.classes, sizes, strict=True) if size)


@stage(keep=2, work=_score_count)
def _class_score(predictions: Predictions, positive: int) -> Score:
    return predictions.score_of(positive)


def score(predictions: Predictions, positive: int) -> Score:
    return predictions.score or _class_score(predictions, positive)


def _rows_with_gaps(predictions: Predictions) -> int:
    others = (*predictions.rivals, *(label.outputs for label in predictions.labels))
    return _score_count(predictions) if any(each.judged is not None for each in others) else 0


@stage(keep=MOST_MODELS, work=_rows_with_gaps)
def of_rival(predictions: Predictions, rival: int) -> Predictions:
    return predictions.judged_by(predictions.rivals[rival])


@stage(keep=MOST_MODELS, work=_rows_with_gaps)
def on_rows_of_rival(predictions: Predictions, rival: int) -> Predictions:
    return predictions.judged_by(replace(predictions.outputs, judged=predictions.rivals[rival].judged))


@stage(keep=MAX_CLASSES, work=_rows_with_gaps)
def of_label(predictions: Predictions, label: int) -> Predictions:
    return predictions.of_label(predictions.labels[label])


@stage(keep=3)
def sweep(predictions: Predictions, positive: int, lower_is_positive: bool) -> Sweep:
    progress.report(msg("Sorting the scores…"))
    scores = score(predictions, positive)
    return Sweep.of(scores, predictions.truth == positive, predictions.sampling, lower_is_positive)


@stage(keep=2)
def sweep_by_own_label(predictions: Predictions, positive: int, lower_is_positive: bool) -> Sweep | None:
    """The scores split by the file's own prediction, so that its errors are the rows on which the two disagree."""
    if predictions.predicted is None:
        return None
    scores = score(predictions, positive)
    return Sweep.of(scores, predictions.predicted == positive, Sampling(predictions.sampling.counts), lower_is_positive)


@stage(keep=1, work=_score_count)
def given_answers(predictions: Predictions) -> Ints:
    return answers(predictions)


@stage(keep=len(Tally), work=_score_count)
def answered_matrix(predictions: Predictions, tally: Tally) -> Confusion:
    return predictions.confusion(given_answers(predictions), predictions.sampling.tallied(tally))


@stage(keep=1, work=_score_count)
def top_scores(predictions: Predictions) -> TopScores:
    return TopScores.of(predictions, given_answers(predictions))


@stage(keep=16, work=lambda predictions: 4 * _score_count(predictions))
def class_score_metric(predictions: Predictions, key: str, terms: Terms) -> Value:
    of_scores = MANY_CLASS_METRICS[key].of_scores
    assert of_scores
    amounts = predictions.sampling.amounts
    has_cases = len(predictions) and (amounts is None or amounts.any())
    return of_scores(predictions, terms) if has_cases else undefined(measure.NO_ROWS)


@stage(keep=1, work=sweep_rows)
def curve(sweep: Sweep) -> Curve:
    return sweep.curve()


@stage(keep=32, work=sweep_rows)
def _score_metric(sweep: Sweep, key: str, terms: Terms) -> Value:
    progress.report(msg("Measuring the scores…"))
    return measure.of_scores(sweep, key, terms)


def score_metric(sweep: Sweep, key: str, terms: Terms) -> Value:
    return _score_metric(sweep, key, terms.for_scores())


@stage(keep=4, work=sweep_rows)
def calibration_curve(sweep: Sweep, terms: Terms) -> calibration.CalibrationCurve:
    return calibration.calibration_curve(sweep, terms)


def _bearing_on(rules: list[Rule], terms: Terms) -> Terms:
    """Only the terms that these rules depend on, so that changing another discards no work."""
    plain = Terms()
    keys = {rule.key for rule in rules}
    return replace(
        terms if "cost" in keys else replace(terms.with_prices(None), review_budget=None),
        beta=terms.beta if "fbeta" in keys else plain.beta,
        level=terms.level if any(rule.guarantee for rule in rules) else plain.level,
    )


def refuse_unfit_guarantee(rule: Rule, *, is_plain: bool) -> None:
    if rule.guarantee and not is_plain:
        raise InputError(
            msg(
                "The exact guarantee holds only for independent rows that all count alike, and so not with a weight "
                "(--weight) or a cluster (--cluster). Use the rule without it, and read its interval."
            )
        )


@stage(keep=64, work=sweep_rows)
def _pick(sweep: Sweep, rule: Rule, terms: Terms, *, keep_curve: bool) -> Pick:
    refuse_unfit_guarantee(rule, is_plain=sweep.is_plain)
    progress.report(msg("Weighing every threshold…"))
    return picks.pick(curve(sweep) if keep_curve else sweep.curve(), rule, terms)


def pick(sweep: Sweep, rule: Rule, terms: Terms, *, keep_curve: bool = True) -> Pick:
    """The curves of hundreds of labels would fill the memory."""
    return _pick(sweep, rule, _bearing_on([rule], terms), keep_curve=keep_curve)


@stage(keep=16, work=sweep_rows)
def cheapest(sweep: Sweep, terms: Terms, first: float | None, second: float | None) -> Placed:
    progress.report(msg("Weighing every threshold…"))
    return cheapest_band(sweep, curve(sweep), terms, first, second)


@stage(keep=1, work=sweep_rows)
def _dealt(sweep: Sweep) -> list[Ints]:
    return held_out.deal(sweep)


@stage(keep=64, work=lambda sweep: 50 * sweep_rows(sweep))  # five sorts and picks, for each rule on show
def _held_out(sweep: Sweep, settings: Settings, terms: Terms) -> held_out.Pooled | None:
    return held_out.held_out(sweep, settings, terms, _dealt(sweep))


def pooled_folds(sweep: Sweep, settings: Settings, terms: Terms) -> held_out.Pooled | None:
    return _held_out(sweep, settings, _bearing_on(settings.rules, terms))


@stage(keep=2, work=sweep_rows)
def nearest_threshold(sweep: Sweep, wanted: Cells) -> float:
    return picks.nearest_threshold(curve(sweep), wanted)


@stage(keep=1, work=sweep_rows)
def sweep_in_money(sweep: Sweep, column: str) -> Sweep | None:
    """None where amounts cannot be drawn as bars: if one is negative, or all are 0."""
    amounts = [sampling.money[column] for sampling in sweep.samplings]
    if any((each < 0).any() for each in amounts) or not any(each.any() for each in amounts):
        return None
    return sweep.in_money(column)
