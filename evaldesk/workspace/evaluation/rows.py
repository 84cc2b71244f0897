"""The rows behind a cell, a range of scores or a difference between models."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.sorting import stable_order
from evaldesk.core.thresholds.ranked import in_precision
from evaldesk.load.loaded import RowSource
from evaldesk.load.rows.pictures import PictureColumn, picture_column
from evaldesk.workspace.evaluation.caching import reads_the_file, stage
from evaldesk.workspace.evaluation.kinds.base import Evaluation, Scored
from evaldesk.workspace.evaluation.kinds.two_class_scores import TwoClassScores
from evaldesk.workspace.evaluation.models import swapped_rows
from evaldesk.workspace.state import View, Workspace

_OUTCOMES = ("TP", "FN", "RP", "FP", "TN", "RN")  # by actual and predicted class, with review as the third


class Verdict(Enum):
    """What a listing says of each row, beside the source's own columns."""

    TRUTH = auto()
    PREDICTED = auto()
    SCORE = auto()


@dataclass(frozen=True)
class RowChoice:
    """With nothing set, every row."""

    cell: tuple[int, int] | None = None  # actual and predicted
    scores: tuple[float, float] | None = None
    swap: tuple[int, bool] | None = None  # a model, and whether the rows are those that it fixes or that it breaks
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
    return evaluation.varied(what_if=False, typed=None, keep_totals=False, scenarios=(), notes="", view=View(), by=None)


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
    )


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
        case RowChoice(swap=(model, fixed)), TwoClassScores() as first if model < len(first.models):
            return swapped_rows(first, first.for_model(model), fixed)
    return np.ones(len(actual), dtype=bool)


def _surest_first(evaluation: Evaluation, rows: Ints) -> Ints:
    return rows[stable_order(-evaluation.sureness(rows))] if isinstance(evaluation, Scored) else rows
