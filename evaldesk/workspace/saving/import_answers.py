"""The import dialog's answer, remembered for other files that have the same columns."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from evaldesk.errors import InputError
from evaldesk.load.source import Reading, Source, is_legacy
from evaldesk.workspace.evaluation import Evaluation, prepared
from evaldesk.workspace.saving.format_1 import ANSWER_READING_KEYS, ImportAnswer
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store

_DOES_NOT_FIT = (InputError, LookupError, TypeError, AttributeError)


def key_of(columns: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(list(columns)).encode()).hexdigest()[:24]


def answer_of(workspace: Workspace) -> dict[str, Any]:
    """The answer as the settings keep it."""
    from evaldesk.workspace.saving import codec

    reading = replace(workspace.reading, settled=True)
    encoding = reading.encoding if is_legacy(reading.encoding) else None
    answer: dict[str, Any] = codec.encode(ImportAnswer(reading, workspace.positive, encoding), origins=[])
    answer["reading"] = {key: answer["reading"][key] for key in ANSWER_READING_KEYS}
    return answer


def opened(source: Source, answers: Mapping[str, Any], store: Store) -> Evaluation:
    """The file as it was answered for before, where that still fits, and else as it is guessed."""
    if answers:
        for workspace in _as_answered(source, answers, store):
            with suppress(*_DOES_NOT_FIT):
                return prepared(workspace, store)
    return prepared(Workspace(source), store)


def _as_answered(source: Source, answers: Mapping[str, Any], store: Store) -> Iterator[Workspace]:
    """A workspace for each answer that was given for this file's columns."""
    from evaldesk.load.reader import preview

    columns, guessed = _guess(source, store)

    def answered(answer: ImportAnswer, encoding: str | None) -> Workspace:
        sheet = answer.reading.sheet if guessed.sheet else None
        return Workspace(source, replace(answer.reading, encoding=encoding, sheet=sheet), positive=answer.positive)

    # A legacy encoding is only a guess, and under the wrong one the columns have other names.
    if is_legacy(guessed.encoding):
        for encoding in _chosen_encodings(answers):
            with suppress(*_DOES_NOT_FIT):
                names = preview(source, Reading(encoding=encoding)).columns
                answer = _decoded(answers.get(key_of(names)))
                if answer and answer.encoding == encoding:
                    yield answered(answer, encoding)
    if answer := _decoded(answers.get(key_of(columns))):
        yield answered(answer, encoding=None)


def _guess(source: Source, store: Store) -> tuple[Sequence[str], Reading]:
    """The file's columns and how it would be read. If it cannot be read unaided, its first rows tell."""
    from evaldesk.load.reader import preview

    try:
        loaded = store.loaded(source, Reading())
    except InputError:
        first_rows = preview(source, Reading())
        return first_rows.columns, first_rows.reading
    return loaded.columns, loaded.reading


def _chosen_encodings(answers: Mapping[str, Any]) -> list[str]:
    """Each once, the latest first."""
    latest_first = map(_decoded, reversed(list(answers.values())))
    return list(dict.fromkeys(answer.encoding for answer in latest_first if answer and answer.encoding))


def _decoded(stored: Any) -> ImportAnswer | None:
    """An answer that is damaged or has an unknown key is not used at all, since half of it could misread the file."""
    if stored is None:
        return None
    from evaldesk.workspace.saving import codec

    try:
        return codec.decode(ImportAnswer, stored)
    except ValueError:
        return None
