"""Scenarios side by side."""

from evaldesk.core import many, measure
from evaldesk.core.confusion import Cells, Confusion
from evaldesk.core.metrics import MAIN, METRICS, Needs
from evaldesk.core.values import Basis, Value, undefined
from evaldesk.errors import InputError
from evaldesk.messages import msg, tr
from evaldesk.present import numbers
from evaldesk.present.departures import marks
from evaldesk.present.names import group_name, source_name
from evaldesk.present.table import Cell, Table, count_cell, value_cell
from evaldesk.present.wording import metric_name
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


def scenario_origin(scenario: Scenario) -> str:
    kept = scenario.workspace
    parts = [source_name(kept), *(group_name(each.group) for each in kept.all_filters)]
    if Basis.WHAT_IF in kept.basis:
        parts.append(tr("what-if"))
    if Basis.SIMULATED in kept.basis:
        parts.append(tr("simulated"))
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
    rows.append((Cell(tr("From")), *(Cell(scenario_origin(each), color="muted") for each in scenarios)))
    note = tr("Differences from “{name}” are in brackets.", name=baseline.name)
    basis = marks(now, "what_if", "filtered", "against_rest")
    return Table("scenarios", tr("Scenarios"), ("", *(each.name for each in scenarios)), rows, (note,), basis)
