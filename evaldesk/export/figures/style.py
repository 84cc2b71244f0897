"""How an exported figure is to look. Kept apart from the drawing, which is slow to import."""

import re
from dataclasses import dataclass

from evaldesk.errors import InputError
from evaldesk.messages import msg
from evaldesk.workspace.ranges import within

MM_PER_INCH = 25.4
POINTS_PER_MM = 72 / MM_PER_INCH
PRESET_WIDTHS = {"one-column": 89.0, "two-column": 183.0}  # in mm
MOST_PIXELS = 10**8


@dataclass(frozen=True)
class FigureStyle:
    """The size and look of a figure. What is None is chosen to suit the figure."""

    width: float | None = None  # in mm, as is the height
    height: float | None = None
    dpi: int = 300
    font_size: float = 9.0  # in points
    title: str | None = None  # empty for none
    grey: bool = False
    x_label: str | None = None  # likewise
    y_label: str | None = None
    pins: bool = True  # the pinned scenarios are marked

    def __post_init__(self) -> None:
        for side in (self.width, self.height):
            if side is not None:
                within("figure size (mm)", side, 30, 1200)
        within("dpi", self.dpi, 30, 2400)
        within("font size", self.font_size, 4, 40)


def parse_size(text: str | None) -> tuple[float | None, float | None]:
    """`one-column`, `two-column`, `120x80mm` or `5x3.5in`, as mm."""
    if not text:
        return None, None
    plain = str(text).lower().replace(" ", "").replace("×", "x")
    if plain in PRESET_WIDTHS:
        return PRESET_WIDTHS[plain], None
    if found := re.fullmatch(r"(\d+\.?\d*)x(\d+\.?\d*)(mm|in)", plain):
        width, height, unit = found.groups()
        mm_per_unit = MM_PER_INCH if unit == "in" else 1.0
        return float(width) * mm_per_unit, float(height) * mm_per_unit
    form = "one-column, two-column, 120x80mm, 5x3.5in"
    raise InputError(msg("“{text}” should have the form {form}.", text=text, form=form))
