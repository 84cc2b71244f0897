"""Refuses keyword arguments of the wrong kind, which the command line cannot give but Python can."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from evaldesk.errors import InputError
from evaldesk.messages import Message, msg

_PATH = (str, os.PathLike)

# Keywords, the types that they take, and how to say so. The others are checked where they are read.
_KINDS: tuple[tuple[str, tuple[type, ...], Message], ...] = (
    ("lower_is_positive transposed skip_unreadable guarantee grey", (int, np.bool_), msg("True or False")),
    ("example encoding separator decimal pick period notes shares order format figure_size lang", (str,), msg("text")),
    ("sheet join_sheet test_sheet title", (str, Real), msg("text")),
    ("classes metrics histogram zoom explain", (Iterable,), msg("text or a list")),
    ("class_scores model_threshold only scenario figure table rows", (Iterable,), msg("text, a list or a dict")),
    ("cost simulate", (str, Mapping), msg("text or a dict")),
    ("out", (*_PATH, list, tuple), msg("a path or a list of paths")),
    ("export_all", _PATH, msg("a path")),
)


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    found = dict(given)
    for names, types, wanted in _KINDS:
        for name in names.split():
            value: Any = found.get(name)
            if value is None:
                continue
            if not issubclass(type(value), types):
                facts = {"name": name, "wanted": wanted, "kind": type(value).__name__}
                raise InputError(msg("“{name}” takes {wanted}, and was given {kind}.", **facts))
            if name == "title":
                found[name] = str(value)
            elif Iterable in types and name != "class_scores" and not isinstance(value, str | Mapping):
                found[name] = list(value)  # an array has no truth value, and a generator is spent after one pass
    return found


def path_from(given: object) -> str:
    if not isinstance(given, _PATH):
        raise InputError(msg("“{text}” is no path.", text=given))
    return os.fsdecode(given)
