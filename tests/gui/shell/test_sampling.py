"""Weights and clusters in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from pytest import approx
from sklearn import metrics

from evaldesk.gui.desk import desk
from evaldesk.gui.panes import pane


@pytest.fixture
def visits(tmp_path):
    """Simulated: 40 patients of 10 rows over four months, with thinned negatives."""
    random = np.random.default_rng(0)
    truth = random.random(400) < 0.4
    scores = (0.25 * truth + 0.75 * random.random((2, 400))).round(2)
    frame = pd.DataFrame({"patient": np.arange(400) // 10, "label": truth * 1, "score": scores[0], "rival": scores[1]})
    frame["sample_weight"] = np.where(truth, 1, 12.5)
    frame["seen"] = [f"2024-0{month}-15" for month in random.integers(1, 5, 400)]
    frame.to_csv(tmp_path / "visits.csv", index=False)
    frame.attrs["path"] = tmp_path / "visits.csv"
    return frame


def weighted(frame, threshold):
    flagged = (frame.score >= threshold) * 1
    return metrics.confusion_matrix(frame.label, flagged, labels=[1, 0], sample_weight=frame.sample_weight)


def test_each_notice_is_one_click_and_its_chip_takes_it_back(start, visits):
    user = start(visits.attrs["path"])
    plain, places = user.matrix(), user.places()
    user.click("Weight by “sample_weight”")
    assert np.array(user.matrix()) == approx(weighted(visits, 0.5))
    assert f"from {plain[1][0]} rows" in user.grid.model().index(1, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert "Estimated from 400 rows" in user.says()
    user.turn_to_warning("40 values of “patient”")
    values = user.metrics()
    user.click("Cluster by “patient”")
    assert user.metrics() == values and "40 clusters of “patient”" in user.says()
    user.drag(0.5, 0.7)
    assert np.array(user.matrix()) == approx(weighted(visits, user.threshold()))
    assert user.places() == places
    user.act("undo")
    user.click("Weighted by “sample_weight”")
    assert user.matrix() == plain
    user.act("undo")
    assert np.array(user.matrix()) == approx(weighted(visits, 0.5))


def test_the_menus_choose_them_and_a_bad_column_loses_nothing(start, visits):
    visits.assign(gain=np.arange(400) * 3 % 7 - 3).to_csv(visits.attrs["path"], index=False)
    user = start(visits.attrs["path"], threshold=0.6)
    user.menu("Edit", "Weight the rows by", "sample_weight")
    user.menu("Edit", "Cluster the rows by", "seen")
    user.menu("Edit", "Weight the rows by", "gain")
    assert "line 2, column “gain”" in user.says() and "4 clusters of “seen”" in user.says()
    assert np.array(user.matrix()) == approx(weighted(visits, 0.6))
    user.menu("Edit", "Cluster the rows by", "(none)")
    assert "clusters of" not in user.says()


def test_a_count_becomes_a_weight_in_one_click(start, write):
    user = start(write("label,score,weight\n1,0.9,30\n1,0.2,20\n0,0.7,10\n0,0.1,40\n"), count="weight")
    user.click("Weight by “weight”")
    assert user.matrix() == [[30, 20], [10, 40]] and "Estimated from 4 rows" in user.says()


def test_a_what_if_starts_from_whole_cases_and_has_no_interval(start, visits):
    user = start(visits.attrs["path"], weight="sample_weight")
    user.type_count(0, 0, "7")
    assert user.matrix()[1] == weighted(visits, 0.5).round()[1].tolist() and user.matrix()[0][0] == 7
    assert "no interval" in user.says()
    assert user.window.desk.evaluation.value("precision").low is None


@pytest.mark.parametrize("patience", [10, desk.PATIENCE])
def test_every_tab_follows_a_drag_and_a_month_can_be_clicked(start, visits, monkeypatch, patience):
    for module in (desk, pane):  # as for a large file, whose every step is waited for
        monkeypatch.setattr(module, "PATIENCE", patience)
    options = {"weight": "sample_weight", "cluster": "patient", "by": "seen", "metrics": "recall,roc_auc"}
    user = start(visits.attrs["path"], score=["score", "rival"], **options)
    for step, key in enumerate(("curves", "decide", "compare", "rows", "groups")):
        user.tab(key)
        user.drag(user.threshold(), 0.3 + step / 20)
        assert "Working" not in user.says() and "Guarantee" not in user.says()
    recalls = [weighted(month, user.threshold()) for _, month in visits.groupby("seen")]
    line = user.marks("groups")["line 1"]
    assert line.y == approx([tp / (tp + fn) for (tp, fn), _ in recalls])
    assert [row[2] for row in user.cells("groups_table")[-2:]] == [f"{line.y.mean():.3f}", f"{line.y.std(ddof=1):.3f}"]
    user.drag((line.x[2], 0.5), (line.x[2], 0.5), "groups")
    assert np.array(user.matrix()) == approx(recalls[2])


def test_thinned_negatives_offer_their_population(start, visits):
    user = start(visits.attrs["path"], cost="fp=1")
    user.enter(user.tab("decide").turn_to("prevalence").sampling, "12.5")
    assert "Restated for 1 in 12.5 negatives kept" in user.says()
    user.click(f"Use the population of {round(visits.sample_weight.sum()):,}")
    assert float(user.metrics()["Cost"].replace(",", "")) == approx(weighted(visits, 0.5)[1, 0], abs=1)


def test_the_values_of_many_classes_follow_a_drag_while_their_intervals_are_waited_for(start, monkeypatch):
    monkeypatch.setattr(pane, "PATIENCE", 10)
    random = np.random.default_rng(0)
    truth, shares = np.arange(300) % 3, random.dirichlet(np.ones(3), 300)
    user = start(truth=truth, score=shares, cluster=np.arange(300) // 5, threshold=0.4)

    def check():
        sure = shares.max(axis=1) >= user.threshold()
        assert float(user.metrics()["Accuracy"]) == approx((shares.argmax(axis=1) == truth)[sure].mean(), abs=5e-4)

    user.drag(0.4, 0.6, meanwhile=check)
    assert user.threshold() > 0.55 and " – " in " ".join(filter(None, user.cells("metrics_table")[0]))
