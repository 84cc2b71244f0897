"""Cells of text as booktabs tables that stay on the page and need no other package."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from evaldesk.export.wrapping import runs, text_width

_ESCAPES = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "χ": r"$\chi$",
    "β": r"$\beta$",
    "²": "$^2$",
}
_BEYOND_PDFLATEX = re.compile(r"[^\0-\u017f–—‘’“”…]")

# In characters, for an article's page.
_ROOMY = 66
_TIGHT = 84  # in a smaller font
_LONGEST_CELL = 28  # longer text is wrapped
_GUTTER = 2
_MOST_LINES = 38
_MOST_WAITING = 12  # LaTeX can hold only so many tables that have not yet found a page


class _Column(NamedTuple):
    specifier: str  # for `tabular`
    width: int


def latex_text(text: str) -> str:
    escaped = "".join(_ESCAPES.get(character, character) for character in text)
    return re.sub(r"([-'])(?=\1)", r"\1{}", escaped)  # or two would be joined into a dash or a quotation mark


def _column(cells: Iterable[str], numeric: bool) -> _Column:
    longest = max(map(text_width, cells))
    if numeric:
        return _Column("r", longest + _GUTTER)
    if longest > _LONGEST_CELL:
        return _Column("p{13em}", _LONGEST_CELL + _GUTTER)
    return _Column("l", longest + _GUTTER)


def _table(lines: list[list[str]], specifiers: list[str], caption: str, tight: bool) -> list[str]:
    header, *rows = (" & ".join(map(latex_text, line)) + r" \\" for line in lines)
    return [
        r"\begin{table}[htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}" if tight else r"\centering",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\begin{{tabular}}{{{''.join(specifiers)}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]


def latex_tables(lines: list[list[str]], numeric: list[bool], caption: str) -> str:
    """`lines` starts with the header. A table too large for a page becomes several, each with the first column."""
    header, *rows = lines
    columns = list(map(_column, zip(*lines, strict=True), numeric))
    widths = [column.width for column in columns]
    heights = [max(map(text_width, row)) // _LONGEST_CELL + 1 for row in rows]
    parts = [
        (down, [0, *(place + 1 for place in across)])
        for across in runs(widths[1:], _TIGHT - widths[0])
        for down in runs(heights, _MOST_LINES)
    ]
    found = []
    for number, (down, across) in enumerate(parts, 1):
        cells = [[line[place] for place in across] for line in (header, *rows[down.start : down.stop])]
        title = caption if len(parts) == 1 else f"{caption} ({number}/{len(parts)})"
        found += _table(cells, [columns[place].specifier for place in across], title, tight=sum(widths) > _ROOMY)
        if number % _MOST_WAITING == 0:
            found.append(r"\clearpage")
    text = "\n".join(found) + "\n"
    needs = "% Needs \\usepackage{booktabs}\n"
    if _BEYOND_PDFLATEX.search(text):
        needs += "% Needs LuaLaTeX, and for Japanese \\usepackage{luatexja}\n"
    return needs + text
