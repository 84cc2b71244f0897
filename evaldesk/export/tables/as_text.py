"""Tables as text: aligned, CSV, tab-separated cells, JSON, Markdown and LaTeX. Users' text stays text in each."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from evaldesk.export.tables.formulas import NUMBER, defused
from evaldesk.export.tables.latex import latex_tables
from evaldesk.export.wrapping import text_width
from evaldesk.messages import tr
from evaldesk.present.tables.description import Cell, ResultTable


def one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text).strip()


def used_columns(table: ResultTable) -> list[int]:
    """Those that hold any text, or else the first."""
    return [column for column in range(len(table.header)) if any(row[column].text for row in table.rows)] or [0]


def cell_texts(table: ResultTable, columns: list[int]) -> list[list[str]]:
    lines = [table.header, *([cell.text for cell in row] for row in table.rows)]
    return [[one_line(line[column]) for column in columns] for line in lines]


def aligned(table: ResultTable) -> str:
    columns = used_columns(table)
    lines = cell_texts(table, columns)
    numeric = [table.numeric(column) for column in columns]
    widths = [max(map(text_width, column)) for column in zip(*lines, strict=True)]

    def fitted(text: str, width: int, to_right: bool) -> str:
        space = " " * (width - text_width(text))
        return space + text if to_right else text + space

    body = ("  " + "  ".join(map(fitted, line, widths, numeric)).rstrip() for line in lines)
    return "\n".join([table.title, *body, *(f"  {note}" for note in table.notes)]) + "\n"


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|$~#!&<>])", r"\\\1", one_line(text))


def markdown_paragraph(text: str) -> str:
    """Also escapes what would start a list or underline a heading."""
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", markdown_text(text))


def markdown(table: ResultTable) -> str:
    columns = used_columns(table)
    header, *rows = ([markdown_text(text) for text in line] for line in cell_texts(table, columns))
    rule = ["---:" if table.numeric(column) else ":---" for column in columns]
    body = "\n".join("| " + " | ".join(line) + " |" for line in (header, rule, *rows))
    return "\n\n".join([body, *map(markdown_paragraph, filter(None, (table.basis, *table.notes)))]) + "\n"


def latex(table: ResultTable) -> str:
    columns = used_columns(table)
    title = f"{table.title} ({table.basis})" if table.basis else table.title
    caption = " ".join(part if part.endswith((".", "。")) else f"{part}." for part in (title, *table.notes) if part)
    return latex_tables(cell_texts(table, columns), [table.numeric(column) for column in columns], one_line(caption))


def sheet_rows(table: ResultTable) -> Iterator[list[str | float]]:
    """The header and the rows with numbers in full, an interval's ends in columns of their own, and the basis."""
    has_intervals = [any(row[column].interval for row in table.rows) for column in range(len(table.header))]
    has_basis = bool(table.basis) and table.saved_corner is None

    header: list[str | float] = []
    names = (table.saved_corner or table.header[0], *table.header[1:])
    for name, has_interval in zip(names, has_intervals, strict=True):
        header.append(name)
        if has_interval:
            header += [tr("{name} low", name=name), tr("{name} high", name=name)]
    yield [*header, tr("Basis")] if has_basis else header

    for row in table.rows:
        line: list[str | float] = []
        for cell, has_interval in zip(row, has_intervals, strict=True):
            line.append(cell.text if cell.number is None else cell.number)
            if has_interval:
                line += cell.interval or ("", "")
        yield [*line, table.basis] if has_basis else line


def delimited_rows(rows: Iterable[Iterable[object]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(defused, row) for row in rows)
    return text.getvalue()


def delimited(table: ResultTable, separator: str = ",") -> str:
    return delimited_rows(sheet_rows(table), separator)


def pasted_cells(table: ResultTable) -> str:
    """For a spreadsheet: separated by tabs, and with the digits that are on show."""
    return delimited(replace(table, rows=[tuple(map(as_shown, row)) for row in table.rows]), "\t")


def as_shown(cell: Cell) -> Cell:
    """With its numbers rounded as its text has them."""
    if cell.number is None or isinstance(cell.number, int):
        return cell
    if re.fullmatch(NUMBER, cell.text):  # rounding a threshold afresh could select other rows
        return cell._replace(number=float(cell.text) if "." in cell.text or "e" in cell.text else int(cell.text))
    places = cell.places

    def rounded(number: float) -> float:
        found = None if places is None else round(number, places or None)
        return float(f"{number:.6g}") if found is None or (found in (0, 1) and found != number) else found

    return cell._replace(
        number=rounded(cell.number), interval=cell.interval and (rounded(cell.interval[0]), rounded(cell.interval[1]))
    )


def json_table(table: ResultTable) -> str:
    header, *rows = sheet_rows(table)
    content = {
        "title": table.title,
        "basis": table.basis,
        "notes": table.notes,
        "columns": header,
        "rows": [[None if cell == "" else cell for cell in row] for row in rows],
    }
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"
