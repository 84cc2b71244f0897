"""The test set beside the data that the threshold was chosen on."""

from evaldesk.core.data.confusion import Cells
from evaldesk.messages import tr
from evaldesk.present.scopes import TEST_SET
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note, sample_sizes
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import CELL_NAMES, source_name, threshold_shown
from evaldesk.workspace.evaluation import TwoClassScores


@serves(TEST_SET)
def table_of_test_set(evaluation: TwoClassScores) -> ResultTable:
    test = evaluation.test
    assert test
    sides = (evaluation.without_what_if, test)
    rows = [(Cell(tr("Cases")), *(count_cell(side.cases) for side in sides), Cell(""))]
    for name, size in sample_sizes(evaluation).items():
        rows.append((Cell(name), *(count_cell(size(side)) for side in sides), Cell("")))
    for key in dict.fromkeys((*evaluation.keys_on_show, "roc_auc")):
        tuned, tested = (side.value(key) for side in sides)
        is_total = key == "cost"  # of other rows, so that it does not compare
        change = "" if is_total else numbers.change_text(key, tested, tuned, evaluation.view)
        values = (value_cell(key, value, evaluation.view, interval=True) for value in (tuned, tested))
        rows.append((Cell(metric_name(key, evaluation)), *values, Cell(change)))
    for key in Cells._fields:
        counts = (count_cell(getattr(side.observed.cells, key), f"{key}_text") for side in sides)
        rows.append((Cell(str(CELL_NAMES[key])), *counts, Cell("")))
    chosen_on, tested_on = (source_name(side.workspace) for side in sides)
    if evaluation.without_what_if.workspace.tuned:
        chosen_on = tr("{name} (optimistic)", name=chosen_on)
    header = (tr("Metric"), chosen_on, tested_on, tr("Change"))
    notes = [
        tr("Both files are judged at the threshold {threshold}.", threshold=threshold_shown(evaluation)),
        interval_note(evaluation),
    ]
    if test.rows_skipped:
        notes.append(tr("Rows of the test set that were left out: {count}.", count=numbers.count(test.rows_skipped)))
    basis = basis_line(evaluation, leaving_out=("what_if",))
    return ResultTable("test", tr("Test set"), header, rows, tuple(notes), basis)
