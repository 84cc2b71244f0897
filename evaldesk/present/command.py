"""The command, and the line of Python, that reproduce what is on show."""

import shlex
from pathlib import Path
from typing import Any

from evaldesk.core.decimals import shortest
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options.catalog import options_of
from evaldesk.workspace.options.option import flag_of
from evaldesk.workspace.options.python_values import STANDARD_INPUT


def command_line(evaluation: Evaluation, folder: Path | None = None) -> str:
    """Quoted for a POSIX shell. Paths within `folder` are given from there."""
    options = options_of(evaluation, folder)
    words = ["evaldesk", "report"]
    if "source" in options:
        words += [options.pop("source"), *options.pop("compare", ())]
    for name, value in options.items():
        flag = flag_of(name)
        if value is True:
            words.append(flag)
            continue
        for text in _texts(name, value):
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)


def _texts(name: str, value: Any) -> list[str]:
    """One for each time that the option is given."""
    if isinstance(value, dict):
        return [f"{_key(name, key)}={_text(each)}" for key, each in value.items()]
    return [_text(each) for each in (value if isinstance(value, list) else [value])]


def _key(name: str, key: str) -> str:
    """A scenario's name ends at the first equals sign, and so is written with signs that look alike."""
    return key.replace(">=", "≥").replace("=", "＝") if name == "scenario" else key


def _text(value: object) -> str:
    return shortest(value) if isinstance(value, float) else str(value)


def python_line(evaluation: Evaluation) -> str:
    """Data that came from no file is called `data`."""
    arguments = []
    for name, value in options_of(evaluation).items():
        text = repr(value)
        if name in ("source", "join", "test_set", "compare"):
            text = text.replace(repr(STANDARD_INPUT), "data")
        arguments.append(text if name == "source" else f"{name}={text}")
    return f"evaldesk.evaluate({', '.join(arguments)})"
