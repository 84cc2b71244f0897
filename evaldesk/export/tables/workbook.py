"""Excel workbooks: a sheet for each table, with real numbers in the cells."""

import io
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from xlsxwriter import Workbook

from evaldesk.export.tables.as_text import sheet_rows
from evaldesk.export.wrapping import text_width
from evaldesk.messages import tr
from evaldesk.present import catalog
from evaldesk.present.figures.palette import LIGHT
from evaldesk.present.report import appendix, first_page
from evaldesk.present.tables.description import ResultTable
from evaldesk.version import __version__
from evaldesk.workspace.evaluation import Evaluation

_LONGEST_NAME = 31  # of a sheet, in Excel
_LONGEST_TEXT = 32_767  # of a cell
_WIDEST_COLUMN = 60
_ABOUT_WIDTH = 110

_LOOKS: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "bottom": 1, "bg_color": LIGHT["window"]},
    "number_heading": {"bold": True, "bottom": 1, "bg_color": LIGHT["window"], "align": "right"},
    "text": {},
    "count": {"num_format": "#,##0"},
    "decimal": {"num_format": "#,##0.000"},
    "general": {},
    "note": {"font_color": LIGHT["muted"]},
    "label": {"bold": True, "valign": "top", "text_wrap": True},
    "prose": {"valign": "top", "text_wrap": True},
}


def _number_look(number: float) -> str:
    if isinstance(number, int):
        return "count"
    # Three decimals would show a small p as 0, and 0.9999 as 1.
    return "general" if 0 < abs(number) < 0.001 or 0.999 < abs(number) < 1 else "decimal"


class _Book:
    def __init__(self) -> None:
        self._file = io.BytesIO()
        self._book = Workbook(self._file, {"in_memory": True})
        self._look = cache(lambda name: self._book.add_format(_LOOKS[name]))

    def _sheet(self, title: str) -> Any:
        name = re.sub(r"[\[\]:*?/\\]", " ", title)[: _LONGEST_NAME - 3].strip(" '")
        taken = {sheet.name.lower() for sheet in self._book.worksheets()}
        return self._book.add_worksheet(f"{name} {len(taken) + 1}" if name.lower() in taken else name)

    def _write_text(self, sheet: Any, row: int, column: int, text: str, look: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would pass this on as markup
            sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], self._look(look))
        elif text:
            sheet.write_string(row, column, text, self._look(look))
        else:
            sheet.write_blank(row, column, None, self._look(look))

    def add_table(self, table: ResultTable) -> None:
        """It starts at A1, with nothing above it, so that any program can read it as a table."""
        sheet = self._sheet(table.title)
        lines = list(sheet_rows(table))
        for column, (heading, *cells) in enumerate(zip(*lines, strict=True)):
            numeric = not all(isinstance(cell, str) for cell in cells)
            self._write_text(sheet, 0, column, str(heading), "number_heading" if numeric else "heading")
            for row, cell in enumerate(cells, 1):
                if isinstance(cell, str):
                    self._write_text(sheet, row, column, cell, "text")
                else:
                    sheet.write_number(row, column, cell, self._look(_number_look(cell)))
            shown = (cell if isinstance(cell, str) else f"{cell:,.3f}" for cell in {heading, *cells})
            sheet.set_column(column, column, min(_WIDEST_COLUMN, max(map(text_width, shown)) + 3))
        for row, note in enumerate(table.notes, len(lines) + 1):
            self._write_text(sheet, row, 0, note, "note")
        sheet.freeze_panes(1, 1)

    def add_about(self, entries: Sequence[tuple[str, str]]) -> None:
        sheet = self._sheet(tr("About"))
        sheet.set_column(0, 0, 24)
        sheet.set_column(1, 1, _ABOUT_WIDTH)
        sheet.hide_gridlines(2)
        parts = [
            (label, text[start : start + _LONGEST_TEXT])
            for label, text in entries
            for start in range(0, len(text), _LONGEST_TEXT)
        ]
        for row, (label, text) in enumerate(parts):
            self._write_text(sheet, row, 0, label, "label")
            self._write_text(sheet, row, 1, text, "prose")

    def finished(self) -> bytes:
        self._book.close()
        return self._file.getvalue()


def _workbook(tables: Sequence[ResultTable], about: Sequence[tuple[str, str]]) -> bytes:
    book = _Book()
    for table in tables:
        book.add_table(table)
    book.add_about(about)
    return book.finished()


def tables_workbook(tables: Sequence[ResultTable]) -> bytes:
    bases = dict.fromkeys(table.basis for table in tables)
    return _workbook(tables, [*((tr("Basis"), basis) for basis in bases), (tr("Version"), f"evaldesk {__version__}")])


def report_workbook(evaluation: Evaluation) -> bytes:
    first, rest = first_page(evaluation), appendix(evaluation)
    about = [
        (tr("Title"), evaluation.workspace.title),
        (tr("Data"), first.subject),
        (tr("Basis"), first.basis),
        *((tr("Summary"), paragraph) for paragraph in (first.decision, *first.outcome, *rest.summary)),
        (tr("Requirements"), first.requirements),
        *((tr("Warning"), warning) for warning in rest.warnings),
        (tr("Notes"), first.notes),
        (tr("Methods"), rest.methods),
        *rest.provenance,
        (tr("Command"), rest.command),
    ]
    tables = (entry.describe(evaluation) for entry in catalog.tables_in_use(evaluation))
    return _workbook([table for table in tables if table.rows], about)
