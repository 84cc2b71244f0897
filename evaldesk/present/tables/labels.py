"""Many labels: each one's support, threshold and metrics, under their averages."""

from collections.abc import Sequence

import numpy as np

from evaldesk.core.arrays import Amounts
from evaldesk.core.metrics.many_labels import MANY_LABEL_METRICS
from evaldesk.core.metrics.measure import of_cells
from evaldesk.messages import tr
from evaldesk.present.scopes import LABEL_RULES, LABELS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, LazyRows, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.labels import held_out_sentences, labels_basis, line_text, named_value, whole_rows_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.names import comparison_sign, rule_name
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.kinds.many_labels import board_of

AVERAGES = ("micro", "macro")  # the first rows
_OF_COUNTS = ("precision", "recall", "f1")
_FURTHER = ("mcc", "roc_auc", "average_precision")
_BLANK = Cell("")


def label_order(evaluation: Evaluation, sorted_by: int = 0, descending: bool = False) -> list[int]:
    """By a column of the brief table. The first, and the held-out results, give the labels' own order."""
    board = board_of(evaluation)
    first_metric = 4 if LABEL_RULES.covers(evaluation) else 3
    keys: Amounts = np.arange(len(board.names))
    if sorted_by == 1:
        keys = board.cells.positives
    elif sorted_by == 2:
        keys = np.array(board.thresholds, dtype=np.float64)
    elif first_metric <= sorted_by < first_metric + len(_OF_COUNTS):
        keys = board.label_values(_OF_COUNTS[sorted_by - first_metric])
    order: list[int] = np.argsort(-keys if descending else keys, kind="stable").tolist()
    return order


@serves(LABELS)
def labels_table(
    evaluation: Evaluation, order: Sequence[int] | None = None, *, brief: bool = False, slow_parts: bool = True
) -> ResultTable:
    """If `brief`, it has no further metrics, and the held-out result before the flattering ones.

    Without its `slow_parts`, the averages have no intervals, and that column is empty.
    """
    board, view = board_of(evaluation), evaluation.view
    labels = range(len(board.names)) if order is None else order
    has_scores = any(threshold is not None for threshold in board.thresholds)
    keys = _OF_COUNTS if brief else (*_OF_COUNTS, *(_FURTHER if has_scores else _FURTHER[:1]))
    has_held_out = brief and LABEL_RULES.covers(evaluation)
    held_out = board.held_out if has_held_out and slow_parts else None

    def average_row(name: str, kind: str) -> tuple[Cell, ...]:
        found = {key: f"{key}_{kind}" for key in keys if f"{key}_{kind}" in MANY_LABEL_METRICS}
        values = {key: board.value(own, interval=slow_parts) for key, own in found.items()}
        cells = [value_cell(key, values[key], view, interval=True) if key in values else _BLANK for key in keys]
        if has_held_out:
            value = board.held_out_value(f"f1_{kind}") if held_out else None
            cells.insert(0, Cell(named_value("f1", value, evaluation), value.value) if value else _BLANK)
        return Cell(name, color="muted"), count_cell(board.cells.positives.sum().item()), _BLANK, *cells

    def label_row(label: int) -> tuple[Cell, ...]:
        cells = [value_cell(key, board.label_value(label, key), view, interval=True) for key in keys]
        if has_held_out:
            cells.insert(0, _held_out_cell(evaluation, label) if held_out else _BLANK)
        support = count_cell(board.cells.positives[label].item())
        return Cell(board.names[label]), support, _threshold_cell(evaluation, label), *cells

    averages = [average_row(tr("Micro average"), "micro"), average_row(tr("Macro average"), "macro")]

    def row(place: int) -> tuple[Cell, ...]:
        return averages[place] if place < len(AVERAGES) else label_row(labels[place - len(AVERAGES)])

    opening = (tr("Label"), tr("Support"), tr("Threshold"), *([tr("Held out")] if has_held_out else []))
    header = (*opening, *(metric_name(key, evaluation) for key in keys))
    notes = (whole_rows_line(evaluation, intervals=slow_parts), interval_note(evaluation))
    rows = LazyRows(len(AVERAGES) + len(labels), row)
    return ResultTable("labels", tr("Each label"), header, rows, notes, labels_basis(evaluation))


def _threshold_cell(evaluation: Evaluation, label: int) -> Cell:
    placed = board_of(evaluation).placed[label]
    if placed.unmet:
        return Cell(line_text(evaluation, label), placed.threshold, "worse", tip=str(placed.unmet))
    return Cell(
        line_text(evaluation, label), placed.threshold, tip=rule_name(placed.rule, evaluation) if placed.rule else None
    )


def _held_out_cell(evaluation: Evaluation, label: int, *, named: bool = True) -> Cell:
    board = board_of(evaluation)
    placed, result = board.placed[label], board.held_out[label]
    if placed.rule is None or result is None:
        return Cell(tr("not met"), color="muted") if placed.rule or placed.unmet else _BLANK
    key = placed.rule.judged_by
    cell = value_cell(key, result.value(key), evaluation.view, interval=True)
    return cell._replace(text=f"{metric_name(key, evaluation)} {cell.text}") if named else cell


@serves(LABELS)
def label_thresholds_table(evaluation: Evaluation) -> ResultTable:
    """To put into use. Under a rule it says what each threshold gives, here and on rows that did not choose it."""
    board = board_of(evaluation)
    has_rules = LABEL_RULES.covers(evaluation)

    def row(label: int) -> tuple[Cell, ...]:
        rule = board.placed[label].rule
        opening = Cell(board.names[label]), _threshold_cell(evaluation, label)
        if not has_rules:
            return opening
        tuned = [_BLANK] * 3
        if rule:
            key = rule.judged_by
            value = of_cells(key, board.tuning_sweep(label).cells(board.thresholds[label] or 0.0), board.terms, draws=0)
            names = (rule_name(rule, evaluation), metric_name(key, evaluation))
            tuned = [*map(Cell, names), value_cell(key, value, evaluation.view)]
        return *opening, *tuned, _held_out_cell(evaluation, label, named=False)

    header: tuple[str, ...] = (tr("Label"), tr("Threshold"))
    notes = [tr("A label is predicted when its score is {sign} its threshold.", sign=comparison_sign(evaluation))]
    if has_rules:
        header += (tr("Rule"), tr("Judged by"), tr("Tuned"), tr("Held out"))
        notes += [*held_out_sentences(evaluation), interval_note(evaluation)]
    basis = basis_line(evaluation, leaving_out=("what_if", "restated", "label", "filtered"))
    rows = [row(label) for label in range(len(board.names))]
    return ResultTable("label_thresholds", tr("Thresholds of the labels"), header, rows, tuple(notes), basis)
