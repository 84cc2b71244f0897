"""A model's outputs beside the truth, in the order of their rows."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints, Mask
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.labels import rest_of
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
    is_merged: bool = False  # the answers were given before, so an answer's score need not be the highest


@dataclass(frozen=True, eq=False)
class Outputs:
    """One model's outputs for the rows of some `Predictions`. Where it has none, its scores are NaN."""

    predicted: Ints | None = None
    score: Score | None = None
    class_scores: ClassScores | None = None
    by_confidence: bool = False
    judged: Mask | None = None  # the rows that it has an output for; None for all

    def __getitem__(self, rows: Ints) -> "Outputs":
        score, table = self.score, self.class_scores
        return Outputs(
            None if self.predicted is None else self.predicted[rows],
            score and replace(score, values=score.values[rows]),
            table and replace(table, values=table.values[rows]),
            self.by_confidence,
            None if self.judged is None else self.judged[rows],
        )


@dataclass(frozen=True, eq=False)
class Label:
    """One of many labels that a row may have. Its codes are 0 for a row that has it, and 1 for one that has not."""

    name: str
    truth: Ints
    outputs: Outputs


@dataclass(frozen=True, eq=False)
class Predictions:
    """Only usable rows are here, so nothing is missing, except in the outputs of the rivals and of the labels."""

    classes: tuple[str, ...]  # at least two, in natural order
    truth: Ints  # positions in `classes`, as is `predicted`
    predicted: Ints | None = None
    score: Score | None = None  # it takes precedence over `class_scores`
    class_scores: ClassScores | None = None
    sampling: Sampling = PLAIN
    rows: Ints | None = None  # each one's position in the source's table; None where no row was left out
    by_confidence: bool = False  # the scores come from the confidence in whichever class was predicted
    rivals: tuple[Outputs, ...] = ()  # of other models, for the same rows
    labels: tuple[Label, ...] = ()  # of multi-label output, whose own truth is whether a row has any

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def total(self) -> int:
        """The rows, each as often as its count says."""
        counts = self.sampling.counts
        return len(self) if counts is None else int(counts.sum())

    @property
    def has_scores(self) -> bool:
        return self.score is not None or self.class_scores is not None

    @property
    def outputs(self) -> Outputs:
        return Outputs(self.predicted, self.score, self.class_scores, self.by_confidence)

    def with_outputs(self, outputs: Outputs) -> "Predictions":
        """All rows stay, also those that it has no output for."""
        return replace(
            self,
            predicted=outputs.predicted,
            score=outputs.score,
            class_scores=outputs.class_scores,
            by_confidence=outputs.by_confidence,
        )

    def judged_by(self, outputs: Outputs) -> "Predictions":
        """Of that model alone, on the rows that it has an output for."""
        alone = replace(self.with_outputs(outputs), rivals=(), labels=())
        return alone if outputs.judged is None else alone.only(outputs.judged)

    def of_label(self, label: Label) -> "Predictions":
        return replace(self, classes=(label.name, rest_of(label.name)), truth=label.truth).judged_by(label.outputs)

    def score_of(self, index: int) -> Score:
        """What ranks the rows when this class is the positive one."""
        if self.score:
            return self.score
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
        return replace(
            self.with_outputs(self.outputs[kept]),
            truth=self.truth[kept],
            sampling=self.sampling[kept],
            rows=kept if self.rows is None else self.rows[kept],
            rivals=tuple(rival[kept] for rival in self.rivals),
            labels=tuple(Label(each.name, each.truth[kept], each.outputs[kept]) for each in self.labels),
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


def probabilities_in(table: ClassScores, rows: slice) -> Floats:
    """Some rows of a table, in double precision, with logits as their softmax."""
    block = table.values[rows].astype(np.float64)
    if table.kind is not ScoreKind.LOGIT:
        return block
    top = block.max(axis=1, keepdims=True)
    with np.errstate(over="ignore"):
        shares = np.exp(np.subtract(block, top, out=np.zeros_like(block), where=block != top))
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def as_meant(values: Floats, operations: int = 1) -> Floats:
    """Take off the error of so many operations where a short decimal was meant: 1 − 0.7 is 0.3."""
    single = values.dtype == np.float32
    wide = values.astype(np.float64)
    short = np.round(wide, 5 if single else 13)
    return np.where(abs(short - wide) <= operations * (3e-8 if single else 1.2e-16), short, wide).astype(values.dtype)


def top_classes(table: ClassScores) -> Ints:
    """Block by block, since numpy would first copy a table that is stored by column."""
    return np.concatenate([table.values[rows].argmax(axis=1) for rows in row_blocks(table.values)])
