"""Every file that evaldesk writes, chosen by its suffix. The window, `report` and Python all come through here."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evaldesk import progress
from evaldesk.errors import InputError, one_of
from evaldesk.export import points, table_text
from evaldesk.export.files import refuse_own_source, refuse_unwritable, write_atomically, write_bytes, writing
from evaldesk.export.printout import printout
from evaldesk.export.style import FigureStyle
from evaldesk.messages import Message, msg
from evaldesk.present import catalog
from evaldesk.present.curves import two_class_sweep
from evaldesk.present.figure import Canvas
from evaldesk.present.report import report_of
from evaldesk.present.table import Table
from evaldesk.workspace import saving
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.rows import RowChoice, listing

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
    refuse_unwritable(path)
    refuse_own_source(path, now.workspace)
    return suffix


def _write_text(path: Path, text: str) -> None:
    # Excel takes a CSV file for UTF-8 only if it starts with the mark.
    write_bytes(path, text.encode("utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8", errors="backslashreplace"))


def write_report(now: Evaluation, path: Path) -> list[Message]:
    """Returns what the user should know about the file, such as a font that was missing."""
    suffix = checked_suffix(path, REPORT_SUFFIXES, now)
    progress.report(msg("Writing “{name}”…", name=path.name))
    if suffix in _PRINTED:
        _write_text(path, printout(now, _PRINTED[suffix]))
    elif suffix == saving.SUFFIX:
        _write_text(path, saving.to_json(now, path))
    elif suffix == ".xlsx":
        from evaldesk.export.workbook import report_workbook

        write_bytes(path, report_workbook(report_of(now)))
    else:
        from evaldesk.export import report_html, report_pdf

        render = report_html.render if suffix == ".html" else report_pdf.render
        rendered = render(report_of(now), now)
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
    about = {"title": table.title, "basis": table.basis, "notes": table.notes}
    return json.dumps({**about, "columns": header, "rows": cells}, indent=1, ensure_ascii=False) + "\n"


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


@dataclass(frozen=True)
class Batch:
    """Files that are asked for together. If one is refused, none has been written."""

    reports: Sequence[Path] = ()
    figures: Sequence[tuple[str, Path]] = ()
    tables: Sequence[tuple[str, Path]] = ()
    rows: Sequence[tuple[RowChoice, Path]] = ()

    def check(self, now: Evaluation) -> None:
        for path in self.reports:
            checked_suffix(path, REPORT_SUFFIXES, now)
        for name, path in self.figures:
            catalog.figure_named(one_of("--figure", name, catalog.FIGURES), now, Canvas())
            checked_suffix(path, FIGURE_SUFFIXES, now)
        for name, path in self.tables:
            every = one_of("--table", name, (*catalog.TABLES, EVERY_THRESHOLD)) == EVERY_THRESHOLD
            checked_suffix(path, ROW_SUFFIXES if every else TABLE_SUFFIXES, now)
            (two_class_sweep if every else catalog.TABLES[name][1])(now)
        for _, path in self.rows:
            checked_suffix(path, ROW_SUFFIXES, now)
        paths = [*self.reports, *(path for _, path in self.figures), *(path for _, path in self.tables)]
        for path, times in Counter(path.resolve() for path in paths + [path for _, path in self.rows]).items():
            if times > 1:
                raise InputError(msg("“{name}” is named twice. Give each file a name of its own.", name=path.name))

    def write(self, now: Evaluation, style: FigureStyle) -> list[Message]:
        self.check(now)
        advice = []
        for choice, path in self.rows:  # first, since only reading them tells whether there are any
            write_rows(now, choice, path)
        for name, path in self.figures:
            advice += write_figure(now, name, path, style)
        for name, path in self.tables:
            write_table(now, name, path)
        for path in self.reports:
            advice += write_report(now, path)
        return list(dict.fromkeys(advice))


def write_all(now: Evaluation, folder: Path, style: FigureStyle) -> list[Message]:
    """Every figure and table that this data has, and the reports."""
    figures = catalog.figures_in_use(now)
    tables = [(table.name, suffix) for table in catalog.tables_in_use(now) for suffix in (".csv", ".md", ".tex")]
    tables += [(EVERY_THRESHOLD, ".csv")] * ("thresholds" in figures)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return Batch(
        [folder / f"report{suffix}" for suffix in (".html", ".pdf", ".xlsx", ".json")],
        [(name, folder / f"{name}{suffix}") for name in figures for suffix in (".png", ".svg", ".pdf")],
        [(name, folder / f"{name}{suffix}") for name, suffix in tables],
    ).write(now, style)
