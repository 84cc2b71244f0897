"""Which class is the positive one, if any is."""

from dataclasses import dataclass

from evaldesk.core.data.labels import find_class, label_key, rest_of, tidy_label
from evaldesk.core.data.predictions import Outputs, Predictions
from evaldesk.errors import Doubt, InputError
from evaldesk.load.loaded import Loaded
from evaldesk.messages import first_few, msg
from evaldesk.workspace.evaluation import stages

_SAME_MEANING = {"1": "true", "true": "1", "0": "false", "false": "0"}
_MOST_LISTED = 20


@dataclass(frozen=True)
class PositiveClass:
    index: int  # among the data's classes
    label: str
    negative_label: str
    against_rest: bool  # the negatives are of several classes


def positive_class(loaded: Loaded, wanted: str | None) -> PositiveClass | None:
    """None where many classes are judged together."""
    label = _guessed(loaded) if wanted is None else wanted
    if label is None:
        return None
    classes = loaded.data.classes
    index = _place_of(label, loaded)
    own = tidy_label(wanted) if wanted and index == absent_class(loaded) else classes[index]
    if len(classes) > 2:
        return PositiveClass(index, own, rest_of(own), against_rest=True)
    return PositiveClass(index, own, classes[1 - index], against_rest=False)


def _guessed(loaded: Loaded) -> str | None:
    if loaded.positive is not None:
        return loaded.positive
    data = loaded.data
    if isinstance(data, Predictions) and data.score and data.predicted is None:
        # A lone score speaks of one class, however many there are.
        if data.score.label is not None:
            return data.score.label
    elif len(data.classes) > 2:
        return None
    shown = first_few(data.classes, _MOST_LISTED)
    raise Doubt(
        msg("Nothing says which class is positive. Give --positive with one of: {classes}.", classes=shown),
        msg("Nothing says which class is positive. Which is it?"),
        "positive",
        data.classes,
    )


def _place_of(label: str, loaded: Loaded) -> int:
    classes = loaded.data.classes
    other_spelling = (_SAME_MEANING | loaded.renamed).get(label_key(label), label)
    new_names = (loaded.new_names.get(label_key(each), each) for each in (label, other_spelling))
    for spelling in (label, other_spelling, *new_names):
        if (index := find_class(classes, spelling)) is not None:
            return index
    if (index := absent_class(loaded)) is not None:
        return index
    shown = first_few(classes, _MOST_LISTED)
    raise InputError(msg("There is no class “{label}”. The classes are: {classes}.", label=label, classes=shown))


def absent_class(loaded: Loaded) -> int | None:
    """A file with one class gets a second, called "not" that one. The user may give it its real name."""
    data = loaded.data
    if not isinstance(data, Predictions) or len(data.classes) != 2:
        return None
    for index, label in enumerate(data.classes):
        if label == rest_of(data.classes[1 - index]) and label not in stages.classes_present(data):
            return index
    return None


def has_score_for(positive: PositiveClass, outputs: Outputs) -> bool:
    """Among many classes a confidence speaks of whichever was predicted, so it ranks no one class."""
    if positive.against_rest and outputs.by_confidence:
        return False
    return bool(outputs.score or outputs.class_scores)


def place_of_label(wanted: str, loaded: Loaded) -> int:
    """Among many labels."""
    for spelling in (wanted, loaded.new_names.get(label_key(wanted), wanted)):
        if (place := find_class(loaded.label_names, spelling)) is not None:
            return place
    shown = first_few(loaded.label_names, _MOST_LISTED)
    raise InputError(msg("There is no label “{label}”. The labels are: {labels}.", label=wanted, labels=shown))
