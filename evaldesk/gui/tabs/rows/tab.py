"""The Rows tab."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.tabs.rows.view import RowsView
from evaldesk.gui.widgets.controls import TextField, button, entry, menu_button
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
        self.view = RowsView(self.desk)
        self._heading = ShortLabel()
        self._show_all = button(tr("Show all rows"), partial(self.desk.choose_rows, RowChoice()), "link")
        self.search = TextField(tr("Search"), self._search, width=160, hint=tr("Search"))
        export = menu_button(tr("Copy or export"), self._offer, icon="export")
        top = across(self._heading, self._show_all, None, self.search, export)
        body = self.replaceable(down(self.view))
        self.setLayout(down(top, body, grow=body))

    def _search(self, text: str) -> None:
        self.desk.choose_rows(replace(self.desk.rows, search=text.strip()))

    def _offer(self, menu: QMenu) -> None:
        has_rows = self.desk.evaluation.has_rows
        export_listed = partial(self._exporter.rows, self.desk.rows)
        export_all = partial(self._exporter.rows, RowChoice())
        entry(menu, tr("Copy as cells"), self.view.copy, enabled=has_rows)
        entry(menu, tr("Export these rows…"), export_listed, enabled=has_rows)
        entry(menu, tr("Export all rows with their predictions…"), export_all, enabled=has_rows)

    def draw(self, evaluation: Evaluation) -> None:
        self.view.setEnabled(not self.desk.dragging)
        if self.desk.dragging:  # the list follows once the hand lets go
            return
        choice = self.desk.rows
        self.search.present(choice.search)
        self._show_all.setVisible(choice != RowChoice())
        self._heading.setText("")  # it stays empty if the listing has to be waited for, or is refused
        found = listing(evaluation, choice)
        self.view.present(found)
        count = counted("{n:,} row", "{n:,} rows", len(found.rows))
        self._heading.setText(f"{rows_heading(evaluation, choice)} · {count}")
