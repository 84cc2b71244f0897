"""Edits of the matrix itself: typing and pasting counts, and a typed table's classes."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import MAX_CLASSES, MAX_COUNT, Cells, Confusion
from evaldesk.core.data.labels import find_class
from evaldesk.core.metrics.aiming import cells_aimed_at
from evaldesk.core.metrics.terms import Terms
from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.edits.classes import name_classes, tidy_name
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.typed_counts import table_of

_MOST_ROUNDED = 0.05  # of all the weight


def is_typed_table(evaluation: Evaluation) -> bool:
    """Whether the grid is the data itself, so that typing changes it and starts no what-if."""
    return isinstance(evaluation.workspace.source, Confusion) and not evaluation.against_rest


def is_blank(evaluation: Evaluation) -> bool:
    """A typed table that has no count yet."""
    return is_typed_table(evaluation) and not evaluation.matrix.total


def whole_cases(evaluation: Evaluation) -> Confusion:
    """The matrix that typing starts from. Sums of weights are rounded, unless that would change them much."""
    matrix = evaluation.matrix
    whole = matrix.rounded()
    if matrix.is_weighted and np.abs(whole.counts - matrix.counts).sum() > _MOST_ROUNDED * matrix.total:
        raise InputError(msg("A what-if takes whole cases, and these weights are too small for that. Scale them up."))
    return whole


def _showing(evaluation: Evaluation, matrix: Confusion) -> Workspace:
    """The workspace with `matrix` on show: as its data if it is a typed table, and else as a what-if."""
    workspace = evaluation.workspace
    if is_typed_table(evaluation):
        kept = workspace.kept_counts
        if kept and not np.array_equal(matrix.counts, evaluation.matrix.counts):
            kept = replace(kept, what_if=True, tuned=False)
        return replace(
            workspace,
            source=matrix,
            renames=(),
            kept_counts=kept,
            positive=None,
            example=None,
            typed=None,
            what_if=False,
        )
    if matrix == evaluation.matrix.rounded():
        return workspace
    return replace(workspace, typed=matrix, what_if=True)


def set_count(evaluation: Evaluation, actual: int, predicted: int, count: int) -> Workspace:
    counts = whole_cases(evaluation).counts.copy()
    if evaluation.workspace.keep_totals:
        counts[actual] = _keeping_total(counts[actual].tolist(), diagonal=actual, edited=predicted, count=count)
    else:
        counts[actual, predicted] = count
    return set_all_counts(evaluation, counts)


def step_count(evaluation: Evaluation, actual: int, predicted: int, steps: int) -> Workspace:
    matrix = whole_cases(evaluation)
    most = int(matrix.actual_totals[actual]) if evaluation.workspace.keep_totals else MAX_COUNT
    stepped = int(matrix.counts[actual, predicted]) + steps
    return set_count(evaluation, actual, predicted, max(0, min(most, stepped)))


def _keeping_total(row: list[int], diagonal: int, edited: int, count: int) -> list[int]:
    """The row with one cell set to `count` and its total unchanged.

    A change to an error is made up from the right answers, if they are enough. Any other change is shared among all
    the other cells.
    """
    total = sum(row)
    if count > total:
        raise InputError(
            msg("This class has only {total:,} rows. Turn off “Keep class totals” to add more.", total=total)
        )
    increase = count - row[edited]
    if edited != diagonal and row[diagonal] >= increase:
        changed = row.copy()
        changed[diagonal] -= increase
        changed[edited] = count
    else:
        changed = _scaled_to(total - count, row[:edited] + row[edited + 1 :])
        changed.insert(edited, count)
    return changed


def _scaled_to(total: int, counts: list[int]) -> list[int]:
    """Whole numbers in the proportions of `counts` that add up to `total`. If all are zero, the first takes it all."""
    old_total = sum(counts)
    if old_total == 0:
        return [total, *counts[1:]]
    scaled = [count * total // old_total for count in counts]
    lost_in_rounding = total - sum(scaled)
    largest_first = sorted(range(len(counts)), key=lambda index: -counts[index])
    for index in largest_first[:lost_in_rounding]:
        scaled[index] += 1
    return scaled


def paste_counts(
    evaluation: Evaluation, block: list[list[int]], order: Sequence[int], at: tuple[int, int]
) -> Workspace:
    """Pastes a block with its top left corner `at` a row and column of the grid, whose classes are in `order`.

    A block as large as the matrix fills it, wherever it is pasted. A larger square one replaces a typed table.
    """
    size = len(evaluation.classes)
    values = np.array(block, dtype=np.int64)
    if values.shape == (size + 1, size + 1) and _has_totals(values):
        values = values[:-1, :-1]
    top, left = (0, 0) if values.shape == (size, size) else at
    if evaluation.view.transposed:
        values = values.T
        top, left = left, top
    height, width = values.shape
    rows = list(order[top : top + height])
    columns = list(order[left : left + width])
    if len(rows) == height and len(columns) == width:
        counts = whole_cases(evaluation).counts.copy()
        counts[np.ix_(rows, columns)] = values
        return set_all_counts(evaluation, counts)
    if is_typed_table(evaluation) and height == width and size < height <= MAX_CLASSES:
        return _enlarged(evaluation, table_of(values))
    raise InputError(
        msg("The copied block of {rows} × {columns} counts does not fit here.", rows=len(block), columns=len(block[0]))
    )


def _has_totals(values: Ints) -> bool:
    """Whether the last row and the last column are the sums of the others."""
    totals_below = np.array_equal(values[:-1].sum(axis=0), values[-1])
    totals_beside = np.array_equal(values[:, :-1].sum(axis=1), values[:, -1])
    return totals_below and totals_beside


def _enlarged(evaluation: Evaluation, matrix: Confusion) -> Workspace:
    """Shows a matrix with more classes. The costs, prevalence and population go, since they are for two classes."""
    terms = Terms().under(evaluation.terms)
    return replace(_showing(evaluation, matrix), terms=terms)


def set_all_counts(evaluation: Evaluation, counts: Sequence[Sequence[int]] | Ints) -> Workspace:
    return _showing(evaluation, Confusion.of(evaluation.classes, counts))


def set_other_study(evaluation: Evaluation, cells: Cells) -> Workspace:
    """Its counts come with a prevalence of their own, which an earlier restatement would overrule."""
    workspace = _showing(evaluation, Confusion.from_cells(evaluation.classes, cells))
    return replace(workspace, terms=replace(workspace.terms, prevalence=None, negatives_kept=None))


def set_metric(evaluation: Evaluation, key: str, wanted: float) -> Workspace:
    """The counts follow, and each class keeps its size."""
    cells = cells_aimed_at(key, wanted, whole_cases(evaluation).cells, evaluation.terms)
    return _showing(evaluation, Confusion.from_cells(evaluation.classes, cells))


def rename_class(evaluation: Evaluation, index: int, name: str) -> Workspace:
    if not is_typed_table(evaluation):
        return name_classes(evaluation, [evaluation.classes[index]], name)
    name = tidy_name(name)
    if find_class(evaluation.classes, name) not in (None, index):
        raise InputError(msg("There is already a class “{name}”.", name=name))
    classes = (*evaluation.classes[:index], name, *evaluation.classes[index + 1 :])
    return _showing(evaluation, Confusion(classes, evaluation.matrix.counts))


def add_class(evaluation: Evaluation) -> Workspace:
    size = len(evaluation.classes)
    if size >= MAX_CLASSES:
        raise InputError(msg("A table can have at most {limit:,} classes.", limit=MAX_CLASSES))
    name = next(str(number) for number in itertools.count(size + 1) if find_class(evaluation.classes, number) is None)
    counts = np.pad(evaluation.matrix.counts, (0, 1))  # a row and a column of zeros at the end
    return _enlarged(evaluation, Confusion((*evaluation.classes, name), counts))


def remove_class(evaluation: Evaluation, index: int) -> Workspace:
    size = len(evaluation.classes)
    if size <= 2:
        raise InputError(msg("A table needs at least two classes."))
    remaining = [other for other in range(size) if other != index]
    return _showing(evaluation, evaluation.matrix.reordered(remaining))
