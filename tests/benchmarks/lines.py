"""A line of the table: two measurements, and the ratio between them that is wanted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

_DECIMALS = {"s": 2, "ms": 1, "MB": 0}


@dataclass(frozen=True)
class Line:
    work: str
    rows: int | None
    measured: float
    beside: str
    other: float
    unit: str
    most: float | None = None  # of the measurement over the other one
    p95: float | None = None

    def without_target(self) -> "Line":
        return replace(self, most=None)

    def _amount(self, value: float) -> str:
        return f"{value:,.{_DECIMALS[self.unit]}f} {self.unit}"

    def cells(self) -> list[str]:
        ratio = self.measured / self.other
        shown = f"{ratio:.3f}" if ratio < 0.2 else f"{ratio:.2f}"
        target = holds = ""
        if self.most:
            target = f"≤ {self.most:.3g}"
            holds = "yes" if ratio <= self.most else "**no**"
        measured = self._amount(self.measured) + ("" if self.p95 is None else f" (p95 {self.p95:.1f})")
        rows = f"{self.rows:,}" if self.rows else ""
        return [self.work, rows, measured, self.beside, self._amount(self.other), shown, target, holds]


HEADING = "| Work | Rows | Measured | Beside | Its figure | Ratio | Target | Holds |\n|---|--:|--:|---|--:|--:|--:|---|"


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
