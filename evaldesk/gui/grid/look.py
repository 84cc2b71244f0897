"""What differs between the grid of two classes, which is cards, and that of many, which is a heat map."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPen

from evaldesk.gui.widgets.painted_table import PaintedTable
from evaldesk.gui.widgets.text import font_metrics, text_width
from evaldesk.gui.widgets.theme import color, scaled
from evaldesk.messages import tr
from evaldesk.present.grid import Grid
from evaldesk.present.text import numbers

_SMALLEST_NAMED = 13  # pixels; beside a smaller cell there is no room for its class's name
_MEASURED_NAMES = 300


@dataclass(frozen=True)
class Room:
    """All that the grid's layout and headings depend on. It stays the same through a drag, so the cells hold still."""

    size: QSize
    font: QFont
    names: list[str]  # of the rows
    shape: tuple[int, int]
    transposed: bool
    clinical: bool
    total_length: int  # characters in the largest total
    cell_size: int | None  # as the user has zoomed; None fits the whole matrix

    @classmethod
    def of(cls, view: PaintedTable, grid: Grid, cell_size: int | None) -> "Room":
        evaluation = grid.evaluation
        # The cases, unlike the matrix's total, do not change as rows are set aside.
        total = grid.text(grid.size, grid.size) if evaluation.what_if else numbers.count(evaluation.cases)
        return cls(
            view.contentsRect().size(),
            view.font(),
            grid.row_names,
            grid.shape,
            evaluation.view.transposed,
            evaluation.view.clinical,
            len(total),
            cell_size,
        )

    @property
    def line_height(self) -> int:
        return font_metrics(self.font).height()

    def widest(self, *texts: str) -> int:
        return max(map(font_metrics(self.font).horizontalAdvance, texts))

    @property
    def widest_name(self) -> int:
        return self.widest(*self.names[:_MEASURED_NAMES])

    def side_width(self, *captions: str) -> int:
        """Of the rows' headings, which hold the names and these captions."""
        return min(max(self.widest_name, self.widest(tr("Total"), *captions)) + 8, self.size.width() // 4)

    @property
    def totals_width(self) -> int:
        return min(self.widest("0" * self.total_length, tr("Total")) + 14, self.size.width() // 5)


@dataclass(frozen=True)
class GridLayout:
    """In pixels."""

    cell: QSize
    totals: QSize  # the width of the last column, and the height of the last row
    side_width: int
    top_height: int
    upright: bool = False  # the columns are too narrow for their names, which are turned
    overview: bool = False  # the cells are too small for Qt's sections, so all is one picture

    @property
    def has_headings(self) -> bool:
        return has_room_for_name(self.cell)


def names_along(grid: Grid, orientation: Qt.Orientation) -> list[str]:
    return grid.column_names if orientation == Qt.Orientation.Horizontal else grid.row_names


def has_room_for_name(cell: QSize) -> bool:
    return min(cell.width(), cell.height()) >= _SMALLEST_NAMED


class Look(Protocol):
    zooms: ClassVar[bool]
    heading_scale: ClassVar[float]
    side_alignment: ClassVar[Qt.AlignmentFlag]

    def caption(self, grid: Grid) -> str:
        """Says what the rows and the columns are, where their headings do not."""

    def heading(self, grid: Grid, place: int, orientation: Qt.Orientation) -> str: ...

    def layout(self, room: Room) -> GridLayout: ...

    def editing_place(self, cell: QRect, font: QFont) -> tuple[QRect, QFont]:
        """Where a count's editor stands, so that it hides the count, and the type that it writes in."""

    def paint(self, painter: QPainter, view: PaintedTable, grid: Grid, focus: str | None) -> None: ...


def fitted(font: QFont, text: str, width: int) -> QFont:
    """The font, made smaller if need be, so that a number is never cut short."""
    needed = text_width(font, text)
    return font if needed <= width else scaled(font, 0.96 * max(1, width) / needed, bold=font.bold())


def ring_current_cell(painter: QPainter, view: PaintedTable, radius: int) -> None:
    if view.currentIndex().isValid():
        painter.setPen(QPen(color("ink"), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(view.visualRect(view.currentIndex()).adjusted(1, 1, 0, 0), radius, radius)
