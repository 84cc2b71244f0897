import csv

import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton
from sklearn import metrics as sk

from tests.whole_way.outputs import saved
from tests.whole_way.test_labels import NAMES, named, tags


@pytest.fixture
def data():
    return tags(np.random.default_rng(0), 300)


@pytest.fixture
def user(start, data, tmp_path):
    return start(saved(tmp_path / "tags.csv", named(data[0]) | named(data[1], "p_{}")))


def rows(user):
    return {row[0]: row for row in user.cells("labels_table")}


def test_a_clicked_label_gets_the_desk_and_keeps_its_threshold(user, data):
    truth, scores = data
    assert list(rows(user)) == ["Micro average", "Macro average", *NAMES]
    user.click_cell(user.find("labels_table"), 3, 0)
    user.drag(0.5, 0.3)
    line = user.threshold()
    assert line == pytest.approx(0.3, abs=0.02)
    assert user.matrix() == sk.confusion_matrix(truth[:, 1], scores[:, 1] >= line, labels=[1, 0]).tolist()
    user.click_cell(user.find("labels_table"), 2, 0)
    assert user.threshold() == 0.5 and float(rows(user)["rude"][2]) == line
    user.click("All labels")
    said = scores >= [0.5, line, 0.5, 0.5]
    assert user.metrics()["Macro F1"] == f"{sk.f1_score(truth, said, average='macro'):.3f}"
    assert f"Exact match {sk.accuracy_score(truth, said):.3f}" in user.find("whole_rows").toolTip() + user.says()
    for _ in range(3):
        user.act("undo")
    assert user.threshold() == 0.5 and rows(user)["rude"][2] == "0.5"


def test_a_rule_picks_for_all_and_the_thresholds_are_exported(user, data, tmp_path):
    truth, scores = data
    user.click_cell(user.find("labels_table"), 2, 0)
    buttons = {each.accessibleName(): each for each in user.tab("labels").findChildren(QPushButton)}
    user.pick_from(buttons["Pick for all labels…"].menu(), "Best F1")
    user.will_choose(tmp_path / "lines.csv")
    user.pick_from(buttons["Copy or export"].menu(), "Export the thresholds…")
    written = {row[0]: row for row in csv.reader((tmp_path / "lines.csv").read_text("utf-8-sig").splitlines()) if row}
    for name, has, own in zip(NAMES, truth.T, scores.T, strict=True):
        best = max(sk.f1_score(has, own >= line) for line in np.unique(own[has == 1]))
        assert sk.f1_score(has, own >= float(written[name][1])) == pytest.approx(best)
        assert rows(user)[name][3].startswith("F1 0.") and rows(user)[name][6].startswith(f"{best:.3f}")
