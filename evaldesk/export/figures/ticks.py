"""An axis's ticks. Names are wrapped, made smaller, turned, and at last thinned, but never cut short."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.axis import Axis as DrawnAxis
from matplotlib.axis import XAxis
from matplotlib.ticker import FixedLocator, MaxNLocator

from evaldesk.export.figures.fonts import Fonts, printable
from evaldesk.export.figures.settings import LEADING
from evaldesk.export.wrapping import words
from evaldesk.present.figures.description import Axis

_SHRINKS = (1.0, 0.9, 0.8, 0.7, 0.62)
_SHRINK_WHEN_THINNED = 0.8
_LEVEL_TRIES = ((1.0, 4), (0.85, 4), (0.7, 1))  # a shrink, and the most lines at it


class _Names(NamedTuple):
    texts: list[str]
    size: float
    every: int = 1  # one in so many is written
    turned: bool = False


def has_names(axis: Axis) -> bool:
    return bool(axis.ticks) and (axis.categories or axis.of_names)


def set_ticks(drawn: DrawnAxis, axis: Axis, fonts: Fonts, size: float, *, length: float, room: float) -> int:
    """For an axis of this length, whose names may reach `room` from it. Returns one in how many names is written."""
    is_level = isinstance(drawn, XAxis)
    if axis.ticks is None:
        most = int(length / size / (3 if is_level else 2))
        drawn.set_major_locator(MaxNLocator(max(2, min(7, most)), steps=[1, 2, 5, 10]))
        if not 1e-5 < max(map(abs, axis.range)) < 1e9:  # a power of ten in the corner is easily missed
            drawn.set_major_formatter("{x:.10g}")
        return 1
    low, high = sorted(axis.range)
    ticks = sorted((place, printable(text).replace("\n", " ")) for place, text in axis.ticks if low <= place <= high)
    places, texts = [place for place, _ in ticks], [text for _, text in ticks]
    look: dict[str, Any] = {}
    if has_names(axis):
        pitch = length * min((after - before for before, after in pairwise(places)), default=high - low) / (high - low)
        names = (is_level and _level(texts, fonts, size, pitch)) or _stacked(texts, fonts, size, pitch, room, is_level)
        places, texts = places[:: names.every], names.texts[:: names.every]
        look = {"fontsize": names.size, "linespacing": LEADING - 0.1}
        if names.turned:
            start = "left" if axis.categories else "right"
            look |= {"rotation": 90, "rotation_mode": "anchor", "ha": start, "va": "center"}
        elif is_level and axis.categories:
            look["va"] = "baseline"
    drawn.set_ticks(places, texts, **look)
    return names.every if has_names(axis) else 1


def most_lines(texts: list[str]) -> int:
    return max(text.count("\n") + 1 for text in texts)


def _level(texts: list[str], fonts: Fonts, size: float, pitch: float) -> _Names | None:
    """Side by side, if no word then has to be broken."""
    room = pitch - 0.5 * size
    longest_word = max(fonts.width(word.strip(), size) for text in texts for word in words(text))
    for shrink, allowed in _LEVEL_TRIES:
        if shrink * longest_word <= room:
            wrapped = [fonts.wrapped(text, room, shrink * size) for text in texts]
            if most_lines(wrapped) <= allowed:
                return _Names(wrapped, shrink * size)
    return None


def _stacked(texts: list[str], fonts: Fonts, size: float, pitch: float, room: float, turned: bool) -> _Names:
    """Across the axis, one beside the other."""

    def at(shrink: float) -> _Names:
        wrapped = [fonts.wrapped(text, room, shrink * size) for text in texts]
        lines = most_lines(wrapped)
        apart = 0.05 if lines == 1 else 0.5  # or the lines of two names would run together
        needed = (lines * (LEADING - 0.1) + apart) * shrink * size
        return _Names(wrapped, shrink * size, math.ceil(needed / pitch), turned)

    return next((names for names in map(at, _SHRINKS) if names.every == 1), None) or at(_SHRINK_WHEN_THINNED)


def thin_numbers(drawn: DrawnAxis, size: float) -> bool:
    """Once the axis has its length, leaves out numbers that touch their neighbours. Returns whether any did."""
    low, high = sorted(drawn.get_view_interval())
    labels = zip(drawn.get_ticklocs(), drawn.get_ticklabels(), strict=True)
    shown = [(place, label.get_text(), label.get_window_extent()) for place, label in labels if low <= place <= high]
    gap = 0.5 * size if isinstance(drawn, XAxis) else 0.0

    def touch(every: int) -> bool:
        return any(one.padded(gap, 0).overlaps(other) for (*_, one), (*_, other) in pairwise(shown[::every]))

    every = next(every for every in range(1, len(shown) + 2) if not touch(every))
    if every == 1:
        return False
    kept = shown[::every]
    if isinstance(drawn.get_major_locator(), FixedLocator):
        drawn.set_ticks([place for place, *_ in kept], [text for _, text, _ in kept])
    else:
        drawn.set_ticks([place for place, *_ in kept])
    return True
