"""Every file that evaldesk writes, chosen by its suffix. The window, `report` and Python all come through here."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evaldesk import progress
from evaldesk.errors import InputError, one_of
from evaldesk.export.figures.style import FigureStyle
from evaldesk.export.files import refuse_own_source, refuse_unwritable, write_atomically, write_bytes, writing
from evaldesk.export.reports.printout import printout
from evaldesk.export.tables import as_text, points
from evaldesk.messages import Message, msg
from evaldesk.present import catalog
from evaldesk.present.figures.description import Canvas
from evaldesk.present.report import report_of
from evaldesk.present.scopes import CURVES
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice, listing
from evaldesk.workspace.saving import workspace_file

REPORT_SUFFIXES = (".html", ".pdf", ".xlsx", ".csv", ".json", ".md", ".tex", ".txt", workspace_file.SUFFIX)
FIGURE_SUFFIXES = (".png", ".svg", ".pdf", ".csv")
TABLE_SUFFIXES = (".csv", ".xlsx", ".md", ".tex", ".json")
ROW_SUFFIXES = (".csv", ".parquet")
EVERY_THRESHOLD = "thresholds"

_PRINTED = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex", ".txt": "text"}


def checked_suffix(path: Path, allowed: Iterable[str], evaluation: Evaluation) -> str:
    suffix = path.suffix.lower()
    if suffix not in allowed:
        raise InputError(msg("“{name}” must end in one of: {suffixes}.", name=path.name, suffixes=list(allowed)))
    refuse_unwritable(path)
    refuse_own_source(path, evaluation.workspace)
    return suffix


def _write_text(path: Path, text: str) -> None:
    # Excel takes a CSV file for UTF-8 only if it starts with the mark.
    write_bytes(path, text.encode("utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8", errors="backslashreplace"))


def write_report(evaluation: Evaluation, path: Path) -> list[Message]:
    """Returns what the user should know about the file, such as a font that was missing."""
    suffix = checked_suffix(path, REPORT_SUFFIXES, evaluation)
    progress.report(msg("Writing “{name}”…", name=path.name))
    if suffix in _PRINTED:
        _write_text(path, printout(evaluation, _PRINTED[suffix]))
    elif suffix == workspace_file.SUFFIX:
        _write_text(path, workspace_file.to_json(evaluation, path))
    elif suffix == ".xlsx":
        from evaldesk.export.tables.workbook import report_workbook

        write_bytes(path, report_workbook(report_of(evaluation)))
    else:
        from evaldesk.export.reports import html, pdf

        render = html.render if suffix == ".html" else pdf.render
        rendered = render(report_of(evaluation), evaluation)
        write_bytes(path, rendered.data)
        return rendered.advice
    return []


def write_figure(evaluation: Evaluation, name: str, path: Path, style: FigureStyle) -> list[Message]:
    one_of("--figure", name, catalog.FIGURES)
    suffix = checked_suffix(path, FIGURE_SUFFIXES, evaluation)
    progress.report(msg("Writing “{name}”…", name=path.name))
    if suffix != ".csv":
        from evaldesk.export.figures.images import render

        rendered = render(name, evaluation, style, suffix[1:])
        write_bytes(path, rendered.data)
        return rendered.advice
    if name == "matrix":
        write_table(evaluation, name, path)
    else:
        figure = catalog.figure_named(name, evaluation, Canvas(every_point=True))
        write_atomically(path, lambda temporary: points.write_points(temporary, figure))
    return []


def table_json(table: ResultTable) -> str:
    header, *rows = as_text.sheet_rows(table)
    cells = [[None if cell == "" else cell for cell in row] for row in rows]
    about = {"title": table.title, "basis": table.basis, "notes": table.notes}
    return json.dumps({**about, "columns": header, "rows": cells}, indent=1, ensure_ascii=False) + "\n"


TABLE_WRITERS: dict[str, Callable[[ResultTable], str]] = {
    ".csv": as_text.delimited,
    ".md": as_text.markdown,
    ".tex": as_text.latex,
    ".json": table_json,
}


def write_table(evaluation: Evaluation, name: str, path: Path) -> None:
    if one_of("--table", name, (*catalog.TABLES, EVERY_THRESHOLD)) == EVERY_THRESHOLD:
        checked_suffix(path, ROW_SUFFIXES, evaluation)
        write_atomically(path, lambda temporary: points.write_thresholds(temporary, evaluation))
        return
    suffix, table = checked_suffix(path, TABLE_SUFFIXES, evaluation), catalog.TABLES[name].describe(evaluation)
    if suffix == ".xlsx":
        from evaldesk.export.tables.workbook import tables_workbook

        write_bytes(path, tables_workbook([table]))
    else:
        _write_text(path, TABLE_WRITERS[suffix](table))


def write_rows(evaluation: Evaluation, choice: RowChoice, path: Path) -> None:
    checked_suffix(path, ROW_SUFFIXES, evaluation)
    write_atomically(path, listing(evaluation, choice, in_file_order=choice == RowChoice()).write)


@dataclass(frozen=True)
class Batch:
    """Files that are asked for together. If one is refused, none has been written."""

    reports: Sequence[Path] = ()
    figures: Sequence[tuple[str, Path]] = ()
    tables: Sequence[tuple[str, Path]] = ()
    rows: Sequence[tuple[RowChoice, Path]] = ()

    def check(self, evaluation: Evaluation) -> None:
        for path in self.reports:
            checked_suffix(path, REPORT_SUFFIXES, evaluation)
        for name, path in self.figures:
            catalog.FIGURES[one_of("--figure", name, catalog.FIGURES)].describe.scope.admit(evaluation)
            checked_suffix(path, FIGURE_SUFFIXES, evaluation)
        for name, path in self.tables:
            every = one_of("--table", name, (*catalog.TABLES, EVERY_THRESHOLD)) == EVERY_THRESHOLD
            checked_suffix(path, ROW_SUFFIXES if every else TABLE_SUFFIXES, evaluation)
            (CURVES if every else catalog.TABLES[name].describe.scope).admit(evaluation)
        for _, path in self.rows:
            checked_suffix(path, ROW_SUFFIXES, evaluation)
        paths = [*self.reports, *(path for _, path in self.figures), *(path for _, path in self.tables)]
        for path, times in Counter(path.resolve() for path in paths + [path for _, path in self.rows]).items():
            if times > 1:
                raise InputError(msg("“{name}” is named twice. Give each file a name of its own.", name=path.name))

    def write(self, evaluation: Evaluation, style: FigureStyle) -> list[Message]:
        self.check(evaluation)
        advice = []
        for choice, path in self.rows:  # first, since only reading them tells whether there are any
            write_rows(evaluation, choice, path)
        for name, path in self.figures:
            advice += write_figure(evaluation, name, path, style)
        for name, path in self.tables:
            write_table(evaluation, name, path)
        for path in self.reports:
            advice += write_report(evaluation, path)
        return list(dict.fromkeys(advice))


def write_all(evaluation: Evaluation, folder: Path, style: FigureStyle) -> list[Message]:
    """Every figure and table that this data has, and the reports."""
    figures = catalog.figures_in_use(evaluation)
    tables = [(table.name, suffix) for table in catalog.tables_in_use(evaluation) for suffix in (".csv", ".md", ".tex")]
    tables += [(EVERY_THRESHOLD, ".csv")] * ("thresholds" in figures)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return Batch(
        [folder / f"report{suffix}" for suffix in (".html", ".pdf", ".xlsx", ".json")],
        [(name, folder / f"{name}{suffix}") for name in figures for suffix in (".png", ".svg", ".pdf")],
        [(name, folder / f"{name}{suffix}") for name, suffix in tables],
    ).write(evaluation, style)
