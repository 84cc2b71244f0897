"""The confusion matrix as it is laid out: for the window's grid, the exported figure and the exported table."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from evaldesk.core.arrays import Amounts, Floats, Ints
from evaldesk.core.data.class_order import class_order
from evaldesk.core.data.confusion import Confusion
from evaldesk.lazy import cached_property
from evaldesk.messages import counted, tr
from evaldesk.present.scopes import TWO_CLASS
from evaldesk.present.text import numbers
from evaldesk.present.text.names import class_names, from_rows, short
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.caching import instant, stage
from evaldesk.workspace.evaluation.kinds.many_labels import ManyLabels

_order = stage(keep=4, work=instant)(class_order)


@dataclass(frozen=True)
class Grid:
    """A row or column one past the last class is the totals."""

    evaluation: Evaluation

    @cached_property
    def order(self) -> Ints:
        """From the data before any threshold or typing, so that classes hold their places under the hand."""
        by = self.evaluation.view.order
        if self.size == 2 or by == "given":
            return np.arange(self.size)
        return _order(self.evaluation.answered_matrix, by)

    @cached_property
    def size(self) -> int:
        return len(self.evaluation.classes)

    @cached_property
    def names(self) -> list[str]:
        names = class_names(self.evaluation)
        return [names[index] for index in self.order.tolist()]

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns, without the totals."""
        return self.size, self.size

    @property
    def row_names(self) -> list[str]:
        return self.names

    @property
    def column_names(self) -> list[str]:
        return self.names

    def is_total(self, row: int, column: int) -> bool:
        return row >= self.shape[0] or column >= self.shape[1]

    @property
    def axis_names(self) -> tuple[str, str]:
        """Of the rows, and of the columns."""
        view = self.evaluation.view
        actual, predicted = (tr("Reference"), tr("Test result")) if view.clinical else (tr("Actual"), tr("Predicted"))
        return (predicted, actual) if view.transposed else (actual, predicted)

    def classes_at(self, row: int, column: int) -> tuple[int, int]:
        """The actual and the predicted class of a cell."""
        first, second = self.order.item(row), self.order.item(column)
        return (second, first) if self.evaluation.view.transposed else (first, second)

    def place_of(self, actual: int, predicted: int) -> tuple[int, int]:
        first, second = (int(np.flatnonzero(self.order == index)[0]) for index in (actual, predicted))
        return (second, first) if self.evaluation.view.transposed else (first, second)

    def cell_key(self, row: int, column: int) -> str | None:
        if not self.evaluation.cell_keys or self.is_total(row, column):
            return None
        actual, predicted = self.classes_at(row, column)
        return self.evaluation.cell_keys[2 * actual + predicted]

    def counts(self, *, weighted: bool = True) -> Amounts:
        """As they are laid out, without the totals."""
        table = (self.evaluation.matrix if weighted else self.evaluation.observed_rows).reordered(self.order).counts
        return table.T if self.evaluation.view.transposed else table

    def count(self, row: int, column: int, matrix: Confusion | None = None) -> Any:
        matrix = matrix or self.evaluation.matrix
        if row < self.size and column < self.size:
            return matrix.counts[self.classes_at(row, column)].item()
        if row == column:
            return matrix.total
        actual = (row < self.size) != self.evaluation.view.transposed
        return (matrix.actual_totals if actual else matrix.predicted_totals)[self.order[min(row, column)]].item()

    def text(self, row: int, column: int) -> str:
        shares = self.evaluation.view.shares
        count = self.count(row, column)
        if shares == "counts" or (self.is_total(row, column) and shares != "whole"):
            return numbers.count(count)
        whole = self.count(row if shares == "row" else self.shape[0], column if shares == "column" else self.shape[1])
        return numbers.percent(count / whole) if whole else "–"

    @cached_property
    def _typed_over(self) -> Confusion:
        return self.evaluation.observed.rounded()

    def change(self, row: int, column: int) -> str:
        """From the data, in a what-if."""
        gap = self.count(row, column) - self.count(row, column, self._typed_over) if self.evaluation.what_if else 0
        return numbers.signed(numbers.count(gap)) if gap else ""

    def rows_behind(self, row: int, column: int) -> str:
        """Of a sum of weights."""
        if not has_rows_behind(self.evaluation):
            return ""
        return from_rows(self.count(row, column, self.evaluation.observed_rows))

    def money(self, row: int, column: int) -> str:
        """The sum of a cell's amounts, where the costs go by them."""
        evaluation = self.evaluation
        key = self.cell_key(row, column)
        if not (key and TWO_CLASS.covers(evaluation) and evaluation.policy and evaluation.terms.money_column):
            return ""
        return numbers.money(
            getattr(evaluation.policy.ledger.zones(evaluation.terms.money_column), key), evaluation.view
        )

    def footnote(self, row: int, column: int) -> str:
        """What stands under a count."""
        money = self.money(row, column)
        if money and not self.evaluation.view.unit:  # a bare number would pass for another count
            return f"{short(self.evaluation.terms.money_column or '', 10)} {money}"
        return money or self.rows_behind(row, column)

    def describe(self, row: int, column: int) -> str:
        actual, predicted = self.classes_at(row, column)
        names = class_names(self.evaluation)
        count = self.count(row, column)
        rows = self.evaluation.matrix.actual_totals[actual]
        facts = {
            "actual": names[actual],
            "count": f"{numbers.count(count)} {self.change(row, column)}".strip(),
            "share": numbers.percent(count / (rows or 1)),
        }
        if predicted == self.size:
            said = tr("{actual} sent to review: {count} ({share} of them)", **facts)
        elif actual == predicted:
            said = tr("{actual} predicted rightly: {count} ({share} of them)", **facts)
        else:
            said = tr("{actual} taken for {predicted}: {count} ({share} of them)", predicted=names[predicted], **facts)
        return " · ".join(filter(None, (said, self.rows_behind(row, column), self.money(row, column))))

    @cached_property
    def shading(self) -> tuple[Ints, Ints, Floats]:
        """The row, column and shade of each cell that is not empty.

        Errors have a scale of their own, below zero, so that the diagonal does not drown them.
        """
        matrix = self.evaluation.matrix
        actual, predicted, counts = matrix.occupied
        right = actual == predicted
        worst = counts[~right].max(initial=0) or 1
        by_recall = 0.25 + 0.75 * counts / matrix.actual_totals[actual]
        by_errors = -0.12 - 0.88 * (counts / worst) ** 0.75
        shades = np.where(right, by_recall, by_errors)
        place = np.argsort(self.order)
        rows, columns = place[actual], place[predicted]
        return (columns, rows, shades) if self.evaluation.view.transposed else (rows, columns, shades)

    def shades(self, rows: range, columns: range, block: int = 1) -> Floats:
        """Of a part of the grid. A block of cells takes its worst error's shade, so that shrinking loses none."""
        at_row, at_column, shades = self.shading
        in_rows = (at_row >= rows.start) & (at_row < rows.stop)
        inside = in_rows & (at_column >= columns.start) & (at_column < columns.stop)
        down = (at_row[inside] - rows.start) // block
        across = (at_column[inside] - columns.start) // block
        shades = shades[inside]
        image = np.zeros((math.ceil(len(rows) / block), math.ceil(len(columns) / block)), dtype=np.float32)
        if block == 1:
            image[down, across] = shades
        else:
            np.minimum.at(image, (down, across), shades.astype(np.float32))
            diagonal = shades > 0
            image[down[diagonal], across[diagonal]] = shades[diagonal]
        return image

    def tint(self, row: int, column: int) -> float:
        """Of a named cell: stronger for a larger share of its actual class."""
        rows = float(self.evaluation.matrix.actual_totals[self.classes_at(row, column)[0]])
        return 0.1 + 0.3 * float(self.count(row, column)) / rows if rows else 0.06


def with_totals(counts: Amounts) -> Amounts:
    return np.block([[counts, counts.sum(axis=1, keepdims=True)], [counts.sum(axis=0), counts.sum()]])


def has_rows_behind(evaluation: Evaluation) -> bool:
    """Whether the counts on show are estimates for a population, from rows that are at hand."""
    return evaluation.has_rows and evaluation.matrix.is_weighted


def shares_caption(evaluation: Evaluation) -> str:
    captions = {
        "row": tr("Shares of each row"),
        "column": tr("Shares of each column"),
        "whole": tr("Shares of all rows"),
    }
    return captions.get(evaluation.view.shares, "")


def estimate_caption(evaluation: Evaluation) -> str:
    if not has_rows_behind(evaluation):
        return ""
    rows = evaluation.rows_used if isinstance(evaluation, ManyLabels) else int(evaluation.observed_rows.total)
    return str(counted("Estimated from {n:,} row", "Estimated from {n:,} rows", rows))


def money_caption(evaluation: Evaluation) -> str:
    """The sums under the counts are no costs, and are of all the rows."""
    column = evaluation.terms.money_column
    if column is None or evaluation.what_if:
        return ""
    if evaluation.terms.per_day:
        return tr("Sums of “{column}”, all days", column=short(column, 20))
    return tr("Sums of “{column}”", column=short(column, 20))


def pooled_title() -> str:
    """Of many labels, whose matrix has a case for each row and label."""
    return tr("All labels' matrices, added up")
