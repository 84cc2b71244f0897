"""The report as one HTML file that needs nothing else."""

import re

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from evaldesk.export.figures.fonts import Fonts
from evaldesk.export.figures.images import Rendered
from evaldesk.export.figures.layout import FigureLayout
from evaldesk.export.figures.painting import Painter
from evaldesk.export.figures.sheet import POINTS_PER_MM, Sheet, as_svg, drawing
from evaldesk.export.reports import parts
from evaldesk.export.tables.as_text import column_groups, used_columns
from evaldesk.messages import current_language
from evaldesk.present.figures.palette import DARK, LIGHT
from evaldesk.present.report import Report
from evaldesk.present.tables.description import ResultTable
from evaldesk.resource_files import resource
from evaldesk.workspace.evaluation import Evaluation

_MOST_COLUMNS = 7  # beside the first; more would be cut off in print


def _column_groups(table: ResultTable) -> list[list[int]]:
    columns = used_columns(table)
    return [columns] if table.name == "matrix" else column_groups(columns, _MOST_COLUMNS)


def _inline_svg(layout: FigureLayout, fonts: Fonts) -> Markup:
    """A figure as an `<svg>` element. Its ids start with its name, since ids must be unique on a page."""
    sheet = Sheet(layout.width, layout.height, fonts, any_text=True)
    Painter(sheet, layout).paint()
    body = as_svg(sheet).decode().partition("</metadata>")[2]
    reference = re.compile(r'( id="|url\(#|href="#)')
    body = re.sub(r"<[^>]+>", lambda tag: reference.sub(rf"\g<1>{layout.figure.name}-", tag[0]), body)
    share = layout.width / (parts.TEXT_WIDTH * POINTS_PER_MM)
    opening = Markup('<svg viewBox="0 0 {:.2f} {:.2f}" style="--share: {:.3f}" role="img" aria-label="{}">')
    return opening.format(layout.width, layout.height, share, layout.figure.title) + Markup(body)


def render(report: Report, evaluation: Evaluation) -> Rendered:
    with drawing() as fonts:
        matrix, others = parts.figure_layouts(report.figures, evaluation, fonts)
        matrix_svg = _inline_svg(matrix, fonts)
        figures = [(_inline_svg(layout, fonts), parts.is_wide(layout)) for layout in others]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.tests["numeric_in"] = lambda column, table: table.numeric(column)
    page = environment.from_string(resource("report.html").read_text(encoding="utf-8")).render(
        report=report,
        headings=parts.headings(),
        language=current_language(),
        light=LIGHT,
        dark=DARK,
        style=Markup(resource("report.css").read_text(encoding="utf-8")),
        matrix=matrix_svg,
        tabulated=len(evaluation.classes) <= parts.MOST_TABULATED,
        figures=figures,
        column_groups=_column_groups,
        value_and_aside=parts.value_and_aside,
    )
    return Rendered(page.encode(errors="replace"), [])
