"""The Help dialog."""

import html
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from evaldesk.gui.dialogs.small import open_dialog
from evaldesk.gui.widgets.layouts import Item, down, framed, scrolling
from evaldesk.gui.widgets.side_pages import Page, SidePages
from evaldesk.gui.widgets.table_view import TableView
from evaldesk.gui.widgets.text import label
from evaldesk.gui.widgets.theme import GAP, MARGIN
from evaldesk.messages import tr
from evaldesk.present.tables.glossary import glossary
from evaldesk.present.text.help import Entry, definitions, gestures, quick_start

_HEIGHT = 440


def _page(*parts: Item, spacing: int) -> QWidget:
    return framed(down(scrolling(down(*parts, None, spacing=spacing))), "card", (MARGIN, MARGIN))


def _steps(entries: Sequence[Entry]) -> QWidget:
    steps = (down(label(heading, "title"), label(text, wrap=True), spacing=2) for heading, text in entries)
    return _page(*steps, spacing=MARGIN)


def _in_two_columns(entries: Sequence[Entry]) -> QWidget:
    line = '<tr><td style="white-space:nowrap; padding-right:16px"><b>{}</b></td><td>{}</td></tr>'
    lines = "".join(line.format(*map(html.escape, entry)) for entry in entries)
    table = label(f'<table cellspacing="5">{lines}</table>', wrap=True)
    table.setTextFormat(Qt.TextFormat.RichText)
    return _page(table, spacing=0)


def _terms() -> QWidget:
    parts: list[Item] = []
    for table in glossary():
        view = TableView(table.title, widest=500)
        view.present(table)
        view.setFixedHeight((len(table.rows) + 1) * view.verticalHeader().defaultSectionSize() + 8)
        parts += [label(table.title, "title"), view]
    return _page(*parts, spacing=GAP)


def show_help(parent: QWidget, page: str, shortcuts: Sequence[Entry]) -> None:
    pages = SidePages(
        {
            "start": Page(tr("Quick start"), lambda: _steps(quick_start())),
            "keys": Page(tr("Keys"), lambda: _in_two_columns([*gestures(), *shortcuts])),
            "definitions": Page(tr("Definitions"), lambda: _in_two_columns(definitions())),
            "terms": Page("English / 日本語", _terms),
        }
    )
    pages.turn_to(page)
    pages.setMinimumHeight(_HEIGHT)
    open_dialog(parent, tr("Help"), pages, width=900)
