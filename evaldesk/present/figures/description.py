"""The vocabulary of figures. pyqtgraph draws a description live, and matplotlib draws it for export.

Colours are roles in a palette. A mark keeps its id from one frame to the next, so only what changed is repainted.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from evaldesk.core.arrays import Amounts, Floats
from evaldesk.core.data.zones import Zones
from evaldesk.present.figures.palette import SERIES
from evaldesk.present.text.names import short
from evaldesk.workspace.edits.general import Edit

Range = tuple[float, float]

_LEGEND_ORDER = (*SERIES, *Zones._fields)


@dataclass(frozen=True)
class Canvas:
    """What a description needs to know of where it will be drawn."""

    width: int = 800  # in pixels, where a digit is about 8 wide
    density: float = 1.0  # device pixels to each of those
    every_point: bool = False  # for export as data: no thinning
    focus: str | None = None  # the metric or cell that is being explained
    selected: Range | None = None  # the scores whose rows are listed
    height: int | None = None  # where it is known beforehand
    grey: bool = False  # colours cannot be told apart
    for_print: bool = False  # there is no pointer to ask what was left out, and whoever draws finds room for names
    crowded: bool = False  # words on the plot would collide, so they go to the legend and the caption
    pins: bool = True  # the scenarios are marked

    def fitted(self, name: str, most: int) -> str:
        """A name is shortened only on screen."""
        return name if self.for_print or self.every_point else short(name, most)

    def named_every(self, count: int, pixels_each: int, length: int) -> int:
        """Of so many names along a length, one in how many has room."""
        return 1 if self.for_print else math.ceil(count * pixels_each / length)


@dataclass(frozen=True)
class Axis:
    label: str
    range: Range  # reversed for an axis that runs downward
    ticks: tuple[tuple[float, str], ...] | None = None  # None: chosen by whoever draws
    categories: bool = False  # the ticks are names, and there is no line
    of_names: bool = False  # the ticks are names, along a line
    middle: float = 0.5  # where its label stands, as a share of its range


@dataclass(frozen=True, eq=False)
class Mark:
    id: str
    color: str = field(default="ink", kw_only=True)
    alpha: float = field(default=1.0, kw_only=True)
    label: str | None = field(default=None, kw_only=True)  # in the legend

    def same_as(self, other: "Mark") -> bool:
        if self is other or type(self) is not type(other):
            return self is other
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return all(a is b or (np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b) for a, b in pairs)


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Bars, and shaded regions."""

    boxes: Sequence[Box]
    counts: Amounts | None = None  # for export as data

    @property
    def left(self) -> Floats:
        return floats(*(box.left for box in self.boxes))

    @property
    def right(self) -> Floats:
        return floats(*(box.right for box in self.boxes))

    @property
    def bottom(self) -> Floats:
        return floats(*(box.bottom for box in self.boxes))

    @property
    def top(self) -> Floats:
        return floats(*(box.top for box in self.boxes))


@dataclass(frozen=True, eq=False)
class Veils(Boxes):
    """Boxes of one height that go from clear to opaque, so that what lies under them fades out."""

    upward: bool = True


@dataclass(frozen=True, eq=False)
class Line(Mark):
    x: Floats
    y: Floats
    guide: bool = False  # a thin, dashed line of reference
    thresholds: Floats | None = None  # of each point


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two lines."""

    x: Floats
    low: Floats
    high: Floats

    @property
    def outline(self) -> tuple[Floats, Floats]:
        return np.concatenate([self.x, self.x[::-1]]), np.concatenate([self.low, self.high[::-1]])


@dataclass(frozen=True, eq=False)
class Whiskers(Mark):
    """Separate segments, each from (x, y) to (x_end, y_end)."""

    x: Floats
    y: Floats
    x_end: Floats
    y_end: Floats


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: Floats
    y: Floats
    hollow: bool = False
    size: float = 10.0
    shape: int = 0  # in print, each number is another marker; 0 is a dot


@dataclass(frozen=True, eq=False)
class Text(Mark):
    x: float
    y: float
    text: str
    anchor: Range = (0.5, 0.5)  # the point of the text that is at (x, y): (0, 0) is its top left
    bold: bool = False
    scale: float = 1.0


@dataclass(frozen=True, eq=False)
class ThresholdLine(Mark):
    """The threshold, or with the id `review` the second line."""

    x: float
    grip: bool = False  # on screen, a knob invites the hand


@dataclass(frozen=True, eq=False)
class HeatMap(Mark):
    """Covers `span` classes each way, centred on whole numbers. Shades run up to 1, or down to −1 for errors."""

    shades: Floats
    span: int
    colors: tuple[str, str] = ("fp", "tp")  # of −1 and of 1


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    caption: str = ""
    basis: str = ""  # how it departs from the plain data
    legend: str = "lower right"
    square: bool = False
    # Its marks for an evaluation that differs only in where the lines stand. It holds no rows, as a plot keeps it.
    follow: Callable[[Any], tuple[Mark, ...]] | None = None
    # Handles. Each takes a place, and the size of a pixel there.
    threshold_at: Callable[[float, float, Range], float] | None = None
    edit_at: Callable[[float, float], Edit] | None = None
    to_score: Callable[[float], float] | None = None  # where x is a score, maybe transformed
    group_at: Callable[[float, float], int] | None = None  # its place among the groups, or the labels
    text_at: Callable[[float, float], str] | None = None  # what the pointer is on

    @property
    def legend_marks(self) -> list[Mark]:
        """The series come first and in their order, though the first is drawn last, to lie on top."""
        labelled = (mark for mark in self.marks if mark.label)
        return sorted(labelled, key=lambda mark: (*_LEGEND_ORDER, mark.color).index(mark.color))


def floats(*values: float) -> Floats:
    return np.array(values, dtype=np.float64)


def padded(limits: Range, share: float = 0.03) -> Range:
    margin = (limits[1] - limits[0]) * share
    return limits[0] - margin, limits[1] + margin
