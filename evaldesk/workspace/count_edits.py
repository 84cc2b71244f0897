"""Edits of the matrix itself: typing and pasting counts, and a typed table's classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.core.confusion import MAX_CLASSES, MAX_COUNT, Confusion
from evaldesk.core.labels import find_class, label_key
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

DEFAULT_CLASSES = ("positive", "negative")


def table_of(counts: Sequence[Sequence[int]], classes: Sequence[str] | None = None) -> Confusion:
    if classes is None:
        classes = DEFAULT_CLASSES if len(counts) == 2 else [str(index) for index in range(len(counts))]
    if len(classes) != len(counts):
        sizes = {"rows": len(counts), "names": len(classes)}
        raise InputError(msg("The table has {rows} rows, but {names} class names were given.", **sizes))
    for name, times in Counter(map(label_key, classes)).items():
        if times > 1:
            raise InputError(msg("“{key}” is given twice in {name}.", key=name, name="--classes"))
    if len(classes) > MAX_CLASSES:
        raise InputError(msg("A table can have at most {limit:,} classes.", limit=MAX_CLASSES))
    return Confusion.of(classes, counts)


def is_typed_table(now: Evaluation) -> bool:
    """Whether the grid is the data itself, so that typing changes it and starts no what-if."""
    return isinstance(now.workspace.source, Confusion) and not now.against_rest


def _showing(now: Evaluation, matrix: Confusion) -> Workspace:
    if is_typed_table(now):
        kept = now.workspace.kept_counts
        if kept and not np.array_equal(matrix.counts, now.matrix.counts):
            kept = replace(kept, what_if=True, tuned=False)
        typed_over = replace(now.workspace, source=matrix, kept_counts=kept)
        return replace(typed_over, positive=None, example=None, typed=None, what_if=False)
    return now.workspace if matrix == now.matrix else replace(now.workspace, typed=matrix, what_if=True)


def set_count(now: Evaluation, actual: int, predicted: int, count: int) -> Workspace:
    counts = now.matrix.counts.copy()
    if now.workspace.keep_totals:
        counts[actual] = _moved_within(counts[actual].tolist(), actual, predicted, count)
    counts[actual, predicted] = count
    return _showing(now, Confusion.of(now.classes, counts))


def step_count(now: Evaluation, actual: int, predicted: int, steps: int) -> Workspace:
    most = int(now.matrix.actual_totals[actual]) if now.workspace.keep_totals else MAX_COUNT
    return set_count(now, actual, predicted, max(0, min(most, int(now.matrix.counts[actual, predicted]) + steps)))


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


def paste_counts(now: Evaluation, block: list[list[int]], order: Sequence[int], at: tuple[int, int]) -> Workspace:
    """A block as the grid shows it, its classes being in `order`, with its corner `at` a row and column of the grid."""
    values, size = np.array(block, dtype=np.int64), len(now.classes)
    if values.shape == (size + 1, size + 1) and _has_totals(values):
        values = values[:-1, :-1]
    if values.shape == (size, size):
        at = (0, 0)
    if now.view.transposed:
        values, at = values.T, (at[1], at[0])
    rows, columns = (list(order[start : start + length]) for start, length in zip(at, values.shape, strict=True))
    if (len(rows), len(columns)) != values.shape:
        if is_typed_table(now) and size < len(values) == values.shape[1] <= MAX_CLASSES:
            return _resized(now, table_of(values.tolist()))
        shape = {"rows": len(block), "columns": len(block[0])}
        raise InputError(msg("The copied block of {rows} × {columns} counts does not fit here.", **shape))
    counts = now.matrix.counts.copy()
    counts[np.ix_(rows, columns)] = values
    return _showing(now, Confusion.of(now.classes, counts))


def _has_totals(values: Ints) -> bool:
    return np.array_equal(values[:-1].sum(axis=0), values[-1]) and np.array_equal(
        values[:, :-1].sum(axis=1), values[:, -1]
    )


def _resized(now: Evaluation, matrix: Confusion) -> Workspace:
    """Costs and a prevalence speak of two classes."""
    return replace(_showing(now, matrix), terms=replace(now.terms, costs=None, prevalence=None, population=None))


def set_all_counts(now: Evaluation, counts: Sequence[Sequence[int]]) -> Workspace:
    return _showing(now, Confusion.of(now.classes, counts))


def rename_class(now: Evaluation, index: int, name: str) -> Workspace:
    name = " ".join(name.split())
    if not name:
        raise InputError(msg("A class needs a name."))
    if find_class(now.classes, name) not in (None, index):
        raise InputError(msg("There is already a class “{name}”.", name=name))
    classes = (*now.classes[:index], name, *now.classes[index + 1 :])
    return _showing(now, Confusion(classes, now.matrix.counts))


def add_class(now: Evaluation) -> Workspace:
    size = len(now.classes)
    if size >= MAX_CLASSES:
        raise InputError(msg("A table can have at most {limit:,} classes.", limit=MAX_CLASSES))
    name = next(str(n) for n in range(size + 1, 2 * size + 2) if find_class(now.classes, n) is None)
    return _resized(now, Confusion((*now.classes, name), np.pad(now.matrix.counts, (0, 1))))


def remove_class(now: Evaluation, index: int) -> Workspace:
    if len(now.classes) <= 2:
        raise InputError(msg("A table needs at least two classes."))
    return _showing(now, now.matrix.reordered([kept for kept in range(len(now.classes)) if kept != index]))
