"""Tables as text: aligned, CSV, tab-separated cells, Markdown and LaTeX. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Iterator

from evaldesk.export.tables.latex import latex_tables
from evaldesk.export.wrapping import text_width
from evaldesk.messages import tr
from evaldesk.present.tables.description import Cell, ResultTable

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text).strip()


def used_columns(table: ResultTable) -> list[int]:
    return [column for column in range(len(table.header)) if any(row[column].text for row in table.rows)] or [0]


def column_groups(columns: list[int], most: int) -> list[list[int]]:
    """Even groups of at most so many, each after the first column, which names the rows."""
    first, *others = columns
    count = max(1, -(-len(others) // most))
    size = max(1, -(-len(others) // count))
    return [[first, *others[start : start + size]] for start in range(0, max(1, len(others)), size)]


def cell_texts(table: ResultTable, columns: list[int]) -> list[list[str]]:
    lines = [table.header, *([cell.text for cell in row] for row in table.rows)]
    return [[one_line(line[column]) for column in columns] for line in lines]


def aligned(table: ResultTable) -> str:
    columns = used_columns(table)
    lines, right = cell_texts(table, columns), [table.numeric(column) for column in columns]
    widths = [max(map(text_width, column)) for column in zip(*lines, strict=True)]

    def fitted(text: str, width: int, to_right: bool) -> str:
        space = " " * (width - text_width(text))
        return space + text if to_right else text + space

    body = ("  " + "  ".join(map(fitted, line, widths, right)).rstrip() for line in lines)
    return "\n".join([table.title, *body, *(f"  {note}" for note in table.notes)]) + "\n"


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|$~#!&<>])", r"\\\1", one_line(text))


def markdown_paragraph(text: str) -> str:
    """Where a line begins, more characters have a meaning."""
    return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", markdown_text(text))


def markdown(table: ResultTable) -> str:
    columns = used_columns(table)
    header, *rows = ([markdown_text(text) for text in line] for line in cell_texts(table, columns))
    rule = ["---:" if table.numeric(column) else ":---" for column in columns]
    body = "\n".join("| " + " | ".join(line) + " |" for line in (header, rule, *rows))
    return "\n\n".join([body, *map(markdown_paragraph, filter(None, (table.basis, *table.notes)))]) + "\n"


def latex(table: ResultTable) -> str:
    columns = used_columns(table)
    caption = " ".join(filter(None, (table.title + (f" ({table.basis})." if table.basis else "."), *table.notes)))
    return latex_tables(cell_texts(table, columns), [table.numeric(column) for column in columns], one_line(caption))


def sheet_rows(table: ResultTable) -> Iterator[list[str | float]]:
    """The header and the rows with numbers in full, an interval's ends in columns of their own, and the basis."""
    ranged = [any(row[column].interval for row in table.rows) for column in range(len(table.header))]
    marked = bool(table.basis) and table.saved_corner is None

    def spread(cell: Cell, has_interval: bool) -> list[str | float]:
        own = cell.text if cell.number is None else cell.number
        return [own, *(cell.interval or ("", ""))] if has_interval else [own]

    header: list[str | float] = []
    for name, has_interval in zip((table.saved_corner or table.header[0], *table.header[1:]), ranged, strict=True):
        header += [name, tr("{name} low", name=name), tr("{name} high", name=name)] if has_interval else [name]
    yield header + [tr("Basis")] * marked
    for row in table.rows:
        yield [each for pair in zip(row, ranged, strict=True) for each in spread(*pair)] + [table.basis] * marked


def defused(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    risky = isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@") and not _NUMBER.fullmatch(value)
    return f"'{value}" if risky else value


def delimited_rows(rows: Iterator[list[str | float]] | list[list[object]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([*map(defused, row)] for row in rows)
    return text.getvalue()


def delimited(table: ResultTable, separator: str = ",") -> str:
    return delimited_rows(sheet_rows(table), separator)
