"""Among many classes: which ones another model gains and loses on, and its matrix less the first's."""

import numpy as np

from evaldesk.core.arrays import Amounts
from evaldesk.messages import tr
from evaldesk.present.scopes import MANY_CLASS_MODELS
from evaldesk.present.serving import serves
from evaldesk.present.tables.changes import change_cell, verdict_cell
from evaldesk.present.tables.description import Cell, LazyRows, ResultTable, count_cell
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name
from evaldesk.present.text.verdicts import set_aside_note
from evaldesk.present.zone_grid import grid_of
from evaldesk.workspace.evaluation import Evaluation, ManyClass
from evaldesk.workspace.evaluation.comparing.comparison import beyond_chance, ranked_changes
from evaldesk.workspace.evaluation.comparing.models import chosen_comparison


@serves(MANY_CLASS_MODELS)
def class_changes_table(evaluation: ManyClass) -> ResultTable:
    comparison = chosen_comparison(evaluation)
    changes = ranked_changes(comparison)
    sure = {each.place for each in beyond_chance(changes, evaluation.terms.level)}
    level = numbers.exact_percent(evaluation.terms.level)
    note = tr(
        "Each {level} interval is for its class alone. The verdicts allow for looking at {count} classes.",
        count=len(changes),
        level=level,
    )

    def row(place: int) -> tuple[Cell, ...]:
        each = changes[place]
        counts = [count_cell(count, "accent") for count in each.swap[:2]] if each.swap else []
        verdict = verdict_cell(each.value if each.place in sure else 0)
        change = change_cell("recall", each.in_full(), evaluation.view)
        if each.place in sure:  # in a narrow pane the verdict is out of sight
            change = change._replace(color=verdict.color)
        return Cell(evaluation.classes[each.place]), change, *counts, verdict, count_cell(each.cases)

    header = (
        tr("Class"),
        tr("Change in {metric}", metric=metric_name("recall", evaluation)),
        *((tr("Fixed"), tr("Broken")) if comparison.is_paired else ()),
        tr("Verdict"),
        tr("Support"),
    )
    title = tr("Classes under “{other}”, the most changed first", other=comparison.other.model_name)
    notes = (note, *set_aside_note(comparison))
    basis = basis_line(evaluation, leaving_out=("what_if",))
    return ResultTable("class_changes", title, header, LazyRows(len(changes), row), notes, basis)


def difference_as_laid_out(evaluation: ManyClass) -> Amounts:
    """In cases. Other rows have other numbers of them, so there it is in shares of each actual class."""
    comparison = chosen_comparison(evaluation)
    old, new = comparison.baseline.observed, comparison.other.observed
    if comparison.is_paired:
        changes = new.counts - old.counts
    else:
        with np.errstate(invalid="ignore"):
            changes = np.nan_to_num(new.counts / new.actual_totals[:, None] - old.counts / old.actual_totals[:, None])
    order = grid_of(evaluation).order
    changes = changes[np.ix_(order, order)]
    return np.asarray(changes.T if evaluation.view.transposed else changes)


def change_text(change: float, is_paired: bool) -> str:
    if not change:
        return "0"
    return numbers.signed(numbers.count(change) if is_paired else numbers.percent(change, 0))


def difference_title(evaluation: Evaluation) -> str:
    other = chosen_comparison(evaluation).other.model_name
    return tr("“{other}” less “{first}”", other=other, first=evaluation.model_name)


def difference_notes(evaluation: Evaluation) -> list[str]:
    if chosen_comparison(evaluation).is_paired:
        return []
    return [tr("The rows differ, so the changes are in percentage points of each actual class.")]


@serves(MANY_CLASS_MODELS)
def difference_table(evaluation: ManyClass) -> ResultTable:
    grid, is_paired = grid_of(evaluation), chosen_comparison(evaluation).is_paired
    changes = difference_as_laid_out(evaluation)
    cells = {change: Cell(change_text(change, is_paired), change) for change in np.unique(changes).tolist()}
    rows = [
        (Cell(name), *map(cells.__getitem__, line)) for name, line in zip(grid.names, changes.tolist(), strict=True)
    ]
    header = (" / ".join(grid.axis_names), *grid.names)
    basis = basis_line(evaluation, leaving_out=("what_if",))
    return ResultTable(
        "difference", difference_title(evaluation), header, rows, (*difference_notes(evaluation),), basis
    )
