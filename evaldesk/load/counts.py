"""Counts and numbers as people type and paste them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from evaldesk.core.data.confusion import MAX_CLASSES, MAX_COUNT
from evaldesk.errors import InputError
from evaldesk.messages import msg

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(
    r"[+-]?[1-9](\d{0,2}(?P<mark>[, '’_])\d{3}((?P=mark)\d{3})*|\d?(,\d\d)+,\d{3})(\.\d+)?",  # 1,234,567 or 12,34,567
    re.ASCII,
)
_GROUPED_BY_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?", re.ASCII)
_GROUPED_BY_SPACES = re.compile(r"[+-]?[1-9]\d{0,2}( \d{3})+,\d+", re.ASCII)  # with a decimal comma


def narrow(text: str) -> str:
    """With full-width characters and the typographic minus made plain, and no spaces around."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").strip()


def exact_number(text: str, decimal: str = ".") -> Decimal | None:
    """The number written, if it is one. `decimal` only decides what `1,234` and `1.234` mean."""
    plain = narrow(text)
    if _GROUPED_BY_POINTS.fullmatch(plain) and (decimal == "," or "," in plain or plain.count(".") > 1):
        plain = plain.replace(".", "")
    elif _GROUPED.fullmatch(plain) and not (decimal == "," and plain.count(",") == 1 and "." not in plain):
        plain = re.sub(r"[, '’_]", "", plain)
    elif _GROUPED_BY_SPACES.fullmatch(plain):
        plain = plain.replace(" ", "")
    plain = plain.replace(",", ".")
    return Decimal(plain) if _PLAIN.fullmatch(plain) else None


def parse_count(text: str, decimal: str = ".") -> int:
    shown = text.strip()
    # A count has no decimals, so a comma before three digits groups thousands in any country.
    number = exact_number(text, "." if _GROUPED.fullmatch(narrow(text)) else decimal)
    if not shown:
        raise InputError(msg("A count is missing. Give a whole number, 0 or more."))
    if number is None:
        raise InputError(msg("“{text}” is not a number. A count is a whole number, 0 or more.", text=shown))
    if number < 0:
        raise InputError(msg("“{text}” is negative. A count is a whole number, 0 or more.", text=shown))
    if number > MAX_COUNT:
        raise InputError(msg("“{text}” is above the limit of {limit:,} for a count.", text=shown, limit=MAX_COUNT))
    if number != number.to_integral_value():
        raise InputError(msg("“{text}” has a fraction. A count is a whole number, 0 or more.", text=shown))
    return int(number)


def parse_number(text: str) -> float:
    """A typed number. A single comma is a decimal comma."""
    plain = narrow(text)
    digits = plain.removesuffix("%")
    number = exact_number(digits, "," if digits.count(",") == 1 and "." not in digits else ".")
    if number is not None:
        value = float(number.scaleb(-2) if digits != plain else number)
        if math.isfinite(value):
            return value
    raise InputError(msg("“{text}” is not a finite number.", text=text.strip()))


def parse_share(text: str) -> float:
    """For a field that shows what it made of the text: a number above 1 is a percentage, with or without its sign."""
    number = parse_number(text)
    return parse_number(f"{text}%") if number > 1 and not narrow(text).endswith("%") else number


def parse_shares(texts: Mapping[str, str]) -> dict[str, float]:
    """Several from one form. Beside a bare 85, a bare 0.5 may be a half or half a percent, and is refused."""
    bare = [(text, parse_number(text)) for text in texts.values() if not narrow(text).endswith("%")]
    doubtful = [text for text, number in bare if 0 < number <= 1]
    if doubtful and any(number > 1 for _, number in bare):
        raise InputError(msg("Is “{text}” a percentage, as the others are? Write it with a % sign.", text=doubtful[0]))
    return {key: parse_share(text) for key, text in texts.items()}


def parse_counts(text: str) -> list[list[int]]:
    """A square matrix written as `TP,FN;FP,TN`."""
    lines = [line for line in re.split(r"[;\n]", narrow(text).replace("、", ",")) if line.strip()]
    return _square([line.split(",") if "," in line else line.split() for line in lines])


def counts_from_python(counts: Any) -> list[list[int]]:
    """A square matrix from nested lists, an array or a frame."""
    if isinstance(counts, str):
        return parse_counts(counts)
    if hasattr(counts, "to_numpy"):
        counts = counts.to_numpy()
    if hasattr(counts, "tolist"):
        counts = counts.tolist()
    rows = list(counts) if _is_row(counts) else []
    if not rows or not all(map(_is_row, rows)):
        raise InputError(msg("The counts must be a list of rows, such as [[40, 10], [25, 125]]."))
    return _square([[str(cell) for cell in row] for row in rows])


def parse_block(text: str) -> list[list[int]]:
    """A rectangle of counts copied from a spreadsheet, without the labels above and beside it."""
    lines = [line for line in text.splitlines() if line.strip()]
    rows = [[cell.strip().strip('"') for cell in row] for row in _split_block(lines)]
    while len(rows) > 1 and all(exact_number(cell) is None for cell in rows[0]):
        rows = rows[1:]
    if len(rows) > 2 and exact_number(rows[0][0]) is None and sorted(rows[0][1:]) == sorted(row[0] for row in rows[1:]):
        rows = [row[1:] for row in rows[1:]]  # classes named by numbers, along both sides
    while rows and all(len(row) > 1 and exact_number(row[0]) is None for row in rows):
        rows = [row[1:] for row in rows]
    while rows and all(len(row) > 1 and not row[-1] for row in rows):
        rows = [row[:-1] for row in rows]
    if not rows or not rows[0]:
        raise InputError(msg("There are no counts to paste."))
    _check_even(rows)
    return [[parse_count(cell) for cell in row] for row in rows]


def _split_block(lines: Sequence[str]) -> list[list[str]]:
    for separator in "\t;":
        if any(separator in line for line in lines):
            return [line.split(separator) for line in lines]
    lines = [re.sub(r"[\[\]]", "", narrow(line)).strip().rstrip(",") for line in lines]
    spaced = [line.split() for line in lines]
    if all("," not in word or _GROUPED.fullmatch(word) for row in spaced for word in row):
        # `125,250` alone is one count; two such lines are a 2×2.
        square = len(lines) > 1 and all(len(row) == 1 and row[0].count(",") == len(lines) - 1 for row in spaced)
        if not square:
            return spaced
    return [line.split(",") for line in lines]


def _is_row(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _check_even(rows: Sequence[Sequence[str]]) -> None:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                msg(
                    "Every row needs the same number of counts, but row 1 has {first} and row {number} has {found}.",
                    first=len(rows[0]),
                    number=number,
                    found=len(row),
                )
            )


def _square(rows: Sequence[Sequence[str]]) -> list[list[int]]:
    _check_even(rows)
    if len(rows) < 2 or len(rows) != len(rows[0]):
        raise InputError(
            msg(
                "A matrix needs a row and a column for each of at least two classes, as in “40,10;25,125”, "
                "but this one is {rows}×{columns}.",
                rows=len(rows),
                columns=len(rows[0]) if rows else 0,
            )
        )
    if len(rows) > MAX_CLASSES:
        raise InputError(msg("The matrix has more than the limit of {limit:,} classes.", limit=MAX_CLASSES))
    return [[parse_count(cell) for cell in row] for row in rows]
