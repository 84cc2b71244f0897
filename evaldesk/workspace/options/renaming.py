"""The option that renames and merges classes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evaldesk.core.data.labels import find_class, label_key
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded
from evaldesk.messages import first_few, msg
from evaldesk.workspace.edits.classes import tidy_name
from evaldesk.workspace.options.option import Request
from evaldesk.workspace.state import Workspace


def set_renames(workspace: Workspace, given: list[tuple[str, Any]], request: Request) -> Workspace:
    loaded = request.store.loaded(workspace.source, workspace.reading)
    known = _names_in(loaded)
    renames: dict[str, tuple[str, str]] = {}
    for old, new in (_cut(name, str(rest), known) for name, rest in given):
        if renames.setdefault(label_key(old), (old, tidy_name(new))) != (old, tidy_name(new)):
            raise InputError(msg("“{key}” is given twice in {name}.", key=old, name="--rename"))
    ignore = []
    for label in workspace.reading.ignore:  # it may be given by its new name
        olds = [old for old, new in renames.values() if label_key(new) == label_key(label)]
        ignore += olds if olds and find_class(known, label) is None else [label]
    return replace(workspace, renames=tuple(renames.values()), reading=replace(workspace.reading, ignore=tuple(ignore)))


def _names_in(loaded: Loaded) -> tuple[str, ...]:
    as_read = loaded.as_read or loaded
    return as_read.label_names or (*as_read.data.classes, *as_read.ignored, *as_read.reading.no_answer)


def _cut(name: str, rest: str, known: Sequence[str]) -> tuple[str, str]:
    """The text was cut at its first equals sign, but a class's name may hold one, as `<=50K` does."""
    old, new = name, rest
    while find_class(known, old) is None and "=" in new:
        more, _, new = new.partition("=")
        old += f"={more}"
    return (name, rest) if find_class(known, old) is None else (old, new)


def refuse_unknown_names(workspace: Workspace, request: Request) -> None:
    """A slip would leave classes apart that were meant to be merged."""
    loaded = request.store.opened(workspace)
    files = (loaded, *(model.file for model in loaded.models if model.file))
    known = list(dict.fromkeys(name for file in files for name in _names_in(file)))
    for old, _ in workspace.renames:
        if find_class(known, old) is None:
            facts = {"label": old, "classes": first_few(known, 20)}
            raise InputError(msg("There is no class “{label}”. The classes are: {classes}.", **facts))
