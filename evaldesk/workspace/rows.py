"""The rows behind a cell, a range of scores or a difference between models."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.predictions import Predictions
from evaldesk.core.sorting import stable_order
from evaldesk.core.sweep import in_precision
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded, RowSource
from evaldesk.messages import msg
from evaldesk.workspace import stages
from evaldesk.workspace.caching import stage
from evaldesk.workspace.comparing import each_model, swapped_rows
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.splitting import reads_the_file
from evaldesk.workspace.state import View, Workspace

CELL_KEYS = ("tp", "fn", "fp", "tn")
PREDICTION = "evaldesk_prediction"
OUTCOME = "evaldesk_outcome"


@dataclass(frozen=True)
class RowChoice:
    """With nothing set, every row."""

    cell: tuple[int, int] | None = None  # actual and predicted
    scores: tuple[float, float] | None = None
    swap: tuple[int, bool] | None = None  # a model, and whether the rows are those that it fixes or that it breaks
    search: str = ""
    sort: tuple[str, bool] | None = None  # a column, and whether it descends


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows in the order in which they are shown."""

    source: RowSource
    columns: tuple[str, ...]
    classes: tuple[str, ...]
    rows: Ints  # positions in the source's table
    actual: Ints
    predicted: Ints  # one past the last class for a row that is set aside
    top_scores: Floats | None = None  # among many classes, where no one column holds them

    def outcomes(self, part: Any = slice(None)) -> tuple[tuple[str, ...], Ints]:
        """Names, and each row's code among them."""
        actual, predicted = self.actual[part], self.predicted[part]
        if len(self.classes) == 2:
            return tuple(key.upper() for key in CELL_KEYS), 2 * actual + predicted
        return ("right", "wrong", "set aside"), np.where(predicted == len(self.classes), 2, actual != predicted)

    def write(self, path: Path) -> None:
        extra = {PREDICTION: ((*self.classes, ""), self.predicted), OUTCOME: self.outcomes()}
        self.source.write(path, self.rows, extra)


def listing(now: Evaluation, choice: RowChoice, in_file_order: bool = False) -> Listing:
    if now.loaded.rows is None or now.predictions is None:
        raise InputError(msg("A table of counts has no rows. Open a file of predictions to see them."))
    bare = replace(now.workspace, what_if=False, typed=None, scenarios=(), notes="", view=View(), by=None)
    return _listing(now.loaded, bare, choice, in_file_order)


@stage(keep=2, rows=reads_the_file)
def _listing(loaded: Loaded, workspace: Workspace, choice: RowChoice, in_file_order: bool) -> Listing:
    now, source = Evaluation(workspace), loaded.rows
    data = now.predictions
    assert data and source
    source.prepare()
    actual, predicted = _classes(now, data)
    chosen: Ints = np.flatnonzero(_wanted(now, choice, actual, predicted))
    table_rows = np.arange(len(data)) if data.rows is None else data.rows
    if choice.search:
        chosen = chosen[source.containing(choice.search, table_rows[chosen])]
    if choice.sort:
        chosen = chosen[source.sorted_by(choice.sort[0], table_rows[chosen], choice.sort[1])]
    elif not in_file_order:
        chosen = _worst_first(now, chosen, actual[chosen] != predicted[chosen])
    top = now.review.top.values[chosen] if now.review else None
    return Listing(source, loaded.columns, now.classes, table_rows[chosen], actual[chosen], predicted[chosen], top)


def _classes(now: Evaluation, data: Predictions) -> tuple[Ints, Ints]:
    """Each row's actual and predicted class, as places in the matrix."""
    flags = None
    if now.sweep and now.score and now.threshold is not None:
        flags = now.sweep.flags(now.score.values, now.threshold)
    if now.binary and flags is not None:
        return (data.truth != now.positive).astype(np.int8), (~flags).astype(np.int8)
    given = stages.given_answers(data)
    assert given is not None
    if now.binary:
        return (data.truth != now.positive).astype(np.int8), (given != now.positive).astype(np.int8)
    return data.truth, given if flags is None else np.where(flags, given, len(data.classes))


def _wanted(now: Evaluation, choice: RowChoice, actual: Ints, predicted: Ints) -> Mask:
    if choice.cell:
        return np.asarray((actual == choice.cell[0]) & (predicted == choice.cell[1]))
    if choice.scores and now.score:
        low, high = in_precision(choice.scores, now.score.values)
        return np.asarray((now.score.values >= low) & (now.score.values <= high))
    if choice.swap and choice.swap[0] < len(now.models):
        models = each_model(now)
        return swapped_rows(models[0], models[choice.swap[0]], choice.swap[1])
    return np.ones(len(actual), dtype=bool)


def _worst_first(now: Evaluation, chosen: Ints, wrong: Mask) -> Ints:
    """Mistakes before right answers, and within each the most confident first."""
    parts = [chosen[wrong], chosen[~wrong]]
    if now.score:
        for index, part in enumerate(parts):
            scores = now.score.values[part].astype(np.float64)
            with np.errstate(over="ignore"):
                sureness = np.abs(scores - (now.threshold or 0.0)) if now.binary else scores
            parts[index] = part[stable_order(-sureness)]
    return np.concatenate(parts)
