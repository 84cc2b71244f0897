"""Which class each of the class scores belongs to: by the user's word, by name, by the predictions, or by position."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evaldesk.core.arrays import Floats, Ints
from evaldesk.core.data.labels import label_key, natural_order, tidy_label
from evaldesk.errors import Doubt, InputError
from evaldesk.load import words
from evaldesk.load.loaded import Notice
from evaldesk.load.predictions.usable import UsableRows
from evaldesk.load.roles.columns.class_columns import classes_by_name, classes_by_position
from evaldesk.load.roles.given import class_entries
from evaldesk.load.source import Reading
from evaldesk.load.tables.labels import Labels
from evaldesk.load.tables.table import Table
from evaldesk.messages import first_few, msg, quoted

_LOOK = 20_000  # rows enough to see which class a score favours


@dataclass(frozen=True)
class ScoreClasses:
    names: list[str]  # of the scores, as they are shown
    labels: list[str]  # the class of each
    entries: tuple[str, ...]  # for a reading that gives the same again
    notices: tuple[Notice, ...] = ()


def score_classes(
    table: Table,
    rows: UsableRows,
    reading: Reading,
    classes: Mapping[str, str],
    predicted: Labels | None,
    aliases: Mapping[str, str],
) -> ScoreClasses:
    """`classes` are those that the truth and the predicted labels have, by their keys."""
    values, known = rows.class_scores, natural_order(classes.values())
    assert values is not None
    entries = class_entries(table, reading.class_scores)
    if values.ndim == 1:
        return _one_of_two(entries[0], known, reading)
    listed = len({column for _, column in entries}) == 1
    if len(entries) < values.shape[1]:
        entries = [(None, entries[0][1])] * values.shape[1]
    columns = [column for _, column in entries]
    names = [f"{column}[{place}]" for place, column in enumerate(columns)] if listed else columns
    if reading.classes and len(reading.classes) != len(names):
        facts = {"given": len(reading.classes), "found": len(names), "name": table.name}
        raise InputError(msg("{given} classes were named, and “{name}” has scores for {found}.", **facts))

    choices = list(_possible_classes(known, rows))
    given = [label for label, _ in entries]
    labels = next(filter(None, (_by_name(names, given, each, listed) for each in choices)), None)
    if labels is None and rows.renaming and (renamed := _by_name(names, given, list(reading.classes), listed)):
        position_of = {name: position for position, name in rows.renaming.items()}
        labels = [position_of.get(name, name) for name in renamed]
    if labels is None and reading.classes and classes.keys() & map(label_key, reading.classes):
        return ScoreClasses(names, list(map(tidy_label, reading.classes)), reading.class_scores)
    if labels is None and predicted:
        code_of = {label_key(label): code for code, label in enumerate(known)}
        labels = _by_predictions(
            values, predicted.codes(code_of | {a: code_of[key] for a, key in aliases.items()}), known
        )
    if labels is not None:
        return ScoreClasses(names, labels, _entries(labels, columns))

    labels = (
        None if any(given) else next(filter(None, (classes_by_position(len(names), each) for each in choices)), None)
    )
    wordy = not listed and not any(re.search(r"\d", name) for name in names)
    if labels is None or (wordy and _contradicted(values, rows.truth, labels)):
        raise _unmatched(table.name, list(dict.fromkeys(columns)), known)
    pairs = [f"{label} = {name}" for label, name in zip(labels, names, strict=True)]
    message = msg("The scores were matched to the classes by position: {pairs}.", pairs=quoted(pairs, 5))
    notices = () if listed and labels[0] == "0" else (Notice("scores_by_position", message),)
    return ScoreClasses(names, labels, reading.class_scores if listed else _entries(labels, columns), notices)


def _entries(labels: Sequence[str], columns: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{label}={column}" for label, column in zip(labels, columns, strict=True))


def _one_of_two(entry: tuple[str | None, str], known: list[str], reading: Reading) -> ScoreClasses:
    """One class's probability. The other class has the rest."""
    label, column = tidy_label(entry[0]), entry[1]
    others = [name for name in known if label_key(name) != label_key(label)] or [words.partner(label)]
    if len(others) > 1:
        raise InputError(msg("The class scores need a column for each class, or one column of lists."))
    return ScoreClasses([column, f"1 − {column}"], [label, *others], reading.class_scores)


def _possible_classes(known: list[str], rows: UsableRows) -> Iterator[list[str]]:
    """An ignored class may have a score too. A lone class's usual partner comes last, for it may be another."""
    if rows.ignored:
        yield natural_order([*known, *(name for name in rows.ignored.values() if name not in known)])
    yield known
    if len(known) == 1 and words.polarity(known[0]):
        yield [*known, words.partner(known[0])]


def _by_name(names: list[str], given: list[str | None], labels: list[str], listed: bool) -> list[str] | None:
    unlabelled = [name for name, label in zip(names, given, strict=True) if label is None]
    taken = {label_key(label) for label in given if label is not None}
    left = [label for label in labels if label_key(label) not in taken]
    found: list[str] | None = None
    if not unlabelled or len(left) == len(unlabelled) == 1:
        found = left
    elif not listed:
        found = classes_by_name(unlabelled, left)
    if found is None:
        return None
    rest = iter(found)
    return [next(rest) if label is None else tidy_label(label) for label in given]


def _by_predictions(values: Floats, predicted: Ints, labels: Sequence[str]) -> list[str] | None:
    """Where the top score always goes with the same predicted label."""
    if values.shape[1] != len(labels):
        return None
    untied = (values == values.max(axis=1, keepdims=True)).sum(axis=1) == 1
    pairs = np.unique(values[untied].argmax(axis=1) * len(labels) + predicted[untied]).tolist()
    found = dict(divmod(pair, len(labels)) for pair in pairs)
    if not len(pairs) == len(found) == len(set(found.values())) >= len(labels) - 1:
        return None
    unseen = [code for code in range(len(labels)) if code not in found.values()]
    return [labels[found[index] if index in found else unseen[0]] for index in range(len(labels))]


def _contradicted(values: Floats, truth: Labels, labels: Sequence[str]) -> bool:
    """Whether two of the columns would fit their classes better the other way round."""
    step = len(values) // _LOOK + 1
    values = values[::step]
    places = truth.codes({label_key(label): place for place, label in enumerate(labels)})[::step]
    finite = np.isfinite(values).all(axis=1)
    groups = {place: values[finite & (places == place)] for place in range(len(labels))}
    kept = [place for place, rows in groups.items() if len(rows) >= 3]
    means = np.array([groups[place].mean(axis=0)[kept] for place in kept]).reshape(len(kept), len(kept))
    own = np.diag(means)
    return bool((means + means.T > own + own[:, None]).any())


def _unmatched(file: str, columns: Sequence[str], labels: Sequence[str]) -> Doubt:
    facts = {"columns": quoted(columns, 10), "classes": quoted(labels, 10)}
    names = [*columns] * len(labels) if len(columns) == 1 else columns
    # With real classes in it, the example would be a guess that invites copying.
    example = ",".join(first_few((f"LABEL={column}" for column in names), 3))
    return Doubt(
        msg(
            "In “{name}”, nothing tells which of the scores in {columns} belongs to which of the classes {classes}. "
            "List the classes in the order of the scores with --classes, or pair them as in --class-scores {example}.",
            name=file,
            example=example,
            **facts,
        ),
        msg("Which of the scores in {columns} belongs to which of the classes {classes}?", **facts),
        "class_scores",
        tuple(columns),
    )
