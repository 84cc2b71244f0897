"""Every file that evaldesk writes, chosen by its suffix. The window, `report` and Python all come through here."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from evaldesk import progress
from evaldesk.errors import InputError
from evaldesk.export import points, table_text
from evaldesk.export.files import refuse_own_source, write_atomically, write_bytes
from evaldesk.export.printout import printout
from evaldesk.export.style import FigureStyle
from evaldesk.messages import Message, msg
from evaldesk.present import catalog
from evaldesk.present.figure import Canvas
from evaldesk.present.report import report_of
from evaldesk.present.table import Table
from evaldesk.workspace import saving
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.rows import RowChoice, listing
from evaldesk.workspace.settings import one_of

REPORT_SUFFIXES = (".html", ".pdf", ".xlsx", ".csv", ".json", ".md", ".tex", ".txt", saving.SUFFIX)
FIGURE_SUFFIXES = (".png", ".svg", ".pdf", ".csv")
TABLE_SUFFIXES = (".csv", ".xlsx", ".md", ".tex", ".json")
ROW_SUFFIXES = (".csv", ".parquet")
EVERY_THRESHOLD = "thresholds"

_PRINTED = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex", ".txt": "text"}


def checked_suffix(path: Path, allowed: Iterable[str], now: Evaluation) -> str:
    suffix = path.suffix.lower()
    if suffix not in allowed:
        raise InputError(msg("“{name}” must end in one of: {suffixes}.", name=path.name, suffixes=list(allowed)))
    refuse_own_source(path, now.workspace)
    return suffix


def _write_text(path: Path, text: str) -> None:
    # Excel takes a CSV file for UTF-8 only if it starts with the mark.
    write_bytes(path, text.encode("utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"))


def write_report(now: Evaluation, path: Path) -> list[Message]:
    """Returns what the user should know about the file, such as a font that was missing."""
    suffix = checked_suffix(path, REPORT_SUFFIXES, now)
    progress.report(msg("Writing “{name}”…", name=path.name))
    if suffix in _PRINTED:
        _write_text(path, printout(now, _PRINTED[suffix]))
    elif suffix == saving.SUFFIX:
        _write_text(path, saving.to_json(now, path.absolute().parent))
    elif suffix == ".xlsx":
        from evaldesk.export.workbook import report_workbook

        write_bytes(path, report_workbook(report_of(now)))
    else:
        from evaldesk.export import report_html, report_pdf

        rendered = (report_html if suffix == ".html" else report_pdf).render(report_of(now), now)
        write_bytes(path, rendered.data)
        return rendered.advice
    return []


def write_figure(now: Evaluation, name: str, path: Path, style: FigureStyle) -> list[Message]:
    one_of("--figure", name, catalog.FIGURES)
    suffix = checked_suffix(path, FIGURE_SUFFIXES, now)
    progress.report(msg("Writing “{name}”…", name=path.name))
    if suffix != ".csv":
        from evaldesk.export.images import render

        rendered = render(name, now, style, suffix[1:])
        write_bytes(path, rendered.data)
        return rendered.advice
    if name == "matrix":
        write_table(now, name, path)
    else:
        figure = catalog.figure_named(name, now, Canvas(every_point=True))
        write_atomically(path, lambda temporary: points.write_points(temporary, figure))
    return []


def table_json(table: Table) -> str:
    header, *rows = table_text.sheet_rows(table)
    cells = [[None if cell == "" else cell for cell in row] for row in rows]
    return json.dumps({"title": table.title, "columns": header, "rows": cells}, indent=1, ensure_ascii=False) + "\n"


TABLE_WRITERS: dict[str, Callable[[Table], str]] = {
    ".csv": table_text.delimited,
    ".md": table_text.markdown,
    ".tex": table_text.latex,
    ".json": table_json,
}


def write_table(now: Evaluation, name: str, path: Path) -> None:
    if one_of("--table", name, (*catalog.TABLES, EVERY_THRESHOLD)) == EVERY_THRESHOLD:
        checked_suffix(path, ROW_SUFFIXES, now)
        write_atomically(path, lambda temporary: points.write_thresholds(temporary, now))
        return
    suffix, table = checked_suffix(path, TABLE_SUFFIXES, now), catalog.TABLES[name][1](now)
    if suffix == ".xlsx":
        from evaldesk.export.workbook import tables_workbook

        write_bytes(path, tables_workbook([table]))
    else:
        _write_text(path, TABLE_WRITERS[suffix](table))


def write_rows(now: Evaluation, choice: RowChoice, path: Path) -> None:
    checked_suffix(path, ROW_SUFFIXES, now)
    write_atomically(path, listing(now, choice, in_file_order=choice == RowChoice()).write)


def write_all(now: Evaluation, folder: Path, style: FigureStyle) -> list[Message]:
    """Every figure and table that this data has, and the reports."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(msg("“{name}” cannot be written: {cause}.", name=folder, cause=error.strerror)) from None
    figures, advice = catalog.figures_in_use(now), []
    for name in figures:
        for suffix in (".png", ".svg", ".pdf"):
            advice += write_figure(now, name, folder / f"{name}{suffix}", style)
    for table in catalog.tables_in_use(now):
        for suffix in (".csv", ".md", ".tex"):
            write_table(now, table.name, folder / f"{table.name}{suffix}")
    if "thresholds" in figures:
        write_table(now, EVERY_THRESHOLD, folder / "thresholds.csv")
    for suffix in (".html", ".pdf", ".xlsx", ".json"):
        advice += write_report(now, folder / f"report{suffix}")
    return list(dict.fromkeys(advice))
