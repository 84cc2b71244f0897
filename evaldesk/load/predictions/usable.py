"""The first step of converting: each column's cells as labels or as numbers, in the rows that can be used."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from evaldesk.core.arrays import Floats, Ints, Mask
from evaldesk.core.data.labels import label_key, natural_order
from evaldesk.core.data.sampling import Sampling
from evaldesk.errors import InputError
from evaldesk.load import vocabulary
from evaldesk.load.loaded import Notice, Skipped
from evaldesk.load.predictions.sampling import sampling_of
from evaldesk.load.predictions.skipping import Omissions
from evaldesk.load.roles.columns.class_columns import class_in_name, classes_by_position
from evaldesk.load.roles.given import class_entries
from evaldesk.load.source import Reading
from evaldesk.load.tables.labels import Labels, ignored_keys, label_cells, missing_keys, read_labels
from evaldesk.load.tables.table import Table
from evaldesk.messages import msg, quoted


@dataclass(frozen=True, eq=False)
class UsableRows:
    """No label has a code yet. The labels' names are those that are classes."""

    truth: Labels
    predicted: Labels | None
    scores: dict[str, Floats]
    class_scores: Floats | None  # a column for each, in the reading's order
    confidence: Floats | None
    sampling: Sampling
    notices: tuple[Notice, ...]
    positions: Ints | None  # in the table; None where no row was left out
    skipped: tuple[Skipped, ...]
    ignored: dict[str, str]  # the true labels whose rows were left out, by their keys
    renaming: dict[str, str]  # the user's names for classes that are positions, by their keys


def usable_rows(table: Table, frame: pl.DataFrame, reading: Reading) -> UsableRows:
    columns = frame.to_dict()
    counts = columns[reading.count] if reading.count else None
    omissions = Omissions(table, reading.skip_unreadable, counts)
    for unusable in table.unusable():
        omissions.drop(*unusable)

    # A row that stands for none must not add a class to the two that a score tells apart.
    void = _zeros(counts) if counts is not None and reading.scores else None
    omissions.drop_unsaid(void)
    truth = read_labels(table, columns[reading.truth or ""]).without_rows(void)
    predicted = read_labels(table, columns[reading.predicted]).without_rows(void) if reading.predicted else None

    missing = _missing(table, reading, truth, predicted)
    renaming = _renaming(reading, truth, missing)
    asked = [*reading.ignore, *(key for key, name in renaming.items() if name in reading.ignore)]
    ignored = {key: truth.names[key] for key in natural_order(ignored_keys(truth.names, asked))}
    ignored_rows = truth.rows_with(ignored)
    omissions.drop(ignored_rows, "ignored", msg("the true label {labels}", labels=quoted(list(ignored.values()), 5)))
    omissions.drop(truth.rows_with(missing), "no_truth", msg("no true label"))
    # Beside scores, predicted labels are only a cross-check, and must not cost a row.
    no_answer = missing | set(map(label_key, reading.no_answer))
    if predicted and not (reading.scores or reading.class_scores):
        omissions.drop(predicted.rows_with(no_answer), "no_prediction", msg("no predicted label"))
    omissions.check_rows_left()

    class_scores = _class_scores(table, columns, reading, omissions) if reading.class_scores else None
    scores = {name: _score(columns[name], omissions, needed=name == reading.scores[0]) for name in reading.scores}
    confidence = _score(columns[reading.confidence], omissions, needed=True) if reading.confidence else None
    cases = None if counts is None else omissions.counts(counts)
    kept = omissions.kept(cases)
    rows = slice(None) if kept is None else kept
    sampling, notices = sampling_of(table, columns, reading, None if cases is None else cases[rows], kept)
    return UsableRows(
        _of_rows(truth, rows, {*missing, *ignored}),
        predicted and _of_rows(predicted.without_rows(ignored_rows), rows, no_answer),
        {name: values[rows] for name, values in scores.items()},
        None if class_scores is None else class_scores[rows],
        None if confidence is None else confidence[rows],
        sampling,
        tuple(notices),
        kept,
        tuple(omissions.skipped),
        ignored,
        renaming,
    )


def _zeros(counts: pl.Series) -> Mask | None:
    zeros = label_cells(counts).cast(pl.String).str.contains(r"^\s*0([.,]0*)?\s*$").fill_null(False)
    return zeros.to_numpy() if zeros.any() and not zeros.all() else None


def _missing(table: Table, reading: Reading, truth: Labels, predicted: Labels | None) -> set[str]:
    columns = [label or column for label, column in class_entries(table, reading.class_scores)]
    doubtful = [name for key, name in truth.names.items() if key in vocabulary.MISSING - vocabulary.ERRORS]
    scored = [label_key(name) for name in doubtful if any(class_in_name(column, [name]) for column in columns)]
    own = truth.names.keys() - ignored_keys(truth.names, reading.ignore)
    said = predicted.names if predicted else {}
    return missing_keys(own, said, scored if len(columns) > 1 else None, bool(reading.scores))


def _renaming(reading: Reading, truth: Labels, missing: set[str]) -> dict[str, str]:
    """Beside a truth of 0, 1, 2, the classes that the user lists are those positions' names."""
    no_class = missing | ignored_keys(truth.names, reading.ignore)
    labels = [name for key, name in truth.names.items() if key not in no_class]
    if not (labels and reading.classes and reading.class_scores) or truth.names.keys() & map(
        label_key, reading.classes
    ):
        return {}
    positions = classes_by_position(len(reading.classes), labels)
    return dict(zip(map(label_key, positions), reading.classes, strict=True)) if positions else {}


def _of_rows(labels: Labels, rows: Ints | slice, no_class: set[str]) -> Labels:
    names = {key: name for key, name in labels.names.items() if key not in no_class}
    return replace(labels, names=names, positions=labels.positions[rows])


def _score(column: pl.Series, omissions: Omissions, needed: bool) -> Floats:
    values = omissions.numbers(column, needed)
    if values.ndim > 1:
        raise InputError(
            msg("The column “{column}” holds lists of scores. Give it as the class scores.", column=column.name)
        )
    if needed:
        omissions.drop_unscored(values)
    return values


def _class_scores(table: Table, columns: dict[str, pl.Series], reading: Reading, omissions: Omissions) -> Floats:
    entries = class_entries(table, reading.class_scores)
    cells = [columns[name] for name in dict.fromkeys(name for _, name in entries)]
    if len(cells) == 1:
        values = omissions.numbers(cells[0])
        fits = len(entries) in (1, values.shape[1]) if values.ndim == 2 else len(entries) == 1 and entries[0][0]
    elif all(column.dtype.is_float() for column in cells):
        values, fits = pl.DataFrame(cells).to_numpy(), len(cells) == len(entries)
    else:
        parts = [omissions.numbers(column) for column in cells]
        values = np.column_stack(parts).astype(np.float64, order="F")
        fits = values.shape[1] == len(entries) == len(cells)
    if not fits:
        raise InputError(msg("The class scores need a column for each class, or one column of lists."))
    omissions.drop_unscored(values)
    return values
