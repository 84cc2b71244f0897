"""Finding a matrix among rows of cells: its numbers, and the names along its sides."""

import re
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.labels import label_key
from evaldesk.load import words
from evaldesk.load.layout import is_number
from evaldesk.load.matrix_axes import Axis, axes_in, axis_title, rows_by_remark, split_headings
from evaldesk.load.numbers import cell_number
from evaldesk.load.table import Grid, is_unnamed

NOTHING = ("", "-", ".", "–")  # as pivot tables show 0


@dataclass
class Block:
    """A rectangle of numbers, with the text around it."""

    cells: Grid
    rows: list[str] | None = None
    columns: list[str] | None = None
    corner: str = ""
    row_axis: Axis | None = None


def find_block(grid: Grid) -> Block | None:
    return _labelled(grid) or _unlabelled(grid)


def trimmed(grid: Grid) -> Grid:
    """Without blank rows and columns, and without the brackets of a printed array."""
    rows = [row for row in grid if any(row) and not re.match(r"```|sep=|:?-{3}", "".join(row))]
    if rows and re.match(r"(array\()?\[\[", rows[0][0] or ""):
        rows = [re.findall(r"-?[\d.]+(?:e[+-]?\d+)?", " ".join(row)) for row in rows]
    if len(rows) > 2:  # a printed table leaves its corner out
        width = len(rows[-1])
        rows = [["", *row] if len(row) == width - 1 > 1 and index < 3 else row for index, row in enumerate(rows)]
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    return [[row[index] if index < len(row) else "" for index in used] for row in rows]


def _is_counts(cells: list[str]) -> bool:
    return any(map(is_number, cells)) and all(cell in NOTHING or cell.isdigit() or is_number(cell) for cell in cells)


def _labelled(grid: Grid) -> Block | None:
    """Try each place where the numbers could start, for a header that names the same classes as the rows."""
    for top in range(1, min(len(grid), 12)):
        for left in (1, 2):
            header = grid[top - 1][left:]
            if len(header) < 1 or not all(header[:2]) or len(set(header) - {""}) < sum(map(bool, header)):
                continue
            block = _block_at(grid, top, left)
            if block and _names_agree(block):
                return block
    return None


def _block_at(grid: Grid, top: int, left: int) -> Block | None:
    header, body = grid[top - 1], grid[top:]
    beside = []
    if not any(body[0][left:]):  # pandas names the rows' axis on a line of its own
        beside, body = body[0][:left], body[1:]
    rows = list(takewhile(lambda row: row[left - 1] and (_is_counts(row[left:]) or not any(row[left:])), body))
    rows = [row for row in rows if any(row[left:])]
    after = body[len(rows) :]
    if not rows or any(sum(map(is_number, row)) > 1 and not words.is_summary(row[left - 1] or row[0]) for row in after):
        return None
    if left == 2 and any(row[0] and not axis_title(row[0]) and not words.is_total(row[0]) for row in rows):
        return None
    kept = [at for at in range(left, len(header)) if header[at] and not words.is_total(header[at])]
    own = [row for row in rows if not words.is_total(row[left - 1])]
    cells = [[row[at] for at in kept] for row in rows if row in own]
    names, headings = [row[left - 1] for row in own], [header[at] for at in kept]
    if len(own) < len(rows) and not adds_up([[row[at] for at in kept] for row in rows]):
        # A class can be called `All` or `Total`: only a last row that holds the sums is no class.
        last = len(rows) - words.is_total(rows[-1][left - 1]) * adds_up([row[left:] for row in rows])
        kept = [at for at in range(left, len(header)) if header[at]][:last]
        if [label_key(header[at]) for at in kept] == [label_key(row[left - 1]) for row in rows[:last]] and last > len(
            own
        ):
            cells = [[row[at] for at in kept] for row in rows[:last]]
            names = headings = [header[at] for at in kept]
    if not names or not headings:
        return None
    row_axis, names = split_headings(names)
    column_axis, headings = split_headings(headings)
    corner = " ".join(filter(None, header[:left]))
    above = [cell for row in grid[: top - 1] for cell in row if cell]
    beside += [row[0] for row in rows if left == 2]
    row_axis = row_axis or next(filter(None, map(axis_title, beside)), None)
    in_corner = axes_in(corner)
    column_axis = column_axis or (axis_title(above[-1]) if above else None)
    remark = next(filter(None, map(rows_by_remark, [corner, *above, *(" ".join(row) for row in after)])), None)
    if not row_axis and len(in_corner) == 1 and any(beside):
        column_axis = column_axis or in_corner[0]
    axis = row_axis or remark or (in_corner[0] if len(in_corner) == 2 else None) or (column_axis and column_axis.other)
    return Block(cells, names, headings, corner, axis or next(iter(in_corner), None))


def adds_up(cells: Grid) -> bool:
    """Whether the last row holds the sums of those above."""
    values = values_of(cells)
    return len(values) > 2 and bool(np.allclose(values[:-1].sum(axis=0), values[-1], rtol=1e-9))


def values_of(cells: Grid, decimal: str = ".") -> Floats:
    known = {cell: cell_number(cell, decimal) or 0 for cell in {cell for row in cells for cell in row}}
    return np.asarray(np.clip([[known[cell] for cell in row] for row in cells], -1e100, 1e100), dtype=float)


def _names_agree(block: Block) -> bool:
    """Whether rows and columns name the same classes. Two names each may also agree in meaning alone."""
    rows, columns = block.rows or [], block.columns or []
    own, other = set(map(label_key, rows)), set(map(label_key, columns))
    if len(own) < len(rows) or len(other) < len(columns) or len(own | other) < 2:
        return False
    if own == other:
        # Numbers alone are a headerless table, unless the corner shows that they are names.
        return not is_number(block.corner)
    if len(rows) == len(columns) == 2 and not own & other and not is_number(block.corner):
        sides = words.named_positive(rows), words.named_positive(columns)
        if None not in sides and (block.row_axis or not all(map(is_number, rows))):
            block.columns = rows if sides[0] == sides[1] else rows[::-1]
            return True
    if len(rows) == len(columns) and all(map(is_unnamed, columns)) and all(map(str.isdigit, rows)):
        block.rows = block.columns = None  # R's V1, V2 beside its row numbers
        return True
    # A cross-table leaves out a class that was never predicted.
    values = values_of(block.cells)
    indexed = rows == [str(number) for number in range(len(rows))] and values.max() <= len(own | other)
    common = len(own & other)
    plain = bool((values == np.floor(values)).all()) and not is_number(block.corner) and not words.says_id(block.corner)
    return plain and common >= max(1, min(len(own), len(other)) / 2) and (not indexed or block.row_axis is not None)


def _unlabelled(grid: Grid) -> Block | None:
    """A square of numbers, with at most one side named."""
    start = next((index for index, row in enumerate(grid) if all(map(is_number, row[1:])) and len(row) > 1), len(grid))
    body = list(takewhile(lambda row: all(map(is_number, row[1:])), grid[start:]))
    if len(body) < 2 or any(sum(map(bool, row)) > 1 for row in grid[start + len(body) :]):
        return None
    above = [" ".join(row) for row in grid[:start]]
    axis = next(filter(None, map(rows_by_remark, above)), None)
    header = grid[start - 1] if start and all(grid[start - 1][1:]) else None
    if not any(is_number(row[0]) for row in body):
        own_axis, names = split_headings([row[0] for row in body])
        square = len(body) == len(body[0]) - 1 == len(set(map(label_key, names))) and all(names) and header is None
        return Block([row[1:] for row in body], names, names, row_axis=own_axis or axis) if square else None
    if not all(is_number(row[0]) for row in body):
        return None
    if header is None and len(body) == len(body[0]) + 1 and body[0] == [str(number) for number in range(len(body[0]))]:
        header, body = body[0], body[1:]  # as pandas writes an array
        return Block(body, row_axis=axis)
    if len(body) != len(body[0]):
        return None
    if header is None or all(map(is_unnamed, header)):
        return Block(body, row_axis=axis)
    column_axis, names = split_headings(header)
    if any(map(words.names_a_role, names)) or len(set(map(label_key, names)) - {""}) < len(names):
        return None
    return Block(body, names, names, row_axis=column_axis.other if column_axis else axis)
