from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QInputDialog, QToolTip
from sklearn.metrics import confusion_matrix

from tests.whole_way.outputs import TREES, probabilities, saved, score_columns, truth_of


@pytest.fixture
def runs(tmp_path):
    """Three models of four classes, each in a file with its rows in another order."""
    random = np.random.default_rng(0)
    truth = truth_of(random, 4, 200)
    shares = {name: probabilities(random, truth, 4, skill) for name, skill in (("a", 1), ("b", 3), ("c", 1))}
    known = {"image": [f"img{row}" for row in range(200)], "label": TREES[truth]}
    files = [
        saved(tmp_path / f"{name}.csv", known | score_columns(own), random.permutation(200))
        for name, own in shares.items()
    ]
    said = {name: own.argmax(axis=1) for name, own in shares.items()}
    return SimpleNamespace(truth=truth, known=known, shares=shares, said=said, files=files)


def test_dropped_files_are_compared_and_every_model_gets_its_verdict(start, runs):
    user = start()
    user.drop(*runs.files)
    verdicts = user.find("verdicts").text()
    assert "“b” is right more often than “a”" in verdicts and "cannot tell whether “c”" in verdicts
    user.click_cell(user.find("models_table"), 0, 3)
    fixed = np.flatnonzero((runs.said["c"] == runs.truth) & (runs.said["a"] != runs.truth))
    listed = {row[-1]: (row[2], row[4]) for row in user.cells("rows_table")}
    assert listed == {f"img{row}": (TREES[runs.said["a"][row]], TREES[runs.truth[row]]) for row in fixed}


def test_the_heat_map_is_the_difference_and_a_class_opens_the_rows_it_lost(start, runs):
    user = start(*runs.files[:2])
    user.tab("compare")
    user.click("By class")
    old, new = (confusion_matrix(runs.truth, runs.said[name]) for name in "ab")
    written = {name: int(mark.text.replace("−", "-")) for name, mark in user.marks("difference").items() if "," in name}
    assert written == {f"{row},{column}": (new - old)[row, column] for row, column in np.argwhere(new - old)}
    plot = user.find("difference")
    user.mouse(plot, QEvent.Type.MouseMove, user.spot(plot, 2, 0))
    assert "Actual: ash" in QToolTip.text() and "Predicted: fir" in QToolTip.text()
    QToolTip.hideText()
    user.qtbot.waitUntil(lambda: not QToolTip.isVisible())
    gains = (new - old).diagonal() / old.sum(axis=1)
    assert user.cells("class_changes_table")[0][0] == TREES[gains.argmax()]
    user.click_cell(user.find("class_changes_table"), 0, 2)
    assert [row[1] for row in user.cells("rows_table")] == [TREES[gains.argmax()]] * int(
        ((runs.truth == gains.argmax()) & (runs.said["b"] == runs.truth) & (runs.said["a"] != runs.truth)).sum()
    )


@pytest.mark.parametrize("kind", ["class scores", "lists", "labels"])
def test_other_models_in_the_file_are_compared_in_one_click(start, runs, tmp_path, kind):
    columns = {}
    for name, own in runs.shares.items():
        columns |= {
            "class scores": score_columns(own, f"prob_{name}_"),
            "lists": {f"probs_{name}": [str(row) for row in own.tolist()]},
            "labels": {f"pred_{name}": TREES[runs.said[name]]},
        }[kind]
    known = runs.known | ({"label": runs.truth} if kind == "lists" else {})
    user = start(saved(tmp_path / "all.csv", known | columns))
    user.tab("compare")
    user.click("Compare these 3 models")
    accuracies = next(row[1:] for row in user.cells("models_table") if row[0] == "Accuracy")
    assert accuracies == [f"{np.mean(said == runs.truth):.3f}" for said in runs.said.values()]
    user.act("undo")
    assert "Compare these 3 models" in user.says()


def name_it(user, name):
    dialog = next(each for each in user.window.findChildren(QInputDialog) if each.isVisible())
    dialog.setTextValue(name)
    dialog.accept()
    user.settle()


def test_classes_are_merged_renamed_and_left_out_and_each_chip_undoes_its_own(start, runs):
    user = start(runs.files[0])
    whole = confusion_matrix(runs.truth, runs.said["a"])
    user.right_click_cell(user.grid, 0, 1, "Merge “ash” and “elm”…")
    name_it(user, "broadleaf")
    merged = confusion_matrix(np.maximum(runs.truth, 1), np.maximum(runs.said["a"], 1))
    assert user.matrix() == merged.tolist()
    user.right_click_cell(user.grid, 2, 2, "Leave out the rows of “oak”")
    assert user.matrix() == (merged * [[1], [1], [0]]).tolist()
    user.click("“ash”, “elm” merged as “broadleaf”")
    assert user.matrix() == (whole * [[1], [1], [1], [0]]).tolist()
    user.click("Without the rows of “oak”")
    assert user.matrix() == whole.tolist()
    user.right_click_cell(user.grid, 2, 2, "Rename “fir”…")
    name_it(user, "<b>conifer")
    assert "<b>conifer" in [row[0] for row in user.cells("classes_table")]
    user.act("undo")
    assert "fir" in [row[0] for row in user.cells("classes_table")]


def test_a_confusion_merges_its_two_classes(start, runs):
    user = start(runs.files[0])
    words, cases = user.cells("confusions_table")[0]
    one, other = words.split(" taken for ")
    right = np.trace(user.matrix())
    user.right_click_cell(user.find("confusions_table"), 0, 0, f"Merge “{one}” and “{other}”…")
    name_it(user, "both")
    back = ((TREES[runs.truth] == other) & (TREES[runs.said["a"]] == one)).sum()
    assert len(user.matrix()) == 3 and np.trace(user.matrix()) == right + int(cases) + back
