"""A saved confusion matrix: bare or labelled, with or without totals, or as four named counts."""

import re
from dataclasses import replace

import numpy as np

from evaldesk.core.data.confusion import MAX_CLASSES, Cells, Confusion
from evaldesk.core.data.labels import label_key
from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.counts import parse_count
from evaldesk.load.loaded import Loaded, Notice
from evaldesk.load.matrices.axes import OF_A_SAMPLE, MatrixSide, says_positive_first
from evaldesk.load.matrices.block import NOTHING, Block, adds_up, find_block, mismatched_block, trimmed, values_of
from evaldesk.load.matrices.several import count_matrices
from evaldesk.load.source import Reading
from evaldesk.load.tables.layout import is_number
from evaldesk.load.tables.table import MATRIX_MARGIN, Table, TextRows, as_grid
from evaldesk.messages import msg, quoted

_WIDEST_STACK, _TALLEST_STACK = 30, 300
CELL_NAMES = {
    "tp": "tp|truepos(itives?)?|真[陽阳]性|真正例",
    "fn": "fn|falseneg(atives?)?|[偽假][陰阴]性|假[负反]例",
    "fp": "fp|falsepos(itives?)?|[偽假][陽阳]性|假正例",
    "tn": "tn|trueneg(atives?)?|真[陰阴]性|真[负反]例",
}


def saved_matrix(table: Table, reading: Reading) -> Loaded | None:
    """None if the table is not a matrix."""
    cells = table.grid()
    grid = trimmed(cells or [])
    # What was left out of the table as a header or a footer is still part of the matrix.
    guessed_encoding = tuple(notice for notice in table.notices if notice.code == "encoding_guessed")
    if named := _named_counts(table, grid):
        return Loaded(named, named.classes[0], reading=replace(reading, transposed=False), notices=guessed_encoding)
    block = find_block(grid) if grid else None
    searched = cells or _rows_of(table)
    if searched and (count := count_matrices(searched, block)) > 1:
        raise several_matrices(table.name, count)
    if block is None:
        _refuse_mismatched(table, grid)
        return None
    found = _confusion(table, block)
    if found is None:
        return None
    confusion, notices = found
    transposed = reading.transposed or (block.row_axis is MatrixSide.PREDICTED and not reading.settled)
    if block.row_axis is None and not transposed:
        message = msg("The file does not name its axes, so its rows were taken as actual and its columns as predicted.")
        notices.append(Notice("axes_assumed", message))
    if any(OF_A_SAMPLE.search(row[0]) for row in grid[:MATRIX_MARGIN]):
        message = msg(
            "These counts came from weighted or clustered rows, but are now taken as plain ones, so the intervals are "
            "too narrow. Open the rows themselves."
        )
        notices.append(Notice("matrix_of_sample", message))
    confusion = confusion.transposed() if transposed else confusion
    positive, guessed = _positive(confusion, block)
    reading = replace(reading, transposed=transposed)
    return Loaded(confusion, positive, guessed, reading, notices=(*guessed_encoding, *notices))


def _rows_of(table: Table) -> TextRows:
    """A table too long for one matrix, if it could be several: small, and with few columns."""
    if not table.small or len(table.columns) > _WIDEST_STACK or table.sample.height > _TALLEST_STACK:
        return []
    return [list(table.columns), *as_grid(table.sample)]


def _refuse_mismatched(table: Table, grid: TextRows) -> None:
    if grid and (odd := mismatched_block(grid)):
        raise InputError(
            msg(
                "“{name}” looks like a matrix, but its rows ({rows}) and its columns ({columns}) "
                "do not name the same classes.",
                name=table.name,
                rows=quoted(odd.rows or [], 5),
                columns=quoted(odd.columns or [], 5),
            )
        )


def several_matrices(name: str, found: int) -> InputError:
    return InputError(
        msg(
            "“{name}” has {found} matrices. Copy the one that you want, and paste it or save it alone.",
            name=name,
            found=found,
        )
    )


def only_metrics(name: str) -> InputError:
    return InputError(
        msg("“{name}” is a table of metrics. Open the predictions, or the counts, that they came from.", name=name)
    )


def needs_counts(name: str) -> InputError:
    return InputError(
        msg(
            "“{name}” is a matrix of fractions or percentages. The metrics need counts: "
            "save the matrix without normalising it.",
            name=name,
        )
    )


def _named_counts(table: Table, grid: TextRows) -> Confusion | None:
    for rows in (grid, [list(column) for column in zip(*grid, strict=True)]):
        for index, row in enumerate(rows[:10]):
            names = [re.sub(r"\(.*\)|[\W_]", "", cell).casefold() for cell in row[:200]]
            places = [
                [at for at, name in enumerate(names) if re.fullmatch(pattern, name)] for pattern in CELL_NAMES.values()
            ]
            if not all(len(found) == 1 for found in places):
                continue
            below = (tuple(later[found[0]] for found in places) for later in rows[index + 1 :])
            counts = list(dict.fromkeys(cells for cells in below if any(map(is_number, cells))))
            if len(counts) > 1 and all(sorted(cells) == ["0", "0", "0", "1"] for cells in counts):
                return None  # each row of predictions is marked with its cell
            if len(counts) > 1:
                raise InputError(
                    msg(
                        "“{name}” has {found} sets of TP, FN, FP and TN. Keep the one to judge.",
                        name=table.name,
                        found=len(counts),
                    )
                )
            if counts:
                return Confusion.from_cells(
                    ("Positive", "Negative"), Cells(*(_count(table, cell) for cell in counts[0]))
                )
    return None


def _confusion(table: Table, block: Block) -> tuple[Confusion, list[Notice]] | None:
    values = values_of(block.cells, table.decimal)
    if any("%" in cell for row in block.cells for cell in row) or (values != np.floor(values)).any():
        sums = [values.sum(axis=1), values.sum(axis=0), values.sum(keepdims=True)]
        whole = any(np.allclose(total[total > 0], unit, rtol=0.03) for total in sums for unit in (1, 100))
        if not whole and block.rows is block.columns:
            return None  # as many rows of predictions as there are columns
        raise needs_counts(table.name)
    notices = []
    if (abs(values.sum(axis=1) - 100) <= 1).all() and not says_positive_first(block.corner):
        message = msg(
            "Every row adds up to about 100. If these are percentages, the metrics are wrong: they need counts."
        )
        notices.append(Notice("maybe_percentages", message))
    if values.any() and _ends_in_totals(block):
        names = block.rows and block.rows[:-1]
        block = Block([row[:-1] for row in block.cells[:-1]], names, names)
        message = msg("The last row and column are the sums of the others, so they were left out.")
        notices.append(Notice("totals_left_out", message))
    rows = block.rows or [str(number) for number in range(len(block.cells))]
    columns = block.columns or rows
    confusion = _by_class(table, block.cells, rows, columns)
    if len(confusion.classes) > max(len(rows), len(columns)):
        message = msg("Some classes are only among the rows and others only among the columns. Check their spelling.")
        notices.append(Notice("classes_differ", message))
    return confusion, notices


def _ends_in_totals(block: Block) -> bool:
    """For a square with one side named or none. Where both are named, the totals are already gone."""
    could_be = block.rows is None or (block.rows is block.columns and words.is_total(block.rows[-1]))
    turned = [list(column) for column in zip(*block.cells, strict=True)]
    return could_be and len(block.cells) > 2 and adds_up(block.cells) and adds_up(turned)


def _by_class(table: Table, cells: TextRows, rows: list[str], columns: list[str]) -> Confusion:
    """The counts as a square over all classes, in the order of the longer side."""
    classes = {label_key(name): name for name in [*columns, *rows]}
    if len(classes) > MAX_CLASSES:
        raise InputError(msg("The matrix has more than the limit of {limit:,} classes.", limit=MAX_CLASSES))
    names = [*rows, *columns] if len(rows) >= len(columns) else [*columns, *rows]
    order = list(dict.fromkeys(map(label_key, names)))
    place = {key: index for index, key in enumerate(order)}
    spellings = dict.fromkeys(cell for row in cells for cell in row)
    known = {cell: 0 if cell in NOTHING else _count(table, cell) for cell in spellings}
    counts = np.zeros((len(order), len(order)), dtype=np.int64)
    where = np.ix_([place[label_key(name)] for name in rows], [place[label_key(name)] for name in columns])
    counts[where] = [[known[cell] for cell in row] for row in cells]
    return Confusion.of([classes[key] for key in order], counts)


def _count(table: Table, cell: str) -> int:
    try:
        return parse_count(cell, table.decimal)
    except InputError as error:
        raise InputError(msg("{place}: {fault}", place=f"“{table.name}”", fault=error.message)) from None


def _positive(confusion: Confusion, block: Block) -> tuple[str | None, bool]:
    if not confusion.binary or block.rows is None:
        return None, False
    named = 0 if says_positive_first(block.corner) else words.named_positive(confusion.classes)
    if named is not None:
        return confusion.classes[named], False
    sizes = confusion.actual_totals
    return confusion.classes[int(sizes[1] < sizes[0])], True
