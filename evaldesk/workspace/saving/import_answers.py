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
from evaldesk.workspace.saving.codec import decode_fields
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store

# The separator and the decimal mark are found afresh each time; and skipping text among the scores is asked for.
_KEPT = (
    "truth",
    "scores",
    "predicted",
    "class_scores",
    "confidence",
    "count",
    "transposed",
    "sheet",
    "ignore",
    "classes",
)
_DAMAGED_ANSWER = (InputError, LookupError, TypeError, AttributeError)


def key_of(columns: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(list(columns)).encode()).hexdigest()[:24]


def answer_of(workspace: Workspace) -> dict[str, Any]:
    reading = {name: getattr(workspace.reading, name) for name in _KEPT} | {"settled": True}
    encoding = workspace.reading.encoding if is_legacy(workspace.reading.encoding) else None
    return dict(json.loads(json.dumps({"reading": reading, "positive": workspace.positive, "encoding": encoding})))


def opened(source: Source, answers: Mapping[str, Any], store: Store) -> Evaluation:
    """The file as it was answered for before, where that still fits, and else as it is guessed."""
    if answers:
        for workspace in _as_answered(source, answers, store):
            with suppress(*_DAMAGED_ANSWER):
                return prepared(workspace, store)
    return prepared(Workspace(source), store)


def _as_answered(source: Source, answers: Mapping[str, Any], store: Store) -> Iterator[Workspace]:
    from evaldesk.load.reader import preview

    try:
        guessed = store.loaded(source, Reading())
        columns, found = guessed.columns, guessed.reading
    except InputError:
        top = preview(source, Reading())
        columns, found = top.columns, top.reading
    chosen = (answer.get("encoding") for answer in reversed([*answers.values()]) if isinstance(answer, dict))
    encodings = dict.fromkeys(name for name in chosen if isinstance(name, str)) if is_legacy(found.encoding) else {}
    for encoding in (*encodings, None):
        with suppress(*_DAMAGED_ANSWER):
            # Under the wrong encoding, the columns may have had other names.
            answer = answers[key_of(preview(source, Reading(encoding=encoding)).columns if encoding else columns)]
            if encoding in (None, answer.get("encoding")):
                reading = decode_fields(Reading, answer["reading"], [])
                reading = replace(reading, encoding=encoding, sheet=found.sheet and reading.sheet)
                positive = None if answer["positive"] is None else str(answer["positive"])
                yield Workspace(source, reading, positive=positive)
