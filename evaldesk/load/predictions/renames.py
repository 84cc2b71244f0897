"""Classes under the names that the user gives them. Those that get one name are merged."""

from collections.abc import Sequence
from dataclasses import replace

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.labels import find_class, label_key, natural_order
from evaldesk.core.data.predictions import Predictions
from evaldesk.core.data.renaming import in_classes, matrix_in_classes
from evaldesk.errors import InputError
from evaldesk.load import words
from evaldesk.load.loaded import Loaded
from evaldesk.load.predictions.positive import default_positive
from evaldesk.messages import msg

Renames = tuple[tuple[str, str], ...]  # from a name in the file to the user's; all at once, and not one after another


def with_renames(loaded: Loaded, renames: Renames) -> Loaded:
    """A name that the data does not have is passed over, since it may be another file's."""
    own = {label_key(name) for name in loaded.label_names or loaded.data.classes}
    new_names = {label_key(old): new for old, new in renames if label_key(old) in own}
    if not new_names:
        return loaded
    renamed = replace(loaded, new_names=new_names, as_read=loaded)
    data = loaded.data
    if isinstance(data, Predictions) and data.labels:
        return replace(renamed, data=_with_labels_renamed(data, new_names))
    names = [new_names.get(label_key(name), name) for name in data.classes]
    distinct = list({label_key(name): name for name in names}.values())
    if len(distinct) < 2:
        raise InputError(msg("That would leave only one class, and a classifier needs two."))
    classes = tuple(natural_order(distinct) if isinstance(data, Predictions) else distinct)
    renamed = under_classes(renamed, classes, places_in(classes, names))
    if len(classes) == 2 < len(names):
        positive, is_guess = _positive_of(renamed.data)
        return replace(renamed, positive=positive, positive_guessed=is_guess)
    return renamed


def places_in(classes: Sequence[str], names: Sequence[str]) -> list[int]:
    place_of = {label_key(name): place for place, name in enumerate(classes)}
    return [place_of[label_key(name)] for name in names]


def under_classes(loaded: Loaded, classes: tuple[str, ...], places: Sequence[int]) -> Loaded:
    """`places` has each of its classes' place among these. The positive one stays, if there are still two."""
    data = loaded.data
    old_positive = None if loaded.positive is None or len(classes) > 2 else find_class(data.classes, loaded.positive)
    return replace(
        loaded,
        data=in_classes(data, classes, places)
        if isinstance(data, Predictions)
        else matrix_in_classes(data, classes, places),
        positive=None if old_positive is None else classes[places[old_positive]],
        positive_guessed=loaded.positive_guessed and old_positive is not None,
    )


def _positive_of(data: Predictions | Confusion) -> tuple[str | None, bool]:
    if isinstance(data, Predictions):
        return default_positive(data, data.classes)
    named = words.named_positive(data.classes)
    return data.classes[int(data.actual_totals.argmin()) if named is None else named], named is None


def _with_labels_renamed(data: Predictions, new_names: dict[str, str]) -> Predictions:
    labels = tuple(replace(each, name=new_names.get(label_key(each.name), each.name)) for each in data.labels)
    if len({label_key(each.name) for each in labels}) < len(labels):
        raise InputError(msg("Labels can be renamed, but not merged: their scores do not add up."))
    return replace(data, labels=labels)
