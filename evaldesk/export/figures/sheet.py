"""A sheet to draw on, in points from its top left corner, and its conversion to PNG, SVG or PDF."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import matplotlib
import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Bbox, TransformedBbox
from numpy.typing import ArrayLike, NDArray

from evaldesk.export.figures.fonts import Face, Fonts, printable
from evaldesk.export.wrapping import wrap
from evaldesk.version import __version__

POINTS_PER_MM = 72 / 25.4
LEADING = 1.3  # from one line to the next, in font sizes

_CREATOR = f"evaldesk {__version__}"
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "evaldesk", "hatch.linewidth": 0.5, "text.hinting": "none"}
_lock = threading.RLock()


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


@contextmanager
def drawing() -> Iterator[Fonts]:
    """Gives one thread at a time matplotlib's default settings, with its remarks on fonts silenced.

    Its settings and fonts belong to the whole process, and the caller may have changed them.
    """
    loggers = [logging.getLogger(name) for name in ("matplotlib.font_manager", "fontTools")]
    with _lock, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        levels = [logger.level for logger in loggers]
        try:
            for logger in loggers:
                logger.setLevel(logging.ERROR)
            yield Fonts()
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)


class Sheet:
    """One page or picture. What is drawn later lies on top.

    With `any_text`, characters that no installed font has are kept, since an SVG's viewer has fonts of its own.
    """

    def __init__(self, width: float, height: float, fonts: Fonts, any_text: bool = False) -> None:
        self.fonts = fonts
        self._any_text = any_text
        self.figure = Figure((width / 72, height / 72), facecolor="white")
        self._axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0), autoscale_on=False)
        self._axes.set_axis_off()
        self._clip: Box | None = None

    @contextmanager
    def within(self, box: Box) -> Iterator[None]:
        self._clip = box
        try:
            yield
        finally:
            self._clip = None

    def _add(self, artist: Artist) -> None:
        artist.set_zorder(1)
        self._axes.add_artist(artist)
        if self._clip:
            artist.set_clip_box(TransformedBbox(Bbox.from_bounds(*self._clip), self._axes.transData))
        else:
            artist.set_clip_on(False)

    def text(
        self, x: float, y: float, text: str, face: Face, color: str, align: str = "left", upright: bool = True
    ) -> None:
        """One line, whose middle is at `y`; or at `x`, for one that reads upward."""
        text = printable(text)
        if not text.strip():
            return
        shown = text if self._any_text else self.fonts.drawable(text, face)
        drop = 0.35 * face.size
        place = (x, y + drop) if upright else (x + drop, y)
        look: dict[str, Any] = {"color": color, "ha": align, "rotation": 0 if upright else 90}
        font = self.fonts.properties(text, face)
        self._add(Text(*place, shown, fontproperties=font, rotation_mode="anchor", parse_math=False, **look))

    def lines(self, x: float, top: float, lines: Sequence[str], face: Face, color: str, align: str = "left") -> None:
        for index, line in enumerate(lines):
            self.text(x, top + (index + 0.5) * LEADING * face.size, line, face, color, align)

    def stroke(
        self, x: ArrayLike, y: ArrayLike, color: str, width: float, alpha: float = 1.0, dashes: Sequence[float] = ()
    ) -> None:
        """NaN leaves a gap."""
        style: Any = (0, tuple(dashes)) if dashes else "-"
        self._add(Line2D(x, y, color=color, linewidth=width, alpha=alpha, linestyle=style, solid_capstyle="butt"))

    def area(self, x: ArrayLike, y: ArrayLike, color: str, alpha: float) -> None:
        self._add(Polygon(np.column_stack((x, y)), facecolor=color, alpha=alpha, linewidth=0))

    def dots(self, x: ArrayLike, y: ArrayLike, size: float, color: str, hollow: bool, alpha: float = 1.0) -> None:
        fill = "white" if hollow else color
        edge = color if hollow else "white"
        rim = size / (6 if hollow else 10)
        self._add(Line2D(x, y, ls="none", marker="o", ms=size, mfc=fill, mec=edge, mew=rim, alpha=alpha))

    def fill(self, box: Box, color: str, alpha: float = 1.0) -> None:
        self.boxes(np.array([[box.left, box.top, box.right, box.bottom]]), color, alpha)

    def boxes(self, edges: NDArray[Any], color: str, alpha: float = 1.0, hatch: str | None = None) -> None:
        """A row for each box: left, top, right, bottom. They are one path, so no seam shows where they touch."""
        path = Path.make_compound_path_from_polys(_corners(edges))
        if hatch:  # it is drawn in the colour of the edge
            shape = PathCollection([path], facecolors=color, edgecolors="black", linewidths=0, alpha=alpha, hatch=hatch)
        else:
            shape = PathCollection([path], facecolors=color, edgecolors="none", alpha=alpha)
        self._add(shape)

    def cells(self, edges: NDArray[Any], colors: NDArray[np.uint8]) -> None:
        self._add(PolyCollection(list(_corners(edges)), facecolors=colors / 255, edgecolors="none"))

    def picture(self, box: Box, pixels: NDArray[np.uint8]) -> None:
        extent = (box.left, box.right, box.bottom, box.top)
        image = self._axes.imshow(pixels, extent=extent, interpolation="none", aspect="auto", zorder=1)
        if self._clip:
            image.set_clip_box(TransformedBbox(Bbox.from_bounds(*self._clip), self._axes.transData))


def _corners(edges: NDArray[Any]) -> NDArray[Any]:
    """The four corners of each box, each as x and y."""
    left, top, right, bottom = edges.T
    return np.column_stack((left, top, right, top, right, bottom, left, bottom)).reshape(-1, 4, 2)


def wrapped(fonts: Fonts, text: str, room: float, face: Face) -> list[str]:
    return wrap(text, room, partial(fonts.width, face=face))


def as_png(sheet: Sheet, dpi: int) -> bytes:
    # matplotlib would round the size down, and so lose a pixel.
    pixels = (sheet.figure.get_size_inches() * dpi).round() + 1e-3
    sheet.figure.set_size_inches(*pixels / dpi)
    file = io.BytesIO()
    sheet.figure.savefig(file, format="png", dpi=dpi, metadata={"Software": _CREATOR})
    return file.getvalue()


def as_svg(sheet: Sheet) -> bytes:
    file = io.BytesIO()
    sheet.figure.savefig(file, format="svg", metadata={"Creator": _CREATOR, "Date": None})
    return file.getvalue().replace(b"'DejaVu Sans'", b"'DejaVu Sans', sans-serif")


def as_pdf(sheets: Sequence[Sheet], title: str) -> bytes:
    # Publishers prefer type 42, but matplotlib would put a font with PostScript outlines in it, which is invalid.
    kind = 42 if sheets[0].fonts.all_truetype else 3
    file = io.BytesIO()
    about = {"Title": printable(title), "Creator": _CREATOR, "CreationDate": None}
    with matplotlib.rc_context({"pdf.fonttype": kind}), PdfPages(file, metadata=about) as pages:
        for sheet in sheets:
            pages.savefig(sheet.figure)
    return file.getvalue()
