"""A model's outputs beside the truth, in the order of their rows."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints, Mask
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.sampling import PLAIN, Sampling, sums_by
from evaldesk.lazy import cached_property


class ScoreKind(Enum):
    PROBABILITY = "probability"
    LOGIT = "logit"  # log-probabilities too
    OTHER = "other"


@dataclass(frozen=True, eq=False)
class Score:
    """One number a row, in the column's own precision: float32 or float64."""

    name: str
    values: Floats
    kind: ScoreKind
    label: str | None = None  # the class that the column's name ties it to


@dataclass(frozen=True, eq=False)
class ClassScores:
    """A column for each class, in the order of the classes. A class that had none holds 0, or −inf among logits."""

    names: tuple[str, ...]
    values: Floats
    kind: ScoreKind


@dataclass(frozen=True, eq=False)
class Predictions:
    """Only usable rows are here, so nothing is missing, except as NaN in the scores after the first."""

    classes: tuple[str, ...]  # at least two, in natural order
    truth: Ints  # positions in `classes`, as is `predicted`
    predicted: Ints | None = None
    scores: tuple[Score, ...] = ()  # one a model, the first on show; they take precedence over `class_scores`
    class_scores: ClassScores | None = None
    sampling: Sampling = PLAIN
    rows: Ints | None = None  # each one's position in the source's table; None where no row was left out

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def total(self) -> int:
        """The rows, each as often as its count says."""
        counts = self.sampling.counts
        return len(self) if counts is None else int(counts.sum())

    @property
    def has_scores(self) -> bool:
        return bool(self.scores) or self.class_scores is not None

    def score_of(self, index: int) -> Score:
        """What ranks the rows when this class is the positive one."""
        if self.scores:
            return self.scores[0]
        table = self.class_scores
        assert table
        name = table.names[index]
        label = self.classes[index]
        if table.kind is not ScoreKind.LOGIT:
            return Score(name, np.ascontiguousarray(table.values[:, index]), table.kind, label)
        if len(self.classes) == 2:
            own = table.values[:, index]
            other = table.values[:, 1 - index]
            with np.errstate(over="ignore"):
                difference = np.subtract(own, other, out=np.zeros_like(own), where=own != other)
            return Score(f"{name} − {table.names[1 - index]}", difference, ScoreKind.LOGIT, label)
        return Score(name, softmax_of(table.values, table.values[:, index]), ScoreKind.PROBABILITY, label)

    def confusion(self, predicted: Ints, amounts: Amounts | None) -> Confusion:
        size = len(self.classes)
        cell = self.truth.astype(np.int64) * size + predicted
        return Confusion(self.classes, sums_by(cell, amounts, size * size).reshape(size, size))

    def only(self, keep: Mask) -> "Predictions":
        kept = np.flatnonzero(keep)
        table = self.class_scores
        return Predictions(
            classes=self.classes,
            truth=self.truth[kept],
            predicted=None if self.predicted is None else self.predicted[kept],
            scores=tuple(replace(score, values=score.values[kept]) for score in self.scores),
            class_scores=None if table is None else replace(table, values=table.values[kept]),
            sampling=self.sampling[kept],
            rows=kept if self.rows is None else self.rows[kept],
        )


def row_blocks(table: Floats) -> list[slice]:
    """Slices of a table's rows, each small enough to stay in the processor's cache."""
    step = max(1, 2**18 // table.shape[1])
    return [slice(start, start + step) for start in range(0, max(1, len(table)), step)]


def softmax_of(logits: Floats, chosen: Floats) -> Floats:
    """The softmax of one logit a row, in double precision and without a second table in memory."""
    result = np.empty(len(logits))
    for rows in row_blocks(logits):
        block = logits[rows].astype(np.float64)
        own = chosen[rows, None]
        with np.errstate(over="ignore"):
            gap = np.subtract(block, own, out=np.zeros_like(block), where=block != own)
            result[rows] = 1 / np.exp(gap).sum(axis=1)
    return result
