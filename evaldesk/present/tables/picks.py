"""The rules for a threshold, each beside what it gives on rows that it was not tuned on."""

from collections.abc import Iterator
from dataclasses import replace

from evaldesk.core.thresholds.picks import FLOORS, GUARANTEED, OPTIMA, Rule
from evaldesk.errors import InputError
from evaldesk.messages import tr
from evaldesk.present.scopes import PICKS
from evaldesk.present.serving import Collect, serves
from evaldesk.present.tables.description import Cell, ResultTable, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text import numbers
from evaldesk.present.text.decision import behind_text, no_held_out_text
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import metric_name, traded_keys
from evaldesk.present.text.names import rule_name
from evaldesk.workspace.evaluation import Evaluation, TwoClassScores
from evaldesk.workspace.evaluation.cross_validation import held_out, judged_key

_COLUMNS = 8
_RULING_OUT = (0.9, 0.95, 0.99)
_CLINICAL_RULES = ("youden", "cost", *FLOORS)


def usual_rules(evaluation: Evaluation) -> list[Rule]:
    """One of each kind, with the rule in use standing for its kind."""
    view = evaluation.view
    rules = [Rule(key) for key in OPTIMA if key != "cost" or evaluation.terms.costs]
    rules += [Rule(key, view.floor, view.guarantee and key in GUARANTEED) for key in FLOORS]
    a_tenth = max(1, round((evaluation.terms.population or evaluation.unfiltered.cases) / 10))
    rules.append(Rule("top", view.top or a_tenth))
    used = evaluation.workspace.rule
    own = {rule.key: rule for rule in (*view.offered, *filter(None, [used]))}
    if view.clinical:
        rules = [rule for rule in rules if rule.key in _CLINICAL_RULES or (used and used.key == rule.key)]
    rules = [own.get(rule.key, rule) for rule in rules]
    return [replace(rule, guarantee=False) for rule in rules] if evaluation.is_sampled else rules


def review_rules(evaluation: Evaluation) -> list[Rule]:
    """Those that are offered for the second line, which rules out: it must keep the positives, or cost least."""
    rules = [Rule("recall", target) for target in _RULING_OUT]
    if not evaluation.is_sampled:
        rules += [replace(rule, guarantee=True) for rule in rules[:2]]  # the last would take 299 positives
    if evaluation.terms.costs:
        rules.append(Rule("cost"))
    return list(dict.fromkeys([*rules, *filter(None, [evaluation.workspace.review_rule])]))


@serves(PICKS)
def picks_table(evaluation: TwoClassScores, collect: Collect[Cell] = list) -> ResultTable:
    rows = []
    for rule in usual_rules(evaluation):
        cells = collect(_cells_of(rule, evaluation))
        rows.append((*cells, *[Cell("")] * (_COLUMNS - len(cells))))
    header = (
        tr("Rule"),
        tr("Threshold"),
        *(metric_name(key, evaluation) for key in traded_keys(evaluation)),
        tr("Judged by"),
        tr("Tuned"),
        tr("Held out"),
        tr("Count"),
    )
    note = tr(
        "“Tuned” is the metric that the rule is judged by, on the rows that chose the threshold, which flatters. "
        "“Held out” is the same on rows that did not, by five-fold stratified cross-validation."
    )
    notes = (note, *first_line_note(evaluation), interval_note(evaluation))
    basis = basis_line(evaluation, leaving_out=("what_if", "filtered"))
    return ResultTable("picks", tr("Rules for a threshold"), header, rows, notes, basis)


def first_line_note(evaluation: Evaluation) -> list[str]:
    if evaluation.review is None:
        return []
    return [
        tr(
            "These rules place the first line, and {metric} is without review.",
            metric=metric_name("recall", evaluation),
        )
    ]


def _cells_of(rule: Rule, evaluation: TwoClassScores) -> Iterator[Cell]:
    """From the quickest to the slowest. A rule that cannot be met ends early."""
    yield Cell(rule_name(rule, evaluation))
    tuning = evaluation.tuning
    # Only the cheapest first line depends on the second.
    ruled = tuning.varied(rule=rule) if rule.key == "cost" else tuning.varied(rule=rule, review=None, review_rule=None)
    try:
        threshold = ruled.threshold
    except InputError as error:
        yield Cell(tr("not met"), color="muted", tip=str(error.message))
        return
    yield Cell(numbers.threshold_text(threshold, [tuning.sweep], picked=True), threshold)

    def at_threshold(key: str) -> Cell:
        return value_cell(key, ruled.quick_value(key), evaluation.view)

    yield from map(at_threshold, traded_keys(evaluation))
    key = judged_key(evaluation, rule)
    yield Cell(metric_name(key, evaluation))
    yield at_threshold(key)
    if result := held_out(evaluation, rule):
        yield value_cell(key, result.value(key), evaluation.view, interval=True)
        yield Cell(behind_text(result, key, compact=True))
    else:
        yield Cell(no_held_out_text(evaluation), color="muted")
