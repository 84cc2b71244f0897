"""Finding a matrix among rows of cells: its numbers, and the names along its sides."""

import re
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from evaldesk.core.arrays import Floats
from evaldesk.core.data.labels import label_key
from evaldesk.load import words
from evaldesk.load.matrices.axes import MatrixSide, axes_in, axis_title, respelled, rows_by_remark, split_headings
from evaldesk.load.tables.layout import is_number
from evaldesk.load.tables.numbers import cell_number
from evaldesk.load.tables.table import TextRows, is_unnamed

NOTHING = ("", "-", ".", "–")  # as pivot tables show 0
_NOTED = re.compile(r"(?:[TF][PN] ?[=:]? ?)?(\d[\d,]*)(?:\s*\((?:[\d.,]+ ?%|[TF][PN])\))?")
_METRIC = re.compile(
    r"(?i)(class[. _]|user.?s |producer.?s )?(precision|recall|accuracy|error|rate|support|f1([- _]score)?|kappa|mcc"
    r"|sensitivity|specificity|ppv|npv|適合率|再現率|正解率|感度|特異度)\W*"
)


@dataclass
class Block:
    """A rectangle of numbers, with the text around it."""

    cells: TextRows
    rows: list[str] | None = None
    columns: list[str] | None = None
    corner: str = ""
    row_axis: MatrixSide | None = None


def find_block(grid: TextRows) -> Block | None:
    found = (_labelled(arrangement) for arrangement in [*_rearranged(grid), grid])
    return next(filter(None, found), None) or _unlabelled(grid)


def _rearranged(grid: TextRows) -> list[TextRows]:
    """With remarks among the counts, or names that are not at the left: the counts behind each text column."""
    body = [row for row in grid[1:] if any(map(is_number, row))]
    texts = [at for at in range(len(grid[0])) if body and not any(is_number(row[at]) for row in body)]
    numbers = [at for at in range(len(grid[0])) if at not in texts]
    tidy = texts == [0] and len(body) == len(grid) - 1
    if tidy or len(texts) > 3 or not all(grid[0][at] for at in numbers) or any(axis_title(row[0]) for row in grid[1:]):
        return []
    remarks = [row for row in grid[1:] if row not in body and rows_by_remark(" ".join(row))]
    return [[[row[at] for at in (names, *numbers)] for row in (grid[0], *body, *remarks)] for names in texts]


def trimmed(grid: TextRows) -> TextRows:
    """Without blank rows and columns, the brackets of a printed array, and the notes beside each count."""
    rows = [list(map(_count_in, row)) for row in grid if any(row) and not re.match(r"```|sep=|:?-{3}", "".join(row))]
    rows = _from_spss(rows) or rows
    if rows and re.match(r"(array\()?\[\[", rows[0][0] or ""):
        rows = [re.findall(r"-?[\d.]+(?:e[+-]?\d+)?", " ".join(row)) for row in rows]
    if len(rows) > 2:  # a printed table leaves its corner out
        width = len(rows[-1])
        rows = [["", *row] if len(row) == width - 1 > 1 and index < 3 else row for index, row in enumerate(rows)]
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    return [[row[index] if index < len(row) else "" for index in used] for row in rows]


def _count_in(cell: str) -> str:
    """`TP = 40`, `40 (80%)` and Markdown's `**40**` are all 40."""
    if not cell.endswith((")", "*")) and not cell.startswith(("T", "F")):
        return cell
    cell = re.sub(r"^\*\*(.+)\*\*$", r"\1", cell)
    noted = _NOTED.fullmatch(cell)
    return noted[1] if noted else cell


def _from_spss(rows: TextRows) -> TextRows | None:
    """Its classification table, whose classes stand behind the step and the variable's name."""
    if not {"Observed", "Predicted", "Percentage Correct"} <= {cell for row in rows[:6] for cell in row}:
        return None
    filled = [[cell for cell in row if cell] for row in rows]
    body = [row[-4:-1] for row in filled if len(row) > 3 and all(map(is_number, row[-3:]))]
    return [["Observed", *(row[0] for row in body)], *body] if len(body) == 2 else None


def _is_counts(cells: list[str]) -> bool:
    return any(map(is_number, cells)) and all(cell in NOTHING or cell.isdigit() or is_number(cell) for cell in cells)


def mismatched_block(grid: TextRows) -> Block | None:
    """A square of counts under an empty corner, whose rows and columns have different names."""
    if len(grid) != len(grid[0]) or len(grid) < 3 or grid[0][0] or any(map(words.names_a_role, grid[0])):
        return None
    block = _block_at(grid, 1, 1)
    return block if block and not any(map(is_number, block.rows or [])) else None


def _labelled(grid: TextRows) -> Block | None:
    """Try each place where the numbers could start, for a header that names the same classes as the rows."""
    for top in range(1, min(len(grid), 12)):
        for left in (1, 2):
            header = grid[top - 1][left:]
            if not header or not all(header[:2]) or _is_wide_data(header):
                continue
            block = _block_at(grid, top, left)
            if block and _mostly_counts(block.cells) and _names_agree(block):
                return block
    return None


def _is_wide_data(row: list[str]) -> bool:
    """Many numbers, with repeats or fractions, name no classes. In a wide table, each try is slow."""
    numbers = [cell_number(cell) for cell in row[:50]]
    if len(row) <= 50 or None in numbers:
        return False
    return len(set(numbers)) < len(numbers) or any((number or 0) % 1 for number in numbers)


def _block_at(grid: TextRows, top: int, left: int) -> Block | None:
    header, body = grid[top - 1], grid[top:]
    beside = []
    if not any(body[0][left:]):  # pandas names the rows' axis on a line of its own
        beside, body = body[0][:left], body[1:]
    headings = header[left:]
    rows = list(takewhile(lambda row: _is_matrix_row(row[left - 1 :], headings), body))
    after = body[len(rows) :]
    if not rows or any(sum(map(is_number, row[:5])) > 1 and not _is_margin(row[left - 1] or row[0]) for row in after):
        return None
    if left == 2:
        beside += [row[0] for row in rows]
        indexed = not header[0] and beside == [str(number) for number in range(len(rows))]
        if indexed and (is_unnamed(header[1]) or not words.names_a_role(header[1])):
            beside = []  # pandas' index
        if any(text and not axis_title(text) and not words.is_total(text) for text in beside):
            return None
    names = [row[left - 1] for row in rows]
    cells = [row[left:] for row in rows]
    own = _classes_among(names, headings, cells)
    kept = _classes_among(headings, names, [[cells[row][at] for row in own] for at in range(len(headings))])
    if not own or not kept:
        return None
    block = Block([[cells[row][at] for at in kept] for row in own], corner=" ".join(filter(None, header[:left])))
    names, headings = [names[row] for row in own], [headings[at] for at in kept]
    same = sorted(names) == sorted(headings)  # then `Test A` and `Test B` are classes, and name no axis
    row_axis, block.rows = split_headings(names, plain=same)
    column_axis, headings = split_headings(headings, plain=same)
    block.columns = respelled(headings, block.rows)
    above = [cell for row in grid[: top - 1] for cell in row if cell]
    block.row_axis = row_axis or _rows_by_words_around(block.corner, column_axis, above, beside, after)
    return block


def _rows_by_words_around(
    corner: str, column_axis: MatrixSide | None, above: list[str], beside: list[str], below: TextRows
) -> MatrixSide | None:
    """The rows' axis, by the clearest clue."""
    in_corner = axes_in(corner)
    if len(in_corner) == 1 and any(beside):
        column_axis = column_axis or in_corner[0]
    column_axis = column_axis or (axis_title(above[-1]) if above else None)
    remarks = [corner, *above, *(" ".join(row) for row in below)]
    clues = [
        *map(axis_title, beside),
        *map(rows_by_remark, remarks),
        in_corner[0] if len(in_corner) == 2 else None,
        column_axis and column_axis.other,
        *in_corner,
    ]
    return next(filter(None, clues), None)


def _mostly_counts(cells: TextRows) -> bool:
    looked = [cell for row in cells[:20] for cell in row[:20]]
    return sum(cell in NOTHING or cell_number(cell) is not None for cell in looked) >= 0.75 * len(looked)


def _is_matrix_row(row: list[str], headings: list[str]) -> bool:
    name, cells = row[0], row[1:]
    if name and name in headings:
        return any(map(is_number, cells)) or not any(cells)
    return bool(name) and not _METRIC.fullmatch(name) and _is_counts(cells[:2])


def _is_margin(name: str) -> bool:
    return words.is_summary(name) or words.is_total(name) or bool(_METRIC.fullmatch(name))


def _classes_among(names: list[str], others: list[str], lines: TextRows) -> list[int]:
    """The rows, or the columns, that are neither totals nor metrics. `ALL` is also a leukaemia: it must add up."""
    kept = [at for at, name in enumerate(names) if name and (name in others or not _METRIC.fullmatch(name))]
    for turn, total in enumerate([at for at in reversed(kept) if words.is_total(names[at])]):
        rest = [at for at in kept if at != total]
        plainly = not turn and names[total].casefold() != "all"
        if plainly or (rest and adds_up([lines[at] for at in [*rest, total]])):
            kept = rest
    return kept


def adds_up(cells: TextRows) -> bool:
    """Whether the last row holds the sums of those above."""
    values = values_of(cells)
    return len(values) > 1 and bool(np.allclose(values[:-1].sum(axis=0), values[-1], rtol=1e-9))


def values_of(cells: TextRows, decimal: str = ".") -> Floats:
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
        if None not in sides and (block.row_axis or not all(map(is_number, rows)) or _are_aligned(block)):
            block.columns = rows if sides[0] == sides[1] else rows[::-1]
            return True
    if len(rows) == len(columns) and all(map(is_unnamed, columns)) and all(map(str.isdigit, rows)):
        block.rows = block.columns = None  # R's V1, V2 beside its row numbers
        return True
    # A cross-table leaves out a class that was never predicted.
    if len(own & other) < max(1, min(len(own), len(other)) / 2):
        return False
    values = values_of(block.cells)
    indexed = rows == [str(number) for number in range(len(rows))] and values.max() <= len(own | other)
    plain = bool((values == np.floor(values)).all()) and not is_number(block.corner) and not words.says_id(block.corner)
    return plain and (not indexed or block.row_axis is not None)


def _are_aligned(block: Block) -> bool:
    """Rows 0 and 1 under `FALSE` and `TRUE` mean the same, whether they are classes or row numbers."""
    return not block.corner and block.rows == ["0", "1"] and words.named_positive(block.columns or []) == 1


def _unlabelled(grid: TextRows) -> Block | None:
    """A square of numbers, with at most one side named."""
    start = next((index for index, row in enumerate(grid) if all(map(is_number, row[1:])) and len(row) > 1), len(grid))
    if len(grid) - start < len(grid[0]) - 1:
        return None  # too few rows for a square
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
        return Block(body[1:], row_axis=axis)  # as pandas writes an array
    if len(body) != len(body[0]):
        return None
    if header is None or all(map(is_unnamed, header)):
        return Block(body, row_axis=axis)
    column_axis, names = split_headings(header)
    roles = words.named_positive(names) is None and any(map(words.names_a_role, names))
    if roles or len(set(map(label_key, names)) - {""}) < len(names):
        return None
    return Block(body, names, names, row_axis=column_axis.other if column_axis else axis)
