"""What goes on the clipboard, from which each program takes the form that it likes."""

from typing import NamedTuple

from evaldesk.export.tables.as_html import html_document
from evaldesk.export.tables.as_text import pasted_cells
from evaldesk.present.tables.description import ResultTable


class Pasted(NamedTuple):
    text: str
    html: str = ""


def pasted_table(table: ResultTable, for_people: ResultTable | None = None) -> Pasted:
    return Pasted(pasted_cells(table), html_document(for_people or table))
