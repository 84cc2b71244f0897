"""What the figures make of two lines and of money. All data is simulated."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from evaldesk.present.catalog import figure_named
from evaldesk.present.figures.description import Canvas
from evaldesk.resource_files import resource
from tests.evaluations import evaluated

BAND = {"example": "payments", "threshold": 0.7, "review": 0.2, "cost": "fn=amount,fp=0.3*amount,review=1"}
CELLS = ("tp", "rp", "fn", "fp", "rn", "tn")


def drawn(name, **options):
    figure = figure_named(name, evaluated(**options), Canvas())
    return figure, {mark.id: mark for mark in figure.marks}


@pytest.fixture(scope="module")
def by_cell():
    rows = pd.read_csv(resource("examples/payments-simulated.csv"))
    place = 3 * (rows.outcome != "fraud") + (rows.old_model < 0.7) + (rows.old_model < 0.2)
    return rows.assign(money=rows.weight * rows.amount).groupby(np.array(CELLS)[place])[["weight", "money"]].sum()


@pytest.mark.parametrize(("histogram", "column"), [("shared", "weight"), ("shared,money", "money")])
def test_the_bars_of_each_cell_add_up_to_its_cases_or_its_money(by_cell, histogram, column):
    _, marks = drawn("histogram", **BAND, histogram=histogram)
    assert {cell: marks[cell].counts.sum() for cell in CELLS} == approx(by_cell[column].to_dict())


def test_the_cost_axis_is_written_as_money():
    figure, _ = drawn("cost", **BAND, population=10**8)
    assert [text for _, text in figure.y.ticks] == [f"${value:,.0f}" for value, _ in figure.y.ticks]
    assert figure.y.ticks[-1][0] > 10**7


def test_a_model_that_scored_only_one_class_has_no_restated_cost_to_draw():
    columns = {"label": [1, 0, 0], "old": [0.9, 0.4, 0.1], "new": [None, 0.3, 0.2]}
    _, marks = drawn("cost", source=columns, score=["old", "new"], cost="fn=5,fp=1", prevalence=0.1, review=0.2)
    assert "band_ends0" in marks and "band_ends1" not in marks and not len(marks["model1"].y)


def test_the_people_who_are_reviewed_are_not_drawn_as_missed(by_cell):
    _, marks = drawn("people", **BAND)
    people = {cell: len(marks[cell].x) for cell in CELLS}
    assert people == approx((1000 * by_cell.weight / by_cell.weight.sum()).to_dict(), abs=1)
    assert sum(people.values()) == 1000


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({"example": "breast-cancer", "pick": "cost", "cost": "fn=2,fp=1", "prevalence": 0.02}, ("precision", "npv")),
        ({"example": "payments", "pick": "precision>=0.8", "review": "f1"}, ("pv_acted", "pv_cleared")),
    ],
)
def test_the_predictive_values_are_of_the_lines_on_show_whatever_a_rule_would_pick_elsewhere(options, keys):
    _, marks = drawn("prevalence", **options)
    for key in keys:
        curve, point = marks[key], marks[f"{key} point"]
        assert np.interp(point.x, curve.x, curve.y) == approx(point.y, abs=0.001)
