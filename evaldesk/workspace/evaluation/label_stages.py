"""The slow steps of multi-label output. Each takes all labels at once, so that a window waits for it only once."""

from typing import NamedTuple

import numpy as np

from evaldesk import progress
from evaldesk.core.arrays import Amounts, Ints, Mask
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.predictions import Label, Predictions
from evaldesk.core.data.sampling import Tally
from evaldesk.core.metrics.many_labels import UNJUDGED, with_intervals
from evaldesk.core.metrics.measure import of_cells, share_of_rows
from evaldesk.core.metrics.scores.of_rows import Linearised, as_share
from evaldesk.core.metrics.scores.row_moves import row_moves
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.thresholds.held_out import Pooled
from evaldesk.core.thresholds.picks import Rule
from evaldesk.core.thresholds.placing import Settings
from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.messages import Message, msg
from evaldesk.workspace.evaluation import stages
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.samples import BETWEEN_LABELS, sample_at, samples_of, sweep_of_labels
from evaldesk.workspace.state import LabelLine

Thresholds = tuple[float | None, ...]  # None for a label whose answers are given


class Placed(NamedTuple):
    threshold: float | None
    rule: Rule | None = None  # that picked it
    unmet: Message | None = None  # why its rule did not, so that it is at its first threshold


def _work(data: Predictions) -> int:
    return len(data) * len(data.labels)


def label_sweep(data: Predictions, label: int, lower: bool) -> Sweep:
    own = stages.of_label(data, label)
    return stages.sweep(own, 0, lower) if own.score else sweep_of_labels(own, 0)


@stage(keep=2, work=_work)
def sweeps(data: Predictions, lower: bool) -> tuple[Sweep, ...]:
    found = []
    for label in progress.counting(range(len(data.labels)), msg("Sorting the scores…")):
        found.append(label_sweep(data, label, lower))
        if not data.sampling.is_plain:
            samples_of(found[-1])
    return tuple(found)


@stage(keep=4, work=_work)
def placed(data: Predictions, lines: tuple[LabelLine, ...], lower: bool, terms: Terms) -> tuple[Placed, ...]:
    each = list(zip(data.labels, sweeps(data, lower), lines, strict=True))
    return tuple(
        _placed(sweep, line, terms) if label.outputs.score else Placed(None)
        for label, sweep, line in progress.counting(each, msg("Weighing every threshold…"))
    )


def _placed(sweep: Sweep, line: LabelLine, terms: Terms) -> Placed:
    if line.rule is None:
        return Placed(sweep.first_threshold if line.threshold is None else line.threshold)
    try:
        return Placed(stages.pick(sweep, line.rule, terms, keep_curve=False).threshold, line.rule)
    except InputError as error:
        return Placed(sweep.first_threshold, unmet=error.message)


def cut_at(threshold: float | None) -> float:
    return BETWEEN_LABELS if threshold is None else threshold


@stage(keep=6, work=instant)
def tallied(data: Predictions, thresholds: Thresholds, lower: bool, tally: Tally) -> Amounts:
    """A row for each label, with its four cells."""
    each = zip(sweeps(data, lower), thresholds, strict=True)
    return np.array([sweep.tallied(tally).cells(cut_at(threshold)) for sweep, threshold in each])


def _places(label: Label, sweep: Sweep, threshold: float | None) -> Ints:
    """Each row's place among the label's four cells."""
    outputs = label.outputs
    passed = ~sweep.flags(outputs.score.values, cut_at(threshold)) if outputs.score else outputs.predicted
    assert passed is not None
    places = 2 * label.truth + passed
    return np.asarray(places if outputs.judged is None else np.where(outputs.judged, places, UNJUDGED))


def _is_wrong(label: Label, sweep: Sweep, threshold: float | None) -> Mask:
    places = _places(label, sweep, threshold)
    return np.asarray((places == 1) | (places == 2))


@stage(keep=2, work=_work)
def _others_right(data: Predictions, others: Thresholds, lower: bool, but: int) -> Mask:
    """The rows with no mistake in any label but one, whose threshold is not among the `others`."""
    right = np.ones(len(data), dtype=bool)
    labels = (label for label in range(len(data.labels)) if label != but)
    for label, threshold in zip(labels, others, strict=True):
        right &= ~_is_wrong(data.labels[label], sweeps(data, lower)[label], threshold)
    return right


def exact_match(
    data: Predictions, thresholds: Thresholds, lower: bool, terms: Terms, moving: int, *, interval: bool
) -> Value:
    """While one label's line is `moving`, only that label is looked at again."""
    others = _others_right(data, thresholds[:moving] + thresholds[moving + 1 :], lower, moving)
    return _exact_match(data, thresholds, lower, terms, interval, moving=moving, others=others)


@stage(keep=4, work=lambda data: len(data) / 10)
def _exact_match(
    data: Predictions, thresholds: Thresholds, lower: bool, terms: Terms, interval: bool, *, moving: int, others: Mask
) -> Value:
    wrong = _is_wrong(data.labels[moving], sweeps(data, lower)[moving], thresholds[moving])
    return share_of_rows(others & ~wrong, data.sampling, terms, interval=interval)


@stage(keep=4, work=_work)
def averages(data: Predictions, thresholds: Thresholds, lower: bool, level: float) -> dict[str, Value]:
    cells, squares = (Cells(*tallied(data, thresholds, lower, tally).T) for tally in (Tally.AMOUNTS, Tally.SQUARES))
    each = list(zip(data.labels, sweeps(data, lower), thresholds, strict=True))
    places = (_places(*own) for own in progress.counting(each, msg("Measuring the scores…")))
    return with_intervals(cells, squares, [label.name for label in data.labels], places, data.sampling, level)


@stage(keep=4, work=_work)
def average_of_scores(data: Predictions, key: str, lower: bool, level: float) -> Value:
    """Over the labels for which it is defined."""
    terms = Terms(level=level)
    values, left_out = [], []
    moves = np.zeros(len(data))
    for place, label in enumerate(progress.counting(data.labels, msg("Measuring the scores…"))):
        sweep = sweeps(data, lower)[place]
        value = stages.score_metric(sweep, key, terms).value if label.outputs.score else None
        if value is None:
            left_out.append(label.name)
            continue
        values.append(value)
        rows = slice(None) if label.outputs.judged is None else label.outputs.judged
        moves[rows] += row_moves(key, value, sweep, stages.of_label(data, place), 0, terms).moves
    if not values:
        return undefined(msg("No label has rows both with and without it."))
    return as_share(Linearised(float(np.mean(values)), moves / len(values), tuple(left_out)), data.sampling, level)


@stage(keep=4, work=lambda data: 50 * _work(data))
def held_out(data: Predictions, rules: tuple[Rule | None, ...], lower: bool, terms: Terms) -> tuple[Pooled | None, ...]:
    """None for a label that has no rule, or with a fold that cannot meet it."""
    each = list(zip(sweeps(data, lower), rules, strict=True))
    return tuple(
        stages.pooled_folds(sweep, Settings(rule, None), terms) if rule else None
        for sweep, rule in progress.counting(each, msg("Cross-validating…"))
    )


@stage(keep=24, work=instant)
def label_value(sweep: Sweep, threshold: float, key: str, terms: Terms) -> Value:
    return of_cells(key, sweep.cells(threshold), terms, sample=sample_at(sweep, threshold))
