"""Scenarios side by side."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.zones import Zones
from evaldesk.core.metrics.policy import POLICY_METRICS
from evaldesk.messages import paragraph, quoted, tr
from evaldesk.present.scopes import SCENARIOS
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.names import scenario_lines, scenario_origin
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.evaluation.scenarios import baseline_of, compared_keys, on_show, scenario_value
from evaldesk.workspace.state import Scenario

FIRST_PINNED_COLUMN = 2  # after the rows' names, and what is on show


@serves(SCENARIOS)
def scenarios_table(evaluation: Evaluation, intervals: bool = True) -> ResultTable:
    """What is on show, then a column for each. All are measured under the present costs and prevalence."""
    now = on_show(evaluation, tr("Now"))
    scenarios = (now, *evaluation.workspace.scenarios)
    baseline = baseline_of(evaluation.workspace)

    def row(name: str, cell: Callable[[Scenario], Cell]) -> tuple[Cell, ...]:
        return Cell(name), *map(cell, scenarios)

    rows = (
        [row(tr("Threshold"), partial(_line, evaluation, 0))]
        if any(each.threshold is not None for each in scenarios)
        else []
    )
    has_band = any(each.review is not None for each in scenarios)
    if has_band:
        rows.append(row(tr("Second line"), partial(_line, evaluation, 1)))
    for key in compared_keys(evaluation):
        rows.append(row(value_name(key, evaluation), partial(_metric, evaluation, key, baseline, intervals)))
    if any(each.counts.binary for each in scenarios):
        rows += [row(key.upper(), partial(_count, key, baseline)) for key in (Zones if has_band else Cells)._fields]
    rows.append(row(tr("Cases"), lambda scenario: count_cell(scenario.counts.total)))
    rows.append(row(tr("From"), lambda scenario: Cell(scenario_origin(scenario), color="muted")))
    header = ("", *(each.name for each in scenarios))
    notes = (
        _notes(scenarios, baseline, evaluation)
        if intervals
        else [tr("Differences from “{name}” are in brackets.", name=baseline.name)]
    )
    basis = basis_line(evaluation, leaving_out=("what_if", "filtered", "against_rest", "weighted", "clustered"))
    return ResultTable("scenarios", tr("Scenarios"), header, rows, tuple(notes), basis)


def _notes(scenarios: Sequence[Scenario], baseline: Scenario, evaluation: Evaluation) -> list[str]:
    notes = [
        paragraph([interval_note(evaluation), tr("Signed numbers are differences from “{name}”.", name=baseline.name)])
    ]
    if tuned := [each.name for each in scenarios if each.workspace.tuned]:
        notes.append(tr("Optimistic, since their rows chose their thresholds: {names}.", names=quoted(tuned)))
    return notes


def _line(evaluation: Evaluation, which: int, scenario: Scenario) -> Cell:
    line = (scenario.threshold, scenario.review)[which]
    return Cell("–") if line is None else Cell(scenario_lines(evaluation, scenario)[which], line)


def _metric(evaluation: Evaluation, key: str, baseline: Scenario, intervals: bool, scenario: Scenario) -> Cell:
    """Coloured by whether it is better or worse than the baseline's. Nothing else in the table has a colour."""
    value = scenario_value(scenario, key, evaluation, in_full=intervals)
    cell = value_cell(key, value, evaluation.view, intervals)
    if scenario is baseline:
        return cell
    base = scenario_value(baseline, key, evaluation)
    if value.value is None or base.value is None or math.isclose(value.value, base.value, rel_tol=1e-14):
        return cell
    if gain := (POLICY_METRICS.get(key) or evaluation.metrics[key]).better * (value.value - base.value):
        cell = cell._replace(color="better" if gain > 0 else "worse")
    return cell.with_aside(numbers.change_text(key, value, base, evaluation.view))


def _count(key: str, baseline: Scenario, scenario: Scenario) -> Cell:
    if not scenario.counts.binary:
        return Cell("")
    count = getattr(_zones(scenario), key)
    cell = count_cell(count)
    gap = count - getattr(_zones(baseline), key) if baseline.counts.binary else 0
    return cell.with_aside(numbers.signed(numbers.count(gap))) if gap else cell


def _zones(scenario: Scenario) -> Zones:
    return Zones.of(scenario.cases or scenario.counts.cells)
