"""The groups of a column, as a table and as a dot plot."""

from dataclasses import replace

import numpy as np

from evaldesk.core.grouping import OTHER
from evaldesk.core.values import Value
from evaldesk.errors import InputError
from evaldesk.messages import first_few, msg, paragraph, tr
from evaldesk.present import numbers
from evaldesk.present.comparison import count_keys, count_value
from evaldesk.present.departures import marks_with_tuning
from evaldesk.present.figure import Axis, Canvas, Figure, Line, Mark, Points, Whiskers, padded, row
from evaldesk.present.metric_tables import interval_note
from evaldesk.present.names import group_name, short
from evaldesk.present.table import Cell, LazyRows, Table, count_cell, value_cell
from evaldesk.present.wording import metric_name
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.groups import Group, Groups, groups_for, tested_rates


def groups_of(now: Evaluation) -> Groups:
    if now.workspace.by is None:
        raise InputError(msg("Choose a column to split the rows by, with --by or in the Groups tab."))
    return groups_for(now, now.workspace.by)


def plotted_key(now: Evaluation) -> str:
    chosen = now.view.group_metric
    return chosen if chosen and chosen in now.keys else "recall" if now.binary else "accuracy"


def _remark(now: Evaluation, group: Group) -> Cell:
    if group.worse_in:
        return Cell(
            tr("worse in {metrics}", metrics=[metric_name(key, now) for key in group.worse_in]), color="fp_text"
        )
    return Cell(tr("too small to judge") if group.too_small else "", color="muted")


def groups_table(now: Evaluation, intervals: bool = True) -> Table:
    """The first row is all groups together. Without `intervals`, only the plotted metric has its own."""
    groups = groups_of(now)
    keys = [plotted_key(now), *(["prevalence", "flagged"] if now.binary else []), *count_keys(now)]
    keys = list(dict.fromkeys(keys))

    def line(place: int) -> tuple[Cell, ...]:
        group = groups.members[place - 1] if place else None
        each = group.evaluation if group else groups.overall
        cells = (
            value_cell(key, each.value(key), interval=True)
            if intervals or key == keys[0]
            else value_cell(key, count_value(now, each.matrix, key))
            for key in keys
        )
        remark = _remark(now, group) if group else Cell("")
        name = Cell(
            group_name(group.name) if group else tr("All"), color=remark.color if remark.text else None, tip=remark.text
        )
        return name, count_cell(each.rows_used), *cells, remark

    header = (groups.split.column, tr("Cases"), *(metric_name(key, now) for key in keys), tr("Note"))
    restated = [tr("Every group is restated for the same prevalence, whatever its own.")] * bool(now.terms.prevalence)
    notes = (paragraph([groups_sentence(now), *restated]), *[interval_note(now)] * intervals)
    return Table("groups", tr("Groups"), header, LazyRows(len(groups.members) + 1, line), notes, _basis(now))


def groups_sentence(now: Evaluation) -> str:
    members = groups_of(now).members
    worse = [
        tr(
            "{group} (in {metrics})",
            group=group_name(group.name),
            metrics=[metric_name(key, now) for key in group.worse_in],
        )
        for group in members
        if group.worse_in
    ]
    pooled = [tr("The smallest are pooled as “(other)”, which may hide a worse one.")] * any(
        g.name == OTHER for g in members
    )
    return paragraph([_verdict(len(members), worse), *pooled])


def _verdict(count: int, worse: list[str]) -> str:
    if worse:
        return tr(
            "Worse than chance explains, allowing for the {count} groups looked at: {groups}.",
            count=count,
            groups=first_few(worse, 4),
        )
    return tr("No group is worse than chance explains, allowing for the {count} groups looked at.", count=count)


def groups_figure(now: Evaluation, canvas: Canvas) -> Figure:
    groups, key = groups_of(now), plotted_key(now)
    members = groups.members
    values = [group.evaluation.value(key) for group in members]
    overall = groups.overall.value(key).value
    found: list[Mark] = []
    if overall is not None:
        found.append(Line("overall", row(overall, overall), row(-0.6, len(members) - 0.4), True, color="muted"))
    tested = key in tested_rates(now)
    kinds = [_kind(group, key, tested) for group in members]
    for kind, color in (("usual", "series0"), ("small", "faint"), ("worse", "fp")):
        places = [index for index, value in enumerate(values) if kinds[index] == kind and value.value is not None]
        middle, low, high = _ends([values[index] for index in places])
        y = row(*places)
        found += [
            Whiskers(f"{kind} intervals", low, y, high, y, color=color),
            Points(kind, middle, y, kind == "small", 11 if kind == "worse" else 7, color=color),
        ]
    _, low, high = _ends([value for value in values if value.value is not None])
    # In steps, so that the axis holds still through most of a drag.
    limits = (min(0.0, float(np.floor(low.min(initial=0)))), max(1.0, float(np.ceil(high.max(initial=1)))))
    ticks = tuple(
        (float(index), short(group_name(group.name), max(18, canvas.width // 22)))
        for index, group in enumerate(members)
    )
    level = numbers.exact_percent(now.terms.level)
    caption = [tr("{level} intervals. Dashed: all rows. Hollow: too small to judge.", level=level)]
    if tested:
        caption.append(tr("Large: worse than chance explains."))
    return Figure(
        "groups",
        tr("{metric} by {column}", metric=metric_name(key, now), column=groups.split.column),
        Axis(metric_name(key, now), padded(limits)),
        Axis("", (len(members) - 0.4, -0.6), ticks),
        tuple(found),
        caption=paragraph(caption),
        basis=_basis(now),
    )


def _kind(group: Group, key: str, tested: bool) -> str:
    """How a group is drawn goes by the plotted metric, and not by another that it may be worse in."""
    if key in group.worse_in:
        return "worse"
    too_small = key in group.too_small_for if tested else group.too_small
    return "small" if too_small else "usual"


def _basis(now: Evaluation) -> str:
    overall = groups_of(now).overall
    return marks_with_tuning(Evaluation(replace(now.without_what_if.workspace, filters=overall.workspace.filters)))


def _ends(values: list[Value]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    triples = [
        (each.value, each.value if each.low is None else each.low, each.value if each.high is None else each.high)
        for each in values
    ]
    middle, low, high = np.array(triples, dtype=np.float64).reshape(-1, 3).T
    return middle, low, high
