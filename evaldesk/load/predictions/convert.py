"""The columns that have roles, to `Predictions`: the usable rows, then the list of classes, and only then the codes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from evaldesk.core.data.labels import label_key
from evaldesk.core.data.predictions import ClassScores, Outputs, Predictions, Score, ScoreKind
from evaldesk.load.loaded import Notice, Skipped
from evaldesk.load.predictions import scores
from evaldesk.load.predictions.classes import ClassList, settle_classes
from evaldesk.load.predictions.positive import default_positive
from evaldesk.load.predictions.usable import UsableRows, usable_rows
from evaldesk.load.roles.columns.class_columns import class_in_name
from evaldesk.load.source import Reading
from evaldesk.load.tables.table import Table
from evaldesk.messages import msg, quoted


@dataclass(frozen=True, eq=False)
class Converted:
    predictions: Predictions
    positive: str | None
    positive_guessed: bool
    reading: Reading  # with the class of each score written out, and without what went unused
    skipped: tuple[Skipped, ...]
    notices: tuple[Notice, ...]
    renamed: dict[str, str]
    ignored: tuple[str, ...]


def convert(table: Table, frame: pl.DataFrame, reading: Reading) -> Converted:
    if reading.scores or reading.class_scores:
        reading = replace(reading, confidence=None)
    rows = usable_rows(table, frame, reading)
    classes = settle_classes(table, rows, reading)
    found = _scores(rows, classes, reading)
    predictions = Predictions(
        classes.names,
        classes.codes(rows.truth),
        classes.codes(rows.predicted) if rows.predicted and classes.uses_predicted else None,
        found[0] if found else None,
        _class_scores(rows, classes, reading),
        rows.sampling,
        rows.positions,
        by_confidence=reading.confidence is not None,
        rivals=tuple(map(_as_rival, found[1:])),
    )
    return Converted(
        predictions,
        *default_positive(predictions, classes.in_file),
        _as_used(reading, rows, classes),
        rows.skipped,
        (*classes.notices, *rows.notices, *_notices(predictions, rows, reading)),
        rows.renaming,
        tuple(rows.ignored.values()),
    )


def _scores(rows: UsableRows, classes: ClassList, reading: Reading) -> list[Score]:
    if reading.confidence and rows.confidence is not None and len(classes.names) > 2:
        return [Score(reading.confidence, rows.confidence, scores.kind_of(reading.confidence, rows.confidence))]
    return [
        Score(name, rows.scores[name], scores.kind_of(name, rows.scores[name]), class_in_name(name, classes.names))
        for name in reading.scores
    ]


def _as_rival(score: Score) -> Outputs:
    gaps = np.isnan(score.values)
    return Outputs(score=score, judged=~gaps if gaps.any() else None)


def _class_scores(rows: UsableRows, classes: ClassList, reading: Reading) -> ClassScores | None:
    if classes.of_scores and rows.class_scores is not None:
        names, values = classes.of_scores.names, rows.class_scores
        places = [classes.code_of[label_key(label)] for label in classes.of_scores.labels]
        return scores.class_table(
            names, scores.with_rest(names[0], values) if values.ndim == 1 else values, places, classes.names
        )
    if reading.confidence and rows.confidence is not None and rows.predicted and len(classes.names) == 2:
        return scores.confidence_table(reading.confidence, rows.confidence, classes.codes(rows.predicted))
    return None


def _as_used(reading: Reading, rows: UsableRows, classes: ClassList) -> Reading:
    scored = list(map(label_key, classes.of_scores.labels)) if classes.of_scores else None
    named = rows.renaming or list(map(label_key, reading.classes)) == scored
    return replace(
        reading,
        predicted=reading.predicted if classes.uses_predicted else None,
        class_scores=classes.of_scores.entries if classes.of_scores else (),
        classes=reading.classes if named else (),
    )


def _notices(predictions: Predictions, rows: UsableRows, reading: Reading) -> Iterator[Notice]:
    table = predictions.class_scores
    if reading.confidence and table and table.kind is not ScoreKind.PROBABILITY:
        message = msg(
            "“{column}” is no probability of one class against the other, since no threshold on it gives the "
            "file's labels. Rows whose confidence is under 0.5 keep their label, and stand at 0.5.",
            column=reading.confidence,
        )
        yield Notice("confidence_not_probability", message)
    found = {*rows.ignored, *(label_key(rows.renaming.get(key, key)) for key in rows.ignored)}
    if absent := [label for label in reading.ignore if label_key(label) not in found]:
        message = msg("No row has the true label {labels}, so none was left out for it.", labels=quoted(absent, 10))
        yield Notice("option_unused", message)
