"""The forms that an option's value takes, as text on the command line or as a value from Python."""

import csv
import io
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from evaldesk.core.decimals import shortest
from evaldesk.errors import InputError, one_of
from evaldesk.load.counts import counts_from_python, parse_count, parse_counts, parse_number
from evaldesk.messages import Message, msg

Parsed = TypeVar("Parsed")


def number(value: object) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
        return float(str(value)) if type(value).__name__ == "float32" else float(value)
    return parse_number(str(value))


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
    parts = [cut(str(item), "=") for item in ([given] if isinstance(given, str) else given)]
    for name, sign, value in parts:
        if not sign:
            raise wrong_form(name + value, form)
    return [(name, value) for name, _, value in parts]


def named_numbers(flag: str, allowed: Iterable[str], given: str | Mapping[str, object]) -> dict[str, float]:
    """From a mapping, or from text such as `fn=20,fp=1`."""
    items = [part.partition("=")[::2] for part in given.split(",")] if isinstance(given, str) else given.items()
    return named_values(flag, allowed, items, number)


def named_values(
    flag: str, allowed: Iterable[str], items: Iterable[tuple[Any, Any]], parse: Callable[[Any], Parsed]
) -> dict[str, Parsed]:
    found: dict[str, Parsed] = {}
    for key, value in items:
        key = one_of(flag, str(key).strip().lower().replace("-", "_"), allowed)
        if key in found:
            raise InputError(msg("“{key}” is given twice in {name}.", key=key, name=flag))
        found[key] = parse(value)
    return found


def numbers_text(numbers: Mapping[str, float]) -> str:
    return ",".join(f"{key}={shortest(value)}" for key, value in numbers.items())


def wrong_form(text: object, form: str) -> InputError:
    return InputError(msg("“{text}” should have the form {form}.", text=text, form=form))


def path_from(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(msg("“{text}” is no path.", text=given))
    return Path(os.fsdecode(given)).expanduser()


def matrix_from(given: Any) -> list[list[int]]:
    return parse_counts(given) if isinstance(given, str) else counts_from_python(given)


def _labels(given: Any) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given if several else [given]))


def _one_or_list(labels: tuple[str, ...]) -> str | list[str]:
    return labels[0] if len(labels) == 1 else list(labels)


def _same(value: Any) -> Any:
    return value


class Repeats(Enum):
    """What the command line makes of an option that is given again."""

    LAST_WINS = auto()
    LISTED = auto()
    JOINED = auto()  # `--cost fn=20 --cost fp=1` is `--cost fn=20,fp=1`
    GROUPED = auto()  # a list of lists: the names that were given each time


@dataclass(frozen=True)
class Form:
    parse: Callable[[Any], Any]  # from the command line's text, or from what Python passes
    accepts: tuple[type, ...] = (object,)
    described: Message | None = None  # those types, for a refusal
    write: Callable[[Any], Any] = _same  # back to a keyword argument
    repeats: Repeats = Repeats.LAST_WINS

    def refuse_wrong_type(self, name: str, given: object) -> None:
        if not isinstance(given, self.accepts):
            facts = {"name": name, "wanted": self.described, "kind": type(given).__name__}
            raise InputError(msg("“{name}” takes {wanted}, and was given {kind}.", **facts))


SWITCH = Form(bool, (int, np.bool_), msg("True or False"))
TEXT = Form(str, (str,), msg("text"))
TEXT_OR_NUMBER = Form(str, (str, Real), msg("text"))
LABEL = Form(str)  # a class or a column, which may be any value
LABELS = Form(_labels, write=_one_or_list, repeats=Repeats.LISTED)
NAMES = Form(lambda given: tuple(listed(given)), (Iterable,), msg("text or a list"), write=joined)
MORE_NAMES = replace(NAMES, repeats=Repeats.JOINED)
NUMBER = Form(number)
COUNT = Form(lambda given: parse_count(str(given)))
PAIRS = Form(_same, (Iterable,), msg("text, a list or a dict"), repeats=Repeats.LISTED)
NAMED_NUMBERS = Form(_same, (str, Mapping), msg("text or a dict"), repeats=Repeats.JOINED)


def pairs(form: str, cut: Callable[[str, str], tuple[str, str, str]] = str.partition) -> Form:
    """`NAME=VALUE`, as often as it is given. A refusal shows `form`."""
    return replace(PAIRS, parse=partial(named, form=form, cut=cut))
