"""The second step of converting: the list of classes, from every column that names any."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.core.data.labels import label_key, natural_order
from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.loaded import Notice
from evaldesk.load.predictions.score_classes import ScoreClasses, score_classes
from evaldesk.load.predictions.usable import UsableRows
from evaldesk.load.source import Reading
from evaldesk.load.tables.labels import Labels, too_many, translation
from evaldesk.load.tables.table import Table
from evaldesk.messages import msg, quoted


@dataclass(frozen=True)
class ClassList:
    names: tuple[str, ...]  # as they are shown, in natural order
    in_file: tuple[str, ...]  # the same, as the file calls them
    code_of: dict[str, int]  # by the key of every spelling, the predicted labels' too
    uses_predicted: bool
    of_scores: ScoreClasses | None
    notices: tuple[Notice, ...]

    def codes(self, labels: Labels) -> Ints:
        return labels.codes(self.code_of)


def settle_classes(table: Table, rows: UsableRows, reading: Reading) -> ClassList:
    predicted = rows.predicted if rows.predicted and _is_usable(table, rows, rows.predicted, reading) else None
    aliases = translation(predicted.names, rows.truth.names) if predicted else {}
    said = {key: name for key, name in predicted.names.items() if key not in aliases} if predicted else {}
    labelled = said | rows.truth.names
    of_scores = score_classes(table, rows, reading, labelled, predicted, aliases) if reading.class_scores else None
    scored = {label_key(label): label for label in of_scores.labels} if of_scores else {}
    found = scored | labelled
    if len(found) == 1:
        partner = words.partner(*found.values())
        found[label_key(partner)] = partner
    if len(found) > MAX_CLASSES:
        raise too_many(table, rows.truth.column)

    key_of = {rows.renaming.get(key, name): key for key, name in found.items()}
    names = tuple(natural_order(key_of))
    code_of = {key_of[name]: code for code, name in enumerate(names)}
    unscored = [name for key, name in labelled.items() if scored and key not in scored]
    notices = [*_notices(names, unscored), *(of_scores.notices if of_scores else ())]
    if rows.predicted and not predicted:
        message = msg(
            "The labels in “{column}” were not used, because some are missing or are not classes of the truth.",
            column=rows.predicted.column,
        )
        notices.insert(0, Notice("predicted_unused", message))
    return ClassList(
        names,
        tuple(found[key_of[name]] for name in names),
        code_of | {alias: code_of[key] for alias, key in aliases.items()},
        predicted is not None,
        of_scores,
        tuple(notices),
    )


def _is_usable(table: Table, rows: UsableRows, predicted: Labels, reading: Reading) -> bool:
    """Beside scores, predicted labels are only a cross-check, and must not add a class that has no score."""
    truth = rows.truth.names
    novel = predicted.names.keys() - truth.keys() - translation(predicted.names, truth).keys()
    foreign = len(novel) == len(predicted.names) > 0
    optional = bool(reading.scores or reading.class_scores)
    if optional:
        scored = rows.class_scores.shape[1] if rows.class_scores is not None and rows.class_scores.ndim == 2 else 1
        third_class = len(truth) <= 2 < len(truth) + len(novel) and scored <= 2
        gaps = predicted.rows_with(set(predicted.keys) - predicted.names.keys())
        if third_class or (foreign and len(novel) > 1) or (gaps is not None and gaps.any()):
            return False
    if foreign and len(truth) + len(novel) > 2:
        raise InputError(
            msg(
                "In “{name}”, the predicted labels in “{column}” ({predicted}) "
                "share no class with the truth ({classes}).",
                name=table.name,
                column=predicted.column,
                predicted=quoted(natural_order(predicted.names.values()), 5),
                classes=quoted(natural_order(truth.values()), 5),
            )
        )
    return True


def _notices(names: Sequence[str], unscored: Sequence[str]) -> Iterator[Notice]:
    if unscored:
        message = msg(
            "These classes have no score column, so they are never predicted: {classes}.", classes=quoted(unscored, 10)
        )
        yield Notice("class_without_scores", message)
    keys = set(map(label_key, names))
    parts = {name: re.split("[|;,]", name) for name in names}
    joined = [name for name, own in parts.items() if len(own) > 1 and keys.issuperset(map(label_key, own))]
    if len(joined) > 1:
        message = msg(
            "Labels that join several classes were judged as classes of their own: {classes}. "
            "If they are lists of labels, say so with --labels.",
            classes=quoted(joined, 5),
        )
        yield Notice("labels_joined", message)
