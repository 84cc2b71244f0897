"""A table for a page: intervals go under their values where room is short, and a wide one is cut into parts."""

import re
from typing import NamedTuple

from evaldesk.export.figures.fonts import Fonts
from evaldesk.export.tables.as_text import used_columns
from evaldesk.export.wrapping import runs
from evaldesk.present.tables.description import Cell, ResultTable

# In points, as the templates have them.
_SIZE = 8.0
_ASIDE_SIZE = 7.0
_GUTTER = 10.0
_WRAPS_PAST = 110.0  # text that is wider may be wrapped
_NEVER_WRAPPED = 42.0
_UNBROKEN = re.compile(r"[!-ԯ]{1,23}|.")  # a word in an alphabet; the templates break a longer one anywhere


class PageCell(NamedTuple):
    value: str
    aside: str  # its interval, and whatever follows that
    color: str | None


class TablePart(NamedTuple):
    header: list[str]
    numeric: list[bool]
    widths: list[float]
    aside_widths: list[float]  # so that the values line up
    rows: list[list[PageCell]]


class PageTable(NamedTuple):
    title: str
    stacked: bool  # asides stand under their values
    parts: list[TablePart]  # each has the first column
    basis: str
    notes: list[str]


class _Column(NamedTuple):
    heading: float  # the width that each needs
    value: float
    aside: float

    def width(self, *, stacked: bool) -> float:
        return max(self.heading, max(self.value, self.aside) if stacked else self.value + self.aside) + _GUTTER


def page_table(table: ResultTable, fonts: Fonts, room: float, *, whole: bool = False) -> PageTable:
    columns = {at: _measured(table.header[at], {row[at] for row in table.rows}, fonts) for at in used_columns(table)}
    stacked = sum(column.width(stacked=False) for column in columns.values()) > room
    widths = {at: column.width(stacked=stacked) for at, column in columns.items()}
    first, *others = columns
    cuts = [range(len(others))] if whole else _even_runs([widths[at] for at in others], room - widths[first])

    def part(chosen: list[int]) -> TablePart:
        return TablePart(
            header=[table.header[at] for at in chosen],
            numeric=[table.numeric(at) for at in chosen],
            widths=[widths[at] for at in chosen],
            aside_widths=[0.0 if stacked else columns[at].aside for at in chosen],
            rows=[[PageCell(*row[at].parts, row[at].color) for at in chosen] for row in table.rows],
        )

    parts = [part([first, *others[cut.start : cut.stop]]) for cut in cuts]
    return PageTable(table.title, stacked, parts, table.basis, list(table.notes))


def _even_runs(widths: list[float], room: float) -> list[range]:
    """As few as fit, and as alike as can be, so that no column is left alone."""
    fewest = len(list(runs(widths, room)))
    tries = (list(runs(widths, room * tenths / 10)) for tenths in range(5, 11))
    return next(cuts for cuts in tries if len(cuts) == fewest)


def _measured(heading: str, cells: set[Cell], fonts: Fonts) -> _Column:
    values = (_needed(cell.parts[0], fonts) for cell in cells)
    asides = (fonts.width(f"  {cell.parts[1]}", _ASIDE_SIZE) for cell in cells if cell.parts[1])
    return _Column(_needed(heading, fonts, lines=2.5, bold=True), max(values, default=0), max(asides, default=0))


def _needed(text: str, fonts: Fonts, *, lines: float = 1, bold: bool = False) -> float:
    """Room for it in so many lines, or if it is long then at least for each piece that cannot be broken."""
    unbroken = (fonts.width(piece, _SIZE, bold=bold) for piece in _UNBROKEN.findall(text))
    width = fonts.width(text, _SIZE, bold=bold)
    return max(min(width / lines, _WRAPS_PAST), min(width, _NEVER_WRAPPED), *unbroken)
