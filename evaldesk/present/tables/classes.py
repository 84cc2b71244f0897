"""Among many classes: each one's own metrics, and the largest confusions."""

import numpy as np

from evaldesk.core.data.class_order import largest_confusions
from evaldesk.messages import tr
from evaldesk.present.scopes import MANY_CLASS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, LazyRows, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import confusion_name
from evaldesk.workspace.evaluation import ManyClass

MOST_CONFUSIONS = 30


@serves(MANY_CLASS)
def classes_table(evaluation: ManyClass, sorted_by: int = 0, descending: bool = False) -> ResultTable:
    """`sorted_by` is a column. The first gives the classes' own order."""
    metrics = evaluation.per_class()
    support = evaluation.matrix.actual_totals
    keys = (np.arange(len(support)), *(values.values for values in metrics), support)[sorted_by]
    order = np.argsort(-keys if descending else keys, kind="stable")

    def row(place: int) -> tuple[Cell, ...]:
        index = int(order[place])
        cells = (value_cell(values.key, values[index], evaluation.view, interval=True) for values in metrics)
        return Cell(evaluation.classes[index]), *cells, count_cell(support[index].item())

    header = (tr("Class"), *(metric_name(values.key, evaluation) for values in metrics), tr("Support"))
    notes = (interval_note(evaluation),)
    return ResultTable("classes", tr("Each class"), header, LazyRows(len(order), row), notes, basis_line(evaluation))


@serves(MANY_CLASS)
def confusions_table(evaluation: ManyClass, longest_name: int | None = None) -> ResultTable:
    rows = [
        (Cell(confusion_name(evaluation, actual, predicted, longest_name)), count_cell(count))
        for actual, predicted, count in largest_confusions(evaluation.matrix, MOST_CONFUSIONS)
    ]
    title = tr("Largest confusions")
    return ResultTable("confusions", title, (title, tr("Cases")), rows, basis=basis_line(evaluation))
