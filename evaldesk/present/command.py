"""The command, and the line of Python, that reproduce what is on show."""

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evaldesk.core.decimals import shortest
from evaldesk.present.quoting import windows_line
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options.catalog import options_of
from evaldesk.workspace.options.option import flag_of
from evaldesk.workspace.options.python_values import STANDARD_INPUT


def command_line(evaluation: Evaluation, folder: Path | None = None) -> str:
    return shell_line(command_words(evaluation, folder))


def shell_line(words: Sequence[str]) -> str:
    """Quoted for the shells of this system."""
    return windows_line(words) if sys.platform == "win32" else shlex.join(words)


def command_words(evaluation: Evaluation, folder: Path | None = None) -> list[str]:
    """Paths within `folder` are given from there."""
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
            stands_alone = text and not text.startswith("-")  # Windows PowerShell drops an empty word
            words += [flag, text] if stands_alone else [f"{flag}={text}"]
    return words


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
