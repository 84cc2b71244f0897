"""A matrix as a program prints it, among the other lines of its output: numpy, R, Weka and the like."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.formats.text.encoding import DecodedText
from evaldesk.load.matrices.axes import CORNERS, POSITIVE_FIRST, MatrixSide, axes_in, axis_title
from evaldesk.load.matrices.matrix import CELL_NAMES, only_metrics, several_matrices
from evaldesk.load.tables.cell_table import SheetTable
from evaldesk.load.tables.table import Table, TextRows
from evaldesk.messages import msg

_LARGEST = 2**18
_MOST_TABLE_LINES = 4  # more lines of equal width are a table, whatever is printed below it
_QUOTED_OUTPUT = re.compile(r"^(##|#>|#|//)", re.MULTILINE)  # as knitr and comments show it
_NUMBER = r"-?\d+\.?\d*(?:e[+-]?\d+)?"
_ARRAY = re.compile(r'^[^,;|\t"\[\n]*\[?\[\s*((?:\[[-+\d.e,\s]+\][\s,.]*){2,})\](?![^\n]*[\t"])', re.MULTILINE)
_WEKA_ROW = re.compile(r"\s*([\d. ]+)\|\s*[a-z]+ = (.+)")
_REPORT = re.compile(r"\s*precision +recall +f1-score +support")


def printed_table(source: DecodedText) -> Table | None:
    """None unless the text is such output."""
    content = source.content
    if content.size > _LARGEST:
        return None
    data = content.read()
    if data.count(b"\n") > 5000 or _table_lines(data) > _MOST_TABLE_LINES:
        return None
    text = _QUOTED_OUTPUT.sub("", source.read())
    lines = [line.rstrip() for line in text.splitlines()]
    text = "\n".join(lines)
    found = [*_arrays(content.name, text), *_weka(lines), *_stata(lines), *_aligned(lines), *_matlab(text)]
    found = found or _named_counts(text)
    if not found:
        if any(map(_REPORT.match, lines[:10])):
            raise only_metrics(content.name)
        return None
    if any(grid != found[0] for grid in found):
        raise several_matrices(content.name, len(found))
    return SheetTable.of(content.name, found[0])


def _table_lines(data: bytes) -> int:
    plain = [line for line in data.splitlines() if not re.match(rb"[\s\d.,]*\]|\s*\[|[\w ]+: ", line)]
    widths = Counter((mark, line.count(mark)) for line in plain for mark in (b",", b";", b"\t") if mark in line)
    return max(widths.values(), default=0)


def _arrays(name: str, text: str) -> Iterator[TextRows]:
    """numpy wraps long rows, so the brackets end them."""
    for array in _ARRAY.finditer(text):
        if "..." in array[1]:
            raise InputError(
                msg("In “{name}”, the printed matrix has rows left out as “...”. Save it whole, as CSV.", name=name)
            )
        rows = [re.findall(_NUMBER, row) for row in re.findall(r"\[(.*?)\]", array[1], re.DOTALL)]
        if all(len(row) == len(rows) for row in rows):
            yield rows


def _weka(lines: list[str]) -> Iterator[TextRows]:
    for at, line in enumerate(lines):
        if line.endswith("<-- classified as"):
            rows = list(filter(None, takewhile(bool, map(_WEKA_ROW.fullmatch, lines[at + 1 :]))))
            if len(rows) > 1 and all(len(row[1].split()) == len(rows) for row in rows):
                yield [
                    [CORNERS[MatrixSide.ACTUAL], *(row[2] for row in rows)],
                    *([row[2], *row[1].split()] for row in rows),
                ]


def _stata(lines: list[str]) -> Iterator[TextRows]:
    """`tabulate` and `estat classification`: the names, the counts and the totals, between bars."""
    for at, line in enumerate(lines[:-2]):
        parts = [part.strip() for part in line.split("|")]
        if len(parts) != 3 or parts[2] != "Total" or not re.fullmatch(r"-+\+-+\+-+", lines[at + 1].strip()):
            continue
        body = [row.split("|") for row in takewhile(lambda row: row.count("|") == 2, lines[at + 2 :])]
        headings = ["+", "-"] if parts[1].split() == ["D", "~D"] else parts[1].split()
        grid = [[row[0].strip(), *row[1].split()] for row in body]
        if len(headings) > 1 and grid and all(len(row) == len(headings) + 1 for row in grid):
            yield [[_corner(parts[0], lines[at - 1] if at else ""), *headings], *grid]


def _aligned(lines: list[str]) -> Iterator[TextRows]:
    """R's and pandas' tables: a line that ends in the classes, above a row of counts for each of them."""
    rows = [line.split() for line in lines]
    for at, line in enumerate(lines[:-2]):
        body = list(takewhile(lambda row: row and row[-1].isdigit(), rows[at + 1 : at + 2 + len(rows[at])]))
        if len(body) < 2 or any(len(row) <= len(body) or not "".join(row[-len(body) :]).isdigit() for row in body):
            continue
        names = [" ".join(row[: -len(body)]) for row in body]
        heading, listed = " ".join(line.split()), " ".join(names)
        counts = [[name, *row[-len(body) :]] for name, row in zip(names, body, strict=True)]
        spaced = re.split(" {2,}", line.strip())
        if names == [f"[{number},]" for number in range(1, len(body) + 1)]:
            yield [row[1:] for row in body]
        elif len(spaced) == len(body) and " " in spaced[0] and axes_in(spaced[0]) and axes_in(names[0]):
            yield [["", *spaced], *counts]
        elif f" {heading}".endswith(f" {listed}") and len(set(names)) == len(names):
            corner, above = heading.removesuffix(listed).strip(), lines[at - 1] if at else ""
            # Any other is an ordinary table, which is read with the remarks around it.
            if " " in "".join(names) or (re.search("[A-Za-z]", corner) and len(above.split()) <= 3):
                yield _positive_first([[_corner(corner, above), *names], *counts], lines[at:])


def _matlab(text: str) -> Iterator[TextRows]:
    for block in re.finditer(r"^\w+ =\n\n?((?: +\d[\d ]*(?:\n|$))+)", text, re.MULTILINE):
        rows = [line.split() for line in block[1].splitlines()]
        if len(rows) > 1 and all(len(row) == len(rows) for row in rows):
            yield rows


def _corner(rows: str, columns: str) -> str:
    """Programs head each axis with the name of its variable. mlr3's predictions are its `response`."""
    down, across = axes_in(rows), axes_in(columns)
    if len(down) == 2:
        return CORNERS[down[0]]
    if len(across) == 1 and across != down and (down or axis_title(columns.strip(" -|"))):
        return CORNERS[across[0].other]
    return CORNERS[down[0]] if down and not across else rows


def _positive_first(grid: TextRows, below: list[str]) -> TextRows:
    """caret names its positive class, and its sensitivity is that class's."""
    named = re.search(r"'Positive' Class : (.+)", "\n".join(below))
    if not named or len(grid) != 3 or named[1] not in grid[0][1:]:
        return grid
    order = (0, 1, 2) if grid[0][1] == named[1] else (0, 2, 1)
    grid[0][0] += POSITIVE_FIRST
    return [[grid[row][column] for column in order] for row in order]


def _named_counts(text: str) -> list[TextRows]:
    """`TP: 40` or `True positives = 40`, once each."""
    pairs = re.findall(
        r"(?<![^\W\d])([^\W\d](?:[^\W\d]| ){0,30})(?:\(\w\w\))? ?[:=] *(\d+(?:,\d{3})*)(?!\.?\d|%)", text
    )
    found = [
        [count for name, count in pairs if re.fullmatch(pattern, "".join(words.tokens(name)))]
        for pattern in CELL_NAMES.values()
    ]
    if not all(found) or len(set(map(len, found))) > 1:
        return []
    return [[list(CELL_NAMES), list(counts)] for counts in zip(*found, strict=True)]
