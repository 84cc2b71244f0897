"""What the rule in use gives on rows that it was not tuned on, with how much that rests on."""

from dataclasses import dataclass

from evaldesk.core import measure
from evaldesk.core.confusion import Cells
from evaldesk.core.metrics import MAIN, METRICS, cell_sum
from evaldesk.core.picks import FLOORS, Rule
from evaldesk.core.values import Value
from evaldesk.errors import InputError
from evaldesk.messages import msg, tr
from evaldesk.present import numbers
from evaldesk.present.departures import marks
from evaldesk.present.metric_tables import interval_note
from evaldesk.present.names import rule_name
from evaldesk.present.table import Cell, Table, value_cell
from evaldesk.present.wording import metric_name
from evaldesk.workspace import stages
from evaldesk.workspace.evaluation import Evaluation

_NOT_MET = msg("The rule cannot be cross-validated, since some fold cannot meet it.")


@dataclass(frozen=True)
class HeldOut:
    now: Evaluation
    rule: Rule
    cells: Cells  # of the five folds together

    def value(self, key: str) -> Value:
        return measure.of_cells(key, self.cells, self.now.terms)

    def rows_behind(self, key: str) -> int:
        """A proportion rests on the rows that it is a share of, and any other metric on all."""
        share = METRICS[key].share
        return int(cell_sum(self.cells, share[1]) if share else self.cells.total)

    def count_text(self, key: str, compact: bool = False) -> str:
        if share := METRICS[key].share:
            hits, rows = (numbers.count(cell_sum(self.cells, part)) for part in share)
            return f"{hits}/{rows}" if compact else tr("{hits} of {rows}", hits=hits, rows=rows)
        return tr("{count} flagged", count=numbers.count(self.cells.flagged))


def held_out(now: Evaluation, rule: Rule) -> HeldOut | None:
    sweep = now.unfiltered.sweep
    cells = stages.held_out_cells(sweep, rule, now.terms) if sweep else None
    return None if cells is None else HeldOut(now, rule, cells)


def held_out_sentences(now: Evaluation) -> list[str]:
    rule = now.workspace.rule
    if rule is None:
        return []
    result = held_out(now, rule)
    if result is None:
        return [str(_NOT_MET)]
    key, value = rule.judged_by, result.value(rule.judged_by)
    facts = {"metric": metric_name(key, now), "reason": value.undefined}
    if value.value is None:
        return [tr("On rows that it was not tuned on, {metric} is undefined. {reason}", **facts)]
    said = tr(
        "On rows that it was not tuned on (five-fold cross-validation) the rule gives {metric} {value} "
        "({interval}; {count}).",
        value=numbers.value_text(key, value),
        interval=numbers.named_interval(key, value, now.terms.level),
        count=result.count_text(key),
        **facts,
    )
    whole = [tr("That is for all rows, and not for this group alone.")] if now.workspace.filters else []
    return [said, *whole, *_against_target(rule, value)]


def _against_target(rule: Rule, value: Value) -> list[str]:
    if rule.key not in FLOORS or rule.guarantee or value.low is None or value.high is None or value.low >= rule.target:
        return []
    if value.high < rule.target:
        return [tr("So it falls short of {target} on new rows.", target=f"{rule.target:g}")]
    return [tr("So these rows cannot tell whether it reaches {target} on new ones.", target=f"{rule.target:g}")]


def held_out_table(now: Evaluation) -> Table:
    """The rule's own metric comes first."""
    rule, whole = now.workspace.rule, now.unfiltered
    if rule is None:
        raise InputError(msg("No rule is in use. Choose one in the Decide tab, or with --pick."))
    result, rows = held_out(now, rule), []
    for key in dict.fromkeys((rule.judged_by, *MAIN)):
        tuned = value_cell(key, measure.of_cells(key, whole.observed.cells, now.terms), interval=True)
        if result:
            held = (value_cell(key, result.value(key), interval=True), Cell(result.count_text(key)))
        else:
            held = (Cell(tr("not met"), color="muted"), Cell(""))
        rows.append((Cell(metric_name(key, now)), tuned, *held))
    tuned_heading = tr("Tuned (optimistic)") if rule.tunes else tr("Tuned")
    header = (tr("Metric"), tuned_heading, tr("Held out"), tr("Held-out rows"))
    title = tr("Held out: {rule}", rule=rule_name(rule, now))
    return Table("held_out", title, header, rows, (interval_note(now),), marks(now, "what_if", "filtered"))
