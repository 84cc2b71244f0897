"""What the rules in use give on rows that they were not tuned on, with how much that rests on."""

from evaldesk.messages import tr
from evaldesk.present.scopes import ANY_RULE
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text.decision import behind_text, no_held_out_text
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.names import rule_name
from evaldesk.workspace.evaluation import TwoClassScores
from evaldesk.workspace.evaluation.cross_validation import held_out_policy, judged_key


@serves(ANY_RULE)
def held_out_table(evaluation: TwoClassScores) -> ResultTable:
    """The rule's own metric comes first."""
    rules = evaluation.workspace.rules
    whole = evaluation.tuning
    result = held_out_policy(evaluation)
    own = [judged_key(evaluation, rule) for rule in filter(None, [evaluation.workspace.rule])]
    on_show = [key for key in whole.count_keys if whole.metrics[key].of_counts_alone]
    rows = []
    for key in dict.fromkeys((*own, *(whole.usual_keys if whole.policy else on_show))):
        tuned = value_cell(key, whole.value(key), evaluation.view, interval=True)
        if result:
            held = (value_cell(key, result.value(key), evaluation.view, interval=True), Cell(behind_text(result, key)))
        else:
            held = (Cell(no_held_out_text(evaluation), color="muted"), Cell(""))
        rows.append((Cell(value_name(key, evaluation)), tuned, *held))
    tuned_heading = tr("Tuned (optimistic)") if whole.workspace.tuned else tr("Tuned")
    header = (tr("Metric"), tuned_heading, tr("Held out"), tr("Held-out rows"))
    title = tr("Held out: {rule}", rule=" / ".join(dict.fromkeys(rule_name(rule, evaluation) for rule in rules)))
    basis = basis_line(evaluation, leaving_out=("what_if", "filtered"))
    return ResultTable("held_out", title, header, rows, (interval_note(evaluation),), basis)
