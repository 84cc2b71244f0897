"""Folds, time, and groups of many classes. All data is simulated."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

import evaldesk
from evaldesk.present.catalog import TABLES, figure_named
from evaldesk.present.figures.description import Band, Canvas, Line
from tests.evaluations import evaluated


def test_the_mean_and_spread_over_folds_equal_scikit_learns():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"label": random.integers(2, size=300), "fold": np.arange(300) % 6, "w": random.random(300)})
    frame.loc[frame.fold == 5, "label"] = 0  # so that it has no AUC
    frame["score"] = (0.3 * frame.label + 0.7 * random.random(300)).round(3)
    folds = [fold for _, fold in frame.groupby("fold")]
    areas = [metrics.roc_auc_score(fold.label, fold.score, sample_weight=fold.w) for fold in folds[:5]]
    right = [metrics.accuracy_score(fold.label, fold.score >= 0.5, sample_weight=fold.w) for fold in folds]
    across = evaldesk.evaluate(frame, by="fold", weight="w").to_dict()["across_groups"]
    assert across["roc_auc"] == approx({"mean": np.mean(areas), "sd": np.std(areas, ddof=1), "groups": 5})
    assert across["accuracy"] == approx({"mean": np.mean(right), "sd": np.std(right, ddof=1), "groups": 6})
    table = TABLES["groups"].describe(evaluated(frame, by="fold", weight="w", metrics="roc_auc"))
    mean, sd = (row[table.header.index("ROC AUC")] for row in table.rows[-2:])
    assert (mean.number, sd.number) == approx((np.mean(areas), np.std(areas, ddof=1)))
    assert mean.text.endswith("(of 5)")


def test_one_group_has_no_spread():
    found = evaldesk.evaluate(truth=[1, 0], score=[0.9, 0.6], by=["a", "a"]).to_dict()["across_groups"]
    assert found["accuracy"] == {"mean": 0.5, "sd": None, "groups": 1}
    assert found["npv"] == {"mean": None, "sd": None, "groups": 0}


@pytest.mark.parametrize(
    ("period", "days", "steps"),
    [
        ("day", ["2024-02-28", "2024-02-29", "2024-03-01", "2024-03-05"], [0, 1, 2, 6]),
        ("week", ["2020-12-21", "2021-01-03", "2021-01-04", "2021-01-25"], [0, 1, 2, 5]),  # 2020 has a week 53
        ("month", ["2023-11-30", "2023-12-01", "2024-01-15", "2024-04-01"], [0, 1, 2, 5]),
    ],
)
def test_dates_are_a_line_in_true_time_that_breaks_at_a_gap(period, days, steps):
    caught = np.arange(50) % 10 < np.repeat([9, 7, 5, 3, 1], 10)
    evaluation = evaluated(truth=[1] * 50, score=caught * 0.9, by=np.repeat([*days, ""], 10), period=period)
    figure = figure_named("groups", evaluation, Canvas())
    lines = [mark for mark in figure.marks if isinstance(mark, Line) and not mark.guide]
    band = next(mark for mark in figure.marks if isinstance(mark, Band))
    start = lines[0].x[0]
    assert [(line.x - start).tolist() for line in lines] == [steps[:3], steps[3:]]
    assert [line.y.tolist() for line in lines] == [[0.9, 0.7, 0.5], [0.3]]
    assert (band.low[2], band.high[2]) == approx((0.2366, 0.7634), abs=1e-4)  # Wilson's for 5 of 10
    assert figure.group_at(start + steps[3] - 0.4, 0) == 3
    assert "Rows with no date: 10" in figure.caption


@pytest.mark.parametrize("sampled", [None, "weight", "cluster"])
def test_a_group_is_flagged_for_its_errors_and_not_for_its_mix_of_classes(sampled):
    random = np.random.default_rng(0)
    site = np.repeat(["easy mix", "hard mix", "worse"], 900)
    truth = np.where(random.random(2700) < np.where(site == "hard mix", 0.7, 0.1), 2, random.integers(2, size=2700))
    wrong = random.random(2700) < np.where(truth == 2, 0.5, 0.05) + 0.1 * (site == "worse")
    columns = {"weight": random.lognormal(0, 0.4, 2700), "cluster": np.arange(2700) // 3}
    more = {sampled: columns[sampled]} if sampled else {}
    groups = evaldesk.evaluate(truth=truth, predicted=(truth + wrong) % 3, by=site, **more).to_dict()["groups"]
    assert min(groups, key=lambda name: groups[name]["metrics"]["accuracy"]["value"]) == "hard mix"
    assert {name: group["worse_in"] for name, group in groups.items() if group["worse_in"]} == {"worse": ["accuracy"]}


def test_more_seeds_than_there_can_be_groups_do_not_pass_for_four():
    assert "across 4 ranges" in str(evaldesk.evaluate(truth=[1] * 50, score=[0.9, 0.1] * 25, by=np.arange(50) // 2))
