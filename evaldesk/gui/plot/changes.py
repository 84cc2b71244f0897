"""Where a plot has to be repainted when some marks take the place of others."""

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import QRect
from PySide6.QtGui import QFont

from evaldesk.gui.plot.frame import Edges, PlotFrame
from evaldesk.gui.plot.marks import BLUR, GRIP_RADIUS, text_edges
from evaldesk.present.figures.description import Boxes, Mark, Points, Text, ThresholdLine

_EVERYWHERE = Edges(0, 0, 2**15, 2**15)


def area_changed(frame: PlotFrame, before: Sequence[Mark], after: Sequence[Mark], font: QFont) -> QRect:
    """One rectangle, since Qt paints many times faster within that than within several. It may be empty."""
    areas: list[Edges] = []
    for old, new in zip_longest(before, after):
        if old is new:
            continue
        if isinstance(old, Boxes) and isinstance(new, Boxes):
            areas += _between_boxes(frame, old, new)
        elif not (old and new and old.same_as(new)):
            areas += [area for mark in (old, new) if mark for area in _areas_of(frame, mark, font)]
    if not areas:
        return QRect()
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    left, top = int(min(lefts)) - BLUR, int(min(tops)) - BLUR
    return QRect(left, top, int(max(rights)) + BLUR + 1 - left, int(max(bottoms)) + BLUR + 1 - top)


def _between_boxes(frame: PlotFrame, old: Boxes, new: Boxes) -> list[Edges]:
    """The columns of those that only one of the marks has."""
    is_alike = (old.color, old.alpha) == (new.color, new.alpha)
    boxes = set(old.boxes) ^ set(new.boxes) if is_alike else {*old.boxes, *new.boxes}
    if not boxes:
        return []
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    return [Edges(frame.across(left), 0, frame.across(right), frame.edges.bottom)]


def _areas_of(frame: PlotFrame, mark: Mark, font: QFont) -> list[Edges]:
    match mark:
        case Text():
            return [text_edges(frame, mark, font)]
        case Points():
            half = mark.size / 2
            centres = zip(map(frame.across, mark.x.tolist()), map(frame.down, mark.y.tolist()), strict=True)
            return [Edges(x - half, y - half, x + half, y + half) for x, y in centres]
        case ThresholdLine():
            x = frame.across(mark.x)
            return [Edges(x - GRIP_RADIUS, 0, x + GRIP_RADIUS, frame.edges.bottom)]
    return [_EVERYWHERE]
