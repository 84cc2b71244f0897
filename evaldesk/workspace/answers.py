"""The import dialog's answer, remembered for other files that have the same columns."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from evaldesk.errors import InputError
from evaldesk.load.source import Reading, Source
from evaldesk.workspace.codec import decode_fields
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

# How a file was saved is found afresh each time; and skipping text among the scores is asked for each time.
_ROLES = ("truth", "scores", "predicted", "class_scores", "confidence", "count", "transposed", "sheet")


def key_of(columns: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(list(columns)).encode()).hexdigest()[:24]


def answer_of(workspace: Workspace) -> dict[str, Any]:
    roles = {name: getattr(workspace.reading, name) for name in _ROLES}
    return dict(json.loads(json.dumps({"reading": roles | {"settled": True}, "positive": workspace.positive})))


def opened(source: Source, answers: Mapping[str, Any]) -> Evaluation:
    """The file as it was answered for before, where that still fits, and else as it is guessed."""
    from evaldesk.load.reader import preview

    guessed = Evaluation(Workspace(source))
    if not answers:
        return guessed.prepared()
    try:
        columns = guessed.loaded.columns
    except InputError:
        columns = preview(source, Reading()).columns
    with suppress(InputError, LookupError, TypeError, AttributeError):
        answer = answers[key_of(columns)]
        reading = decode_fields(Reading, answer["reading"], [])
        positive = None if answer["positive"] is None else str(answer["positive"])
        return Evaluation(Workspace(source, reading, positive=positive)).prepared()
    return guessed.prepared()
