"""Another model's outputs, in the first one's classes and on its rows."""

from dataclasses import replace

import numpy as np

from evaldesk.core.arrays import Ints
from evaldesk.core.data.confusion import MAX_CLASSES
from evaldesk.core.data.labels import label_key, natural_order
from evaldesk.core.data.predictions import Outputs, Predictions
from evaldesk.errors import InputError
from evaldesk.load.loaded import Loaded
from evaldesk.load.predictions.renames import places_in, under_classes
from evaldesk.load.tables.labels import translation
from evaldesk.messages import msg, quoted

UNMATCHED = -1
ONE_LABEL_AT_A_TIME = msg("Models of many labels cannot be compared as a whole. Name one label with --truth.")


def named_alike(first: Loaded, other: Loaded) -> list[str]:
    """The other's classes, as the first spells those that it has too: `True` may be its `1`."""
    own = {label_key(name): name for name in first.data.classes}
    keys = [label_key(name) for name in other.data.classes]
    aliases = {alias: key for alias, key in translation(keys, own).items() if key not in keys}
    return [own.get(aliases.get(key, key), name) for key, name in zip(keys, other.data.classes, strict=True)]


def in_common_classes(first: Loaded, other: Loaded, name: str) -> tuple[Loaded, Loaded]:
    """Both with all the classes of either. `name` is the other's."""
    names = named_alike(first, other)
    own = first.data.classes
    foreign = [each for each in names if each not in own]
    if len(foreign) == len(names) or (foreign and _cuts_two_classes(first)):
        raise InputError(
            msg(
                "“{name}” has other classes ({strangers}) than {known}. If they mean the same, say so with --rename.",
                name=name,
                strangers=quoted(foreign, 5),
                known=quoted(own, 5),
            )
        )
    if len(own) + len(foreign) > MAX_CLASSES:
        raise InputError(msg("A table can have at most {limit:,} classes.", limit=MAX_CLASSES))
    if foreign:
        classes = (*own, *foreign)
        classes = tuple(natural_order(classes)) if isinstance(first.data, Predictions) else classes
        first = under_classes(first, classes, places_in(classes, own))
    return first, under_classes(other, first.data.classes, places_in(first.data.classes, names))


def _cuts_two_classes(loaded: Loaded) -> bool:
    """Its score has no room for a third."""
    data = loaded.data
    return isinstance(data, Predictions) and data.has_scores and len(data.classes) == 2


def with_rival(first: Loaded, other: Loaded, partners: Ints, name: str) -> Loaded:
    """`partners` has, for each of the first's rows, its place among the other's. The first's truth holds for both."""
    assert isinstance(other.data, Predictions)
    if other.data.class_scores is None and other.data.predicted is not None:
        other, partners = _with_its_answers_alone(first, other, partners)
    first, other = in_common_classes(first, other, name)
    assert isinstance(first.data, Predictions) and isinstance(other.data, Predictions)
    if (partners == UNMATCHED).all():
        raise InputError(msg("“{name}” has an output for none of the rows that are judged.", name=name))
    rival = _on_rows(other.data.outputs, partners)
    return replace(first, data=replace(first.data, rivals=(*first.data.rivals, rival)))


def _with_its_answers_alone(first: Loaded, other: Loaded, partners: Ints) -> tuple[Loaded, Ints]:
    """Without the classes that only its own truth has. Beside a score for two classes, any third answer is none."""
    data = other.data
    assert isinstance(data, Predictions) and data.predicted is not None
    names, answers = named_alike(first, other), data.predicted[partners]
    is_kept = np.array([name in first.data.classes for name in names])
    if is_kept.all() or not is_kept.any():
        return other, partners
    if not _cuts_two_classes(first):
        is_kept[answers[partners != UNMATCHED]] = True
    kept = [place for place, name in enumerate(names) if is_kept[place]]
    places = np.maximum(np.cumsum(is_kept) - 1, 0)
    outputs = replace(data.outputs, predicted=places[data.predicted].astype(np.int16))
    narrowed = replace(
        data.with_outputs(outputs), classes=tuple(names[place] for place in kept), truth=places[data.truth]
    )
    return replace(other, data=narrowed, positive=None), np.where(is_kept[answers], partners, UNMATCHED)


def _on_rows(outputs: Outputs, partners: Ints) -> Outputs:
    found = outputs[partners]  # a copy, which may be written to
    gaps = partners == UNMATCHED
    if not gaps.any():
        return found
    for scores in (found.score, found.class_scores):
        if scores:
            scores.values[gaps] = np.nan
    return replace(found, judged=~gaps)


def table_rows(data: Predictions) -> Ints:
    return np.arange(len(data)) if data.rows is None else data.rows


def partners_in_one_table(first: Predictions, other: Predictions) -> Ints:
    own, others = table_rows(first), table_rows(other)
    places = others.searchsorted(own)
    return np.where(others.take(places, mode="clip") == own, places, UNMATCHED)
