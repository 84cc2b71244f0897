"""Counting the matrices in a file that holds several: one for each fold, split or model."""

from collections import Counter
from itertools import groupby, pairwise

from evaldesk.load import words
from evaldesk.load.matrices.axes import split_headings
from evaldesk.load.matrices.block import Block, find_block, trimmed, values_of
from evaldesk.load.tables.layout import is_number
from evaldesk.load.tables.table import TextRows

_DEEPEST_HEADER = 12
_NAME_COLUMNS = 3  # an index, and the name of a run, may stand before the classes


def count_matrices(cells: TextRows, found: Block | None) -> int:
    """Below each other or side by side, apart or under one header. `found` is what the cells gave as one matrix."""
    width = max(map(len, cells))
    rows = [row + [""] * (width - len(row)) for row in cells]
    islands = [island for part in _parts(rows) for island in _side_by_side(part)]
    apart = list(filter(None, map(_matrix_in, islands))) if len(islands) > 1 else []
    if found is None:
        return max(len(apart), _rounds_of_classes(trimmed(rows)))
    # Blank lines may also run through one matrix, whose pieces are then no matrices.
    is_among_them = any(block.cells == found.cells for block in apart)
    return max(len(apart) if is_among_them else 1, _repeated_headers(trimmed(rows)))


def _repeated_headers(grid: TextRows) -> int:
    """How often the same row of names stands above the same first class."""
    heads = Counter(
        (*row, below[0])
        for row, below in pairwise(grid)
        if all(row[1:]) and not is_number(row[0]) and not words.is_total(row[0]) and is_number(below[-1])
    )
    return max(heads.values(), default=0)


def _parts(rows: TextRows) -> list[TextRows]:
    """The runs of rows between blank lines and titles."""
    return [list(part) for filled, part in groupby(rows, lambda row: sum(map(bool, row)) > 1) if filled]


def _side_by_side(rows: TextRows) -> list[TextRows]:
    runs = groupby(zip(*rows, strict=True), any)
    return [[list(row) for row in zip(*columns, strict=True)] for filled, columns in runs if filled]


def _matrix_in(grid: TextRows) -> Block | None:
    block = find_block(trimmed(grid)) if len(trimmed(grid)) > 1 else None
    return block if block and _are_counts(block.cells, len(block.cells)) else None


def _are_counts(cells: TextRows, classes: int) -> bool:
    """Whole numbers, and too large to be the codes of classes."""
    values = values_of(cells)
    return bool((values % 1 == 0).all() and values.min() >= 0 and values.max() > classes)


def _rounds_of_classes(grid: TextRows) -> int:
    """How often the classes that head the columns come round, in order, down the side."""
    for top, header in enumerate(grid[:_DEEPEST_HEADER]):
        for side in range(min(_NAME_COLUMNS, len(header) - 2)):
            if is_number(header[side]):
                continue
            body = [row[side:] for row in grid[top + 1 :] if is_number(row[side + 1]) and row[side:] != header[side:]]
            if rounds := _rounds(header[side + 1 :], body):
                return rounds
    return 0


def _rounds(headings: list[str], body: TextRows) -> int:
    rows = [row for row in body if row[0] and not words.is_total(row[0])]
    names = [row[0] for row in rows]
    classes = list(dict.fromkeys(names))
    size = len(classes)
    if size < 2 or len(names) == size or names != classes * (len(names) // size):
        return 0
    if set(split_headings(headings[:size])[1]) != set(split_headings(classes)[1]):
        return 0
    cells = [row[1 : size + 1] for row in rows]
    # Each row's votes or percentages for the classes would all add up alike.
    sums_differ = len(set(values_of(cells).sum(axis=1))) > 1 or len(rows) < len(body)
    return len(names) // size if _are_counts(cells, size) and sums_differ else 0
