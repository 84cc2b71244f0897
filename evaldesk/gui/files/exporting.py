"""Copying to the clipboard and writing files, off the UI thread."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from evaldesk.export import outputs
from evaldesk.export.figures.style import FigureStyle
from evaldesk.export.tables.as_text import delimited
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.dialogs.figure_export import FigureDialog, rendered
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.widgets.asking import ask_where
from evaldesk.gui.widgets.banner import Banner
from evaldesk.gui.widgets.controls import entry
from evaldesk.messages import paragraph, tr
from evaldesk.present.catalog import TABLES
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice

_KINDS = {
    ".html": "HTML",
    ".pdf": "PDF",
    ".xlsx": "Excel",
    ".csv": "CSV",
    ".json": "JSON",
    ".md": "Markdown",
    ".tex": "LaTeX",
    ".png": "PNG",
    ".svg": "SVG",
    ".parquet": "Parquet",
    ".txt": "Text",
    ".evaldesk": "evaldesk",
}


class Exporter:
    def __init__(self, window: QWidget, desk: Desk, banner: Banner, preferences: Preferences) -> None:
        self._window, self._desk, self._banner = window, desk, banner
        self._preferences = preferences
        self._folder: Path | None = None
        self.style = FigureStyle()

    def _run(self, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        self._desk.workers.run(work, done, self._desk.refused.emit)

    def _write(self, title: str, stem: str, suffixes: Iterable[str], write: Callable[[Evaluation, Path], Any]) -> None:
        kinds = {suffix: _KINDS[suffix] for suffix in suffixes}
        start = (self._folder or self._preferences.folder) / f"{stem}{next(iter(kinds))}"
        if path := ask_where(self._window, title, start, kinds):
            self._folder = path.parent
            self._write_to(path, partial(write, self._desk.evaluation, path))

    def _write_to(self, path: Path, work: Callable[[], Any]) -> None:
        self._desk.workers.write(work, partial(self._written, path), self._desk.refused.emit)

    def _written(self, path: Path, advice: list[object] | None) -> None:
        self._banner.noted.emit(tr("Exported to “{path}”.", path=path.name))
        if advice:
            self._banner.tell(paragraph(list(map(str, advice))), "warning")

    def report(self) -> None:
        self._write(tr("Export a report"), "report", outputs.REPORT_SUFFIXES, outputs.write_report)

    def table(self, name: str) -> None:
        suffixes = outputs.ROW_SUFFIXES if name == outputs.EVERY_THRESHOLD else outputs.TABLE_SUFFIXES
        self._write(
            tr("Export a table"), name, suffixes, lambda evaluation, path: outputs.write_table(evaluation, name, path)
        )

    def rows(self, choice: RowChoice) -> None:
        self._write(
            tr("Export rows"),
            "rows",
            outputs.ROW_SUFFIXES,
            lambda evaluation, path: outputs.write_rows(evaluation, choice, path),
        )

    def figure(self, name: str) -> None:
        dialog = FigureDialog(self._window, self._desk, name, self.style)
        dialog.wanted.connect(self._figure_wanted)
        dialog.open()

    def _figure_wanted(self, name: str, style: FigureStyle, to_file: bool) -> None:
        self.style = replace(style, title=None)  # a title belongs to one figure
        if to_file:
            self._write(
                tr("Export a figure"),
                name,
                outputs.FIGURE_SUFFIXES,
                lambda evaluation, path: outputs.write_figure(evaluation, name, path, style),
            )
        else:
            self.copy_figure(name, style)

    def points(self, name: str) -> None:
        self._write(
            tr("Export a figure's points"),
            name,
            [".csv"],
            lambda evaluation, path: outputs.write_figure(evaluation, name, path, self.style),
        )

    def everything(self) -> None:
        start = str(self._folder or self._preferences.folder)
        if chosen := QFileDialog.getExistingDirectory(
            self._window, tr("Export every figure and table to a folder"), start
        ):
            folder = unused_folder(Path(chosen))
            self._write_to(folder, partial(outputs.write_all, self._desk.evaluation, folder, self.style))

    def copy_text(self, make: Callable[[Evaluation], str]) -> None:
        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._banner.noted.emit(tr("Copied."))

        self._run(partial(make, self._desk.evaluation), done)

    def copy_figure(self, name: str, style: FigureStyle | None = None) -> None:
        def done(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._banner.noted.emit(tr("Copied."))

        self._run(partial(rendered, name, self._desk.evaluation, style or self.style), done)

    def copy_table(self, name: str, suffix: str = "") -> None:
        write = outputs.TABLE_WRITERS[suffix] if suffix else partial(delimited, separator="\t")
        self.copy_text(lambda evaluation: write(TABLES[name].describe(evaluation)))

    def offer_figure(self, menu: QMenu, name: str) -> None:
        entry(menu, tr("Copy as an image"), partial(self.copy_figure, name))
        entry(menu, tr("Export the figure…"), partial(self.figure, name))
        if name != "matrix":
            entry(menu, tr("Export its points…"), partial(self.points, name))

    def offer_table(self, menu: QMenu, name: str) -> None:
        entry(menu, tr("Copy as cells"), partial(self.copy_table, name))
        entry(menu, tr("Copy as Markdown"), partial(self.copy_table, name, ".md"))
        entry(menu, tr("Copy as LaTeX"), partial(self.copy_table, name, ".tex"))
        entry(menu, tr("Export the table…"), partial(self.table, name))

    def offer_both(self, menu: QMenu, name: str) -> None:
        self.offer_figure(menu, name)
        menu.addSeparator()
        self.offer_table(menu, name)


def unused_folder(chosen: Path) -> Path:
    """The chosen folder if it is empty, else a new one inside it, so that nothing of the user's is overwritten."""
    names = ("evaldesk-export", *(f"evaldesk-export-{number}" for number in range(2, 10_000)))
    return next(chosen / name for name in names if not (chosen / name).exists()) if any(chosen.iterdir()) else chosen
