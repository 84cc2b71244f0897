"""Rows that stand for many cases, and rows of several runs in one file."""

from collections.abc import Iterator

import numpy as np

from evaldesk.load import words
from evaldesk.load.loaded import Notice
from evaldesk.load.matrices.matrix import needs_counts
from evaldesk.load.roles.columns.survey import Column, Survey
from evaldesk.load.roles.given import columns_taken
from evaldesk.load.source import Reading
from evaldesk.messages import msg, quoted


def guess_count(survey: Survey, reading: Reading) -> tuple[str | None, list[Notice]]:
    """A column called `n` counts rows in a grouped table; beside IDs or repeated rows it is a feature."""
    # Giving a weight or a cluster must not turn a feature into a count.
    taken = columns_taken(survey.table, reading.sampled_as(Reading()))
    free = [column for column in survey.without(taken) if not (column.unnamed and column.serial)]
    count = _cell_counts(survey, reading, free)
    named = next((column for column in free if words.says_count(column.name) and column.scalar), None)
    if (found := count or named) is None or found.fractional or found.name in reading.sampling_columns:
        return None, []
    if count is None:
        count = found
        others = [column for column in free if column is not count]
        grouping = survey.table.sample[[*taken, *(column.name for column in others)]]
        if not all(column.label_like for column in others) or grouping.is_duplicated().any():
            said = msg("Each row was counted once: the column “{column}” was not taken for a count.", column=count.name)
            return None, [Notice("count_column", said)]
    said = msg("Each row was taken to stand for as many rows as its column “{column}” says.", column=count.name)
    return count.name, [Notice("count_column", said)]


def _cell_counts(survey: Survey, reading: Reading, free: list[Column]) -> Column | None:
    """Of a matrix in long form: no pair of a true and a predicted class twice, and only numbers beside them."""
    if not (reading.truth and reading.predicted) or reading.scores or reading.class_scores or reading.confidence:
        return None
    truth, predicted = survey[reading.truth], survey[reading.predicted]
    pairs = list(zip(truth.codes.tolist(), predicted.codes.tolist(), strict=True))
    if not 3 < len(pairs) == len(set(pairs)) or not all(column.scalar for column in free):
        return None
    whole = [column for column in free if not column.fractional and (column.values >= 0).all()]
    named = [column for column in whole if words.may_be_count(column.name)]
    complete = len(pairs) == len(truth.labels) * len(predicted.labels)
    found = named or [
        column for column in whole if complete and not column.serial and not words.says_aside(column.name)
    ]
    if not whole and any(_are_shares(column, len(truth.labels)) for column in free):
        raise needs_counts(survey.table.name)
    return found[0] if len(found) == 1 else None


def _are_shares(column: Column, classes: int) -> bool:
    """Of all cases, or of each class."""
    return bool(np.isclose(column.values.sum(), [1, 100, classes, 100 * classes], rtol=0.01).any())


def pooling_notices(survey: Survey, reading: Reading) -> Iterator[Notice]:
    for column in filter(_divides, survey.without(columns_taken(survey.table, reading))):
        message = msg(
            "All rows are judged together, although the column “{column}” divides them into {groups}.",
            column=column.name,
            groups=quoted(sorted(column.labels.values()), 5),
        )
        yield Notice("groups_pooled", message)


def _divides(column: Column) -> bool:
    if column.name.casefold() == "epoch":
        return column.label_like and len(column.labels) > 1 and bool(np.isfinite(column.values).all())
    return column.is_split or (words.says_run(column.name) and not column.numeric and 1 < len(column.labels) <= 20)
