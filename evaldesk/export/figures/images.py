"""A figure as PNG, SVG or PDF."""

from dataclasses import dataclass

from evaldesk.errors import InputError
from evaldesk.export.figures.layout import lay_out
from evaldesk.export.figures.painting import Painter
from evaldesk.export.figures.sheet import Sheet, as_pdf, as_png, as_svg, drawing
from evaldesk.export.figures.style import MOST_PIXELS, FigureStyle
from evaldesk.messages import Message, msg
from evaldesk.workspace.evaluation import Evaluation


@dataclass(frozen=True)
class Rendered:
    data: bytes
    advice: list[Message]  # what the user should know about it


def render(name: str, evaluation: Evaluation, style: FigureStyle, form: str) -> Rendered:
    """`form` is png, svg or pdf. Any thread may call this."""
    with drawing() as fonts:
        layout = lay_out(name, evaluation, style, fonts)
        if form == "png" and layout.width * layout.height * (style.dpi / 72) ** 2 > MOST_PIXELS:
            raise InputError(msg("The picture would be too large. Lower its size or its resolution."))
        sheet = Sheet(layout.width, layout.height, fonts, any_text=form == "svg")
        Painter(sheet, layout, style.grey).paint()
        if form == "svg":
            return Rendered(as_svg(sheet), [])
        data = as_png(sheet, style.dpi) if form == "png" else as_pdf([sheet], layout.figure.title)
        return Rendered(data, fonts.advice())
