"""Where the table is among rows of cells: its header, its first row, and the summaries below it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evaldesk.lazy import cached_property
from evaldesk.load import words
from evaldesk.load.counts import narrow
from evaldesk.load.tables.numbers import cell_number
from evaldesk.load.tables.table import TextRows, name_key

HEAD_ROWS = 200
TAIL_ROWS = 30
_DEEPEST_HEADER = 150
_MOST_ROWS_MISJUDGED = 12  # how far below the first row of data a header is still looked for
_WIDEST_LOOK = 60  # columns enough to tell a header by
_NUMBER = re.compile(r"[*'<>≤≥]?\s?[+-]?(\d[\d.,' ]*|[.,]\d+)(e[+-]?\d+)?\s?%?|[+-]?inf(inity)?|\[[-+\d.,e\s]+\]", re.I)
_UNIT = re.compile(r"[(\[].*[)\]]|[-%]+|:?-+:?|=+|units?|単位|<\w+>|.*\d/\d.*|[\d.]+ ?(-|–|to) ?[\d.]+", re.I)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell if cell.isascii() else narrow(cell)))


def is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].startswith(("#", "//", "```")) and not words.is_missing(row[0])


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]  # a name, perhaps empty, for each cell of a row
    used: tuple[int, ...]  # the cells that are not blank from top to bottom
    first: int  # the index of the first row of data
    numbered: bool = False  # the header is only 0, 1, …, so that it could have been a row


class _Merit(NamedTuple):
    """How well a row would serve as the header."""

    roles: int  # the cells that name a role, up to two
    cells: int


class _Body:
    """What the rows of data look like, judged away from the top and the bottom."""

    def __init__(self, rows: TextRows) -> None:
        filled = [row for row in rows if any(row)]
        plain = [row for row in filled if not is_comment(row)] or filled
        plain = [row for row in plain if sum(map(bool, row)) > 1] if _mostly_several(plain) else plain
        self.rows = plain[len(plain) // 3 :] if len(plain) > 2 else plain[-1:]
        self.width = Counter(map(len, reversed(self.rows))).most_common(1)[0][0]
        self.used = [index for index in range(self.width) if any(_cell(row, index) for row in self.rows)]
        self.looked = self.used if len(self.used) <= _WIDEST_LOOK else self.used[:50] + self.used[-10:]
        self._all = filled

    def cells(self, index: int) -> list[str]:
        return [cell for row in self.rows if (cell := _cell(row, index)) and not words.is_missing(cell)]

    @cached_property
    def numeric(self) -> list[int]:
        columns = {index: self.cells(index) for index in self.looked}
        return [index for index, cells in columns.items() if sum(map(is_number, cells)) > len(cells) / 2]

    @cached_property
    def fractional(self) -> list[int]:
        return [
            index
            for index in self.numeric
            if sum(bool(re.search(r"[.,]\d*[1-9]", cell)) for cell in self.cells(index)) > len(self.cells(index)) / 2
        ]

    @cached_property
    def has_pattern(self) -> bool:
        """Whether there are numbers, or values that recur, by which to know a row of data."""
        return bool(self.numeric) or (len(self.rows) > 1 and all(map(self.resembles, self.rows)))

    def is_index(self, index: int) -> bool:
        cells = self.cells(index)
        return all(map(str.isdigit, cells)) and len(set(cells)) == len(self.rows)

    @cached_property
    def _tallies(self) -> dict[int, Counter[str]]:
        return {index: Counter(_cell(row, index).casefold() for row in self._all) for index in self.looked}

    def recurs(self, row: Sequence[str], index: int) -> bool:
        """Whether another row has this cell. A header's own repeats, where files were joined, do not count."""
        cell = _cell(row, index).casefold()
        if not cell or index not in self._tallies or self._tallies[index][cell] < 2:
            return False
        heading = any(words.names_a_role(name) and not words.polarity(name) for name in row[:_WIDEST_LOOK])
        return not heading or self._tallies[index][cell] > self._all.count(list(row))

    def has_text_for_number(self, row: Sequence[str]) -> list[int]:
        cells = {index: _cell(row, index) for index in self.numeric}
        return [index for index, cell in cells.items() if not is_number(cell) and not words.is_missing(cell)]

    def resembles(self, row: Sequence[str]) -> bool:
        """The row could be one of data."""
        if not any(row) or self.has_text_for_number(row):
            return False
        numbers = any(is_number(_cell(row, index)) for index in self.numeric)
        return numbers or any(self.recurs(row, index) for index in self.looked)


def _mostly_several(rows: TextRows) -> bool:
    later = rows[len(rows) // 2 :]
    return sum(sum(map(bool, row)) > 1 for row in later) >= len(later) / 3


def _cell(row: Sequence[str], index: int) -> str:
    return row[index] if index < len(row) else ""


def find_layout(rows: TextRows, named: Collection[str] = ()) -> Layout:
    """`rows` are the first of the file, with their cells stripped, and not all blank.

    `named` are the keys of the column names that the user gave. A row that holds them is the header.
    """
    if _is_orange(rows):
        return Layout(tuple(rows[0]), tuple(range(len(rows[0]))), 3)
    body = _Body(rows)
    index = _likeliest_header(rows, body)
    guessed = _without_header(rows, body) if index is None else _with_header(rows, index, body)
    index = _named_header(rows, guessed, body, named) if named else None
    return guessed if index is None else _with_header(rows, index, body)


def _likeliest_header(rows: TextRows, body: _Body) -> int | None:
    best: int | None = None
    best_merit = _Merit(0, 0)
    data_above = 0
    for index, row in enumerate(rows[:_DEEPEST_HEADER]):
        header = _as_header(row, body)
        topmost, last = not any(map(any, rows[:index])), not any(map(any, rows[index + 1 :]))
        merit = _header_merit(header, body, topmost)
        if merit and last and not topmost and not merit.roles:
            break  # a note below the table
        after_gap = index > 0 and not any(rows[index - 1])
        if merit is None or (data_above and merit.roles < 2 and not (after_gap and best is None)):
            data_above += body.resembles(row) and not is_comment(row)
            if data_above > _MOST_ROWS_MISJUDGED:
                break
            continue
        # Among equals the lower one wins, below titles and group names, if rows of data can be told from names.
        wins_a_tie = not data_above and (after_gap or body.has_pattern) and not last
        is_better = merit > best_merit or (merit == best_merit and wins_a_tie)
        if best is None or (is_better and header != _as_header(rows[best], body)):
            best, best_merit = index, merit
    return best


def _named_header(rows: TextRows, guessed: Layout, body: _Body, named: Collection[str]) -> int | None:
    """The row near the top with the most of the names, if it has more of them than the guessed header."""
    best, most = None, len({name_key(cell) for cell in guessed.header}.intersection(named))
    if most == len(named):
        return None
    for index, row in enumerate(rows[: guessed.first + _MOST_ROWS_MISJUDGED]):
        places = {name_key(cell): at for at, cell in enumerate(_as_header(row, body))}
        held = [places[key] for key in named if key in places]
        # A name that comes again down its column is a class, unless the first row has every name.
        is_class = any(body.recurs(row, at) for at in held)
        is_plain_header = len(held) == len(named) > 1 and not any(map(any, rows[:index]))
        if len(held) > most and (is_plain_header or not is_class):
            best, most = index, len(held)
    return best


def _with_header(rows: TextRows, index: int, body: _Body) -> Layout:
    header = _as_header(rows[index], body)
    first = index + 1
    while first < len(rows) and (not any(rows[first]) or _is_units(rows[first], body, first - index)):
        first += 1
    width = max(len(header), body.width if not any(_cell(row, len(header)) for row in body.rows) else 0)
    if words.tokens(header[-1]) == ("distribution",):  # Weka names only the first of its probabilities
        width = max(width, body.width)
    header += [""] * (width - len(header))
    used = tuple(at for at in range(width) if header[at] or any(_cell(row, at) for row in rows[first:]))
    return Layout(tuple(header), used, first, all(map(is_number, header)))


def _is_orange(rows: TextRows) -> bool:
    """Orange writes each column's type and then its role below its name."""
    if len(rows) < 4 or len(rows[0]) != len(rows[2]) or {"continuous", "discrete", "string"}.isdisjoint(rows[1]):
        return False
    return all(re.fullmatch(r"(class|meta|weight|ignore)?( ?\S+=.*)?", cell) for cell in rows[2])


def _without_header(rows: TextRows, body: _Body) -> Layout:
    starts = (index for index, row in enumerate(rows) if body.resembles(row) and not is_comment(row))
    first = next(starts, next(index for index, row in enumerate(rows) if any(row)))
    return Layout(("",) * body.width, tuple(body.used), first)


def _as_header(row: Sequence[str], body: _Body) -> list[str]:
    header = list(row)
    if header and re.match(r"#+\s*[^\W\d]", header[0]):  # as numpy.savetxt writes one
        header[0] = header[0].lstrip("# ")
    elif header[:1] == ["#"] and len(header) == body.width + 1:
        del header[0]
    if len(header) == body.width - 1 and _has_row_names(header, body):
        header.insert(0, "")
    return header


def _has_row_names(header: Sequence[str], body: _Body) -> bool:
    """R names every column but the first. An unquoted decimal comma also adds a cell, and must not pass for that."""

    def distinct(index: int) -> bool:
        return len({_cell(row, index) for row in body.rows}) == len(body.rows)

    if not header or body.used[-1] != body.width - 1 or 0 in body.fractional or not distinct(0):
        return False
    if len(header) == 1 and not words.names_a_role(header[0]):
        return False  # a title
    return distinct(1) or not words.says_id(header[0])


def _header_merit(row: Sequence[str], body: _Body, topmost: bool) -> _Merit | None:
    """None for a row that cannot be the header."""
    cells = {index: cell for index in body.looked if (cell := _cell(row, index))}
    if not cells or all(_UNIT.fullmatch(cell) for cell in cells.values()) or re.match("sep=", row[0]):
        return None
    texts = {index: cell for index, cell in cells.items() if not is_number(cell)}
    fresh = {index: cell for index, cell in texts.items() if not body.recurs(row, index)}
    roles = sum(words.names_a_role(cell) for cell in fresh.values())
    unnamed = [index for index in body.looked if index not in cells]
    # pandas gives its index no name.
    unnamed_index = len(unnamed) == 1 and (body.is_index(unnamed[0]) or (unnamed[0] == body.looked[0] and roles > 0))
    if len(cells) <= len(body.looked) / 2 and not (unnamed_index and roles) and roles < 2:
        return None
    numbers = {index: cell for index, cell in cells.items() if index not in texts}
    worded = body.has_text_for_number(row)
    if numbers:
        fits = _numbers_are_names(row, numbers, body, roles) or (roles > 1 and bool(worded))
    elif body.numeric and not (unnamed_index and body.numeric == unnamed):
        fits = bool(worded) and (bool(roles) or topmost or len(fresh) == len(texts))
    else:
        fits = len(fresh) == len(texts) and len(set(texts.values())) == len(texts)
    return _Merit(min(roles, 2), len(cells)) if fits else None


def _numbers_are_names(row: Sequence[str], numbers: dict[int, str], body: _Body, roles: int) -> bool:
    """Classes and positions name columns too: `label,0,1,2`."""
    if len(numbers) < 2 or not all(re.fullmatch(r"-?\d{1,9}(\.0)?", cell) for cell in numbers.values()):
        return False
    values = [float(cell) for cell in numbers.values()]
    fractional = [index for index in numbers if index in body.fractional]
    if len(set(values)) < len(values):
        return False
    if roles and body.has_text_for_number(row):
        return True
    run = list(numbers.values()) == [str(number) for number in range(len(values))]
    if run and not row[0] and 0 in body.used:
        return True  # pandas' unnamed index
    unlike_data = not any(cell.isdigit() for index in fractional for cell in body.cells(index))
    text_recurs = any(body.recurs(row, index) for index in body.looked if index not in numbers)
    return (run or bool(roles)) and bool(fractional) and unlike_data and not text_recurs


def _is_units(row: Sequence[str], body: _Body, depth: int) -> bool:
    filled = [cell for cell in row if cell]
    if depth > 2 or any(map(is_number, filled)):
        return False
    if any(body.recurs(row, index) for index in body.looked):
        return False
    return all(_UNIT.fullmatch(cell) for cell in filled) or len(body.has_text_for_number(row)) > 1


def count_footer(head: TextRows, tail: TextRows) -> int:
    """How many of the last rows are blank, or are summaries and notes. `head` starts at the first row of data."""
    if not any(map(any, head)):
        return len(tail)
    shared = next((count for count in range(len(tail), 0, -1) if head[-count:] == tail[:count]), 0)
    body = _Body(head + tail[shared:])
    start = len(tail)
    for index in range(len(tail) - 1, -1, -1):
        row = tail[index]
        apart = index > 0 and not any(tail[index - 1])
        summary = _is_summary(row, body)
        note = any(row) and _is_note(row, body, apart)
        last = start == index + 1 and (not any(row) or summary or note or _is_sums(row, body))
        if last or ((summary or note) and apart and not any(_is_plainly_data(later, body) for later in tail[index:])):
            start = index
    if shared == len(head) and not any(map(any, tail[:start])):
        start = max((index + 1 for index, row in enumerate(tail) if any(row)), default=0)  # they are the table itself
    return len(tail) - start


def _is_summary(row: Sequence[str], body: _Body) -> bool:
    filled = [index for index, cell in enumerate(row) if cell]
    if not filled or not words.is_summary(row[filled[0]]):
        return False
    return not any(body.recurs(row, index) for index in filled if not is_number(row[index]))


def _is_plainly_data(row: Sequence[str], body: _Body) -> bool:
    if any(row[body.width :]) or sum(map(bool, row)) == 1 < len(body.used) or _is_summary(row, body):
        return False
    return body.resembles(row) and any(body.recurs(row, index) for index in body.looked)


def _is_note(row: Sequence[str], body: _Body, apart: bool) -> bool:
    filled = [index for index, cell in enumerate(row) if cell]
    lead = row[filled[0]]
    if is_number(lead) or words.is_missing(lead) or body.recurs(row, filled[0]):
        return False
    return (len(filled) == 1 and len(body.used) > 1) or (apart and bool(body.has_text_for_number(row)))


def _is_sums(row: Sequence[str], body: _Body) -> bool:
    """Totals without a name: a third number under two classes, beside a gap or a probability above 1."""
    others = [other for other in body.rows if other != row]
    columns = {index: [_cell(other, index) for other in others] for index in body.looked}
    own = {index: _cell(row, index) for index in body.looked}
    if len(others) < 4 or not any(
        set(cells) == {"0", "1"} and is_number(own[index]) and own[index] not in cells
        for index, cells in columns.items()
    ):
        return False
    gap = any(all(cells) and not own[index] for index, cells in columns.items())
    shares = [index for index in body.fractional if all(0 <= (cell_number(cell) or 0) <= 1 for cell in columns[index])]
    return gap or any((cell_number(own[index]) or 0) > 1 for index in shares)
