"""The confusion matrix as it is laid out: for the window's grid, the exported figure and the exported table."""

from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.class_order import class_order
from evaldesk.core.confusion import Cells, Confusion
from evaldesk.lazy import cached_property
from evaldesk.messages import tr
from evaldesk.present import numbers
from evaldesk.present.departures import marks
from evaldesk.present.figure import Axis, Boxes, Canvas, Figure, HeatMap, Mark, Text, row
from evaldesk.present.histogram import threshold_sentence
from evaldesk.present.names import class_names, short
from evaldesk.present.table import Cell, Table
from evaldesk.workspace import stages
from evaldesk.workspace.caching import stage
from evaldesk.workspace.evaluation import Evaluation

MOST_WRITTEN = 20  # past this many classes a figure has no room for numbers

_order = stage(keep=4, rows=lambda _: 0)(class_order)


@dataclass(frozen=True)
class Grid:
    """A row or column one past the last class is the totals."""

    now: Evaluation

    @cached_property
    def order(self) -> Ints:
        """From the data before any threshold or typing, so that classes hold their places under the hand."""
        now = self.now
        if now.binary or now.view.order == "given":
            return np.arange(len(now.classes))
        data = now.data
        whole = data if isinstance(data, Confusion) else stages.answered_matrix(data)
        assert whole
        return _order(whole, now.view.order)

    @property
    def size(self) -> int:
        return len(self.now.classes)

    @cached_property
    def names(self) -> list[str]:
        names = class_names(self.now)
        return [names[index] for index in self.order.tolist()]

    @property
    def axis_names(self) -> tuple[str, str]:
        """Of the rows, and of the columns."""
        return (tr("Predicted"), tr("Actual")) if self.now.view.transposed else (tr("Actual"), tr("Predicted"))

    def classes_at(self, row: int, column: int) -> tuple[int, int]:
        """The actual and the predicted class of a cell."""
        first, second = int(self.order[row]), int(self.order[column])
        return (second, first) if self.now.view.transposed else (first, second)

    def place_of(self, actual: int, predicted: int) -> tuple[int, int]:
        first, second = (int(np.flatnonzero(self.order == index)[0]) for index in (actual, predicted))
        return (second, first) if self.now.view.transposed else (first, second)

    def cell_key(self, row: int, column: int) -> str | None:
        if not self.now.binary or max(row, column) >= self.size:
            return None
        actual, predicted = self.classes_at(row, column)
        return Cells._fields[2 * actual + predicted]

    def count(self, row: int, column: int, matrix: Confusion | None = None) -> int:
        matrix = matrix or self.now.matrix
        if row < self.size and column < self.size:
            return int(matrix.counts[self.classes_at(row, column)])
        if row == column:
            return matrix.total
        actual = (row < self.size) != self.now.view.transposed
        return int((matrix.actual_totals if actual else matrix.predicted_totals)[self.order[min(row, column)]])

    def text(self, row: int, column: int) -> str:
        shares, count = self.now.view.shares, self.count(row, column)
        if shares == "counts" or (shares != "whole" and max(row, column) == self.size):
            return numbers.count(count)
        whole = self.count(row if shares == "row" else self.size, column if shares == "column" else self.size)
        return numbers.percent(count / whole) if whole else "–"

    def change(self, row: int, column: int) -> str:
        """From the data, in a what-if."""
        gap = self.count(row, column) - self.count(row, column, self.now.observed) if self.now.what_if else 0
        return numbers.signed(numbers.count(gap)) if gap else ""

    def describe(self, row: int, column: int) -> str:
        actual, predicted = self.classes_at(row, column)
        names, count, rows = class_names(self.now), self.count(row, column), int(self.now.matrix.actual_totals[actual])
        facts = {
            "actual": names[actual],
            "count": f"{numbers.count(count)} {self.change(row, column)}".strip(),
            "share": numbers.percent(count / (rows or 1)),
        }
        if actual == predicted:
            return tr("{actual} predicted rightly: {count} ({share} of them)", **facts)
        return tr("{actual} taken for {predicted}: {count} ({share} of them)", predicted=names[predicted], **facts)

    @cached_property
    def shading(self) -> tuple[Ints, Ints, Floats]:
        """The row, column and shade of each cell that is not empty.

        Errors have a scale of their own, below zero, so that the diagonal does not drown them.
        """
        matrix = self.now.matrix
        actual, predicted, counts = matrix.occupied
        right = actual == predicted
        worst = counts[~right].max(initial=1)
        shades = np.where(
            right, 0.25 + 0.75 * counts / matrix.actual_totals[actual], -0.12 - 0.88 * (counts / worst) ** 0.75
        )
        place = np.argsort(self.order)
        rows, columns = place[actual], place[predicted]
        return (columns, rows, shades) if self.now.view.transposed else (rows, columns, shades)

    def shades(self, rows: range, columns: range, block: int = 1) -> Floats:
        """Of a part of the grid. A block of cells takes its worst error's shade, so that shrinking loses none."""
        at_row, at_column, shades = self.shading
        inside = (
            (at_row >= rows.start) & (at_row < rows.stop) & (at_column >= columns.start) & (at_column < columns.stop)
        )
        place, shades = (
            ((at_row[inside] - rows.start) // block, (at_column[inside] - columns.start) // block),
            shades[inside],
        )
        image = np.zeros((-(-len(rows) // block), -(-len(columns) // block)), dtype=np.float32)
        if block == 1:
            image[place] = shades
        else:
            np.minimum.at(image, place, shades.astype(np.float32))
            image[place[0][shades > 0], place[1][shades > 0]] = shades[shades > 0]
        return image

    def tint(self, row: int, column: int) -> float:
        """Of one of the four cells: stronger for a larger share of its actual class."""
        rows = int(self.now.matrix.actual_totals[self.classes_at(row, column)[0]])
        return 0.1 + 0.3 * self.count(row, column) / rows if rows else 0.06


def shares_caption(now: Evaluation) -> str:
    captions = {
        "row": tr("Shares of each row"),
        "column": tr("Shares of each column"),
        "whole": tr("Shares of all rows"),
    }
    return captions.get(now.view.shares, "")


def matrix_table(now: Evaluation) -> Table:
    """Always counts, with a corner that lets the file be opened again as the same matrix."""
    grid, basis = Grid(now), marks(now, "restated", "population")
    corner = " \\ ".join(grid.axis_names)
    counts = now.matrix.reordered(grid.order).counts
    counts = counts.T if now.view.transposed else counts
    totalled = np.block([[counts, counts.sum(axis=1, keepdims=True)], [counts.sum(axis=0), counts.sum()]])
    written = {count: Cell(numbers.count(count), count) for count in np.unique(totalled).tolist()}
    names = [*grid.names, tr("Total")]
    rows = [(Cell(name), *map(written.__getitem__, line)) for name, line in zip(names, totalled.tolist(), strict=True)]
    saved = corner + (f" ({basis})" if basis else "") + ("; " + tr("positive first") if now.binary else "")
    return Table("matrix", tr("Confusion matrix"), (corner, *names), rows, basis=basis, saved_corner=saved)


def matrix_figure(now: Evaluation, canvas: Canvas) -> Figure:
    grid, size = Grid(now), len(now.classes)
    written = size <= MOST_WRITTEN and canvas.width >= 26 * size
    found: list[Mark] = []
    if not now.binary:
        shades = grid.shades(range(size), range(size), block=-(-size // 250))
        found.append(HeatMap("heat", shades, span=len(shades) * -(-size // 250)))
    extent = size + 1 if written else size
    for down, across in np.ndindex(*(extent, extent) if written else (0, 0)):
        name, text, key = f"{down},{across}", grid.text(down, across), grid.cell_key(down, across)
        scale = min(1.0, 0.85 * canvas.width / extent / (8.5 * max(3, len(text))))
        if key:
            box = (row(across - 0.48), row(across + 0.48), row(down - 0.48), row(down + 0.48))
            found.append(Boxes(name, *box, color=key, alpha=grid.tint(down, across) + 0.08))
            found.append(Text(f"{name}key", across - 0.43, down - 0.43, key.upper(), (0, 0), color="muted", scale=0.85))
            found.append(
                Text(
                    f"{name}count",
                    across,
                    down,
                    text,
                    bold=True,
                    scale=min(1.3, 0.8 * canvas.width / extent / (9 * len(text))),
                )
            )
        elif max(down, across) == size:
            found.append(Text(name, across, down, text, color="muted", scale=scale))
        else:
            color = "card" if abs(shades[down, across]) > 0.72 else "ink" if grid.count(down, across) else "faint"
            found.append(Text(name, across, down, text, color=color, scale=scale))
    every = -(-size * 13 // canvas.width)
    ticks = [(float(index), short(grid.names[index], 40 if size <= 5 else 24)) for index in range(0, size, every)]
    ticks += [(float(size), tr("Total"))] * written
    captions = [threshold_sentence(now) if not now.what_if else "", shares_caption(now) if written else ""]
    if not written:
        worst = int(max((count for a, b, count in zip(*now.matrix.occupied, strict=True) if a != b), default=0))
        captions.append(
            tr(
                "Diagonal: darker for higher recall. Elsewhere: darker for more errors, up to {worst}.",
                worst=numbers.count(worst),
            )
        )
    if every > 1:
        captions.append(tr("One class in {every} is named.", every=every))
    return Figure(
        "matrix",
        tr("Confusion matrix"),
        Axis(grid.axis_names[1], (-0.5, extent - 0.5), tuple(ticks), categories=True),
        Axis(grid.axis_names[0], (extent - 0.5, -0.5), tuple(ticks), categories=True),
        tuple(found),
        caption="\n".join(filter(None, captions)),
        basis=marks(now, "restated", "population"),
        square=not now.binary,
    )
