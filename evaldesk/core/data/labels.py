"""Class names: when two spellings are one class, and the order in which classes stand."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_LONGEST_NUMBER = 100  # Python refuses to print an integer of thousands of digits


def tidy_label(label: object) -> str:
    """The label as it is shown: without stray spaces, and `1` for `1.0` or `+1`."""
    text = " ".join(str(label).split())
    narrow = unicodedata.normalize("NFKC", text).replace("−", "-")
    if len(narrow) > _LONGEST_NUMBER or not _NUMBER.fullmatch(narrow):
        return text
    number = Decimal(narrow)
    return str(int(number)) if number == number.to_integral_value() else f"{number.normalize():f}"


def label_key(label: object) -> str:
    """A key that is equal for all spellings of one class."""
    return unicodedata.normalize("NFKC", tidy_label(label)).casefold()


def find_class(classes: Sequence[str], label: object) -> int | None:
    key = label_key(label)
    return next((index for index, name in enumerate(classes) if label_key(name) == key), None)


def rest_of(label: str) -> str:
    return f"not {label}"


def grades_of(classes: Sequence[str]) -> list[int] | None:
    """Each class's place in the order of their values, if all are numbers."""
    if not all(_NUMBER.fullmatch(label_key(label)) for label in classes):
        return None
    place = {label: index for index, label in enumerate(natural_order(classes))}
    return [place[label] for label in classes]


def natural_order(labels: Iterable[str]) -> list[str]:
    """Numbers by value, then words, with 2 before 10 inside words too."""

    def rank(label: str) -> tuple[float, list[tuple[str, int]]]:
        key = label_key(label)
        if _NUMBER.fullmatch(key):
            return float(key), []
        parts = re.findall(r"([^0-9]*)([0-9]{0,30})", key)
        return float("inf"), [(word, int(digits or -1)) for word, digits in parts]

    return sorted(labels, key=rank)
