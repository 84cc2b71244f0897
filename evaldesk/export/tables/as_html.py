"""A table as HTML, for a word processor, a spreadsheet or a notebook.

A word processor takes each cell's text. A spreadsheet takes the number that the cell carries, and keeps other text
from being read as a date or a formula. Excel, LibreOffice and Google Sheets each have their own attributes for that.
"""

import json
from html import escape

from evaldesk.export.tables.as_text import as_shown, one_line, used_columns
from evaldesk.export.tables.formulas import defused
from evaldesk.present.tables.description import Cell, ResultTable

_RULE = "1px solid #000"
_LIBREOFFICE_TEXT = "1033;0;@"  # under any other format, Writer would put the number in place of the text
_OPENING = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'


def html_table(table: ResultTable, *, for_pasting: bool = False) -> str:
    """With its basis and its notes under it. Unless it is `for_pasting`, the page around it gives it its look."""
    columns = used_columns(table)
    sides = ["right" if table.numeric(column) else "left" for column in columns]
    lines = [[Cell(name) for name in table.header], *table.rows]
    rules = {0: f";border-top:{_RULE};border-bottom:{_RULE}", len(lines) - 1: f";border-bottom:{_RULE}"}
    rows = []
    for place, line in enumerate(lines):
        tag = "td" if place else "th"
        cells = (
            _pasted(tag, line[column], f"text-align:{side};padding:2pt 6pt{rules.get(place, '')}")
            if for_pasting
            else f'<{tag} style="text-align:{side}">{escape(one_line(line[column].text))}</{tag}>'
            for column, side in zip(columns, sides, strict=True)
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    notes = filter(None, (table.basis, *table.notes))
    under = "".join(f"<p><small>{escape(str(defused(note)))}</small></p>" for note in notes)
    body = f"<thead>{rows[0]}</thead><tbody>{''.join(rows[1:])}</tbody>"
    return f'<table cellpadding="4" style="border-collapse:collapse">{body}</table>{under}'


def html_document(table: ResultTable) -> str:
    return f"{_OPENING}{html_table(table, for_pasting=True)}</body></html>\n"


def _pasted(tag: str, cell: Cell, style: str) -> str:
    text, number = one_line(cell.text), as_shown(cell).number
    if number is None:
        form, value, carried = "@", {"1": 2, "2": text}, ""
    else:
        form, value, carried = _number_format(cell), {"1": 3, "3": number}, f' x:num="{number}" sdval="{number}"'
    style += ";mso-number-format:" + repr(form).replace("@", r"\@")
    carried += f' sdnum="{_LIBREOFFICE_TEXT}" data-sheets-value="{escape(json.dumps(value))}"'
    return f'<{tag} style="{style}"{carried}>{escape(text)}</{tag}>'


def _number_format(cell: Cell) -> str:
    """A spreadsheet's, that shows as many digits as the text does."""
    places = cell.places
    if places is None:
        return "General"
    is_percent = "%" in cell.parts[0]
    return f"#,##0.{'0' * (places - 2 * is_percent)}".rstrip(".") + "%" * is_percent
