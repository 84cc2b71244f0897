"""The rows behind a cell, a range of scores or a difference between models."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.sorting import stable_order
from evaldesk.core.thresholds.ranked import in_precision
from evaldesk.load.loaded import RowSource
from evaldesk.load.rows.pictures import PictureColumn, picture_column
from evaldesk.workspace.evaluation.caching import reads_the_file, stage
from evaldesk.workspace.evaluation.comparing.models import NO_ANSWER, rival_answers
from evaldesk.workspace.evaluation.kinds.base import Evaluation, Scored
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.state import View, Workspace

_OUTCOMES = ("TP", "FN", "RP", "FP", "TN", "RN")  # by actual and predicted class, with review as the third


class Verdict(Enum):
    """What a listing says of each row, beside the source's own columns."""

    TRUTH = auto()
    PREDICTED = auto()
    SCORE = auto()


class RivalAnswers(NamedTuple):
    """Another model's, for the listed rows."""

    name: str
    predicted: Ints  # as the first's, or NO_ANSWER
    scores: Floats | None  # of two classes


@dataclass(frozen=True)
class RowChoice:
    """With nothing set, every row."""

    cell: tuple[int, int] | None = None  # actual and predicted
    scores: tuple[float, float] | None = None
    swap: tuple[int, bool] | None = None  # a model, and whether the rows are those that it fixes or that it breaks
    of_class: int | None = None  # narrows those to one actual class
    search: str = ""
    sort: tuple[str | Verdict, bool] | None = None  # a column, and whether it descends


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows in the order in which they are shown."""

    source: RowSource
    columns: tuple[str, ...]
    classes: tuple[str, ...]
    rows: Ints  # positions in the source's table
    actual: Ints
    predicted: Ints  # one past the last class for a row that is set aside, or reviewed
    places: Ints  # positions among the evaluation's own rows
    pictures: PictureColumn | None
    rivals: tuple[RivalAnswers, ...] = ()

    def outcomes(self, part: Any = slice(None)) -> tuple[tuple[str, ...], Ints]:
        """The names of the outcomes, and for each row in `part` the place of its own among them."""
        actual = self.actual[part]
        predicted = self.predicted[part]
        if len(self.classes) == 2:
            return _OUTCOMES, 3 * actual + predicted
        set_aside = predicted == len(self.classes)
        return ("right", "wrong", "set aside"), np.where(set_aside, 2, actual != predicted)


def named_cell(key: str) -> tuple[int, int]:
    """The actual and the predicted class of a cell such as `fp`."""
    return divmod(_OUTCOMES.index(key.upper()), 3)


def listing(evaluation: Evaluation, choice: RowChoice, in_file_order: bool = False) -> Listing:
    """By default the mistakes come first, and the surest of them first."""
    bare = _bare(evaluation)
    return _listing(evaluation.predictions, bare.workspace, choice, in_file_order, evaluation=bare)


def have_same_listings(one: Evaluation, other: Evaluation) -> bool:
    return one.loaded is other.loaded and _bare(one).workspace == _bare(other).workspace


def _bare(evaluation: Evaluation) -> Evaluation:
    """Without the settings that leave the rows as they are, so that changing one of them finds the listing cached."""
    return evaluation.varied(
        what_if=False,
        typed=None,
        keep_totals=False,
        scenarios=(),
        requirements=(),
        title="",
        notes="",
        view=View(),
        by=None,
    )


@stage(keep=2, work=reads_the_file)
def _listing(
    data: Predictions, _: Workspace, choice: RowChoice, in_file_order: bool, *, evaluation: Evaluation
) -> Listing:
    """Cached on the workspace, since every edit makes a new evaluation."""
    source = evaluation.loaded.rows
    assert source
    source.frame()  # read within this stage, and not later on the UI thread
    actual, predicted = evaluation.classes_of_rows()
    chosen: Ints = np.flatnonzero(_wanted(evaluation, choice, actual, predicted))
    table_rows = np.arange(len(data)) if data.rows is None else data.rows
    if choice.search:
        chosen = chosen[source.containing(choice.search, table_rows[chosen])]
    if choice.sort:
        column, descending = choice.sort
        if isinstance(column, Verdict):
            values = _verdicts(evaluation, column, predicted)[chosen].astype(np.float64)
            chosen = chosen[stable_order(-values if descending else values)]
        else:
            chosen = chosen[source.sorted_by(column, table_rows[chosen], descending)]
    elif not in_file_order:
        right = actual[chosen] == predicted[chosen]
        undecided = predicted[chosen] == len(evaluation.classes)
        parts = (~right & ~undecided, undecided, right)
        chosen = np.concatenate([_surest_first(evaluation, chosen[part]) for part in parts])
    return Listing(
        source=source,
        columns=evaluation.loaded.columns,
        classes=evaluation.classes,
        rows=table_rows[chosen],
        actual=actual[chosen],
        predicted=predicted[chosen],
        places=chosen,
        pictures=picture_column(source, [*(file.path.parent for file in evaluation.workspace.files), Path()]),
        rivals=tuple(_rivals(evaluation, choice, chosen)),
    )


def _rivals(evaluation: Evaluation, choice: RowChoice, chosen: Ints) -> Iterator[RivalAnswers]:
    """The one that fixes or breaks the rows, or else all that are paired."""
    for index, model in enumerate(evaluation.models):
        if model.rival is None or (choice.swap and choice.swap[0] != index):
            continue
        other = evaluation.for_model(index)
        scores = None
        if isinstance(other, TwoClassScores):
            judged = evaluation.predictions.rivals[model.rival].judged
            scores = np.full(len(evaluation.predictions), np.nan, dtype=other.score.values.dtype)
            scores[slice(None) if judged is None else judged] = other.score.values
        predicted = rival_answers(evaluation, index)[chosen]
        yield RivalAnswers(model.name, predicted, None if scores is None else scores[chosen])


def is_paired_model(evaluation: Evaluation, model: int) -> bool:
    return model < len(evaluation.models) and evaluation.models[model].rival is not None


def _verdicts(evaluation: Evaluation, verdict: Verdict, predicted: Ints) -> Ints | Floats:
    if verdict is Verdict.SCORE and isinstance(evaluation, Scored):
        return evaluation.score.values
    return evaluation.predictions.truth if verdict is Verdict.TRUTH else predicted


def _wanted(evaluation: Evaluation, choice: RowChoice, actual: Ints, predicted: Ints) -> Mask:
    match choice, evaluation:
        case RowChoice(cell=(wanted_actual, wanted_predicted)), _:
            return np.asarray((actual == wanted_actual) & (predicted == wanted_predicted))
        case RowChoice(scores=(low, high)), Scored(score=score):
            lowest, highest = in_precision([low, high], score.values)
            return np.asarray((score.values >= lowest) & (score.values <= highest))
        case RowChoice(swap=(model, fixed)), _ if is_paired_model(evaluation, model):
            swapped = _swapped(evaluation, actual, predicted, rival_answers(evaluation, model), fixed)
            return swapped if choice.of_class is None else swapped & (actual == choice.of_class)
    return np.ones(len(actual), dtype=bool)


def _swapped(evaluation: Evaluation, actual: Ints, old: Ints, new: Ints, fixed: bool) -> Mask:
    size = len(evaluation.classes)
    both_answered = new != NO_ANSWER
    if size == 2:  # at the first line, which passes a reviewed row
        old, new = np.minimum(old, 1), np.minimum(new, 1)
    else:
        both_answered &= np.maximum(old, new) < size
    return np.asarray(both_answered & ((new == actual) == fixed) & ((old == actual) != fixed))


def _surest_first(evaluation: Evaluation, rows: Ints) -> Ints:
    return rows[stable_order(-evaluation.sureness(rows))] if isinstance(evaluation, Scored) else rows
