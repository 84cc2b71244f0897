"""Lists and pairs, as they are written in an option."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from evaldesk.errors import InputError
from evaldesk.messages import msg


def listed(given: Any) -> list[str]:
    """From a sequence, or from text with commas, in which a name that has one is quoted as in CSV."""
    parts = next(csv.reader([given]), []) if isinstance(given, str) else given
    return [str(part).strip() for part in parts]


def joined(names: Iterable[str]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(names)
    return text.getvalue().removesuffix("\r\n")


def named(
    given: Any, form: str, cut: Callable[[str, str], tuple[str, str, str]] = str.partition
) -> list[tuple[str, Any]]:
    """From a mapping, or from one or several texts such as `NAME=VALUE`."""
    if isinstance(given, Mapping):
        return [(str(name), value) for name, value in given.items()]
    pairs = [cut(str(item), "=") for item in ([given] if isinstance(given, str) else given or ())]
    for name, sign, value in pairs:
        if not sign:
            raise InputError(msg("“{text}” should have the form {form}.", text=name + value, form=form))
    return [(name, value) for name, _, value in pairs]
