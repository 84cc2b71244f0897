"""The same outputs under other classes: renamed, merged, or beside classes that only another model has."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import ClassScores, Outputs, Predictions, ScoreKind, as_meant, top_classes
from evaldesk.core.data.sampling import sums_by


def in_classes(data: Predictions, classes: tuple[str, ...], places: Sequence[int]) -> Predictions:
    """`places` has each old class's place among the new. Those that share one are merged."""
    if list(places) == list(range(len(classes))):  # the rows keep their codes
        outputs = [_with_label(each, data.classes, classes, places) for each in (data.outputs, *data.rivals)]
        truth = data.truth
    else:
        outputs = [_recoded(each, data.classes, classes, places) for each in (data.outputs, *data.rivals)]
        truth = np.array(places, dtype=np.int16)[data.truth]
    return replace(data.with_outputs(outputs[0]), classes=classes, truth=truth, rivals=tuple(outputs[1:]))


def matrix_in_classes(matrix: Confusion, classes: tuple[str, ...], places: Sequence[int]) -> Confusion:
    actual, predicted, counts = matrix.occupied
    place_of = np.array(places)
    cells = place_of[actual] * len(classes) + place_of[predicted]
    return Confusion(classes, sums_by(cells, counts, len(classes) ** 2).reshape(len(classes), -1))


def _with_label(outputs: Outputs, old: tuple[str, ...], classes: tuple[str, ...], places: Sequence[int]) -> Outputs:
    score = outputs.score
    if score is None or score.label is None:
        return outputs
    return replace(outputs, score=replace(score, label=classes[places[old.index(score.label)]]))


def _recoded(outputs: Outputs, old: tuple[str, ...], classes: tuple[str, ...], places: Sequence[int]) -> Outputs:
    outputs = _with_label(outputs, old, classes, places)
    table, predicted, score = outputs.class_scores, outputs.predicted, outputs.score
    merges = len(set(places)) < len(places)
    if table and predicted is None and len(classes) > 2 and list(places) != sorted(set(places)):
        predicted = top_classes(table)  # each row keeps its answer, so that the matrix's rows and columns add up
    if merges and score and outputs.by_confidence:
        # It is only a part of the merged class's probability, and of two classes it would pass for one's score.
        score = replace(score, kind=ScoreKind.OTHER) if len(classes) > 2 else None
    return replace(
        outputs,
        predicted=None if predicted is None else np.array(places, dtype=np.int16)[predicted],
        score=score,
        class_scores=table and _table_in_classes(table, classes, places, merges),
    )


def _table_in_classes(table: ClassScores, classes: tuple[str, ...], places: Sequence[int], merges: bool) -> ClassScores:
    is_logit = table.kind is ScoreKind.LOGIT
    values = np.full((len(table.values), len(classes)), -np.inf if is_logit else 0, table.values.dtype, order="F")
    names = list(classes)
    for place in set(places):
        own = [index for index, each in enumerate(places) if each == place]
        parts = table.values[:, own]
        names[place] = " + ".join(table.names[index] for index in own)
        with np.errstate(invalid="ignore"):
            if len(own) == 1:
                values[:, place] = parts[:, 0]
            elif is_logit:
                values[:, place] = np.logaddexp.reduce(parts, axis=1)
            else:
                total = as_meant(parts.sum(axis=1), operations=len(own))
                values[:, place] = np.minimum(total, 1) if table.kind is ScoreKind.PROBABILITY else total
    return ClassScores(tuple(names), values, table.kind, table.is_merged or merges)
