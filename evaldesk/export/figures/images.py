"""A figure as PNG, SVG or PDF."""

import io
from dataclasses import dataclass
from typing import Any

from evaldesk.errors import InputError
from evaldesk.export.figures.drawing import Drawing, draw
from evaldesk.export.figures.fonts import Fonts
from evaldesk.export.figures.settings import drawing
from evaldesk.export.figures.style import MOST_PIXELS, FigureStyle
from evaldesk.export.typesetting import typeset
from evaldesk.messages import Message, msg
from evaldesk.version import __version__
from evaldesk.workspace.evaluation import Evaluation

_CREATOR = f"evaldesk {__version__}"


@dataclass(frozen=True)
class Rendered:
    data: bytes
    advice: list[Message]  # what the user should know about it


def render(name: str, evaluation: Evaluation, style: FigureStyle, form: str) -> Rendered:
    """`form` is png, svg or pdf. Any thread may call this."""
    with drawing() as fonts:
        drawn = draw(name, evaluation, style, fonts)
        if form == "svg":  # its viewer has fonts of its own
            return Rendered(as_svg(drawn).encode(), list(drawn.advice))
        data = _as_png(drawn, style.dpi) if form == "png" else _as_pdf(drawn, fonts)
        return Rendered(data, [*drawn.advice, *fonts.advice()])


def _as_png(drawn: Drawing, dpi: int) -> bytes:
    # matplotlib would round the size down, and so lose a pixel.
    pixels = (drawn.figure.get_size_inches() * dpi).round() + 1e-3
    if pixels.prod() > MOST_PIXELS:
        raise InputError(msg("The picture would be too large. Lower its size or its resolution."))
    drawn.figure.set_size_inches(*pixels / dpi)
    return _saved(drawn, format="png", dpi=dpi, metadata={"Software": _CREATOR})


def as_svg(drawn: Drawing) -> str:
    return _saved(drawn, format="svg", metadata={"Creator": _CREATOR, "Date": None}).decode()


def _as_pdf(drawn: Drawing, fonts: Fonts) -> bytes:
    """matplotlib can embed the usual Japanese fonts only as Type 3, which publishers refuse."""
    width, height = drawn.size
    svg = as_svg(drawn)
    data = {"title": drawn.description.title, "svg": svg, "width": width, "height": height}
    return typeset("figure.typ", data, fonts.families(svg))


def _saved(drawn: Drawing, **how: Any) -> bytes:
    drawn.figure.set_layout_engine(None)  # all has its place, which another pass could only move
    file = io.BytesIO()
    drawn.figure.savefig(file, **how)
    return file.getvalue()
