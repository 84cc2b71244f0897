"""The grid of two lines: each class's rows that are acted on, reviewed and cleared."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evaldesk.core.arrays import Amounts
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.zones import Zones
from evaldesk.lazy import cached_property
from evaldesk.messages import tr
from evaldesk.present.grid import Grid, has_rows_behind, with_totals
from evaldesk.present.scopes import BAND
from evaldesk.present.text.names import from_rows
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.two_class_scores import PREDICTED_IN_ZONE
from evaldesk.workspace.evaluation.policy import Policy


def grid_of(evaluation: Evaluation) -> Grid:
    if BAND.covers(evaluation) and evaluation.policy:
        return ZoneGrid(evaluation, evaluation.policy)
    return Grid(evaluation)


@dataclass(frozen=True)
class ZoneGrid(Grid):
    policy: Policy

    def _turned(self, of_actual: Any, of_predicted: Any) -> tuple[Any, Any]:
        """To what is of the rows and of the columns, or back."""
        return (of_predicted, of_actual) if self.evaluation.view.transposed else (of_actual, of_predicted)

    @property
    def shape(self) -> tuple[int, int]:
        return self._turned(2, 3)

    @cached_property
    def _names(self) -> tuple[list[str], list[str]]:
        positive, negative = self.names
        between = tr("grey zone") if self.evaluation.view.clinical else tr("review")
        return self._turned(self.names, [positive, between, negative])

    @property
    def row_names(self) -> list[str]:
        return self._names[0]

    @property
    def column_names(self) -> list[str]:
        return self._names[1]

    def classes_at(self, row: int, column: int) -> tuple[int, int]:
        actual, zone = self._turned(row, column)
        return actual, PREDICTED_IN_ZONE[zone]

    def place_of(self, actual: int, predicted: int) -> tuple[int, int]:
        return self._turned(actual, PREDICTED_IN_ZONE.index(predicted))

    def cell_key(self, row: int, column: int) -> str | None:
        actual, zone = self._turned(row, column)
        return None if self.is_total(row, column) else str(Zones._fields[3 * actual + zone])

    def counts(self, *, weighted: bool = True) -> Amounts:
        """As they are laid out, without the totals."""
        table = np.array((self.policy.zones if weighted else self.policy.rows).rows)
        return table.T if self.evaluation.view.transposed else table

    @cached_property
    def _totalled(self) -> Amounts:
        return with_totals(self.counts())

    def count(self, row: int, column: int, matrix: Confusion | None = None) -> Any:
        return self._totalled[row, column].item()

    def rows_behind(self, row: int, column: int) -> str:
        key = self.cell_key(row, column)
        return from_rows(getattr(self.policy.rows, key)) if key and has_rows_behind(self.evaluation) else ""
