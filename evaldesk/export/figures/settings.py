"""matplotlib's settings for print. They belong to the whole process, and the caller may have changed them."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style

from evaldesk.export.figures.fonts import Fonts
from evaldesk.present.figures.palette import Palette

SMALL = 0.89  # ticks, legends and captions, as a share of the font size
TITLE = 1.12
LEADING = 1.25  # from one line to the next, in font sizes

_ALWAYS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "evaldesk",
    "font.sans-serif": ["DejaVu Sans"],
    "text.hinting": "no_hinting",
    "text.parse_math": False,  # or a class called $5_a$ would be a formula
    "hatch.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titleweight": "bold",
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-7, 10),
    "legend.fancybox": False,
    "legend.framealpha": 1.0,
    "legend.edgecolor": "none",
    "legend.borderpad": 0.25,
    "legend.borderaxespad": 0.3,
    "legend.labelspacing": 0.3,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "lines.solid_capstyle": "butt",
}
_lock = threading.RLock()


@contextmanager
def drawing() -> Iterator[Fonts]:
    """Gives one thread at a time those settings, with matplotlib's remarks on fonts silenced."""
    logger = logging.getLogger("matplotlib.font_manager")
    with _lock, matplotlib.style.context(["default", _ALWAYS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        level = logger.level
        logger.setLevel(logging.ERROR)
        try:
            yield Fonts()
        finally:
            logger.setLevel(level)


def look(size: float, families: list[str], colors: Palette) -> dict[Any, Any]:
    """Lines and gaps grow with the text."""
    pen = size / 9
    ticks = {"labelsize": SMALL * size, "color": colors["muted"], "labelcolor": colors["ink"]}
    ticks |= {"major.width": 0.6 * pen, "major.size": 2.5 * pen, "major.pad": 2.5 * pen}
    return {
        "font.size": size,
        "font.family": [*families, "sans-serif"],
        "text.color": colors["ink"],
        "axes.labelcolor": colors["ink"],
        "axes.edgecolor": colors["muted"],
        "axes.linewidth": 0.6 * pen,
        "axes.labelpad": 3.5 * pen,
        "axes.titlesize": TITLE * size,
        "axes.titlepad": 6 * pen,
        "legend.fontsize": SMALL * size,
        "figure.constrained_layout.w_pad": 4 * pen / 72,
        "figure.constrained_layout.h_pad": 4 * pen / 72,
        **{f"{axis}tick.{name}": value for axis in "xy" for name, value in ticks.items()},
    }
