"""A command's words, written for the shells of Windows."""

import re
from collections.abc import Sequence

ESCAPED_FLAG = "--escaped"

# Within double quotes, cmd or PowerShell still acts on these. A final backslash would take the closing quote with it.
_UNQUOTABLE = r'["“”„$`%!\x00-\x1f\x7f-\x9f\u2028\u2029]|\\\Z'
_CODE_POINT = r"\{U\+([0-9A-F]{4})\}"
# PowerShell reads other words that start with a digit or a sign as numbers, such as 1e3 and 1kb, or as its own options.
_BARE = r"(--)?[^\W\d][\w.:/\\=-]*|-|(0|[1-9][0-9]{0,8})(\.[0-9]{0,5}[1-9])?"


def windows_line(words: Sequence[str]) -> str:
    """One line that cmd, a batch file, Windows PowerShell and PowerShell 7 all split into the same words."""
    return " ".join(map(windows_word, quotable(words)))


def windows_word(word: str) -> str:
    """For one of the words that `quotable` gives."""
    return word if re.fullmatch(_BARE, word) else f'"{word}"'


def quotable(words: Sequence[str]) -> list[str]:
    """What no quoting protects in all those shells is spelled as a code point, and a last word says so."""
    if not any(re.search(_UNQUOTABLE, word) for word in words):
        return list(words)
    to_spell = f"{_UNQUOTABLE}|(?={_CODE_POINT})."
    return [*(re.sub(to_spell, lambda found: f"{{U+{ord(found[0]):04X}}}", word) for word in words), ESCAPED_FLAG]


def unescaped(words: Sequence[str]) -> list[str]:
    """Undoes `quotable`."""
    if ESCAPED_FLAG not in words:
        return list(words)
    return [re.sub(_CODE_POINT, lambda found: chr(int(found[1], 16)), word) for word in words if word != ESCAPED_FLAG]
