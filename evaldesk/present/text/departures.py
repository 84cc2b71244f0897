"""Whatever takes the numbers away from the plain data: a chip in the window, and a mark in every export."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from evaldesk.core.metrics.values import Basis
from evaldesk.messages import counted, tr
from evaldesk.present.text import numbers
from evaldesk.present.text.names import class_names, group_name
from evaldesk.workspace import edits
from evaldesk.workspace.edits.general import Edit
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace


@dataclass(frozen=True)
class Departure:
    code: str
    text: str
    undo: Edit | None = None  # None for what kept counts were made under


def departures(evaluation: Evaluation) -> list[Departure]:
    workspace = evaluation.workspace
    found = []
    if Basis.WHAT_IF in evaluation.basis:
        undo = partial(edits.change, what_if=False) if evaluation.what_if else None
        found.append(Departure("what_if", tr("What-if: typed counts"), undo))
    found += _sampling(evaluation)
    restating = partial(edits.change_terms, prevalence=None, population=None)
    if workspace.terms.negatives_kept is not None:
        text = tr("Restated for 1 in {one_in} negatives kept", one_in=numbers.one_in(workspace.terms.negatives_kept))
        found.append(Departure("restated", text, restating))
    elif evaluation.terms.prevalence is not None:
        text = tr("Restated for a prevalence of {share}", share=numbers.exact_percent(evaluation.terms.prevalence))
        found.append(Departure("restated", text, restating))
    if evaluation.terms.per_day and evaluation.population:
        text = tr("Costs and limits are for a day of {count} cases", count=numbers.count(evaluation.population))
        found.append(Departure("population", text, partial(edits.change_terms, population=None)))
    elif evaluation.terms.population is not None and not any(each.code == "restated" for each in found):
        text = tr("Costs and limits are for {count} rows", count=numbers.count(evaluation.terms.population))
        found.append(Departure("population", text, partial(edits.change_terms, population=None)))
    for kept in workspace.all_filters:
        text = tr("Only {column}: {group}", column=kept.split.column, group=group_name(kept.group))
        undo = partial(edits.remove_filter, removed=kept) if workspace.filters else None
        found.append(Departure("filtered", text, undo))
    if evaluation.against_rest:
        text = tr("“{label}” against the rest", label=class_names(evaluation)[0])
        found.append(Departure("against_rest", text, partial(edits.set_positive, label=None)))
    if workspace.test_set:
        text = tr("Threshold locked for the test set {name}", name=workspace.test_set.name)
        found.append(Departure("test_set", text, _without_test_set))
    return found


def _sampling(evaluation: Evaluation) -> Iterator[Departure]:
    can_undo = evaluation.has_rows
    if column := evaluation.weighted_by:
        text = tr("Weighted by “{column}”", column=column)
        yield Departure("weighted", text, partial(edits.set_weight, column=None) if can_undo else None)
    if column := evaluation.clustered_by:
        if evaluation.clusters is None:
            text = tr("Clustered by “{column}”", column=column)
        else:
            text = str(
                counted(
                    "{n:,} cluster of “{column}”", "{n:,} clusters of “{column}”", evaluation.clusters, column=column
                )
            )
        yield Departure("clustered", text, partial(edits.set_cluster, column=None) if can_undo else None)


def _without_test_set(evaluation: Evaluation) -> Workspace:
    return replace(evaluation.workspace, test_set=None)


def basis_line(evaluation: Evaluation, *, leaving_out: tuple[str, ...] = ()) -> str:
    """A line for an export. `leaving_out` names the departures that do not bear on what is exported."""
    texts = [tr("Simulated data")] if Basis.SIMULATED in evaluation.basis else []
    texts += [each.text for each in departures(evaluation) if each.code not in (*leaving_out, "test_set")]
    return " · ".join(texts)


def basis_line_with_tuning(evaluation: Evaluation) -> str:
    """For what shows metrics at the threshold, and has no room to say of each that it is optimistic."""
    tuning = tr("Optimistic: these rows chose the threshold") if evaluation.workspace.tuned else ""
    return " · ".join(filter(None, (basis_line(evaluation), tuning)))
