"""Edits of how the source is read: its columns, its classes, and which is positive."""

from dataclasses import replace
from decimal import Decimal

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.metrics.terms import Terms
from evaldesk.load.source import FileSource, OtherFile, Reading
from evaldesk.workspace.edits.labels import open_label
from evaldesk.workspace.edits.model_thresholds import keeping_own_thresholds
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


def reload(evaluation: Evaluation) -> Workspace:
    old = evaluation.workspace
    dialect = {name: getattr(old.reading, name) for name in ("encoding", "separator", "decimal")}
    with_roles = replace(old, reading=replace(evaluation.loaded.reading, **dialect))
    return with_roles.with_files(lambda file: FileSource.at(file.path))


def set_positive(evaluation: Evaluation, label: str | None) -> Workspace:
    """The scores stay as they are. Typed counts follow a swap, but mean nothing for another class of many."""
    workspace = evaluation.workspace
    if evaluation.loaded.label_names:
        return open_label(evaluation, label)
    if len(evaluation.loaded.data.classes) > 2:
        return replace(for_other_classes(workspace), positive=label, lower_is_positive=False)
    if label == evaluation.classes[0]:
        return replace(workspace, positive=label)
    if (prevalence := evaluation.terms.prevalence) is not None:  # each class keeps its share of the population
        swapped = replace(workspace.terms, prevalence=float(1 - Decimal(repr(prevalence))), negatives_kept=None)
        workspace = replace(workspace, terms=swapped)
    if isinstance(workspace.source, Confusion):
        return replace(workspace, source=evaluation.observed.reordered([1, 0]), positive=None)
    typed = evaluation.typed and evaluation.typed.reordered([1, 0])
    return replace(workspace, positive=label, typed=typed, test_set=None)


def set_reading(evaluation: Evaluation, reading: Reading, positive: str | None = None) -> Workspace:
    """What was set for the scores on show stays for as long as they do, and the costs for as long as the truth."""
    workspace = evaluation.workspace
    old = evaluation.loaded.reading
    if (reading.truth, reading.labels) != (old.truth, old.labels):
        others = tuple(OtherFile(file.source) for file in workspace.comparing.files)
        comparing = replace(workspace.comparing, files=others)
        workspace = replace(for_other_classes(workspace), renames=(), label_lines=(), comparing=comparing)
        workspace = replace(workspace, by=None) if reading.labels else workspace
    elif reading.labels:
        workspace = open_label(evaluation, positive)
        positive = workspace.positive
    elif positive is None and not reading.class_scores and reading.classes == old.classes:
        positive = workspace.positive
    other_positive = not reading.labels and positive not in (workspace.positive, evaluation.classes[0])
    if other_positive or _scores_on_show(reading) != _scores_on_show(old):
        workspace = _for_other_scores(workspace)
    if reading.weight != old.weight:
        workspace = replace(workspace, typed=None, what_if=False)  # they were on another scale
    if _table_of(reading) != _table_of(old):
        workspace = replace(workspace, by=None, filters=())  # another sheet or separator has other columns
    return keeping_own_thresholds(evaluation, replace(workspace, reading=reading, positive=positive))


def _scores_on_show(reading: Reading) -> object:
    return reading.scores[:1], reading.class_scores, reading.confidence


def _table_of(reading: Reading) -> Reading:
    """Only what decides the first file's columns."""
    return replace(reading.without_roles().joined_to(None), skip_unreadable=False)


def _for_other_scores(workspace: Workspace) -> Workspace:
    """Without what only made sense for the scores that were on show."""
    return replace(
        workspace.with_one_line(),
        threshold=None,
        own_thresholds=(),
        rule=None,
        typed=None,
        what_if=False,
        test_set=None,
        view=replace(workspace.view, zooms=(), group_metric=None),
    )


def for_other_classes(workspace: Workspace) -> Workspace:
    """Also without the costs and the prevalence."""
    return replace(_for_other_scores(workspace), terms=Terms().under(workspace.terms))


def set_weight(evaluation: Evaluation, column: str | None) -> Workspace:
    """If that column was the count, it is so no longer. Typed counts go, since they were on another scale."""
    reading = evaluation.workspace.reading
    is_count = column is not None and column == evaluation.loaded.reading.count
    reading = replace(reading, weight=column, count=None if is_count else reading.count)
    return replace(evaluation.workspace, reading=reading, typed=None, what_if=False)


def set_cluster(evaluation: Evaluation, column: str | None) -> Workspace:
    return replace(evaluation.workspace, reading=replace(evaluation.workspace.reading, cluster=column))
