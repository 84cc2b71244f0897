"""Each metric's change from the first model to each of the others."""

from evaldesk.core.metrics.changes import sure_part
from evaldesk.core.metrics.values import Value
from evaldesk.messages import first_few, paragraph, tr
from evaldesk.present.scopes import MODELS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.verdicts import objection, rows_sentences, sets_rows_aside
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.comparing.comparison import Comparison
from evaldesk.workspace.evaluation.comparing.models import chosen_comparison, comparisons
from evaldesk.workspace.state import View

_ALWAYS_COMPARED = ("recall", "specificity", "accuracy")
_OF_TWO_CLASSES_SCORES = ("roc_auc", "average_precision")


def change_cell(key: str, change: Value, view: View) -> Cell:
    if change.value is None:
        return Cell("–", color="muted", tip=str(change.undefined))
    text = numbers.gap_text(key, change.value, view)
    if change.low is None or change.high is None:
        return Cell(text, change.value)
    ends = numbers.change_interval_text(key, change, view)
    return Cell(f"{text} ({ends})", change.value, interval=(change.low, change.high))


def verdict_cell(gain: float) -> Cell:
    """Of a gain that is beyond chance, or else of 0."""
    if not gain:
        return Cell(tr("cannot tell"), color="muted")
    return Cell(tr("better"), color="better") if gain > 0 else Cell(tr("worse"), color="worse")


def _compared_keys(comparison: Comparison[Evaluation]) -> list[str]:
    first = comparison.first
    of_scores = _OF_TWO_CLASSES_SCORES if first.positive_label is not None else ()
    wanted = dict.fromkeys((*first.keys_on_show, *first.count_keys, *_ALWAYS_COMPARED, *of_scores))
    return [key for key in wanted if key in comparison.keys]


def _row(comparison: Comparison[Evaluation], key: str) -> tuple[Cell, ...]:
    first, view = comparison.first, comparison.first.view
    metric = first.metrics[key]
    models = (comparison.baseline, comparison.other)
    values = (
        value_cell(key, each.quick_value(key) if metric.of_decisions else each.value(key), view) for each in models
    )
    opening = (Cell(value_name(key, first)), *values)
    if metric.of_decisions and (reason := objection(comparison)):
        return *opening, Cell("–", color="muted", tip=reason), Cell(""), Cell("")
    change = comparison.change(key)
    test = Cell("") if change.p is None else Cell(numbers.p_text(change.p), change.p)
    is_judged = metric.better and (change.p is not None or change.low is not None)
    verdict = verdict_cell(metric.better * sure_part(change, first.terms.level)) if is_judged else Cell("")
    if comparison.in_one_average(key):
        verdict = Cell(tr("other classes"), color="muted")
    elif is_judged and metric.of_decisions and sets_rows_aside(comparison):
        verdict = Cell(tr("other rows"), color="muted")
    return *opening, change_cell(key, change, view), test, verdict


def _averages_note(comparison: Comparison[Evaluation]) -> list[str]:
    classes = dict.fromkeys(name for key in _compared_keys(comparison) for name in comparison.in_one_average(key))
    if not classes:
        return []
    said = tr(
        "An average over other classes gets no verdict. Only one of “{first}” and “{other}” averages over: {classes}.",
        first=comparison.first.model_name,
        other=comparison.other.model_name,
        classes=first_few(classes, 3),
    )
    return [said]


@serves(MODELS)
def changes_table(evaluation: Evaluation, *, only_chosen: bool = False) -> ResultTable:
    compared = [chosen_comparison(evaluation)] if only_chosen else comparisons(evaluation)
    rows: list[tuple[Cell, ...]] = []
    for comparison in compared:
        model = [Cell(comparison.other.model_name)] if len(compared) > 1 else []
        rows += [(*model, *_row(comparison, key)) for key in _compared_keys(comparison)]
    other = compared[0].other.model_name if len(compared) == 1 else tr("That model")
    opening = (tr("Model"), tr("Metric")) if len(compared) > 1 else (tr("Metric"),)
    header = (*opening, evaluation.model_name, other, tr("Change"), tr("Test"), tr("Verdict"))
    notes = (
        paragraph([interval_note(evaluation), tr("None allows for the number of metrics or models looked at.")]),
        *(sentence for each in compared for sentence in (*_averages_note(each), *rows_sentences(each))),
    )
    basis = basis_line_with_tuning(evaluation.without_what_if)
    return ResultTable("changes", tr("Changes"), header, rows, notes, basis)
