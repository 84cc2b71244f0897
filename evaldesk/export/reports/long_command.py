"""A command in lines that fit a page, so that it still runs when it is copied from there."""

import shlex
import sys
from collections.abc import Sequence

from evaldesk.export.wrapping import text_width
from evaldesk.present.quoting import quotable, windows_word

_AROUND_A_PIECE = len('+ "")')


def continued(words: Sequence[str], most: int) -> str:
    return for_powershell(words, most) if sys.platform == "win32" else for_posix(words, most)


def for_posix(words: Sequence[str], most: int) -> str:
    lines = [""]
    for word in words:
        pieces = [word]
        if text_width(shlex.quote(word)) > most:
            pieces = _pieces(word, most - 2 if word.isascii() and "'" not in word else most // 5)
        first, *others = map(shlex.quote, pieces)
        if text_width(lines[-1] + first) > most:
            lines.append("")
        lines[-1] += first
        lines += others  # with no space before them, so that the shell joins the pieces again
        lines[-1] += " "
    return "\\\n".join(lines).rstrip()


def for_powershell(words: Sequence[str], most: int) -> str:
    """cmd continues a line in another way, so a comment names the shell if there are several lines.

    Each further line starts with an option or a plus. Pasted into cmd after all, none of them names a program.
    """
    words = quotable(words)
    lines = [""]
    for word, following in zip(words, [*words[1:], "--"], strict=True):
        value = "" if following.startswith("--") else f" {windows_word(following)}"
        if word.startswith("--") and text_width(lines[-1] + windows_word(word) + value) > most:
            lines.append("")
        if text_width(lines[-1] + windows_word(word)) <= most:
            lines[-1] += f"{windows_word(word)} "
        else:
            size = (most - _AROUND_A_PIECE) // (1 if word.isascii() else 2)
            lines[-1] += '("" '
            lines += [f'+ "{piece}" ' for piece in _pieces(word, size)]
            lines[-1] = f"{lines[-1].rstrip()}) "
    heading = "# PowerShell\n" if lines[1:] else ""
    return heading + "`\n".join(lines).rstrip()


def _pieces(word: str, size: int) -> list[str]:
    return [word[start : start + size] for start in range(0, len(word), size)]
