"""Metrics of a score for each of many classes, and of the top score."""

import numpy as np

from evaldesk import progress
from evaldesk.core.arrays import Floats, Mask
from evaldesk.core.data.predictions import ClassScores, Predictions, ScoreKind, probabilities_in, row_blocks, softmax_of
from evaldesk.core.inference.sampled.spread import small_sample_factor
from evaldesk.core.metrics.scores.of_rows import Linearised
from evaldesk.core.metrics.values import Value, undefined
from evaldesk.core.parallel import CORES, side_by_side
from evaldesk.core.thresholds.top_scores import among_top, answers, top_score
from evaldesk.messages import Message, msg

NO_DISTRIBUTION = msg("It needs probabilities that add up to 1 over the classes, and these scores are not that.")
NO_TOP_PROBABILITY = msg("It needs the probability of each answer, and these scores are not that.")
_MOST_OFF = 0.03  # by which rounded probabilities may miss 1, on average
_BINS = 15


def _table_of(data: Predictions) -> ClassScores:
    assert data.class_scores
    return data.class_scores


def _is_distribution(table: ClassScores) -> bool:
    if table.kind is not ScoreKind.PROBABILITY:
        return table.kind is ScoreKind.LOGIT
    return bool(np.abs(table.values.sum(axis=1, dtype=np.float64) - 1).mean() <= _MOST_OFF)


def log_loss(data: Predictions) -> Linearised | Message:
    """Logits stay logarithms, so that no probability is rounded to 0."""
    table = _table_of(data)
    if not _is_distribution(table):
        return NO_DISTRIBUTION
    own = table.values[np.arange(len(data)), data.truth].astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if table.kind is ScoreKind.LOGIT:
            top = table.values.max(axis=1)
            losses = np.where(own == top, 0, top - own) - np.log(softmax_of(table.values, top))
        else:
            losses = -np.log(own)
    if data.sampling.amounts is not None:
        losses[data.sampling.amounts == 0] = 0
    if not (losses < 1e100).all():
        return msg("A row's true class was given a probability of exactly 0.")
    return Linearised.mean_of(losses, data.sampling)


def brier(data: Predictions) -> Linearised | Message:
    """Summed over the classes, so that it runs from 0 to 2."""
    table = _table_of(data)
    if not _is_distribution(table):
        return NO_DISTRIBUTION
    losses = np.empty(len(data))
    for rows in row_blocks(table.values):
        gaps = probabilities_in(table, rows)
        gaps[np.arange(len(gaps)), data.truth[rows]] -= 1
        losses[rows] = np.einsum("ij,ij->i", gaps, gaps)
    return Linearised.mean_of(losses, data.sampling)


def hand_till(data: Predictions) -> Linearised | Message:
    """The mean, over all ordered pairs of the classes that have rows, of the AUC of the first one's score."""
    table = _table_of(data)
    amounts = data.sampling.times(np.ones(len(data)))
    sizes = np.bincount(data.truth, amounts, len(data.classes))
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return msg("Only one class is in the truth.")
    own_size = np.where(sizes > 0, sizes, 1)[data.truth]
    shares = amounts / own_size
    values = table.values
    if table.kind is ScoreKind.LOGIT:
        values = np.empty(values.shape, order="F")
        for rows in row_blocks(values):
            values[rows] = probabilities_in(table, rows)

    def in_order_by(index: int) -> Floats:
        return _in_order(np.ascontiguousarray(values[:, index]), data.truth == index, shares)

    in_order = np.zeros(len(data))
    for start in range(0, len(present), CORES):
        progress.report(msg("Measuring the scores…"), start / len(present))
        for found in side_by_side(in_order_by, present[start : start + CORES].tolist()):
            in_order += found
    of_class = np.bincount(data.truth, in_order * shares, len(data.classes))
    pairs = len(present) * (len(present) - 1)
    rows_of_class = np.bincount(data.truth, data.sampling.observations, len(data.classes))
    widened = np.sqrt(small_sample_factor(rows_of_class))[data.truth]
    moves = (in_order - of_class[data.truth]) * widened / own_size / pairs
    left_out = tuple(data.classes[index] for index in np.flatnonzero(sizes == 0))
    return Linearised(min(1.0, float(of_class.sum()) / 2 / pairs), moves, left_out)


def _in_order(scores: Floats, is_own: Mask, shares: Floats) -> Floats:
    """For each row, the shares of classes with which one class's score puts it in the right order. A tie counts half.

    A row of that class is set against every other class, and any other row against that class.
    """
    own_rows = np.flatnonzero(is_own)
    distinct, ranks = np.unique(scores[own_rows], return_inverse=True)
    # Even places lie between two of the class's scores, and odd ones on one.
    below = distinct.searchsorted(scores)
    places = 2 * below + (distinct.take(below, mode="clip") == scores)
    size = 2 * len(distinct) + 1
    own = np.bincount(2 * ranks + 1, shares[own_rows], size)
    others = np.bincount(places, shares, size) - own
    found = (own.sum() - np.cumsum(own) + own / 2)[places]
    found[own_rows] = (np.cumsum(others) - others / 2)[places[own_rows]]
    return np.asarray(found)


def _sureness(data: Predictions) -> tuple[Floats, Mask] | None:
    """Each answer's probability, and whether it is right."""
    predicted = answers(data)
    top = top_score(data, predicted)
    return (top.values.astype(np.float64), predicted == data.truth) if top.kind is ScoreKind.PROBABILITY else None


def overconfidence(data: Predictions) -> Linearised | Message:
    if (found := _sureness(data)) is None:
        return NO_TOP_PROBABILITY
    sureness, right = found
    return Linearised.mean_of(sureness - right, data.sampling)


def calibration_error(data: Predictions, _level: float) -> Value:
    """Over equally wide bins, each of which holds its upper edge. Noise alone raises it, so it gets no interval."""
    if (found := _sureness(data)) is None:
        return undefined(NO_TOP_PROBABILITY)
    sureness, right = found
    bins = (np.arange(1, _BINS) / _BINS + 1e-7).searchsorted(sureness)  # a float32 0.2 lies just above 0.2
    gaps = np.bincount(bins, data.sampling.times(sureness - right))
    return Value(float(np.abs(gaps).sum() / data.sampling.times(np.ones(len(data))).sum()))


def among_best(k: int, data: Predictions) -> Linearised:
    return Linearised.mean_of(among_top(data, k).astype(np.float64), data.sampling)
