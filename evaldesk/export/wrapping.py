"""Breaks text into lines: at spaces, and between Japanese characters where the rules of kinsoku allow."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence

Measure = Callable[[str], float]

_NEVER_FIRST = frozenset(
    "、。，．・：；？！）」』】〉》〕］｝”’…‥ー々ゝゞヽヾ〜％ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ,.:;?!)]}% "
)
_NEVER_LAST = frozenset("（「『【〈《〔［｛“‘([{")


def text_width(text: str) -> int:
    """In the columns of a terminal, where a Japanese character takes two."""
    return sum(2 if _wide(character) else 1 for character in text)


def _wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _may_break(before: str, after: str) -> bool:
    if before == " ":
        return after != " "
    if after in _NEVER_FIRST or before in _NEVER_LAST:
        return False
    return _wide(before) or _wide(after) or (before in "_/" and after.isalpha())


def words(text: str) -> Iterator[str]:
    """The pieces that stay whole, each with the spaces after it."""
    start = 0
    for place in range(1, len(text)):
        if _may_break(text[place - 1], text[place]) and not text.endswith(("≥ ", "≤ "), 0, place):
            yield text[start:place]
            start = place
    yield text[start:]


def _pieces(paragraph: str, room: float, width: Measure) -> Iterator[str]:
    """The words. One that is wider than a line comes as single characters, so it is cut wherever it must be."""
    for word in words(paragraph):
        if width(word.rstrip()) > room:
            yield from word
        else:
            yield word


def wrap(text: str, room: float, width: Measure) -> list[str]:
    lines = []
    for paragraph in text.splitlines():
        line = ""
        used = 0.0
        for piece in _pieces(paragraph, room, width):
            if line and piece.strip() and used + width(piece.rstrip()) > room:
                lines.append(line.rstrip())
                line = ""
                used = 0.0
            line += piece
            used += width(piece)
        lines.append(line.rstrip())
    return lines


def runs(sizes: Sequence[float], most: float) -> Iterator[range]:
    """Cuts a list into runs whose sizes add up to no more than `most`, and gives the positions of each."""
    start, total = 0, 0.0
    for place, size in enumerate(sizes):
        if total + size > most and place > start:
            yield range(start, place)
            start = place
            total = 0.0
        total += size
    yield range(start, len(sizes))
