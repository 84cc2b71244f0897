"""A file's classes as the user means them: renamed, merged, or left out."""

from collections.abc import Sequence
from dataclasses import replace

from evaldesk.core.data.labels import find_class, label_key
from evaldesk.errors import InputError
from evaldesk.load.predictions.renames import Renames
from evaldesk.messages import msg
from evaldesk.workspace.edits.reading import for_other_classes
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError(msg("A class needs a name."))
    return name


def names_in_file(evaluation: Evaluation, shown: str) -> list[str]:
    """Of the classes that go by this name."""
    renames, loaded = evaluation.workspace.renames, evaluation.loaded.as_read or evaluation.loaded
    found = [old for old, new in renames if label_key(new) == label_key(shown)]
    is_own = find_class(loaded.label_names or loaded.data.classes, shown) is not None
    is_renamed = find_class([old for old, _ in renames], shown) is not None
    return [*found, shown] if (is_own and not is_renamed) or not found else found


def name_classes(evaluation: Evaluation, classes: Sequence[str], name: str) -> Workspace:
    """Several are merged, and so is one that takes another's name."""
    name = tidy_name(name)
    olds = [old for shown in classes for old in names_in_file(evaluation, shown)]
    kept = [pair for pair in evaluation.workspace.renames if find_class(olds, pair[0]) is None]
    return set_renames(evaluation, (*kept, *((old, name) for old in olds if old != name)))


def undo_name(evaluation: Evaluation, name: str) -> Workspace:
    renames = evaluation.workspace.renames
    return set_renames(evaluation, tuple(pair for pair in renames if label_key(pair[1]) != label_key(name)))


def set_renames(evaluation: Evaluation, renames: Renames) -> Workspace:
    new_names = {label_key(old): new for old, new in renames}

    def follow(shown: str) -> str:
        in_file = names_in_file(evaluation, shown)[0]
        return new_names.get(label_key(in_file), in_file)

    old = evaluation.workspace
    workspace = replace(
        old,
        renames=renames,
        positive=evaluation.positive_label and follow(evaluation.positive_label) if old.positive else None,
        label_lines=tuple(replace(line, label=follow(line.label)) for line in old.label_lines),
    )
    return following(evaluation, workspace, [follow(name) for name in evaluation.loaded.data.classes])


def leave_out(evaluation: Evaluation, label: str) -> Workspace:
    """The rows that truly are of this class."""
    read = evaluation.loaded.reading
    positive = None if label == evaluation.positive_label else evaluation.workspace.positive
    reading = replace(read, ignore=(*read.ignore, *names_in_file(evaluation, label)))
    return following(evaluation, replace(evaluation.workspace, reading=reading, positive=positive))


def bring_back(evaluation: Evaluation, labels: Sequence[str]) -> Workspace:
    read = evaluation.loaded.reading
    reading = replace(read, ignore=tuple(each for each in read.ignore if find_class(labels, each) is None))
    return following(evaluation, replace(evaluation.workspace, reading=reading))


def set_no_answer(evaluation: Evaluation, labels: Sequence[str]) -> Workspace:
    """Predicted labels that stand for no answer, so that their rows are left out."""
    in_file = tuple(name for label in labels for name in names_in_file(evaluation, label))
    reading = replace(evaluation.loaded.reading, no_answer=in_file)
    return following(evaluation, replace(evaluation.workspace, reading=reading))


def following(before: Evaluation, workspace: Workspace, classes: Sequence[str] | None = None) -> Workspace:
    """Without what was set for the `classes` as they were, where it would now mean something else."""
    classes = tuple(classes or before.loaded.data.classes)
    after = before.store.opened(workspace)
    if after.label_names or after.data.classes == classes or len(after.data.classes) == len(classes) == 2:
        return workspace
    workspace = replace(workspace, typed=None, what_if=False)
    lone_score = before.loaded.reading.scores
    if lone_score and before.positive_label in after.data.classes:  # it still speaks of that class
        return replace(workspace, positive=before.positive_label)
    is_many = len(after.data.classes) > 2
    if workspace.positive is None and is_many != (before.positive_label is None):
        return for_other_classes(workspace)
    return workspace
