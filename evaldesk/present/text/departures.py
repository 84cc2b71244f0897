"""Whatever takes the numbers away from the plain data: a chip in the window, and a mark in every export."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from evaldesk.core.data.labels import find_class
from evaldesk.core.metrics.values import Basis
from evaldesk.messages import counted, msg, quoted, tr
from evaldesk.present.text import numbers
from evaldesk.present.text.names import class_names, group_name
from evaldesk.workspace import edits
from evaldesk.workspace.edits.classes import bring_back, names_in_file, set_no_answer, set_renames, undo_name
from evaldesk.workspace.edits.general import Edit
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import Workspace

_MOST_OF_A_KIND = 3  # chips; more become one
_MOST_NAMED = 3  # classes, in one chip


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
    found += [*_sampling(evaluation), *_new_names(evaluation), *_left_out(evaluation)]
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
    if evaluation.label is not None:
        text = tr("The label “{label}”", label=evaluation.positive_label)
        found.append(Departure("label", text, partial(edits.set_positive, label=None)))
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


def _new_names(evaluation: Evaluation) -> list[Departure]:
    loaded = evaluation.loaded
    as_read = loaded.as_read or loaded
    found = []
    for name in dict.fromkeys(new for _, new in evaluation.workspace.renames):
        olds = names_in_file(evaluation, name)
        is_merge = sum(find_class((*as_read.data.classes, *as_read.ignored), old) is not None for old in olds) > 1
        text = msg("{old} merged as “{new}”") if is_merge else msg("{old} called “{new}”")
        code = "merged" if is_merge else "renamed"
        found.append(
            Departure(code, text.filled(old=quoted(olds, _MOST_NAMED), new=name), partial(undo_name, name=name))
        )
    if len(found) <= _MOST_OF_A_KIND:
        return found
    code = "merged" if any(each.code == "merged" for each in found) else "renamed"
    count = len(evaluation.workspace.renames)
    text = msg("{count} classes merged or renamed") if code == "merged" else msg("{count} classes renamed")
    return [Departure(code, text.filled(count=count), partial(set_renames, renames=()))]


def _left_out(evaluation: Evaluation) -> Iterator[Departure]:
    reading = evaluation.loaded.reading
    asked = [label for label in reading.ignore if find_class(evaluation.loaded.ignored, label) is not None]
    for labels in [asked] if len(asked) > _MOST_OF_A_KIND else [[label] for label in asked]:
        text = tr("Without the rows of {classes}", classes=quoted(labels, _MOST_NAMED))
        yield Departure("left_out", text, partial(bring_back, labels=labels))
    if reading.no_answer:
        text = tr("Without the answers {classes}", classes=quoted(reading.no_answer, _MOST_NAMED))
        yield Departure("left_out", text, partial(set_no_answer, labels=()))


def _without_test_set(evaluation: Evaluation) -> Workspace:
    return replace(evaluation.workspace, test_set=None)


def basis_line(evaluation: Evaluation, *, leaving_out: tuple[str, ...] = ()) -> str:
    """A line for an export. `leaving_out` names the departures that do not bear on what is exported."""
    texts = [tr("Simulated data")] if Basis.SIMULATED in evaluation.basis else []
    texts += [each.text for each in departures(evaluation) if each.code not in (*leaving_out, "test_set", "renamed")]
    return " · ".join(texts)


def basis_line_with_tuning(evaluation: Evaluation) -> str:
    """For what shows metrics at the threshold, and has no room to say of each that it is optimistic."""
    tuning = tr("Optimistic: these rows chose the threshold") if evaluation.workspace.tuned else ""
    return " · ".join(filter(None, (basis_line(evaluation), tuning)))
