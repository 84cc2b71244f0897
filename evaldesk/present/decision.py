"""What helps to settle a threshold: the picks beside their held-out results, a test set, costs and restating."""

from collections.abc import Callable

from evaldesk.core import measure
from evaldesk.core.confusion import Cells
from evaldesk.core.costs import savings
from evaldesk.core.intervals import exact_lower_bound
from evaldesk.core.picks import FLOORS, GUARANTEED, OPTIMA, Rule
from evaldesk.core.values import Value
from evaldesk.errors import InputError
from evaldesk.messages import msg, tr
from evaldesk.present import numbers
from evaldesk.present.curves import two_class_sweep
from evaldesk.present.departures import marks
from evaldesk.present.held_out import held_out
from evaldesk.present.metric_tables import interval_note
from evaldesk.present.names import CELL_NAMES, class_names, rule_name, source_name, threshold_shown
from evaldesk.present.table import Cell, Table, count_cell, value_cell
from evaldesk.present.wording import metric_name
from evaldesk.workspace import stages
from evaldesk.workspace.caching import Pending
from evaldesk.workspace.evaluation import Evaluation


def usual_rules(now: Evaluation) -> list[Rule]:
    """One of each kind, with the rule in use standing for its kind."""
    view, used = now.view, now.workspace.rule
    rules = [Rule(key) for key in OPTIMA if key != "cost" or now.terms.costs]
    rules += [Rule(key, view.floor, view.guarantee and key in GUARANTEED) for key in FLOORS]
    rules.append(Rule("top", view.top or max(1, round((now.terms.population or now.unfiltered.rows_used) / 10))))
    return [used if used and used.key == rule.key else rule for rule in rules]


def picks_table(now: Evaluation, waiting: Callable[[Pending], None] | None = None) -> Table:
    """With `waiting`, what is still being worked out is handed to it and shown as an ellipsis."""
    sweep, rows = two_class_sweep(now.unfiltered), []
    for rule in usual_rules(now):
        cells, key = [Cell(rule_name(rule, now))], rule.judged_by
        try:
            threshold = stages.pick(sweep, rule, now.terms).threshold
            counts = sweep.cells(threshold)
            cells += [Cell(numbers.threshold_text(threshold, sweep), threshold)]
            cells += [
                value_cell(each, measure.of_cells(each, counts, now.terms, draws=0))
                for each in ("precision", "recall", key)
            ]
            if result := held_out(now, rule):
                cells += [value_cell(key, result.value(key), interval=True), Cell(result.count_text(key, compact=True))]
            else:
                cells.append(Cell(tr("not met"), color="muted"))
        except InputError as error:
            cells.append(Cell(tr("not met"), color="muted", tip=str(error.message)))
        except Pending as pending:
            if waiting is None:
                raise
            waiting(pending)
            cells.append(Cell("…", color="muted"))
        rows.append((*cells, *[Cell("")] * (7 - len(cells))))
    header = (
        tr("Rule"),
        tr("Threshold"),
        metric_name("precision", now),
        metric_name("recall", now),
        tr("Tuned"),
        tr("Held out"),
        tr("Count"),
    )
    note = tr(
        "“Tuned” is the rule's own metric (precision, for a limit on the flagged) on the rows that chose the "
        "threshold, which flatters. “Held out” is the same under five-fold stratified cross-validation."
    )
    notes = (note, interval_note(now))
    return Table("picks", tr("Rules for a threshold"), header, rows, notes, marks(now, "what_if", "filtered"))


def pick_sentences(now: Evaluation) -> list[str]:
    rule, pick, whole = now.workspace.rule, now.pick, now.unfiltered
    if rule is None or pick is None or whole.sweep is None:
        return []
    low, high = (numbers.threshold_text(end, whole.sweep) for end in pick.nearly)
    found = [
        tr(
            "The threshold {threshold} was picked by the rule “{rule}”.",
            threshold=threshold_shown(now),
            rule=rule_name(rule, now),
        )
    ]
    if low != high:
        found.append(tr("Thresholds from {low} to {high} are nearly as good.", low=low, high=high))
    if rule.guarantee:
        hits, trials = measure.of_cells(rule.key, whole.observed.cells, now.terms).fraction or (0, 0)
        found.append(
            tr(
                "{metric} is at least {target}, with {level} confidence: "
                "{hits} of {trials} gives a lower bound of {bound}.",
                metric=metric_name(rule.key, now),
                target=f"{rule.target:g}",
                level=numbers.exact_percent(now.terms.level),
                hits=numbers.count(hits),
                trials=numbers.count(trials),
                bound=numbers.decimal(exact_lower_bound(hits, trials, now.terms.level)),
            )
        )
    return found


def cost_sentences(now: Evaluation) -> list[str]:
    if not now.binary or now.terms.costs is None or (cost := now.value("cost").value) is None:
        return []
    rows = now.terms.population or now.matrix.total
    facts = {"cost": numbers.amount(cost), "rows": numbers.count(rows), "each": numbers.decimal(cost / rows)}
    found = [tr("The total cost is {cost} for {rows} rows: {each} a row.", **facts)]
    others = (tr("flagging everything"), tr("flagging nothing"))
    for saving, other in zip(savings(now.matrix.cells, now.terms), others, strict=True):
        assert saving.value is not None and saving.low is not None and saving.high is not None
        if saving.value >= 0:
            said, gap = msg("It saves {amount} over {other} ({interval})."), saving
        else:
            said = msg("It costs {amount} more than {other} ({interval}).")
            gap = Value(-saving.value, -saving.high, -saving.low)
        interval = numbers.named_interval("cost", gap, now.terms.level)
        found.append(said.filled(amount=numbers.value_text("cost", gap), other=other, interval=interval))
    return found


def restated_sentences(now: Evaluation) -> list[str]:
    share, observed = now.terms.prevalence, now.matrix.cells
    if share is None or not (observed.positives and observed.negatives):
        return []
    # Enough people that the rarer class comes to a whole number of them.
    people = now.terms.population or next(
        10**power for power in range(3, 16) if 10**power * min(share, 1 - share) >= 9.99
    )
    expected = now.terms.restated(observed)
    scaled = (float(count) * people / float(expected.total) for count in (expected.tp, expected.fn, expected.flagged))
    tp, fn, flagged = (round(round(count, 6)) for count in scaled)
    return [
        tr(
            "At a prevalence of {share}: of {people} cases, {tp} of the {flagged} flagged really are “{label}”, "
            "and it misses {fn}.",
            share=numbers.exact_percent(share),
            people=numbers.count(people),
            tp=numbers.count(tp),
            flagged=numbers.count(flagged),
            fn=numbers.count(fn),
            label=class_names(now)[0],
        )
    ]


def test_table(now: Evaluation) -> Table:
    if now.test is None:
        raise InputError(msg("There is no test set. Give one with --test-set."))
    sides = (now.without_what_if, now.test)
    rows = [(Cell(tr("Cases")), *(count_cell(side.rows_used) for side in sides), Cell(""))]
    for key in dict.fromkeys((*now.keys_on_show, "roc_auc")):
        tuned, tested = (side.value(key) for side in sides)
        change = Cell("" if key == "cost" else numbers.change_text(key, tested, tuned))
        rows.append((Cell(metric_name(key, now)), value_cell(key, tuned, True), value_cell(key, tested, True), change))
    for key in Cells._fields:
        counts = (count_cell(getattr(side.observed.cells, key), f"{key}_text") for side in sides)
        rows.append((Cell(str(CELL_NAMES[key])), *counts, Cell("")))
    chosen_on, tested_on = (source_name(side.workspace) for side in sides)
    if sides[0].workspace.tuned:
        chosen_on = tr("{name} (optimistic)", name=chosen_on)
    header = (tr("Metric"), chosen_on, tested_on, tr("Change"))
    notes = [
        tr("Both files are judged at the threshold {threshold}.", threshold=threshold_shown(now)),
        interval_note(now),
    ]
    if now.test.rows_skipped:
        notes.append(
            tr("Rows of the test set that were left out: {count}.", count=numbers.count(now.test.rows_skipped))
        )
    return Table("test", tr("Test set"), header, rows, tuple(notes), marks(now, "what_if"))
