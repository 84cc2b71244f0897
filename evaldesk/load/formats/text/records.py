"""Rows of cells from text that polars cannot be trusted with, split as leniently as is safe."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from evaldesk.load.tables.layout import is_comment
from evaldesk.load.tables.table import TextRows

SPACES = " "
_WORD = re.compile(r'"((?:[^"\\]|\\.|"")*)"(?=\s|$)|(\[[^\[\]]*\](?=\s|$)|\S+)')
_WEKA = re.compile(r"\s*(inst#|\d+ +\d+:[^\s\d]\S* +\d+:|\d+ +\d+:\d +\d+:\d )")
_LONGEST_CELL = 2**30

Record = tuple[int, list[str]]  # the line that a row starts on, from 1, and its cells


def lines_of(text: str) -> Iterator[str]:
    """Ended by any of the three line ends, and by nothing else."""
    return iter(io.StringIO(text.replace("\0", "").replace("\r\r\n", "\n").rstrip("\x1a"), newline=None))


def records(lines: Iterable[str], separator: str, *, quoted: bool = True, strict: bool = False) -> Iterator[Record]:
    """With `strict`, a quotation mark that is never closed raises csv.Error, whose argument is the line."""
    if separator == SPACES:
        yield from enumerate(_spaced(lines), 1)
    elif not quoted:
        for number, line in enumerate(lines, 1):
            yield number, [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in line.split(separator)]
    else:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        mark = re.escape(separator)
        padding = re.compile(f'(?<=") +(?={mark}|$)')
        tidy = (_tidy_line(line, padding) if '"' in line else line for line in lines)
        reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=strict)
        start = 1
        try:
            for row in reader:
                yield start, [cell.strip() for cell in row]
                start = reader.line_num + 1
        except csv.Error:
            raise csv.Error(start) from None


def _tidy_line(line: str, padding: re.Pattern[str]) -> str:
    if line.startswith("# ") and line.count('"') % 2:
        return line.replace('"', "")
    return padding.sub("", line)


def _spaced(lines: Iterable[str]) -> Iterator[list[str]]:
    for line in lines:
        cells = [bare or inner for inner, bare in _WORD.findall(line)] if '"' in line or "[" in line else line.split()
        weka = _WEKA.match(line)
        # Weka leaves its error column blank, which spaces cannot show, and joins its probabilities with commas.
        yield [part for cell in cells if cell not in ("+", "error") for part in cell.split(",")] if weka else cells


def top_rows(text: str, separator: str, count: int) -> TextRows:
    """The first rows of a text that may be cut short, read without quoting where only that makes them even."""
    lines = list(islice(lines_of(text), 50 * count))
    rows = [cells for _, cells in islice(records(lines, separator), count)]
    if any("\n" in cell for row in rows for cell in row):
        unquoted = [cells for _, cells in records(lines[:count], separator, quoted=False)]
        widths = {len(row) for row in unquoted if any(row) and not is_comment(row)}
        if len(rows) == 1 or (len(widths) == 1 and widths != {1}):
            return unquoted
    return rows
