"""Translatable text: a template with its values, rendered late in the language then in use."""

import locale
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import TypeVar

from evaldesk.resource_files import resource

LANGUAGES = {"en": "English", "ja": "日本語"}

_Name = TypeVar("_Name")

_default = "en"
_override: ContextVar[str | None] = ContextVar("language", default=None)


@dataclass(frozen=True)
class Message:
    """An English `str.format` template. A value may be a Message, or a list or tuple, which is joined with commas."""

    template: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)
    plural: str | None = None

    def __str__(self) -> str:
        english = self.plural if self.plural and self.values["n"] != 1 else self.template
        template = _catalog(current_language()).get(self.template, english)
        return template.format_map({name: _joined(value) for name, value in self.values.items()})

    def filled(self, **values: object) -> str:
        """Rendered with values that were not known when the template was written down."""
        return str(Message(self.template, {**self.values, **values}, self.plural))


def msg(template: str, /, **values: object) -> Message:
    """Text to render later. The template must be a literal, so that it can be extracted for translation."""
    return Message(template, values)


def counted(singular: str, plural: str, /, n: int, **values: object) -> Message:
    """Like `msg`, for a sentence whose grammar follows the number `{n}`."""
    return Message(singular, {"n": n, **values}, plural)


def tr(template: str, /, **values: object) -> str:
    """Text to show now."""
    return str(Message(template, values))


def first_few(names: Iterable[_Name], most: int) -> list[_Name | str]:
    """For a list in a message, with an ellipsis where there are more."""
    found: list[_Name | str] = list(islice(names, most + 1))
    return found if len(found) <= most else [*found[:most], "…"]


def quoted(names: Iterable[str], most: int = 30) -> list[Message | str]:
    """Names for a message, in the quotation marks of whichever language it is shown in."""
    return first_few((msg("“{name}”", name=name) for name in names), most)


def paragraph(sentences: list[str]) -> str:
    return ("" if current_language() == "ja" else " ").join(sentences)


def clauses(parts: Iterable[object]) -> str:
    return ("；" if current_language() == "ja" else "; ").join(map(str, parts))


def _joined(value: object) -> object:
    if isinstance(value, list | tuple):
        return ("、" if current_language() == "ja" else ", ").join(map(str, value))
    return value


@cache
def _catalog(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    from babel.messages.pofile import read_po

    def first(text: object) -> str:
        return str(text[0] if isinstance(text, list | tuple) else text)

    with resource(f"{language}.po").open("rb") as file:
        return {first(entry.id): first(entry.string) for entry in read_po(file) if entry.id and first(entry.string)}


def current_language() -> str:
    return _override.get() or _default


def set_language(language: str) -> None:
    """Choose the language of the whole process."""
    global _default
    _default = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use another language for one block, leaving the window's alone."""
    token = _override.set(language)
    try:
        yield
    finally:
        _override.reset(token)


def system_language(desktop: Sequence[str] = ()) -> str:
    """The variables come first. Windows and the Finder set none, so a window passes on the desktop's languages."""
    variables = [os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")]
    name = next(filter(None, [*variables, *desktop]), None) or _language_without_qt()
    return "ja" if name.lower().startswith("ja") else "en"


def _language_without_qt() -> str:
    if sys.platform == "win32":  # where the locale follows the region, and not the language on the screen
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return locale.setlocale(locale.LC_CTYPE)
