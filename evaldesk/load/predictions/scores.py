"""Numbers to the core's scores: their kind, their table, and a confidence's complement."""

from collections.abc import Sequence

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.predictions import ClassScores, Predictions, ScoreKind, as_meant
from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.loaded import Notice
from evaldesk.load.source import Reading
from evaldesk.messages import msg, quoted

_LOOK = 2000  # rows enough to see what the scores add up to


def _extent(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def kind_of(name: str, values: Floats) -> ScoreKind:
    low, high = _extent(values)
    if low >= 0 and high <= 1:
        return ScoreKind.PROBABILITY
    return ScoreKind.LOGIT if words.says_logit(name) else ScoreKind.OTHER


def echoed_truth(predictions: Predictions, reading: Reading) -> list[Notice]:
    """A file without a truth often has the model's own answer under a name such as `class`."""
    if len(predictions) < 50 or (predictions.predicted is not None and words.truth_rank(reading.truth or "")):
        return []
    for rows in (slice(_LOOK), slice(None)):  # the first rows nearly always settle it
        if predictions.class_scores is not None:
            answers = predictions.class_scores.values[rows].argmax(axis=1)
        elif predictions.score and predictions.score.kind is ScoreKind.PROBABILITY:
            answers = predictions.score.values[rows] >= 0.5
        else:
            return []
        if not (answers == predictions.truth[rows]).all() or not answers.any():
            return []
    message = msg(
        "The scores agree with “{column}” in every row. Check that it is the truth, and not the model’s own answer.",
        column=reading.truth,
    )
    return [Notice("truth_follows_scores", message)]


def class_table(names: Sequence[str], values: Floats, positions: Sequence[int], classes: Sequence[str]) -> ClassScores:
    """Put each column at its class's position."""
    if len(set(positions)) < len(positions):
        raise InputError(msg("Two of the score columns {columns} belong to the same class.", columns=quoted(names, 10)))
    low, high = _extent(values)
    with np.errstate(invalid="ignore", over="ignore"):
        totals = values[:_LOOK].sum(axis=1)
    totals = totals[~np.isnan(totals)]
    logits = words.says_logit(names[0]) and not (abs(totals - 1) < 0.05).all()
    if low >= 0 and high > 1 and not logits and (abs(totals - 100) < 2).all():
        values, high = as_meant(values / 100), high / 100
    if low < 0 or logits:
        kind = ScoreKind.LOGIT
    elif high <= 1 + 1e-6:
        kind = ScoreKind.PROBABILITY
    else:
        kind = ScoreKind.OTHER
    if kind is ScoreKind.PROBABILITY and high > 1:
        values = np.minimum(values, 1)
    if list(positions) == list(range(len(classes))):
        return ClassScores(tuple(names), values, kind)
    table = np.full(
        (len(values), len(classes)), -np.inf if kind is ScoreKind.LOGIT else 0, dtype=values.dtype, order="F"
    )
    for source, position in enumerate(positions):
        table[:, position] = values[:, source]
    name_at = dict(zip(positions, names, strict=True))
    return ClassScores(tuple(name_at.get(index, label) for index, label in enumerate(classes)), table, kind)


def with_rest(name: str, probabilities: Floats) -> Floats:
    """One class's probability beside the other's."""
    if kind_of(name, probabilities) is not ScoreKind.PROBABILITY:
        raise InputError(msg("The probability in “{column}” must lie between 0 and 1.", column=name))
    return np.column_stack([probabilities, as_meant(1 - probabilities)])


def _as_confidence(name: str, values: Floats) -> Floats:
    low, high = _extent(values)
    if low < 0 or high > 100:
        raise InputError(msg("The confidence in “{column}” must lie between 0 and 1.", column=name))
    return as_meant(values / 100) if high > 1 else values


def confidence_table(name: str, confidence: Floats, predicted: Ints) -> ClassScores:
    """Of two classes, the predicted one has the confidence, and the other the rest.

    Some threshold on either column gives the predicted labels. A model that was cut at 0.3 has confidences under 0.5,
    and they are still probabilities. Where no cut explains them, they are raised to 0.5.
    """
    kind, confidence = ScoreKind.PROBABILITY, _as_confidence(name, confidence)
    said = [predicted == code for code in (0, 1)]
    lowest = [np.fmin.reduce(confidence[rows], initial=1) for rows in said]
    if min(lowest) == 0 or lowest[0] < as_meant(np.asarray(1 - lowest[1])):
        kind = ScoreKind.OTHER
        confidence = np.maximum(confidence, 0.5)
        lowest = [max(each, 0.5) for each in lowest]
    rest = as_meant(1 - confidence)
    # Rounding leaves rows of both labels on the cut itself, where only their label tells on which side they are.
    just_below = np.nextafter(np.array(lowest, dtype=confidence.dtype), 0)
    columns = [np.where(said[code], confidence, np.minimum(rest, just_below[code])) for code in (0, 1)]
    return ClassScores((name, name), np.column_stack(columns), kind)
