"""The report as a paginated PDF."""

import shlex
from functools import partial

from evaldesk.export.figures.fonts import Face
from evaldesk.export.figures.images import Rendered
from evaldesk.export.figures.layout import MARGIN, FigureLayout
from evaldesk.export.figures.painting import Painter
from evaldesk.export.figures.sheet import LEADING, Box, as_pdf, drawing, wrapped
from evaldesk.export.reports import parts
from evaldesk.export.reports.page_tables import draw_table
from evaldesk.export.reports.pages import AREA, BODY, SMALL, Pages
from evaldesk.export.wrapping import shortened, text_width
from evaldesk.present.figures.description import Text
from evaldesk.present.figures.palette import LIGHT
from evaldesk.present.report import Headline, Report
from evaldesk.present.tables.description import ResultTable
from evaldesk.workspace.evaluation import Evaluation

_TITLE = Face(17.0, bold=True)
_STRONG = BODY._replace(bold=True)
_CODE = Face(7.5, fixed_width=True)
_HEADLINE = Face(14.0, bold=True)
_GAP = 6.0
_HEADING_ROOM = 45.0


def render(report: Report, evaluation: Evaluation) -> Rendered:
    headings = parts.headings()
    with drawing() as fonts:
        pages = Pages(fonts)
        matrix, figures = parts.figure_layouts(report.figures, evaluation, fonts)
        _opening(pages, report, headings)
        for table in report.tables:
            if table.name == "matrix":
                _matrix(pages, matrix, table, evaluation, headings.counts)
            else:
                draw_table(pages, table, table.title)
        _figures(pages, headings.figures, figures)
        _closing(pages, report, headings)
        _footers(pages, report)
        return Rendered(as_pdf(pages.sheets, report.title), fonts.advice())


def _opening(pages: Pages, report: Report, headings: parts.Headings) -> None:
    pages.paragraph(headings.report, _STRONG, "accent", after=0.0)
    pages.paragraph(report.title, _TITLE, after=2.0)
    if report.basis:
        pages.paragraph(report.basis, _STRONG, "what_if")
    _headlines(pages, report.headlines)
    if report.summary:
        pages.heading(headings.summary)
    for paragraph in report.summary:
        pages.paragraph(paragraph)
    if report.warnings:
        pages.heading(headings.warnings)
    for warning in report.warnings:
        pages.panel(warning, "warning")


def _headlines(pages: Pages, headlines: list[Headline]) -> None:
    """The main metrics, as a row of cards."""
    fonts = pages.fonts
    sheet = pages.sheet
    muted = LIGHT["muted"]
    width = (AREA.width + _GAP) / len(headlines) - _GAP
    room = width - 2.5 * _GAP
    names = [wrapped(fonts, each.name, room, SMALL) for each in headlines]
    height = 2 * _GAP + max(map(len, names)) * LEADING * SMALL.size + 30

    def shrunk(text: str, face: Face) -> Face:
        return face._replace(size=face.size * room / max(room, fonts.width(text, face)))

    for index, (headline, name) in enumerate(zip(headlines, names, strict=True)):
        box = Box(AREA.left + index * (width + _GAP), pages.y + _GAP, width, height)
        left = box.left + 1.25 * _GAP
        sheet.fill(box, LIGHT["window"])
        sheet.lines(left, box.top + _GAP, name, SMALL, muted)
        sheet.text(left, box.bottom - _GAP - 20, headline.value, shrunk(headline.value, _HEADLINE), LIGHT["ink"])
        sheet.text(left, box.bottom - _GAP - 5, headline.interval, shrunk(headline.interval, SMALL), muted)
    pages.y += _GAP + height


def _figure_row(pages: Pages, row: list[FigureLayout]) -> None:
    height = max(layout.height for layout in row)
    pages.make_room(height)
    for index, layout in enumerate(row):
        # Moved by its own margin, so that its title lines up with the text.
        left = (AREA.right - layout.width if index else AREA.left) - MARGIN * layout.faces.size
        Painter(pages.sheet, layout, left=left, top=pages.y).paint()
    pages.y += height


def _matrix(
    pages: Pages, layout: FigureLayout, table: ResultTable, evaluation: Evaluation, counts_heading: str
) -> None:
    pages.heading(table.title, layout.height)
    _figure_row(pages, [layout])
    shows_counts = evaluation.view.shares == "counts" and any(isinstance(mark, Text) for mark in layout.figure.marks)
    if not shows_counts and len(evaluation.classes) <= parts.MOST_TABULATED:
        draw_table(pages, table, counts_heading)


def _figures(pages: Pages, heading: str, layouts: list[FigureLayout]) -> None:
    rows: list[list[FigureLayout]] = []
    for layout in layouts:
        if rows and len(rows[-1]) == 1 and not any(map(parts.is_wide, (layout, rows[-1][0]))):
            rows[-1].append(layout)
        else:
            rows.append([layout])
    pages.heading(heading, layouts[0].height)
    for row in rows:
        _figure_row(pages, row)
        pages.y += _GAP / 2


def _closing(pages: Pages, report: Report, headings: parts.Headings) -> None:
    if report.notes:
        pages.heading(headings.notes)
        pages.paragraph(report.notes)
    provenance = 27.0 * len(report.provenance) + 50
    # The methods stay with the last few lines, which would look lost on a page of their own.
    pages.heading(headings.methods, pages.height_of(report.methods) + _HEADING_ROOM + provenance)
    pages.paragraph(report.methods)
    pages.heading(headings.provenance, provenance)
    for label, value in report.provenance:
        pages.paragraph(label, SMALL, "muted", after=0.0)
        pages.paragraph(value, _CODE, after=4.0)
    per_line = int(AREA.width / pages.fonts.width("0", _CODE)) - 10
    pages.panel(continued(report.command, per_line), "window", _CODE)


def continued(command: str, most: int) -> str:
    """A command in lines that end in a backslash, so that it still runs when it is copied from the page."""
    lines = [""]
    for word in shlex.split(command):
        pieces = [word]
        if text_width(shlex.quote(word)) > most:
            size = most - 2 if word.isascii() and "'" not in word else most // 5
            pieces = [word[start : start + size] for start in range(0, len(word), size)]
        first, *others = map(shlex.quote, pieces)
        if text_width(lines[-1] + first) > most:
            lines.append("")
        lines[-1] += first
        lines += others  # with no space before them, so that the shell joins the pieces again
        lines[-1] += " "
    return "\\\n".join(lines).rstrip()


def _footers(pages: Pages, report: Report) -> None:
    """The basis is on every page, since a page may be passed on alone."""
    y = AREA.bottom + 26
    room = AREA.width - 50
    width = partial(pages.fonts.width, face=SMALL)
    title = shortened(report.title, room, width)
    basis = shortened(report.basis, room, width)
    for number, sheet in enumerate(pages.sheets, 1):
        sheet.text(AREA.left, y, title, SMALL, LIGHT["muted"])
        sheet.text(AREA.left, y + LEADING * SMALL.size, basis, SMALL, LIGHT["what_if"])
        sheet.text(AREA.right, y, f"{number} / {len(pages.sheets)}", SMALL, LIGHT["muted"], "right")
