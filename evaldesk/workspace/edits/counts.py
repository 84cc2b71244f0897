"""Edits of the matrix itself: typing and pasting counts, and a typed table's classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import MAX_CLASSES, MAX_COUNT, Confusion
from evaldesk.core.data.labels import find_class
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.typed_counts import table_of


def is_typed_table(evaluation: Evaluation) -> bool:
    """Whether the grid is the data itself, so that typing changes it and starts no what-if."""
    return isinstance(evaluation.workspace.source, Confusion) and not evaluation.against_rest


def _showing(evaluation: Evaluation, matrix: Confusion) -> Workspace:
    if is_typed_table(evaluation):
        kept = evaluation.workspace.kept_counts
        if kept and not np.array_equal(matrix.counts, evaluation.matrix.counts):
            kept = replace(kept, what_if=True, tuned=False)
        typed_over = replace(evaluation.workspace, source=matrix, kept_counts=kept)
        return replace(typed_over, positive=None, example=None, typed=None, what_if=False)
    return (
        evaluation.workspace
        if matrix == evaluation.matrix
        else replace(evaluation.workspace, typed=matrix, what_if=True)
    )


def set_count(evaluation: Evaluation, actual: int, predicted: int, count: int) -> Workspace:
    counts = evaluation.matrix.counts.copy()
    if evaluation.workspace.keep_totals:
        counts[actual] = _moved_within(counts[actual].tolist(), actual, predicted, count)
    counts[actual, predicted] = count
    return _showing(evaluation, Confusion.of(evaluation.classes, counts))


def step_count(evaluation: Evaluation, actual: int, predicted: int, steps: int) -> Workspace:
    most = int(evaluation.matrix.actual_totals[actual]) if evaluation.workspace.keep_totals else MAX_COUNT
    return set_count(
        evaluation, actual, predicted, max(0, min(most, int(evaluation.matrix.counts[actual, predicted]) + steps))
    )


def _moved_within(row: list[int], right: int, edited: int, count: int) -> list[int]:
    """The row with one cell changed and its total kept: errors trade with the right answers, and those with all."""
    total = sum(row)
    if count > total:
        raise InputError(
            msg("This class has only {total:,} rows. Turn off “Keep class totals” to add more.", total=total)
        )
    others = [index for index in range(len(row)) if index != edited]
    if edited != right and row[right] + row[edited] >= count:
        row[right] += row[edited] - count
    else:
        wanted, had = total - count, total - row[edited]
        largest_first = sorted(others, key=lambda index: -row[index])
        for index in others:
            row[index] = row[index] * wanted // had if had else 0
        short = wanted - sum(row[index] for index in others)
        if had:
            for index in largest_first[:short]:
                row[index] += 1
        else:
            row[others[0]] = short
    row[edited] = count
    return row


def paste_counts(
    evaluation: Evaluation, block: list[list[int]], order: Sequence[int], at: tuple[int, int]
) -> Workspace:
    """A block as the grid shows it, its classes being in `order`, with its corner `at` a row and column of the grid."""
    values, size = np.array(block, dtype=np.int64), len(evaluation.classes)
    if values.shape == (size + 1, size + 1) and _has_totals(values):
        values = values[:-1, :-1]
    if values.shape == (size, size):
        at = (0, 0)
    if evaluation.view.transposed:
        values, at = values.T, (at[1], at[0])
    rows, columns = (list(order[start : start + length]) for start, length in zip(at, values.shape, strict=True))
    if (len(rows), len(columns)) != values.shape:
        if is_typed_table(evaluation) and size < len(values) == values.shape[1] <= MAX_CLASSES:
            return _resized(evaluation, table_of(values.tolist()))
        shape = {"rows": len(block), "columns": len(block[0])}
        raise InputError(msg("The copied block of {rows} × {columns} counts does not fit here.", **shape))
    counts = evaluation.matrix.counts.copy()
    counts[np.ix_(rows, columns)] = values
    return _showing(evaluation, Confusion.of(evaluation.classes, counts))


def _has_totals(values: Ints) -> bool:
    return np.array_equal(values[:-1].sum(axis=0), values[-1]) and np.array_equal(
        values[:, :-1].sum(axis=1), values[:, -1]
    )


def _resized(evaluation: Evaluation, matrix: Confusion) -> Workspace:
    """Costs and a prevalence speak of two classes."""
    return replace(
        _showing(evaluation, matrix), terms=replace(evaluation.terms, costs=None, prevalence=None, population=None)
    )


def set_all_counts(evaluation: Evaluation, counts: Sequence[Sequence[int]]) -> Workspace:
    return _showing(evaluation, Confusion.of(evaluation.classes, counts))


def rename_class(evaluation: Evaluation, index: int, name: str) -> Workspace:
    name = " ".join(name.split())
    if not name:
        raise InputError(msg("A class needs a name."))
    if find_class(evaluation.classes, name) not in (None, index):
        raise InputError(msg("There is already a class “{name}”.", name=name))
    classes = (*evaluation.classes[:index], name, *evaluation.classes[index + 1 :])
    return _showing(evaluation, Confusion(classes, evaluation.matrix.counts))


def add_class(evaluation: Evaluation) -> Workspace:
    size = len(evaluation.classes)
    if size >= MAX_CLASSES:
        raise InputError(msg("A table can have at most {limit:,} classes.", limit=MAX_CLASSES))
    name = next(str(n) for n in range(size + 1, 2 * size + 2) if find_class(evaluation.classes, n) is None)
    return _resized(evaluation, Confusion((*evaluation.classes, name), np.pad(evaluation.matrix.counts, (0, 1))))


def remove_class(evaluation: Evaluation, index: int) -> Workspace:
    if len(evaluation.classes) <= 2:
        raise InputError(msg("A table needs at least two classes."))
    return _showing(
        evaluation, evaluation.matrix.reordered([kept for kept in range(len(evaluation.classes)) if kept != index])
    )
