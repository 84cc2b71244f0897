"""Every file that evaldesk writes, chosen by its suffix. The window, `report` and Python all come through here.

The writers that load matplotlib, polars or XlsxWriter are imported where they are used, to keep the start quick.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from evaldesk import progress
from evaldesk.errors import InputError, one_of
from evaldesk.export.figures.style import FigureStyle
from evaldesk.export.files import refuse_own_source, refuse_unwritable, write_atomically, write_bytes, writing
from evaldesk.export.reports.printout import printout
from evaldesk.export.tables import as_text
from evaldesk.export.tables.as_html import html_document
from evaldesk.messages import Message, msg
from evaldesk.present import catalog
from evaldesk.present.figures.description import Canvas
from evaldesk.present.scopes import CURVES
from evaldesk.present.serving import Scope
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice, listing
from evaldesk.workspace.saving import workspace_file

PAGE_SUFFIXES = (".pdf", ".html")
REPORT_SUFFIXES = (".html", ".pdf", ".xlsx", ".csv", ".json", ".md", ".tex", ".txt", workspace_file.SUFFIX)
FIGURE_SUFFIXES = (".png", ".svg", ".pdf", ".csv")
TABLE_SUFFIXES = (".csv", ".xlsx", ".html", ".md", ".tex", ".json")
ROW_SUFFIXES = (".csv", ".parquet")
EVERY_THRESHOLD = "thresholds"

_TABLE_WRITERS: dict[str, Callable[[ResultTable], str]] = {
    ".csv": as_text.delimited,
    ".html": html_document,
    ".md": as_text.markdown,
    ".tex": as_text.latex,
    ".json": as_text.json_table,
}

_FOR_PEOPLE = (".html", ".md", ".tex")
_PRINTED = {".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex", ".txt": "text"}
_USUAL_STYLE = FigureStyle()


@dataclass(frozen=True)
class Batch:
    """Files that are asked for together. All are checked first, so if one is refused, none has been written."""

    reports: Sequence[Path] = ()
    figures: Sequence[tuple[str, Path]] = ()
    tables: Sequence[tuple[str, Path]] = ()
    rows: Sequence[tuple[RowChoice, Path]] = ()
    with_appendix: bool = True  # of a report in pages

    def write(self, evaluation: Evaluation, style: FigureStyle = _USUAL_STYLE) -> list[Message]:
        """Returns what the user should know about the files, such as a font that was missing."""
        self._check(evaluation)
        advice = []
        for choice, path in self.rows:  # first, since only reading them tells whether there are any
            _write_rows(evaluation, choice, path)
        for name, path in self.figures:
            advice += _write_figure(evaluation, name, path, style)
        for name, path in self.tables:
            _TABLES[name].write(evaluation, path)
        for path in self.reports:
            advice += _write_report(evaluation, path, with_appendix=self.with_appendix)
        return list(dict.fromkeys(advice))

    def _check(self, evaluation: Evaluation) -> None:
        for path in self.reports:
            _check_path(path, REPORT_SUFFIXES, evaluation)
        for name, path in self.figures:
            figure = catalog.FIGURES[one_of("--figure", name, catalog.FIGURES)]
            figure.describe.scope.admit(evaluation)
            _check_path(path, FIGURE_SUFFIXES, evaluation)
        for name, path in self.tables:
            table = _TABLES[one_of("--table", name, _TABLES)]
            _check_path(path, table.suffixes, evaluation)
            table.scope.admit(evaluation)
        for _, path in self.rows:
            _check_path(path, ROW_SUFFIXES, evaluation)
        for path, times in Counter(path.resolve() for path in self._paths()).items():
            if times > 1:
                raise InputError(msg("“{name}” is named twice. Give each file a name of its own.", name=path.name))

    def _paths(self) -> list[Path]:
        paths = list(self.reports)
        for named in (self.figures, self.tables, self.rows):
            paths += [path for _, path in named]
        return paths


def write_report(evaluation: Evaluation, path: Path, *, with_appendix: bool = True) -> list[Message]:
    return Batch(reports=[path], with_appendix=with_appendix).write(evaluation)


def write_figure(evaluation: Evaluation, name: str, path: Path, style: FigureStyle) -> list[Message]:
    return Batch(figures=[(name, path)]).write(evaluation, style)


def write_table(evaluation: Evaluation, name: str, path: Path) -> None:
    Batch(tables=[(name, path)]).write(evaluation)


def write_rows(evaluation: Evaluation, choice: RowChoice, path: Path) -> None:
    Batch(rows=[(choice, path)]).write(evaluation)


def write_all(evaluation: Evaluation, folder: Path, style: FigureStyle, *, with_appendix: bool = True) -> list[Message]:
    """Every figure and table that this data has, and the reports."""
    figures = catalog.figures_in_use(evaluation)
    tables = [(table.name, suffix) for table in catalog.tables_in_use(evaluation) for suffix in (".csv", ".md", ".tex")]
    if _TABLES[EVERY_THRESHOLD].scope.covers(evaluation):
        tables.append((EVERY_THRESHOLD, ".csv"))
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return Batch(
        reports=[folder / f"report{suffix}" for suffix in (".html", ".pdf", ".xlsx", ".json")],
        figures=[(name, folder / f"{name}{suffix}") for name in figures for suffix in (".png", ".svg", ".pdf")],
        tables=[(name, folder / f"{name}{suffix}") for name, suffix in tables],
        with_appendix=with_appendix,
    ).write(evaluation, style)


def _check_path(path: Path, suffixes: Sequence[str], evaluation: Evaluation) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(msg("“{name}” must end in one of: {suffixes}.", name=path.name, suffixes=list(suffixes)))
    refuse_unwritable(path)
    refuse_own_source(path, evaluation.workspace)


def _write_text(path: Path, text: str) -> None:
    # Excel takes a CSV file for UTF-8 only if it starts with the mark.
    encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
    write_bytes(path, text.encode(encoding, errors="backslashreplace"))


def _write_report(evaluation: Evaluation, path: Path, *, with_appendix: bool) -> list[Message]:
    progress.report(msg("Writing “{name}”…", name=path.name))
    suffix = path.suffix.lower()
    if suffix in _PRINTED:
        _write_text(path, printout(evaluation, _PRINTED[suffix]))
    elif suffix == workspace_file.SUFFIX:
        _write_text(path, workspace_file.to_json(evaluation, path))
    elif suffix == ".xlsx":
        from evaldesk.export.tables.workbook import report_workbook

        write_bytes(path, report_workbook(evaluation))
    else:
        from evaldesk.export.reports import html, pdf

        render = html.render if suffix == ".html" else pdf.render
        rendered = render(evaluation, with_appendix=with_appendix)
        write_bytes(path, rendered.data)
        return rendered.advice
    return []


def _write_figure(evaluation: Evaluation, name: str, path: Path, style: FigureStyle) -> list[Message]:
    progress.report(msg("Writing “{name}”…", name=path.name))
    suffix = path.suffix.lower()
    if suffix == ".csv":
        _write_points(evaluation, name, path, style)
        return []
    from evaldesk.export.figures.images import render

    rendered = render(name, evaluation, style, suffix.removeprefix("."))
    write_bytes(path, rendered.data)
    return rendered.advice


def _write_points(evaluation: Evaluation, name: str, path: Path, style: FigureStyle) -> None:
    if name in catalog.OF_TABLES:  # it has no points, and its numbers are the table of the same name
        _TABLES[name].write(evaluation, path)
        return
    from evaldesk.export.tables.points import points_of

    figure = catalog.figure_named(name, evaluation, Canvas(every_point=True, pins=style.pins))
    write_atomically(path, points_of(figure).write)


def _write_rows(evaluation: Evaluation, choice: RowChoice, path: Path) -> None:
    from evaldesk.export.tables.long_tables import write_listing

    every_row = choice == RowChoice()
    listed = listing(evaluation, choice, in_file_order=every_row)
    write_atomically(path, lambda temporary: write_listing(temporary, listed))


def table_text(name: str, evaluation: Evaluation, suffix: str) -> str:
    entry = catalog.TABLES[name]
    return _TABLE_WRITERS[suffix](entry.readable(evaluation) if suffix in _FOR_PEOPLE else entry.describe(evaluation))


def _write_result_table(entry: catalog.TableEntry, evaluation: Evaluation, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        from evaldesk.export.tables.workbook import tables_workbook

        write_bytes(path, tables_workbook([entry.describe(evaluation)]))
    else:
        _write_text(path, table_text(entry.name, evaluation, suffix))


def _write_every_threshold(evaluation: Evaluation, path: Path) -> None:
    from evaldesk.export.tables.points import every_threshold

    write_atomically(path, every_threshold(evaluation).write)


@dataclass(frozen=True)
class _TableOutput:
    """A table that can be asked for by name: which evaluations have it, and how it can be written."""

    scope: Scope[Any]
    suffixes: tuple[str, ...]
    write: Callable[[Evaluation, Path], None]


_TABLES = {
    name: _TableOutput(entry.describe.scope, TABLE_SUFFIXES, partial(_write_result_table, entry))
    for name, entry in catalog.TABLES.items()
}
_TABLES[EVERY_THRESHOLD] = _TableOutput(CURVES, ROW_SUFFIXES, _write_every_threshold)
