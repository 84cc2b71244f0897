"""What is written on a histogram."""

from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Amounts
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Zones
from evaldesk.core.thresholds.binning import Bins
from evaldesk.messages import tr
from evaldesk.present.figures.description import Canvas, Line, Mark, Points, Range, Text, floats
from evaldesk.present.figures.histogram.scale import BarScale, headroom
from evaldesk.present.scopes import MANY_CLASS_SCORES, TWO_CLASS_SCORES
from evaldesk.present.serving import serves, variant_for
from evaldesk.present.text import numbers
from evaldesk.present.text.names import class_names
from evaldesk.workspace.evaluation import ManyClassScores, Scored, TwoClassScores

_OVERFLOW_WIDTH = 130  # pixels
_CELLS_OF_CLASSES = (Zones._fields[:3], Zones._fields[3:])
_WORTH_TELLING = 0.1  # of a cell's mistakes


@dataclass(frozen=True)
class HistogramWords:
    """A pair names what is above the axis, and what is below."""

    title: str
    score: str
    sides: tuple[str, ...]
    short_sides: tuple[str, ...]  # before a cell's name, where the sides are overlaid
    cells: dict[str, str]  # what each is called


def histogram_words(evaluation: Scored, canvas: Canvas) -> HistogramWords:
    return variant_for(evaluation, _of_two_classes, _of_many_classes)(evaluation, canvas)


@serves(TWO_CLASS_SCORES)
def _of_two_classes(evaluation: TwoClassScores, canvas: Canvas) -> HistogramWords:
    column = evaluation.score.name
    names = class_names(evaluation)
    return HistogramWords(
        title=tr("Scores"),
        score=tr("Score")
        if column.lower() in ("", "score")
        else tr("Score ({column})", column=canvas.fitted(column, 40)),
        sides=tuple(tr("Actually {label}", label=canvas.fitted(name, canvas.width // 24)) for name in names),
        short_sides=tuple(canvas.fitted(name, 14) for name in names),
        cells={cell: cell.upper() for cell in Zones._fields},
    )


@serves(MANY_CLASS_SCORES)
def _of_many_classes(_: ManyClassScores, canvas: Canvas) -> HistogramWords:
    return HistogramWords(
        title=tr("Top scores"),
        score=tr("Top score"),
        sides=(tr("Right answers"), tr("Wrong answers")),
        short_sides=(tr("right"), tr("wrong")),
        cells=Cells(tr("answered"), tr("set aside"), tr("answered"), tr("set aside"))._asdict(),
    )


@dataclass(frozen=True)
class HistogramLabels:
    words: HistogramWords
    canvas: Canvas
    x: Range
    y: Range
    lines: list[float]  # where the threshold is drawn, and the second line if there is one
    overlaid: bool

    @property
    def _pixel(self) -> float:
        return (self.x[1] - self.x[0]) / self.canvas.width

    def of_sides(self, scale: BarScale, bins: Bins, beyond: float) -> list[Text]:
        """Each side's name, and how tall its bars are if they run off. `beyond` counts the rows past the axis."""
        bottom, top = self.y
        room = headroom(self.canvas) * (top - bottom)
        if self.overlaid:
            return self._overflow("above", "▲", np.maximum(bins.positives, bins.negatives), scale, top - 1.3 * room)
        above, below = (
            tr("{label} · magnified ×{factor}", label=side, factor=numbers.count(factor)) if factor > 1 else side
            for side, factor in zip(self.words.sides, scale.factors, strict=True)
        )
        if beyond:
            below += " · " + tr("The end bars hold {count} beyond the axis", count=scale.written(beyond))
        upper = top - 0.74 * room
        lower = bottom + 0.74 * room
        return [
            self._name("above", above, bins.positives, upper),
            self._name("below", below, bins.negatives, lower),
            *self._overflow("above", "▲", bins.positives, scale, upper),
            *self._overflow("below", "▼", bins.negatives, scale, lower),
        ]

    def _name(self, name: str, text: str, counts: Amounts, y: float) -> Text:
        """At the end that is away from the tallest bar. If a line would run through it there, just past that line."""
        left, right = self.x
        margin = 8 * self._pixel
        length = (_width(text) * 7.5 + 16) * self._pixel
        for_overflow = _OVERFLOW_WIDTH * self._pixel
        if _peaks_on_left(counts):
            end = right
            for line in sorted(self.lines, reverse=True):
                end = line if max(end - length, left + for_overflow + length) < line <= end else end
            return Text(name, end - margin, y, text, (1.0, 0.5), color="muted")
        start = left
        for line in sorted(self.lines):
            start = line if start <= line < min(start + length, right - for_overflow - length) else start
        return Text(name, start + margin, y, text, (0.0, 0.5), color="muted")

    def _overflow(self, side: str, arrow: str, counts: Amounts, scale: BarScale, y: float) -> list[Text]:
        """How tall the tallest bar is, beside it."""
        if counts.max() <= scale.ceiling:
            return []
        text = tr("{arrow} up to {count}", arrow=arrow, count=scale.written(counts.max().item()))
        left, right = self.x
        margin = 8 * self._pixel
        x, anchor = (left + margin, 0.0) if _peaks_on_left(counts) else (right - margin, 1.0)
        return [Text(f"tallest_{side}", x, y, text, (anchor, 0.5), color="muted")]

    def count_texts(self, counts: dict[str, float], scale: BarScale, out_of_sight: dict[str, float]) -> dict[str, str]:
        texts = {cell: self._count_text(cell, scale.written(count)) for cell, count in counts.items()}
        for cell, share in out_of_sight.items():
            if share >= _WORTH_TELLING:  # or the area of the mistakes would flatter
                texts[cell] = tr("{count} ({share} not drawn)", count=texts[cell], share=numbers.percent(share, 0))
        return texts

    def of_counts(self, texts: dict[str, str], flagged_on_left: bool) -> list[Mark]:
        """Each cell's count, beside the lines. One that has no room on its own side points to it from the other."""
        found: list[Mark] = []
        for (flagged, reviewed, passed), y in zip(_CELLS_OF_CLASSES, self._count_levels(), strict=True):
            left, right = (flagged, passed) if flagged_on_left else (passed, flagged)
            between = texts.get(reviewed, "")
            start, end, left_text, right_text = self._placed(texts[left], between, texts[right])
            if between and not min(self.lines) <= (start + end) / 2 <= max(self.lines):
                between = f"{between} →" if (start + end) / 2 < min(self.lines) else f"← {between}"
                start, end, left_text, right_text = self._placed(texts[left], between, texts[right])
            places = [(left, left_text, start - 8 * self._pixel, 1.0), (right, right_text, end + 8 * self._pixel, 0.0)]
            if between:
                places.append((reviewed, between, (start + end) / 2, 0.5))
            for cell, text, x, anchor in places:
                found.append(Text(f"count_{cell}", x, y, text, (anchor, 0.5), bold=True, color=f"{cell}_text"))
        return found

    def _placed(self, left_text: str, between: str, right_text: str) -> tuple[float, float, str, str]:
        """Where the left count ends and the right one starts, and what they then say."""

        def room(text: str) -> float:
            return (_width(text) * 8.2 + 14) * self._pixel if text else 0.0

        first, last = self.x
        start, end = (min(max(line, first), last) for line in (min(self.lines), max(self.lines)))
        lacking = max(0.0, room(between) - (end - start))
        start, end = start - lacking / 2, end + lacking / 2
        if start - first < room(left_text):
            left_text = f"← {left_text}"
            start = min(max(start, first) + room(left_text), last - room(right_text) - room(between))
            end = max(start + room(between), min(end, last - room(right_text)))
        elif last - end < room(right_text):
            right_text = f"{right_text} →"
            end = max(min(end, last) - room(right_text), first + room(left_text) + room(between))
            start = min(start, end - room(between))
        return start, end, left_text, right_text

    def _count_text(self, cell: str, count: str) -> str:
        text = f"{self.words.cells[cell]} {count}"
        above, below = self.words.short_sides
        return f"{above if cell in _CELLS_OF_CLASSES[0] else below}: {text}" if self.overlaid else text

    def _count_levels(self) -> tuple[float, float]:
        bottom, top = self.y
        room = headroom(self.canvas) * (top - bottom)
        return (top - 0.26 * room, top - 0.78 * room if self.overlaid else bottom + 0.26 * room)

    def of_line_beyond_edge(self, number: int, text: str) -> list[Mark]:
        """Stands in for a line that is off the axis, so that there is still something to take hold of."""
        left, right = self.x
        if self.lines[number] > right:
            edge = right
            inward = -self._pixel
            text = f"{text} →"
            anchor = (1.0, 0.0)
        else:
            edge = left
            inward = self._pixel
            text = f"← {text}"
            anchor = (0.0, 0.0)
        bottom, top = self.y
        at = edge + 6 * inward
        name, color = ("review_edge", "rp") if number else ("edge", "ink")
        level = (bottom + top) / 2 + number * headroom(self.canvas) * (top - bottom) / 2
        return [
            Line(name, floats(at, at), floats(bottom, top), guide=True, color=color),
            Points(f"{name}_grip", floats(at), floats(top - (top - bottom) * 0.02), size=12, color=color),
            Text(f"{name}_note", at + 10 * inward, level, text, anchor, bold=True, color=color),
        ]


def sides_caption(above: str, below: str) -> str:
    return tr("Above: {above}. Below: {below}.", above=above, below=below)


def _peaks_on_left(counts: Amounts) -> bool:
    return int(counts.argmax()) < len(counts) / 2


def _width(text: str) -> float:
    return sum(1.7 if ord(character) > 0x2E7F else 1.0 for character in text)
