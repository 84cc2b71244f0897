"""Finds a font for every character, and measures text."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font, LoadFlags

from evaldesk.messages import Message, msg

_BUNDLED = "DejaVu Sans"  # comes with matplotlib
_LATIN = ("Arial", "Liberation Sans", "Arimo", _BUNDLED)  # journals ask for Arial or its like
_FIXED_WIDTH = ("Consolas", "Liberation Mono", "DejaVu Sans Mono")
# Named, since a Chinese font has the same characters in shapes that look wrong to a Japanese reader.
_JAPANESE = (
    "Noto Sans CJK JP",
    "Noto Sans JP",
    "Hiragino Sans",
    "Hiragino Kaku Gothic ProN",
    "Yu Gothic",
    "Meiryo",
    "IPAexGothic",
    "IPAPGothic",
    "IPAGothic",
    "MS Gothic",
)
_STAND_IN = "?"


class Face(NamedTuple):
    size: float  # in points
    bold: bool = False
    fixed_width: bool = False


def _installed() -> list[str]:
    """The usable families. matplotlib's cached list may name files that have gone, and Last Resort draws only boxes."""
    entries = font_manager.fontManager.ttflist
    return sorted({each.name for each in entries if "Last Resort" not in each.name and Path(each.fname).exists()})


def _add_new_fonts() -> None:
    known = {each.fname for each in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):  # a bitmap font, or a damaged one
            font_manager.fontManager.addfont(path)


def _file(family: str, bold: bool) -> str:
    return font_manager.findfont(FontProperties(family=[family], weight="bold" if bold else "normal"))


def _font(family: str, bold: bool) -> FT2Font:
    return font_manager.get_font(_file(family, bold))


@lru_cache(maxsize=2**15)
def _advance(family: str, character: str, *, bold: bool) -> float | None:
    """A character's width, as a share of the font size. None if the font lacks it."""
    with suppress(OSError, RuntimeError):
        font = _font(family, bold)
        if font.get_char_index(ord(character)):
            font.set_size(100, 72)
            return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 100
    return None


def printable(text: str) -> str:
    """The text on one line, and without the control characters that XML forbids."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(each) in ("Cc", "Cs", "Cn", "Zl", "Zp") else each for each in text)
    return unicodedata.normalize("NFC", text)


class Fonts:
    """The fonts of one document. The next one looks afresh, so a font that was just installed is found."""

    def __init__(self) -> None:
        self._installed = _installed()
        self._latin = next(name for name in _LATIN if name in self._installed)
        self._fixed_width = next(name for name in _FIXED_WIDTH if name in self._installed)
        self._fallbacks: dict[str, str | None] = {}  # by character; None where no font has it
        self._searched = False

    def _candidates(self) -> Iterator[str]:
        yield _BUNDLED
        if not self._searched and not set(_JAPANESE) & set(self._installed):
            _add_new_fonts()
            self._installed = _installed()
            self._searched = True
        yield from (name for name in _JAPANESE if name in self._installed)
        yield from self._installed

    def _preferred(self, face: Face) -> str:
        return self._fixed_width if face.fixed_width else self._latin

    def _family(self, character: str, face: Face) -> str | None:
        preferred = self._preferred(face)
        if _advance(preferred, character, bold=face.bold) is not None:
            return preferred
        if character not in self._fallbacks:
            able = (name for name in self._candidates() if _advance(name, character, bold=False) is not None)
            self._fallbacks[character] = next(able, None)
        return self._fallbacks[character]

    def _character_width(self, character: str, face: Face) -> float:
        family = self._family(character, face)
        if family is None:
            return 1.0  # an SVG's viewer may have a font for it, so it gets a whole square
        return _advance(family, character, bold=face.bold) or 0.0

    def width(self, text: str, face: Face) -> float:
        return face.size * sum(self._character_width(character, face) for character in printable(text))

    def properties(self, text: str, face: Face) -> FontProperties:
        needed = filter(None, (self._family(each, face) for each in text))
        families = dict.fromkeys([self._preferred(face), *needed, _BUNDLED])
        return FontProperties(family=list(families), size=face.size, weight="bold" if face.bold else "normal")

    def drawable(self, text: str, face: Face) -> str:
        return "".join(each if self._family(each, face) else _STAND_IN for each in text)

    @property
    def all_truetype(self) -> bool:
        names = set(filter(None, self._fallbacks.values()))
        limits = (_font(name, bold=False).get_sfnt_table("maxp") for name in names)
        return all(table and table["maxPoints"] for table in limits)  # only TrueType outlines have points

    def advice(self) -> list[Message]:
        if None not in self._fallbacks.values():
            return []
        return [
            msg(
                "No installed font can draw some of the text, so question marks stand in for it. Install a font that "
                "can, and export again. For Japanese, install Noto Sans CJK (on Debian or Ubuntu: sudo apt install "
                "fonts-noto-cjk)."
            )
        ]
