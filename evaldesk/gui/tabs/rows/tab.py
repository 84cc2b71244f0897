"""The Rows tab."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.rows.gallery import Gallery
from evaldesk.gui.tabs.rows.model import RowsModel
from evaldesk.gui.tabs.rows.view import RowsView
from evaldesk.gui.widgets.controls import TextField, button, checkbox, entry, menu_button
from evaldesk.gui.widgets.layouts import across, down
from evaldesk.gui.widgets.text import ShortLabel
from evaldesk.messages import counted, tr
from evaldesk.present.text.names import rows_heading
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.rows import RowChoice, listing


class RowsTab(Pane):
    def __init__(self, services: Services) -> None:
        super().__init__(services.desk)
        self._exporter = services.exporter
        self._model = RowsModel(self)
        self.view = RowsView(self.desk, self._model)
        self.gallery = Gallery(self.desk, self._model)
        self.gallery.hide()
        self._as_pictures = checkbox(tr("Pictures"), lambda _: self.refresh())
        self._as_pictures.setChecked(True)
        self._as_pictures.hide()
        self._every_column = checkbox(tr("All columns"), lambda _: self.refresh())
        self._heading = ShortLabel()
        self._show_all = button(tr("Show all rows"), partial(self.desk.choose_rows, RowChoice()), "link")
        self.search = TextField(tr("Search"), self._search, width=130, hint=tr("Search"))
        export = menu_button(tr("Copy or export"), self._offer, icon="export")
        top = across(self._heading, self._show_all, None, self._every_column, self._as_pictures, self.search, export)
        body = self.replaceable(down(self.view, self.gallery))
        self.setLayout(down(top, body, grow=body))

    def _search(self, text: str) -> None:
        self.desk.choose_rows(replace(self.desk.rows, search=text.strip()))

    def _offer(self, menu: QMenu) -> None:
        export_listed = partial(self._exporter.rows, self.desk.rows)
        export_all = partial(self._exporter.rows, RowChoice())
        entry(menu, tr("Copy as cells"), self.view.copy)
        entry(menu, tr("Export these rows…"), export_listed)
        entry(menu, tr("Export all rows with their predictions…"), export_all)

    def draw(self, evaluation: Evaluation) -> None:
        self.view.setEnabled(not self.desk.dragging)
        self.gallery.setEnabled(not self.desk.dragging)
        if self.desk.dragging:  # the list follows once the hand lets go
            return
        choice = self.desk.rows
        self.search.present(choice.search)
        self._show_all.setVisible(choice != RowChoice())
        self._heading.setText("")  # it stays empty if the listing has to be waited for, or is refused
        found = listing(evaluation, choice)
        self._model.present(evaluation, found, every_column=self._every_column.isChecked())
        as_pictures = found.pictures is not None and self._as_pictures.isChecked()
        self._as_pictures.setVisible(found.pictures is not None)
        self._every_column.setVisible(not as_pictures)
        self.view.setVisible(not as_pictures)
        self.gallery.setVisible(as_pictures)
        (self.gallery if as_pictures else self.view).draw()
        count = str(counted("{n:,} row", "{n:,} rows", len(found.rows)))
        if evaluation.what_if:
            count = tr("{rows} before the what-if", rows=count)
        self._heading.setText(f"{rows_heading(evaluation, choice)} · {count}")
