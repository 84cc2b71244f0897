"""A table on pages. A long one goes on under its header again; a wide one is cut into groups of columns."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from evaldesk.export.figures.fonts import Face, Fonts
from evaldesk.export.figures.sheet import LEADING, wrapped
from evaldesk.export.reports.pages import AREA, SMALL, Pages
from evaldesk.export.reports.parts import value_and_aside
from evaldesk.export.tables.as_text import used_columns
from evaldesk.export.wrapping import words
from evaldesk.present.figures.palette import LIGHT
from evaldesk.present.tables.description import Cell, ResultTable

_CELL = Face(8.0)
_HEADER = Face(8.0, bold=True)
_ASIDE = Face(6.8)
_GUTTER = 10.0
_PADDING = 3.0
_WRAPS_PAST = 95.0  # text that is wider may be wrapped
_MOST_LINES = 12  # of a cell, so that a row always fits on a page
_KEPT_WHOLE = AREA.height / 3


class _Line(NamedTuple):
    text: str
    face: Face
    color: str


_Row = list[list[_Line]]  # the lines of each cell


@dataclass(frozen=True)
class _Column:
    index: int
    numeric: bool
    least: float  # its width with its text wrapped, and what is in brackets on a second line
    width: float
    indent: float = 0.0


def _measured(table: ResultTable, index: int, fonts: Fonts) -> _Column:
    width = partial(fonts.width, face=_CELL)
    bold = partial(fonts.width, face=_HEADER)
    cells = [row[index] for row in table.rows]
    heading = table.header[index]
    parts = [value_and_aside(cell) for cell in cells]
    least = max(
        min(_WRAPS_PAST, max(map(bold, words(heading)))),
        *(min(width(cell.text), _WRAPS_PAST) for cell in cells if cell.number is None),
        *(width(value) for cell, (value, _) in zip(cells, parts, strict=True) if cell.number is not None),
        *(fonts.width(aside, _ASIDE) for _, aside in parts),
    )
    widest = max(bold(heading), *(width(cell.text) for cell in cells), least)
    return _Column(index, table.numeric(index), least=least + _GUTTER + 0.1, width=widest + _GUTTER + 0.1)


def _fitted(columns: list[_Column]) -> list[_Column]:
    """Widths and indents that add up to the page's, or less for a small table."""
    room = AREA.width + _GUTTER
    wanted = sum(column.width for column in columns)
    if wanted <= room:
        spare = (room if len(columns) > 3 else max(wanted, 0.6 * room)) - wanted
        return [columns[0], *(replace(column, indent=spare / (len(columns) - 1)) for column in columns[1:])]
    # Those that lack least are served first, so that as few as possible have to wrap.
    spare = room - sum(column.least for column in columns)
    widths = {}
    for served, column in enumerate(sorted(columns, key=lambda column: column.width - column.least)):
        extra = min(column.width - column.least, spare / (len(columns) - served))
        widths[column.index] = column.least + extra
        spare -= extra
    return [replace(column, width=widths[column.index]) for column in columns]


def _groups(columns: list[_Column]) -> list[list[_Column]]:
    """The fewest even groups that fit across a page. Each starts with the first column, which names the rows."""
    first, *others = columns
    for count in range(1, len(others) + 1):
        size = math.ceil(len(others) / count)
        groups = [[first, *others[start : start + size]] for start in range(0, len(others), size)]
        if all(sum(column.least for column in group) <= AREA.width + _GUTTER for group in groups):
            return list(map(_fitted, groups))
    return [_fitted(columns)]


def _lines(cell: Cell, column: _Column, face: Face, fonts: Fonts, stacked: bool) -> list[_Line]:
    """Where it is `stacked`, what follows a number in brackets goes on a line of its own."""
    value, aside = value_and_aside(cell) if stacked else (cell.text, "")
    texts = wrapped(fonts, value, column.width - _GUTTER, face)
    if len(texts) > _MOST_LINES:
        texts = [*texts[: _MOST_LINES - 1], "…"]
    lines = [_Line(text, face, cell.color or "ink") for text in texts]
    if aside:
        lines.append(_Line(aside, _ASIDE, "muted"))
    return lines


def _has_too_wide_a_number(table: ResultTable, columns: list[_Column], fonts: Fonts) -> bool:
    cells = ((row[column.index], column) for row in table.rows for column in columns)
    return any(
        cell.number is not None and fonts.width(cell.text, _CELL) > column.width - _GUTTER for cell, column in cells
    )


def _height(row: _Row) -> float:
    return max(1, *map(len, row)) * LEADING * _CELL.size + 2 * _PADDING


def _draw_row(pages: Pages, columns: list[_Column], row: _Row, header: bool = False) -> None:
    left = AREA.left
    step = LEADING * _CELL.size
    for column, lines in zip(columns, row, strict=True):
        left += column.indent
        x = left + column.width - _GUTTER if column.numeric else left
        align = "right" if column.numeric else "left"
        top = pages.y + (_height(row) - _PADDING - len(lines) * step if header else _PADDING)
        for index, (text, face, color) in enumerate(lines):
            pages.sheet.text(x, top + (index + 0.5) * step, text, face, LIGHT[color], align)
        left += column.width
    pages.y += _height(row)
    pages.rule("ink" if header else "rule", 0.6 if header else 0.4, left - _GUTTER - AREA.left)


def _draw_rows(pages: Pages, columns: list[_Column], header: _Row, rows: list[_Row]) -> None:
    """The header is drawn again on each new page."""
    _draw_row(pages, columns, header, header=True)
    for place, row in enumerate(rows):
        # The last three rows of a long table stay together, so that none is alone on a page.
        starts_last_three = len(rows) >= 7 and place == len(rows) - 3
        together = rows[place:] if starts_last_three else [row]
        if pages.make_room(sum(map(_height, together))):
            _draw_row(pages, columns, header, header=True)
        _draw_row(pages, columns, row)


def _height_kept_together(table: ResultTable, header: _Row, rows: list[_Row]) -> float:
    """That of a short table with its notes, or of the first rows of a long one."""
    notes = len(table.notes) + (1 if table.basis else 0)
    whole = sum(map(_height, [header, *rows])) + 2 * SMALL.size * notes
    return whole if whole <= _KEPT_WHOLE else sum(map(_height, [header, *rows[:4]]))


def draw_table(pages: Pages, table: ResultTable, title: str) -> None:
    fonts = pages.fonts
    groups = _groups([_measured(table, index, fonts) for index in used_columns(table)])
    for number, columns in enumerate(groups):
        stacked = len(groups) > 1 or _has_too_wide_a_number(table, columns, fonts)
        header = [_lines(Cell(table.header[each.index]), each, _HEADER, fonts, stacked=False) for each in columns]
        rows = [[_lines(row[each.index], each, _CELL, fonts, stacked) for each in columns] for row in table.rows]
        together = _height_kept_together(table, header, rows)
        if number == 0:
            pages.heading(title, together)
        else:
            pages.y += 10.0
            pages.make_room(together)
        _draw_rows(pages, columns, header, rows)
    pages.y += 4.0
    if table.basis:
        pages.paragraph(table.basis, SMALL._replace(bold=True), "what_if", after=1.0)
    for note in table.notes:
        pages.paragraph(note, SMALL, "muted", after=1.0)
