"""The report as one HTML file that needs nothing else."""

import re

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from evaldesk.export.figures.images import Rendered
from evaldesk.export.figures.settings import drawing
from evaldesk.export.figures.style import POINTS_PER_MM
from evaldesk.export.reports.parts import TEXT_WIDTH, PageFigure, pages_of
from evaldesk.present.figures.palette import DARK, LIGHT
from evaldesk.resource_files import resource
from evaldesk.workspace.evaluation import Evaluation


def _inline_svg(figure: PageFigure, prefix: str) -> Markup:
    """A figure as an `<svg>` element. Its ids get a prefix, since ids must be unique on a page."""
    reference = re.compile(r'( id="|url\(#|href="#)')
    body = figure.svg.partition("</metadata>")[2]
    body = re.sub(r"<[^>]+>", lambda tag: reference.sub(rf"\g<1>{prefix}-{figure.name}-", tag[0]), body)
    share = figure.width / (TEXT_WIDTH * POINTS_PER_MM)
    opening = Markup('<svg viewBox="0 0 {:.2f} {:.2f}" style="--share: {:.3f}" role="img" aria-label="{}">')
    return opening.format(figure.width, figure.height, share, figure.title) + Markup(body)


def render(evaluation: Evaluation, *, with_appendix: bool = True) -> Rendered:
    with drawing() as fonts:
        pages = pages_of(evaluation, fonts, with_appendix=with_appendix)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string(resource("report.html").read_text(encoding="utf-8")).render(
        **vars(pages),
        light=LIGHT,
        dark=DARK,
        style=Markup(resource("report.css").read_text(encoding="utf-8")),
        inline=_inline_svg,
    )
    return Rendered(page.encode(errors="replace"), [])
