"""Finds a font for every character, and measures text so that it can be wrapped."""

import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import LoadFlags

from evaldesk.export.wrapping import wrap
from evaldesk.messages import Message, msg

_UNPRINTABLE = ("Cc", "Cs", "Cn")
_BUNDLED = "DejaVu Sans"  # comes with matplotlib
_LATIN = ("Arial", "Liberation Sans", "Arimo", _BUNDLED)  # journals ask for Arial or its like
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


def _installed() -> list[str]:
    """The usable families. matplotlib's cached list may name files that have gone, and Last Resort draws only boxes."""
    entries = font_manager.fontManager.ttflist
    return sorted({each.name for each in entries if "Last Resort" not in each.name and Path(each.fname).exists()})


def folders_of(families: Collection[str]) -> list[Path]:
    return sorted({Path(each.fname).parent for each in font_manager.fontManager.ttflist if each.name in families})


def _add_new_fonts() -> None:
    known = {each.fname for each in font_manager.fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):  # a bitmap font, or a damaged one
            font_manager.fontManager.addfont(path)


@lru_cache(maxsize=2**15)
def _advance(family: str, character: str, *, bold: bool) -> float | None:
    """A character's width, as a share of the font size. None if the font lacks it."""
    with suppress(OSError, RuntimeError):
        wanted = FontProperties(family=[family], weight="bold" if bold else "normal")
        font = font_manager.get_font(font_manager.findfont(wanted))
        if font.get_char_index(ord(character)):
            font.set_size(100, 72)
            return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / 100
    return None


def printable(text: str) -> str:
    """Without the control characters that XML forbids. Line breaks stay."""
    if not text.isprintable():
        lines = (
            "".join(" " if unicodedata.category(each) in _UNPRINTABLE else each for each in line)
            for line in text.splitlines()
        )
        text = "\n".join(lines)
    return unicodedata.normalize("NFC", text)


class Fonts:
    """The fonts of one document. The next one looks afresh, so a font that was just installed is found."""

    def __init__(self) -> None:
        self._installed = _installed()
        self._latin = next(name for name in _LATIN if name in self._installed)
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

    def _family(self, character: str) -> str | None:
        if _advance(self._latin, character, bold=False) is not None:
            return self._latin
        if character not in self._fallbacks:
            able = (name for name in self._candidates() if _advance(name, character, bold=False) is not None)
            self._fallbacks[character] = next(able, None)
        return self._fallbacks[character]

    def families(self, text: str) -> list[str]:
        """Those that this text needs, in the order in which to try them."""
        needed = filter(None, map(self._family, sorted(set(printable(text)) - {"\n"})))
        japanese = [name for name in _JAPANESE if name in self._installed][:1]
        return list(dict.fromkeys([self._latin, _BUNDLED, *japanese, *needed]))

    def width(self, text: str, size: float, *, bold: bool = False) -> float:
        """A character that no font has gets a whole square, since an SVG's viewer may have a font for it."""
        families = ((self._family(each), each) for each in printable(text).replace("\n", " "))
        return size * sum((_advance(family, each, bold=bold) or 0.0) if family else 1.0 for family, each in families)

    def wrapped(self, text: str, room: float, size: float, *, bold: bool = False) -> str:
        return "\n".join(wrap(printable(text), room, partial(self.width, size=size, bold=bold)))

    def advice(self) -> list[Message]:
        if None not in self._fallbacks.values():
            return []
        return [
            msg(
                "No installed font can draw some of the text, so boxes stand in for it. Install a font that "
                "can, and export again. For Japanese, install Noto Sans CJK (on Debian or Ubuntu: sudo apt install "
                "fonts-noto-cjk)."
            )
        ]
