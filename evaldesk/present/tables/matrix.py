"""The confusion matrix, as a table."""

from evaldesk.core.arrays import Amounts
from evaldesk.messages import tr
from evaldesk.present.grid import Grid, pooled_title, with_totals
from evaldesk.present.scopes import ANY, WEIGHTED
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell
from evaldesk.present.text.departures import basis_line
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels


@serves(ANY)
def matrix_table(evaluation: Evaluation) -> ResultTable:
    """Always counts, with a corner that lets the file be opened again as the same matrix."""
    grid = grid_of(evaluation)
    names = [*grid.column_names, tr("Total")]
    rows = _rows(grid, grid.counts())
    basis = basis_line(evaluation, leaving_out=("restated", "population"))
    corner = " \\ ".join(grid.axis_names)
    if isinstance(evaluation, ManyLabels):  # its decisions would pass for independent rows if it were opened again
        return ResultTable("matrix", pooled_title(), (corner.replace("\\", "/"), *names), rows, basis=basis)
    if evaluation.review is not None:  # no matrix of three answers can be opened again
        return ResultTable("matrix", tr("Confusion matrix"), (corner.replace("\\", "/"), *names), rows, basis=basis)
    saved_corner = f"{corner} ({basis})" if basis else corner
    if evaluation.positive_label is not None:
        saved_corner += "; " + tr("positive first")
    return ResultTable("matrix", tr("Confusion matrix"), (corner, *names), rows, basis=basis, saved_corner=saved_corner)


@serves(WEIGHTED)
def matrix_rows_table(evaluation: Evaluation) -> ResultTable:
    grid = grid_of(evaluation)
    header = (" / ".join(grid.axis_names), *grid.column_names, tr("Total"))
    basis = basis_line(evaluation, leaving_out=("what_if", "restated", "population", "weighted"))
    rows = _rows(grid, grid.counts(weighted=False))
    return ResultTable("matrix_rows", tr("Rows behind the matrix"), header, rows, basis=basis)


def _rows(grid: Grid, counts: Amounts) -> list[tuple[Cell, ...]]:
    totalled = with_totals(counts).tolist()
    cells = {count: count_cell(count) for count in set().union(*totalled)}  # a million cells hold few numbers
    names = [*grid.row_names, tr("Total")]
    return [(Cell(name), *map(cells.__getitem__, line)) for name, line in zip(names, totalled, strict=True)]
