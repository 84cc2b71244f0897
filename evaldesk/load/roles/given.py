"""The columns that a reading names."""

from collections.abc import Sequence
from dataclasses import replace

from evaldesk.errors import InputError
from evaldesk.load.roles.columns.survey import Survey
from evaldesk.load.source import ModelColumns, Reading
from evaldesk.load.tables.table import Table
from evaldesk.messages import msg


def columns_taken(table: Table, reading: Reading) -> list[str]:
    listed = [column for _, column in class_entries(table, reading.class_scores)]
    listed += [name for model in reading.others for name in columns_taken(table, Reading().of_model(model))]
    named = [reading.truth, reading.predicted, reading.confidence, *reading.sampling_columns, *reading.scores, *listed]
    return list(dict.fromkeys(name for name in named if name is not None))


def class_entries(table: Table, entries: Sequence[str]) -> list[tuple[str | None, str]]:
    """`COL` or `LABEL=COL` as a label and a column. Either may itself hold `=`, as `<=50K` does."""
    columns = set(table.columns) if entries else set()

    def split(entry: str) -> tuple[str | None, str]:
        if entry in columns or "=" not in entry:
            return None, entry if entry in columns else table.find(entry)
        cuts = [index for index, letter in enumerate(entry) if letter == "="]
        cut = next((index for index in cuts if entry[index + 1 :] in columns), cuts[-1])
        return entry[:cut], table.find(entry[cut + 1 :])

    return [split(entry) for entry in entries]


def resolved(survey: Survey, reading: Reading) -> Reading:
    """With every column called by its exact name, and in the role that it can have."""
    table = survey.table
    reading = _with_lists_spread(table, _without_lost_labels(table, reading))

    def find(column: str | None) -> str | None:
        return None if column is None else table.find(column)

    entries = class_entries(table, reading.class_scores)
    reading = replace(
        reading,
        truth=find(reading.truth),
        scores=tuple(map(table.find, reading.scores)),
        predicted=find(reading.predicted),
        class_scores=tuple(column if label is None else f"{label}={column}" for label, column in entries),
        confidence=find(reading.confidence),
        count=find(reading.count),
        weight=find(reading.weight),
        cluster=find(reading.cluster),
        others=tuple(resolved(survey, reading.of_model(model)).model for model in reading.others),
    )
    if reading.weight and reading.weight == reading.count:
        raise InputError(msg("The column “{column}” cannot be both the count and the weight.", column=reading.weight))
    if reading.truth and reading.truth in (
        *reading.scores,
        reading.predicted,
        reading.confidence,
        *reading.sampling_columns,
    ):
        raise InputError(
            msg("The column “{column}” cannot be the truth and have another role too.", column=reading.truth)
        )
    lists = reading.scores or reading.class_scores
    if lists and all(name in survey.place and survey[name].listed for name in lists):  # such as `predict_proba` gives
        others = (*(ModelColumns(class_scores=(name,)) for name in lists[1:]), *reading.others)
        return replace(reading, scores=(), class_scores=lists[:1], others=others)
    return reading


def _without_lost_labels(table: Table, reading: Reading) -> Reading:
    """Beside scores, predicted labels are only a cross-check, which a saved reading can do without.

    Released workspaces name a Spark vector's `type` as such, or the list of classes, and neither is a column now.
    """
    lost = reading.settled and reading.class_scores and reading.predicted not in table.columns
    inner = (reading.predicted or "").rpartition(".")[2]
    return replace(reading, predicted=None) if lost and inner in ("type", "size", "labels", "classes") else reading


def _with_lists_spread(table: Table, reading: Reading) -> Reading:
    """A list of scores may be named although it has become a column for each class."""
    entries = [entry.rpartition("=") for entry in reading.class_scores or reading.scores]
    names = {name for _, _, name in entries}
    parts = table.parts_of(names.pop()) if len(names) == 1 else []
    if len(parts) > 1 and len(entries) == len(parts):
        parts = [label + sign + part for (label, sign, _), part in zip(entries, parts, strict=True)]
    return replace(reading, scores=(), class_scores=tuple(parts)) if parts else reading
