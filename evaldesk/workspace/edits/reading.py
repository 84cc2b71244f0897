"""Edits of how the source is read: its columns, its classes, and which is positive."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.metrics.terms import Terms
from evaldesk.load.source import FileSource, Reading
from evaldesk.workspace.edits.model_thresholds import keeping_own_thresholds
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


def reload(evaluation: Evaluation) -> Workspace:
    def fresh(source: Any) -> Any:
        return FileSource.at(source.path) if isinstance(source, FileSource) else source

    old, roles = evaluation.workspace, evaluation.loaded.reading
    reading = replace(roles, join=fresh(roles.join), encoding=old.reading.encoding, separator=old.reading.separator)
    return replace(
        old,
        source=fresh(old.source),
        reading=replace(reading, decimal=old.reading.decimal),
        test_set=fresh(old.test_set),
    )


def set_positive(evaluation: Evaluation, label: str | None) -> Workspace:
    """The scores stay as they are. Typed counts follow a swap, but mean nothing for another class of many."""
    workspace = evaluation.workspace
    if len(evaluation.loaded.data.classes) > 2:
        return replace(_for_other_classes(workspace), positive=label, lower_is_positive=False)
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
    if reading.truth != old.truth:
        workspace = _for_other_classes(workspace)
    elif positive is None and not reading.class_scores and reading.classes == old.classes:
        positive = workspace.positive
    other_positive = positive not in (workspace.positive, evaluation.classes[0])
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


def _for_other_classes(workspace: Workspace) -> Workspace:
    """Also without the costs and the prevalence."""
    return replace(_for_other_scores(workspace), terms=Terms(beta=workspace.terms.beta, level=workspace.terms.level))


def ignore_label(evaluation: Evaluation, label: str) -> Workspace:
    read = evaluation.loaded.reading
    return set_reading(evaluation, replace(read, ignore=(*read.ignore, label)), evaluation.workspace.positive)


def set_weight(evaluation: Evaluation, column: str | None) -> Workspace:
    """If that column was the count, it is so no longer. Typed counts go, since they were on another scale."""
    reading = evaluation.workspace.reading
    is_count = column is not None and column == evaluation.loaded.reading.count
    reading = replace(reading, weight=column, count=None if is_count else reading.count)
    return replace(evaluation.workspace, reading=reading, typed=None, what_if=False)


def set_cluster(evaluation: Evaluation, column: str | None) -> Workspace:
    return replace(evaluation.workspace, reading=replace(evaluation.workspace.reading, cluster=column))


def set_models(evaluation: Evaluation, scores: tuple[str, ...]) -> Workspace:
    """Compare other score columns with the one on show, which keeps its threshold and its positive class."""
    reading = replace(evaluation.loaded.reading.without_scores(), scores=scores)
    in_file = {name: label for label, name in evaluation.loaded.renamed.items()}
    positive = in_file.get(evaluation.classes[0], evaluation.classes[0])
    return keeping_own_thresholds(evaluation, replace(evaluation.workspace, reading=reading, positive=positive))
