"""Scenarios side by side, and models against the first."""

from evaldesk.core import many, measure
from evaldesk.core.confusion import Cells, Confusion
from evaldesk.core.metrics import MAIN, METRICS, Needs
from evaldesk.core.simulation import Simulation
from evaldesk.core.terms import Terms
from evaldesk.core.values import Value, undefined
from evaldesk.errors import InputError
from evaldesk.messages import msg, paragraph, tr
from evaldesk.present import numbers
from evaldesk.present.departures import marks
from evaldesk.present.names import group_name, rule_name, source_name, threshold_shown
from evaldesk.present.table import Cell, Table, count_cell, value_cell
from evaldesk.present.wording import metric_name
from evaldesk.workspace.comparing import Swap, auc_difference, each_model, swap
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.scenarios import baseline_of
from evaldesk.workspace.state import Scenario


def count_keys(now: Evaluation) -> list[str]:
    """The metrics on show that counts alone can give."""
    if not now.binary:
        return [key for key in now.keys_on_show if key in many.MANY] or list(many.MANY_MAIN)
    keys = [key for key in now.keys_on_show if METRICS[key].needs in (Needs.COUNTS, Needs.COSTS)] or list(MAIN)
    return keys + ["cost"] * (now.terms.costs is not None and "cost" not in keys)


def count_value(now: Evaluation, matrix: Confusion, key: str) -> Value:
    """A metric of other counts under the present terms, without the time that an interval takes."""
    if matrix.binary and key in METRICS:
        return measure.of_cells(key, matrix.cells, now.terms, draws=0)
    if key in many.MANY:
        return many.overall(matrix, key, now.terms.level)
    return undefined(msg("It needs two classes."))


def _origin(scenario: Scenario) -> str:
    kept = scenario.workspace
    parts = [source_name(kept), *(group_name(each.group) for each in kept.filters)]
    parts += [tr("what-if")] * kept.what_if + [tr("simulated")] * isinstance(kept.source, Simulation)
    return " · ".join(parts)


def _judged(key: str, value: Value, base: Value) -> Cell:
    """Coloured by whether it is better or worse than the baseline's."""
    better = METRICS[key].better if key in METRICS else 1
    gain = 0.0 if value.value is None or base.value is None else better * (value.value - base.value)
    return (
        value_cell(key, value)._replace(color="better" if gain > 0 else "fp_text") if gain else value_cell(key, value)
    )


def scenarios_table(now: Evaluation) -> Table:
    """A column for each. All are measured under the present costs and prevalence, so that they compare."""
    scenarios = now.workspace.scenarios
    if not scenarios:
        raise InputError(msg("No scenario is pinned. Pin the present threshold or counts to compare them later."))
    baseline = baseline_of(now.workspace)

    def with_change(cell: Cell, change: str, scenario: Scenario) -> Cell:
        return cell._replace(text=f"{cell.text} ({change})") if change and scenario is not baseline else cell

    rows = []
    for key in count_keys(now):
        base = count_value(now, baseline.counts, key)
        values = [(each, count_value(now, each.counts, key)) for each in scenarios]
        cells = (
            with_change(_judged(key, value, base), numbers.change_text(key, value, base), each)
            for each, value in values
        )
        rows.append((Cell(metric_name(key, now)), *cells))
    for key in Cells._fields if any(each.counts.binary for each in scenarios) else ():
        counts = []
        for each in scenarios:
            count = getattr(each.counts.cells, key)
            gap = count - getattr(baseline.counts.cells, key) if baseline.counts.binary else 0
            cell = with_change(
                count_cell(count, f"{key}_text"), numbers.signed(numbers.count(gap)) if gap else "", each
            )
            counts.append(cell if each.counts.binary else Cell(""))
        rows.append((Cell(key.upper()), *counts))
    lines = (
        Cell("–") if each.threshold is None else Cell(f"{each.threshold:.6g}", each.threshold) for each in scenarios
    )
    rows.insert(0, (Cell(tr("Threshold")), *lines))
    rows.append((Cell(tr("Cases")), *(count_cell(each.counts.total) for each in scenarios)))
    rows.append((Cell(tr("From")), *(Cell(_origin(each), color="muted") for each in scenarios)))
    note = tr("Differences from “{name}” are in brackets.", name=baseline.name)
    basis = marks(now, "what_if", "filtered", "against_rest")
    return Table("scenarios", tr("Scenarios"), ("", *(each.name for each in scenarios)), rows, (note,), basis)


FIXED_ROW, BROKEN_ROW = 1, 2


def models_table(now: Evaluation) -> Table:
    """A column for each model."""
    models = each_model(now)
    if not models:
        raise InputError(msg("There is only one model. Add another score column, or a second file, to compare them."))
    swaps = [swap(models[0], other) for other in models[1:]]
    rows = [
        (Cell(tr("Threshold")), *(Cell(threshold_shown(each), each.threshold) for each in models)),
        (Cell(tr("Rows it fixes")), Cell(""), *(count_cell(each.fixed, "accent") for each in swaps)),
        (Cell(tr("Rows it breaks")), Cell(""), *(count_cell(each.broken, "accent") for each in swaps)),
        (Cell(tr("McNemar test")), Cell(""), *(Cell(numbers.p_text(each.p), each.p) for each in swaps)),
    ]
    for key in ("roc_auc", "average_precision"):
        rows.append((Cell(metric_name(key, now)), *(value_cell(key, each.value(key)) for each in models)))
    differences = [auc_difference(other) for other in models[1:]]
    gaps = (
        value_cell("roc_auc", Value(each.value, each.low, each.high), True) if each else Cell("")
        for each in differences
    )
    tests = (Cell(numbers.p_text(each.p), each.p) if each and each.p is not None else Cell("") for each in differences)
    rows[5:5] = [(Cell(tr("Difference in AUC")), Cell(""), *gaps), (Cell(tr("DeLong test")), Cell(""), *tests)]
    for key in count_keys(now):
        rows.append(
            (Cell(metric_name(key, now)), *(value_cell(key, count_value(now, each.matrix, key)) for each in models))
        )
    for key in Cells._fields:
        cells = [count_cell(getattr(each.matrix.cells, key), f"{key}_text") for each in models]
        changes = ["", *(f" ({numbers.signed(numbers.count(getattr(each.change, key)))})" for each in swaps)]
        rows.append(
            (Cell(key.upper()), *(c._replace(text=c.text + change) for c, change in zip(cells, changes, strict=True)))
        )
    rule = now.workspace.rule
    if rule:
        how = tr("Each model is at its own threshold under the rule “{rule}”.", rule=rule_name(rule, now))
    elif now.workspace.threshold is None:
        how = tr("Each model is at its own first threshold.")
    else:
        how = tr("All models share one threshold.")
    notes = (
        *verdicts(now),
        how,
        tr("Differences and tests are against the first model, on the rows that both scored."),
    )
    return Table(
        "models", tr("Models"), ("", *(score.name for score in now.models)), rows, notes, marks(now, "what_if")
    )


def verdicts(now: Evaluation) -> list[str]:
    """For each model against the first: one honest sentence, and then what a swap would come to."""
    models, paragraphs, chance = each_model(now), [], 1 - now.terms.level
    for other in models[1:]:
        difference, change = auc_difference(other), swap(models[0], other)
        facts = {
            "other": now.models[other.model].name,
            "first": now.models[0].name,
            "fixed": numbers.count(change.fixed),
            "broken": numbers.count(change.broken),
            "gap": numbers.signed(numbers.decimal(difference.value if difference else 0.0)),
        }
        ranks = difference.value if difference and difference.p is not None and difference.p < chance else 0.0
        real = change.p < chance
        if not ranks and not real:
            sentence = msg(
                "These rows cannot tell “{other}” from “{first}”: it fixes {fixed} and breaks {broken}, "
                "and the difference in AUC, {gap}, could be chance."
            )
        else:
            facts["ranking"] = (
                tr("ranks the rows better than")
                if ranks > 0
                else tr("ranks the rows worse than")
                if ranks
                else tr("ranks the rows about as well as")
            )
            facts["chance"] = tr("more than chance explains") if real else tr("which could be chance")
            sentence = msg(
                "“{other}” {ranking} “{first}” (AUC {gap}), and at these thresholds it fixes {fixed} "
                "and breaks {broken}, {chance}."
            )
        tp, fp = (numbers.signed(numbers.count(gap)) for gap in (change.change.tp, change.change.fp))
        found = [sentence.filled(**facts)]
        found.append(tr("It changes the number caught by {tp}, and the false alarms by {fp}.", tp=tp, fp=fp))
        paragraphs.append(paragraph([*found, *_cost_verdict(change, now.terms)]))
    return paragraphs


def _cost_verdict(change: Swap, terms: Terms) -> list[str]:
    if terms.costs is None or (gap := change.cost(terms)).value is None:
        return []
    before, after = (
        numbers.value_text("cost", measure.of_cells("cost", cells, terms, draws=0))
        for cells in (change.old, change.new)
    )
    said = tr(
        "It takes the cost from {before} to {after}, a change of {gap} ({interval}).",
        before=before,
        after=after,
        gap=numbers.signed(numbers.amount(gap.value)),
        interval=numbers.named_interval("cost", gap, terms.level),
    )
    unsure = gap.low is not None and gap.high is not None and gap.low <= 0 <= gap.high
    return [said, *[tr("So these rows cannot tell which costs less.")] * unsure]
