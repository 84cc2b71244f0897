"""The test set beside the data that the threshold was chosen on."""

from evaldesk.messages import tr
from evaldesk.present.scopes import TEST_SET
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note, sample_sizes
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.names import CELL_NAMES, review_shown, source_name, threshold_shown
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
        compares = evaluation.test_totals_compare or key not in numbers.TOTAL_KEYS
        change = numbers.change_text(key, tested, tuned, evaluation.view) if compares else ""
        values = (value_cell(key, value, evaluation.view, interval=True) for value in (tuned, tested))
        rows.append((Cell(value_name(key, evaluation)), *values, Cell(change)))
    for key in evaluation.cell_keys:
        counts = (count_cell(getattr(side.zones, key), f"{key}_text") for side in sides)
        rows.append((Cell(str(CELL_NAMES[key])), *counts, Cell("")))
    chosen_on, tested_on = (source_name(side.workspace) for side in sides)
    if evaluation.without_what_if.workspace.tuned:
        chosen_on = tr("{name} (optimistic)", name=chosen_on)
    header = (tr("Metric"), chosen_on, tested_on, tr("Change"))
    lines = {"threshold": threshold_shown(evaluation), "review": review_shown(evaluation)}
    if evaluation.has_band:
        judged = tr("Both files are judged at the lines {threshold} and {review}.", **lines)
    else:
        judged = tr("Both files are judged at the threshold {threshold}.", **lines)
    notes = [judged, interval_note(evaluation)]
    if evaluation.workspace.filters:
        notes.append(tr("The test set is whole, and is not filtered."))
    if test.rows_skipped:
        notes.append(tr("Rows of the test set that were left out: {count}.", count=numbers.count(test.rows_skipped)))
    basis = basis_line(evaluation, leaving_out=("what_if",))
    return ResultTable("test", tr("Test set"), header, rows, tuple(notes), basis)
