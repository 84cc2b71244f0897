"""A band's three zones, and the money, as tables."""

from evaldesk.core.data.zones import Zones
from evaldesk.messages import tr
from evaldesk.present.scopes import BAND, MONEY
from evaldesk.present.serving import serves
from evaldesk.present.tables.description import Cell, ResultTable, count_cell, value_cell
from evaldesk.present.tables.metrics import interval_note
from evaldesk.present.text import numbers
from evaldesk.present.text.departures import basis_line_with_tuning
from evaldesk.present.text.metric_wording import value_name
from evaldesk.present.text.names import class_names, comparison_sign, review_shown, short, threshold_shown, zone_names
from evaldesk.workspace.evaluation import TwoClass, TwoClassScores

_OF_AMOUNTS = ("money_caught", "money_missed", "money_blocked", "money_share")
_ZONES = ("acted", "reviewed", "cleared")


@serves(BAND)
def zones_table(evaluation: TwoClassScores) -> ResultTable:
    assert evaluation.policy
    positives, negatives = evaluation.policy.zones.rows
    sign = comparison_sign(evaluation)
    other_sign = ">" if evaluation.workspace.lower_is_positive else "<"
    first, second = threshold_shown(evaluation), review_shown(evaluation)
    ranges = (f"{sign} {first}", f"{sign} {second}, {other_sign} {first}", f"{other_sign} {second}")
    rows = []
    for place, (zone, name) in enumerate(zip(_ZONES, zone_names(evaluation), strict=True)):
        counts = (
            count_cell(of_class[place], f"{Zones._fields[3 * number + place]}_text")
            for number, of_class in enumerate((positives, negatives))
        )
        values = (value_cell(key, evaluation.value(key), evaluation.view, True) for key in (f"pv_{zone}", f"lr_{zone}"))
        rows.append((Cell(name), Cell(ranges[place]), *counts, *values))
    positive, negative = class_names(evaluation)
    header = (tr("Zone"), tr("Score"), short(positive, 24), short(negative, 24), tr("Predictive value"), tr("LR"))
    note = tr(
        "The predictive value is the share that is “{positive}”, or in the last zone “{negative}”. "
        "LR is the zone's likelihood ratio.",
        positive=positive,
        negative=negative,
    )
    notes = (note, interval_note(evaluation))
    return ResultTable("zones", tr("Zones"), header, rows, notes, basis_line_with_tuning(evaluation))


@serves(MONEY)
def money_table(evaluation: TwoClass) -> ResultTable:
    rows = [
        (Cell(value_name(key, evaluation)), value_cell(key, evaluation.value(key), evaluation.view, interval=True))
        for key in (*_OF_AMOUNTS, evaluation.cost_key, "saving")
    ]
    note = tr(
        "The money is the sum of “{column}”, and the saving is over doing nothing. "
        "The {level} intervals, in brackets, allow for a few large amounts.",
        column=evaluation.terms.money_column,
        level=numbers.exact_percent(evaluation.terms.level),
    )
    header = (tr("Metric"), tr("Value"))
    return ResultTable("money", tr("Money"), header, rows, (note,), basis_line_with_tuning(evaluation))
