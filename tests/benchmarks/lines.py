"""A line of the table: two measurements, and the ratio between them that is wanted."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    work: str
    rows: int | None
    measured: float
    beside: str
    other: float
    unit: str
    most: float | None = None  # of the measurement over the other one
    least_speedup: float | None = None
    p95: float | None = None

    def _amount(self, value: float) -> str:
        return f"{value:,.{ {'s': 2, 'ms': 1, 'MB': 0}[self.unit] }f} {self.unit}"

    def cells(self) -> list[str]:
        ratio = self.measured / self.other
        shown, target, holds = f"{ratio:.2f}", "", ""
        if self.most:
            target, holds = f"≤ {self.most:.3g}", "yes" if ratio <= self.most else "**no**"
        if self.least_speedup:
            shown = f"{1 / ratio:.1f}× as fast"
            target, holds = f"≥ {self.least_speedup:g}×", "yes" if 1 / ratio >= self.least_speedup else "**no**"
        measured = self._amount(self.measured) + ("" if self.p95 is None else f" (p95 {self.p95:.1f})")
        rows = f"{self.rows:,}" if self.rows else ""
        return [self.work, rows, measured, self.beside, self._amount(self.other), shown, target, holds]


HEADING = "| Work | Rows | Measured | Beside | Its figure | Ratio | Target | Holds |\n|---|--:|--:|---|--:|--:|--:|---|"


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
