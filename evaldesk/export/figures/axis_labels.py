"""The ticks of an axis, and how their labels are made to fit."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from matplotlib.ticker import MaxNLocator

from evaldesk.export.figures.fonts import Face, Fonts, printable
from evaldesk.export.figures.sheet import LEADING
from evaldesk.export.wrapping import shortened, words, wrap
from evaldesk.present.figures.description import Axis

_SMALLEST = 0.6  # of the usual size


@dataclass(frozen=True)
class TickLabels:
    ticks: list[tuple[float, list[str]]]  # each one's place, and its lines
    face: Face
    depth: float  # how far they reach from the axis
    upright: bool = True


def _round_numbers(low: float, high: float, most: int) -> list[tuple[float, str]]:
    values = [float(each) for each in MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)]
    power = math.floor(math.log10(values[1] - values[0]) + 1e-6)
    largest = math.floor(math.log10(max(map(abs, values))))
    form = f",.{max(0, -power)}f" if -7 < largest < 10 else f".{max(1, largest - power + 1)}g"
    return [(value, format(round(value, -power) + 0.0, form).replace("-", "−")) for value in values]


def _ticks(axis: Axis, most: float) -> list[tuple[float, str]]:
    low, high = sorted(axis.range)
    ticks = _round_numbers(low, high, max(2, min(8, int(most)))) if axis.ticks is None else axis.ticks
    slack = (high - low) * 1e-9
    return sorted((place, printable(text)) for place, text in ticks if low - slack <= place <= high + slack)


def _spacing(axis: Axis, ticks: list[tuple[float, str]], length: float) -> float:
    """The least distance between two ticks, on an axis of this length."""
    span = abs(axis.range[1] - axis.range[0]) or 1.0
    steps = (following - place for place, following in pairwise(place for place, _ in ticks))
    return length * min(steps, default=span) / span


def _fitted(fonts: Fonts, text: str, room: float, face: Face, most_lines: int) -> list[str]:
    width = partial(fonts.width, face=face)
    lines = wrap(text, room, width)
    return lines if len(lines) <= most_lines else [shortened(text, room, width)]


def _stacked(fonts: Fonts, ticks: list[tuple[float, str]], spacing: float, room: float, face: Face) -> TickLabels:
    """Labels that lie across the axis, one beside the other."""
    face = Face(min(face.size, max(_SMALLEST * face.size, 0.9 * spacing)))
    every = math.ceil(0.85 * face.size / spacing)
    most_lines = max(1, int(spacing / (LEADING * face.size)))
    fitted = [(place, _fitted(fonts, text, room, face, most_lines)) for place, text in ticks[::every]]
    depth = max((fonts.width(line, face) for _, lines in fitted for line in lines), default=0.0)
    return TickLabels(fitted, face, depth)


def side_labels(fonts: Fonts, axis: Axis, length: float, room: float, face: Face) -> TickLabels:
    """The labels of the y axis."""
    ticks = _ticks(axis, length / (2.6 * face.size))
    return _stacked(fonts, ticks, _spacing(axis, ticks, length), room, face)


def level_labels(fonts: Fonts, axis: Axis, length: float, room: float, face: Face) -> TickLabels:
    """The labels of the x axis. Where they do not fit side by side, numbers are thinned and names are turned."""
    ticks = _ticks(axis, length / (3.4 * face.size))
    spacing = _spacing(axis, ticks, length)
    if not axis.categories:
        widest = max((fonts.width(text, face) for _, text in ticks), default=0.0)
        every = math.ceil((widest + 0.3 * face.size) / spacing)
        return TickLabels([(place, [text]) for place, text in ticks[::every]], face, LEADING * face.size)
    if level := _level_names(fonts, ticks, spacing - 0.3 * face.size, face):
        return level
    return replace(_stacked(fonts, ticks, spacing, room, face), upright=False)


def _level_names(fonts: Fonts, ticks: list[tuple[float, str]], room: float, face: Face) -> TickLabels | None:
    """Names wrapped to the room that each has, in a smaller font if need be. None if they still do not fit."""
    for shrink, allowed_lines in ((1.0, 3), (0.85, 2), (0.7, 1)):
        smaller = Face(shrink * face.size)
        width = partial(fonts.width, face=smaller)
        level = [(place, wrap(text, room, width)) for place, text in ticks]
        most_lines = max((len(lines) for _, lines in level), default=0)
        all_words = (word.strip() for _, text in ticks for word in words(text))
        if most_lines <= allowed_lines and all(width(word) <= room for word in all_words):
            return TickLabels(level, smaller, most_lines * LEADING * smaller.size)
    return None
