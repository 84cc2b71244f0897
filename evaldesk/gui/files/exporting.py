"""Copying to the clipboard and writing files, off the UI thread."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from evaldesk.export import outputs
from evaldesk.export.figures.style import FigureStyle
from evaldesk.export.tables.as_text import pasted_cells
from evaldesk.export.tables.pasting import Pasted, pasted_table
from evaldesk.gui.desk.desk import Desk
from evaldesk.gui.dialogs.choosing_files import choose_folder
from evaldesk.gui.dialogs.figure_export import FigureDialog, KeptStyles, render_png
from evaldesk.gui.files.preferences import Preferences
from evaldesk.gui.widgets.asking import ask_where
from evaldesk.gui.widgets.banner import Banner
from evaldesk.gui.widgets.controls import entry
from evaldesk.gui.widgets.copying_table import put_on_clipboard
from evaldesk.messages import paragraph, tr
from evaldesk.present.catalog import OF_TABLES, TABLES
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice

_FORMAT_NAMES = {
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
        self._window = window
        self._desk = desk
        self._banner = banner
        self._preferences = preferences
        self._last_folder: Path | None = None
        self._styles = KeptStyles()

    # Files

    def report(self) -> None:
        if path := self._ask_where(tr("Export a report"), "report", outputs.REPORT_SUFFIXES):
            self._write(path, partial(outputs.write_report, self._desk.evaluation, path))

    def first_page(self) -> None:
        if path := self._ask_where(tr("Export the report's first page"), "summary", outputs.PAGE_SUFFIXES):
            self._write(path, partial(outputs.write_report, self._desk.evaluation, path, with_appendix=False))

    def table(self, name: str) -> None:
        suffixes = outputs.ROW_SUFFIXES if name == outputs.EVERY_THRESHOLD else outputs.TABLE_SUFFIXES
        if path := self._ask_where(tr("Export a table"), name, suffixes):
            self._write(path, partial(outputs.write_table, self._desk.evaluation, name, path))

    def rows(self, choice: RowChoice) -> None:
        if path := self._ask_where(tr("Export rows"), "rows", outputs.ROW_SUFFIXES):
            self._write(path, partial(outputs.write_rows, self._desk.evaluation, choice, path))

    def points(self, name: str) -> None:
        if path := self._ask_where(tr("Export a figure's points"), name, [".csv"]):
            self._write(path, partial(outputs.write_figure, self._desk.evaluation, name, path, self._styles.of(name)))

    def everything(self) -> None:
        if chosen := choose_folder(self._window, tr("Export every figure and table to a folder"), self._start_folder):
            folder = _unused_folder(chosen)
            self._write(folder, partial(outputs.write_all, self._desk.evaluation, folder, self._styles.shared))

    def figure(self, name: str) -> None:
        dialog = FigureDialog(self._window, self._desk, name, self._styles)
        dialog.save_wanted.connect(self._save_figure)
        dialog.copy_wanted.connect(self.copy_figure)
        dialog.open()

    def _save_figure(self, name: str, style: FigureStyle) -> None:
        if path := self._ask_where(tr("Export a figure"), name, outputs.FIGURE_SUFFIXES):
            self._write(path, partial(outputs.write_figure, self._desk.evaluation, name, path, style))

    @property
    def _start_folder(self) -> Path:
        return self._last_folder or self._preferences.folder

    def _ask_where(self, title: str, stem: str, suffixes: Iterable[str]) -> Path | None:
        formats = {suffix: _FORMAT_NAMES[suffix] for suffix in suffixes}
        first_suffix = next(iter(formats))
        path = ask_where(self._window, title, self._start_folder / f"{stem}{first_suffix}", formats)
        if path:
            self._last_folder = path.parent
        return path

    def _write(self, path: Path, work: Callable[[], Any]) -> None:
        def written(advice: list[object] | None) -> None:
            self._desk.noted.emit(tr("Exported to “{path}”.", path=path.name))
            if advice:
                self._banner.tell(paragraph([str(sentence) for sentence in advice]), "warning")

        self._desk.workers.write(work, written, self._desk.refused.emit)

    # The clipboard

    def _copy(self, make: Callable[[Evaluation], Pasted]) -> None:
        def copy(pasted: Pasted) -> None:
            put_on_clipboard(pasted)
            self._desk.noted.emit(tr("Copied."))

        self._desk.workers.run(partial(make, self._desk.evaluation), copy, self._desk.refused.emit)

    def copy_text(self, make: Callable[[Evaluation], str]) -> None:
        self._copy(lambda evaluation: Pasted(make(evaluation)))

    def copy_figure(self, name: str, style: FigureStyle | None = None) -> None:
        def copy(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._desk.noted.emit(tr("Copied."))

        work = partial(render_png, name, self._desk.evaluation, style or self._styles.of(name))
        self._desk.workers.run(work, copy, self._desk.refused.emit)

    def copy_table(self, name: str) -> None:
        table = TABLES[name]
        self._copy(lambda evaluation: pasted_table(table.describe(evaluation), table.readable(evaluation)))

    # Entries for the panes' menus

    def offer_figure(self, menu: QMenu, name: str) -> None:
        entry(menu, tr("Copy as an image"), partial(self.copy_figure, name))
        entry(menu, tr("Export the figure…"), partial(self.figure, name))
        if name not in OF_TABLES:
            entry(menu, tr("Export its points…"), partial(self.points, name))

    def offer_table(self, menu: QMenu, name: str) -> None:
        as_cells = partial(self.copy_text, lambda evaluation: pasted_cells(TABLES[name].describe(evaluation)))
        entry(menu, tr("Copy as a table"), partial(self.copy_table, name))
        entry(menu, tr("Copy as cells"), as_cells)
        for text, suffix in ((tr("Copy as Markdown"), ".md"), (tr("Copy as LaTeX"), ".tex")):
            entry(menu, text, partial(self.copy_text, partial(outputs.table_text, name, suffix=suffix)))
        entry(menu, tr("Export the table…"), partial(self.table, name))

    def offer_both(self, menu: QMenu, name: str) -> None:
        self.offer_figure(menu, name)
        menu.addSeparator()
        self.offer_table(menu, name)


def _unused_folder(chosen: Path) -> Path:
    """The chosen folder if it is empty, else a new one inside it, so that nothing of the user's is overwritten."""
    if not any(chosen.iterdir()):
        return chosen
    folder = chosen / "evaldesk-export"
    number = 1
    while folder.exists():
        number += 1
        folder = chosen / f"evaldesk-export-{number}"
    return folder
