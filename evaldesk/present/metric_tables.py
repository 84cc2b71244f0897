"""The metrics, each class's metrics and the largest confusions, as tables."""

from collections.abc import Sequence

import numpy as np

from evaldesk.core import many
from evaldesk.core.class_order import largest_confusions
from evaldesk.core.values import Basis, Value
from evaldesk.errors import InputError
from evaldesk.messages import first_few, msg, tr
from evaldesk.present import numbers
from evaldesk.present.departures import marks
from evaldesk.present.table import Cell, LazyRows, Table, count_cell, value_cell
from evaldesk.present.wording import glossed_name, metric_name
from evaldesk.workspace.evaluation import Evaluation

MOST_CONFUSIONS = 30


def fraction_text(value: Value) -> str:
    return "/".join(map(numbers.count, value.fraction)) if value.fraction else ""


def basis_text(now: Evaluation, value: Value) -> str:
    """Once anything is restated, every number says which it is."""
    if now.terms.prevalence is None or value.value is None:
        return ""
    return tr("restated") if Basis.RESTATED in value.basis else "" if now.what_if else tr("observed")


def level_heading(now: Evaluation) -> str:
    return tr("{level} interval", level=numbers.exact_percent(now.terms.level))


def optimism_sentence() -> str:
    return tr("Values and intervals at this threshold are optimistic, since the same rows chose it.")


def metrics_table(now: Evaluation, keys: Sequence[str] | None = None) -> Table:
    """By default all of them, those on show first."""
    rows = []
    for key in keys or dict.fromkeys((*now.keys_on_show, *now.keys)):
        value = now.value(key)
        remarks = [basis_text(now, value), str(value.undefined or "")]
        if now.what_if and (change := numbers.change_text(key, value, now.without_what_if.value(key))):
            remarks.append(tr("{change} from the data", change=change))
        if value.optimistic:
            remarks.append(tr("optimistic"))
        if value.left_out:
            remarks.append(tr("without {classes}", classes=first_few(value.left_out, 5)))
        if key == "accuracy" and not now.binary:
            remarks.append(tr("the micro average"))
        ends = [
            Cell("") if end is None else Cell(numbers.metric_number(key, end, value), end)
            for end in (value.low, value.high)
        ]
        remark = Cell("; ".join(filter(None, remarks)))
        rows.append((Cell(glossed_name(key, now)), value_cell(key, value), *ends, Cell(fraction_text(value)), remark))
    level = numbers.exact_percent(now.terms.level)
    header = (
        tr("Metric"),
        tr("Value"),
        tr("{level} low", level=level),
        tr("{level} high", level=level),
        "n/N",
        tr("Note"),
    )
    notes = (optimism_sentence(),) if now.workspace.tuned else ()
    return Table("metrics", tr("Metrics"), header, rows, notes, marks(now))


def _require_many(now: Evaluation) -> None:
    if now.binary:
        raise InputError(msg("This table needs more than two classes."))


def classes_table(now: Evaluation, sort: tuple[int, bool] | None = None) -> Table:
    """`sort` is a column, and whether it descends."""
    _require_many(now)
    each = [many.per_class(now.matrix, key, now.terms.level) for key in many.PER_CLASS]
    support = now.matrix.actual_totals
    order = np.arange(len(support))
    if sort and sort[0]:
        keys = (*(values.values for values in each), support)[sort[0] - 1]
        order = np.argsort(-keys if sort[1] else keys, kind="stable")
    elif sort and sort[1]:
        order = order[::-1]

    def row(place: int) -> tuple[Cell, ...]:
        index = int(order[place])
        cells = (value_cell(values.key, values[index], interval=True) for values in each)
        return Cell(now.classes[index]), *cells, count_cell(int(support[index]))

    header = (tr("Class"), *(metric_name(key, now) for key in many.PER_CLASS), tr("Support"))
    return Table("classes", tr("Each class"), header, LazyRows(len(order), row), (interval_note(now),), marks(now))


def interval_note(now: Evaluation) -> str:
    return tr("{level} intervals are in brackets.", level=numbers.exact_percent(now.terms.level))


def confusions_table(now: Evaluation) -> Table:
    _require_many(now)
    names = now.classes
    rows = [
        (
            Cell(tr("{actual} taken for {predicted}", actual=names[actual], predicted=names[predicted])),
            count_cell(count),
        )
        for actual, predicted, count in largest_confusions(now.matrix, MOST_CONFUSIONS)
    ]
    return Table(
        "confusions", tr("Largest confusions"), (tr("Largest confusions"), tr("Cases")), rows, basis=marks(now)
    )
