"""The options that name several models: in further columns, and in further files."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evaldesk.errors import InputError
from evaldesk.load.source import ModelColumns, OtherFile, Reading, Source
from evaldesk.messages import msg
from evaldesk.workspace.options.forms import joined, listed, named_values
from evaldesk.workspace.options.on_show import OnShow
from evaldesk.workspace.options.option import Request, with_value
from evaldesk.workspace.options.python_values import source_for
from evaldesk.workspace.state import Workspace

Entries = tuple[str, ...]

_VERSUS_KEYS = ("file", "truth", "score", "predicted", "class_scores", "confidence", "classes")
_BETWEEN_KEYS = re.compile(rf";\s*(?=(?:{'|'.join(_VERSUS_KEYS)}|class-scores)=)")


def entries(given: Any) -> Entries:
    if isinstance(given, Mapping):
        return tuple(f"{label}={column}" for label, column in given.items())
    return tuple(listed(given))


def _with_others(workspace: Workspace, others: list[ModelColumns]) -> Workspace:
    return with_value(workspace, "reading.others", (*workspace.reading.others, *others))


def set_predicted(workspace: Workspace, columns: tuple[str, ...], _: Request) -> Workspace:
    first, *others = columns or [None]
    kept = tuple(model for model in workspace.reading.others if model.predicted is None)
    workspace = replace(workspace, reading=replace(workspace.reading, predicted=first, others=kept))
    return _with_others(workspace, [ModelColumns(predicted=column) for column in others])


def _all_give_labels(reading: Reading) -> bool:
    return all(model == ModelColumns(predicted=model.predicted) for model in (reading.model, *reading.others))


def predicted_in_use(shown: OnShow) -> str | list[str | None] | None:
    reading = shown.workspace.reading
    if reading.others and _all_give_labels(reading):
        return [model.predicted for model in (reading.model, *reading.others)]
    return reading.predicted


def sets_of_scores(given: Any) -> tuple[Entries, ...]:
    """One for each time that the option is given."""
    return (entries(given),) if isinstance(given, str | Mapping) else tuple(_one_set(each) for each in given)


def _one_set(given: Any) -> Entries:
    return entries(given) if isinstance(given, list | tuple | Mapping) else (str(given).strip(),)


def set_class_scores(workspace: Workspace, sets: tuple[Entries, ...], request: Request) -> Workspace:
    """Sets that each have a score for every class are several models'. Otherwise they are parts of one."""
    workspace = with_value(workspace, "reading.class_scores", tuple(entry for each in sets for entry in each))
    if len(sets) < 2 or len({len(each) for each in sets}) > 1 or len(sets[0]) < 2:
        return workspace
    first = with_value(workspace, "reading.class_scores", sets[0])
    with suppress(InputError):
        loaded = request.store.loaded(first.source, first.reading)
        if not loaded.label_names and all(notice.code != "class_without_scores" for notice in loaded.notices):
            return _with_others(first, [ModelColumns(class_scores=each) for each in sets[1:]])
    return workspace


def are_files(given: Any) -> bool:
    """A list of paths or of frames, where one source may itself be a list of records."""
    if not isinstance(given, list | tuple) or not given:
        return False
    return all(isinstance(each, str | os.PathLike | Source) or hasattr(each, "columns") for each in given)


def files_from(given: Any) -> tuple[OtherFile, ...]:
    several = are_files(given) or (isinstance(given, list | tuple) and not given)
    return tuple(OtherFile(source_for(each)) for each in (given if several else [given]))


def further_files(sources: Sequence[Any], compare: Any) -> list[Source]:
    """The sources after the first, and then those that `compare` names."""
    named = () if compare is None else files_from(compare)
    return [*map(source_for, sources), *(file.source for file in named)]


def set_files(workspace: Workspace, files: tuple[OtherFile, ...], _: Request) -> Workspace:
    for file in files:
        if file.source.name.lower().endswith(".evaldesk"):
            raise InputError(
                msg("“{name}” is a workspace. Compare the file of predictions itself.", name=file.source.name)
            )
    return with_value(workspace, "comparing.files", (*workspace.comparing.files, *files))


def files_in_use(shown: OnShow) -> list[str | None] | None:
    files = shown.workspace.comparing.files
    return None if _have_own_readings(files) else [shown.path(file.source) for file in files] or None


def _have_own_readings(files: tuple[OtherFile, ...]) -> bool:
    return any(file.reading.names_roles() for file in files)


def versus_from(given: Any) -> list[dict[str, Any]]:
    def parts(each: Any) -> Any:
        if isinstance(each, Mapping):
            return each.items()
        return [part.partition("=")[::2] for part in _BETWEEN_KEYS.split(str(each))]

    models = [given] if isinstance(given, str | Mapping) else given
    return [named_values("--versus", _VERSUS_KEYS, parts(each), lambda value: value) for each in models]


def add_versus(workspace: Workspace, models: list[dict[str, Any]], request: Request) -> Workspace:
    for given in models:
        truth, predicted, confidence, score = (
            str(given[key]) if key in given else None for key in ("truth", "predicted", "confidence", "score")
        )
        scores = () if score is None else (score,)
        columns = ModelColumns(
            scores, predicted, entries(given.get("class_scores", ())), confidence, entries(given.get("classes", ()))
        )
        reading = Reading(truth=truth).of_model(columns)
        if "file" in given:
            workspace = set_files(workspace, (OtherFile(source_for(given["file"]), reading),), request)
        elif truth or not reading.has_outputs():
            raise InputError(msg("Without a file, --versus names a score, predicted labels or class scores alone."))
        else:
            workspace = _with_others(workspace, [columns])
    return workspace


def versus_in_use(shown: OnShow) -> list[str] | None:
    reading, files = shown.workspace.reading, shown.workspace.comparing.files
    found = [] if _all_give_labels(reading) else [_as_text(model) for model in reading.others]
    if _have_own_readings(files):
        found += [_as_text(each.reading.model, shown.path(each.source), each.reading.truth) for each in files]
    return found or None


def _as_text(model: ModelColumns, file: str | None = None, truth: str | None = None) -> str:
    score = "".join(model.scores)
    values = (file, truth, score, model.predicted, joined(model.class_scores), model.confidence, joined(model.classes))
    return ";".join(f"{key}={value}" for key, value in zip(_VERSUS_KEYS, values, strict=True) if value)
