"""The confusion matrix, as a table."""

import numpy as np

from evaldesk.core.data.confusion import Confusion
from evaldesk.messages import tr
from evaldesk.present.grid import Grid
from evaldesk.present.scopes import ANY, WEIGHTED
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell
from evaldesk.present.text.departures import basis_line
from evaldesk.workspace.evaluation import Evaluation


@serves(ANY)
def matrix_table(evaluation: Evaluation) -> ResultTable:
    """Always counts, with a corner that lets the file be opened again as the same matrix."""
    grid = Grid(evaluation)
    names = [*grid.names, tr("Total")]
    rows = _with_totals(grid, evaluation.matrix)
    basis = basis_line(evaluation, leaving_out=("restated", "population"))
    corner = " \\ ".join(grid.axis_names)
    saved_corner = f"{corner} ({basis})" if basis else corner
    if evaluation.positive_label is not None:
        saved_corner += "; " + tr("positive first")
    return ResultTable("matrix", tr("Confusion matrix"), (corner, *names), rows, basis=basis, saved_corner=saved_corner)


@serves(WEIGHTED)
def matrix_rows_table(evaluation: Evaluation) -> ResultTable:
    grid = Grid(evaluation)
    header = (" / ".join(grid.axis_names), *grid.names, tr("Total"))
    basis = basis_line(evaluation, leaving_out=("what_if", "restated", "population", "weighted"))
    rows = _with_totals(grid, evaluation.observed_rows)
    return ResultTable("matrix_rows", tr("Rows behind the matrix"), header, rows, basis=basis)


def _with_totals(grid: Grid, matrix: Confusion) -> list[tuple[Cell, ...]]:
    counts = matrix.reordered(grid.order).counts
    if grid.evaluation.view.transposed:
        counts = counts.T
    totalled = np.block([[counts, counts.sum(axis=1, keepdims=True)], [counts.sum(axis=0), counts.sum()]])
    cells = {count: count_cell(count) for count in np.unique(totalled).tolist()}  # a million cells hold few numbers
    names = [*grid.names, tr("Total")]
    return [(Cell(name), *map(cells.__getitem__, line)) for name, line in zip(names, totalled.tolist(), strict=True)]
