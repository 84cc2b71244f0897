"""A table from the catalog, with its notes and a button to export it."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QWidget

from evaldesk.gui.panes.pane import Pane
from evaldesk.gui.panes.services import Services
from evaldesk.gui.widgets.controls import menu_button
from evaldesk.gui.widgets.layouts import Item, across, down, framed, in_shares
from evaldesk.gui.widgets.table_view import TableView
from evaldesk.gui.widgets.text import label, set_wrapped_text, tip
from evaldesk.messages import paragraph, tr
from evaldesk.present.catalog import TABLES
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace.evaluation import Evaluation


class TablePane(Pane):
    """`tools` stand above the table. Its first notes stand under it, and the rest are in their tooltip."""

    def __init__(
        self,
        services: Services,
        name: str,
        *tools: Item,
        chosen: Callable[[int, int], object] | None = None,
        notes_shown: int = 1,
        view: TableView | None = None,
        beside: QWidget | None = None,
    ) -> None:
        super().__init__(services.desk)
        self._name = name
        self._notes_shown = notes_shown
        self.view = view or TableView(str(TABLES[name].title), chosen)
        self.view.setObjectName(f"{name}_table")
        self._notes = label(role="muted", wrap=True)
        self._exporter = services.exporter
        export = menu_button(tr("Copy or export"), self.offer_export, icon="export")
        footer = across(self._notes, grow=self._notes)
        table = down(self.view, footer, grow=self.view)
        body = self.replaceable(in_shares((framed(table), 3), (beside, 2)) if beside else table)
        if tools:
            self.setLayout(down(across(*tools, None, export), body, grow=body))
        else:
            footer.addWidget(export)
            self.setLayout(body)

    def offer_export(self, menu: QMenu) -> None:
        self._exporter.offer_table(menu, self._name)

    def table(self, evaluation: Evaluation) -> ResultTable:
        return TABLES[self._name].describe(evaluation)

    def draw(self, evaluation: Evaluation) -> None:
        table = self.table(evaluation)
        self.view.present(table, dragging=self.desk.dragging)
        set_wrapped_text(self._notes, paragraph(list(table.notes[: self._notes_shown])), hold_size=self.desk.dragging)
        self._notes.setHidden(not self._notes_shown)
        self._notes.setToolTip(tip("\n".join(table.notes[self._notes_shown :])))
