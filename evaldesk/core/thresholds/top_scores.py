"""Many classes at once: each row's answer and how sure it was, so that unsure rows can be set aside."""

from dataclasses import dataclass, field, replace

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints, Mask
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.predictions import Predictions, Score, ScoreKind, row_blocks, softmax_of, top_classes
from evaldesk.core.data.sampling import Tally, running_sums
from evaldesk.core.sorting import stable_order
from evaldesk.core.thresholds.ranked import in_precision, saturated
from evaldesk.core.thresholds.sweep import Sweep


def answers(predictions: Predictions) -> Ints:
    """The class given to each row: the file's own prediction, else the class with the top score."""
    if predictions.predicted is not None:
        return predictions.predicted
    assert predictions.class_scores
    return top_classes(predictions.class_scores)


def top_score(predictions: Predictions, predicted: Ints) -> Score:
    """How sure the model was of each answer."""
    table = predictions.class_scores
    if table is None:
        assert predictions.score
        return predictions.score
    top = table.values[np.arange(len(predicted)), predicted] if table.is_merged else table.values.max(axis=1)
    if table.kind is ScoreKind.LOGIT:
        return Score("", softmax_of(table.values, top), ScoreKind.PROBABILITY)
    return Score("", top, table.kind)


@dataclass(frozen=True, eq=False)
class TopScores:
    """Rows sorted by cell and then by top score, so that a matrix at any threshold takes one search a cell."""

    classes: tuple[str, ...]
    top: Score
    right_and_wrong: Sweep  # the top scores of right answers as its positives, of wrong ones as its negatives
    _ascending: Floats  # all top scores
    _keys: Ints  # ascending, one a row: its cell × the number of rows + the rank of its score
    _before: dict[Tally, Amounts | None]  # the sum over the first so many keys; None where each adds 1
    _cells: Ints  # those that hold any row, as actual × classes + predicted
    _ends: Ints  # where the keys of each of those cells end
    # With its rank, since most edits leave the threshold where it is.
    _latest: dict[Tally, tuple[int, Confusion]] = field(default_factory=dict)

    @classmethod
    def of(cls, predictions: Predictions, predicted: Ints) -> "TopScores":
        size = len(predictions)
        top = top_score(predictions, predicted)
        by_score = stable_order(top.values)
        cell = predictions.truth.astype(np.int64) * len(predictions.classes) + predicted
        keys = np.sort(cell[by_score] * size + np.arange(size))
        sampling = replace(predictions.sampling, clusters=None)
        if sampling.amounts is not None:  # plain rows have nothing to put in the keys' order
            sampling = sampling[by_score[keys % size]]
        cells = np.flatnonzero(np.bincount(cell))
        return cls(
            classes=predictions.classes,
            top=top,
            right_and_wrong=Sweep.of(top, predictions.truth == predicted, predictions.sampling),
            _ascending=saturated(top.values[by_score]),
            _keys=keys,
            _before={tally: running_sums(sampling.tallied(tally)) for tally in Tally},
            _cells=cells,
            _ends=keys.searchsorted((cells + 1) * size),
        )

    def confusion(self, threshold: float, tally: Tally = Tally.AMOUNTS) -> Confusion:
        """The matrix of the rows whose top score reaches the threshold."""
        rank = int(self._ascending.searchsorted(in_precision(threshold, self._ascending)))
        latest = self._latest.get(tally)
        if latest and latest[0] == rank:
            return latest[1]
        starts = self._keys.searchsorted(self._cells * len(self._keys) + rank)
        before = self._before[tally]
        counts = self._ends - starts if before is None else before[self._ends] - before[starts]
        found = Confusion.from_occupied(self.classes, self._cells[counts > 0], counts[counts > 0])
        self._latest[tally] = rank, found
        return found


def among_top(predictions: Predictions, k: int) -> Mask:
    """Rows whose true class is among the k highest scores. A tie goes to the earlier class, as for the top one."""
    assert predictions.class_scores
    table = predictions.class_scores.values
    positions = np.arange(table.shape[1])
    hits = np.empty(len(table), dtype=bool)
    for rows in row_blocks(table):
        block = table[rows]
        truth = predictions.truth[rows, None]
        own = np.take_along_axis(block, truth.astype(np.intp), axis=1)
        hits[rows] = ((block > own) | ((block == own) & (positions < truth))).sum(axis=1) < k
    return hits
