import csv
import re

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QComboBox, QToolTip

from evaldesk.workspace import edits


def rates(matrix):
    (tp, fn), (fp, tn) = matrix
    return {"alarms": fp / (fp + tn), "recall": tp / (tp + fn), "precision": tp / (tp + fp), "flagged": (tp + fp) / 600}


def show_curve(user, name):
    user.window.desk.apply(edits.change_view, curves=(name,))
    user.settle()


@pytest.mark.parametrize(
    ("name", "axes"), [("roc", "alarms recall"), ("pr", "recall precision"), ("gains", "flagged recall")]
)
def test_dragging_a_curves_point_moves_the_one_threshold(user, payments, name, axes):
    show_curve(user, name)
    here, there = (tuple(rates(payments.matrix(at))[axis] for axis in axes.split()) for at in (0.5, 0.35))
    user.drag(here, there, name)
    assert user.threshold() == pytest.approx(0.35, abs=0.011)
    assert user.matrix() == payments.matrix(user.threshold())
    point = user.marks(name)["point0"]
    assert [*point.x, *point.y] == pytest.approx([rates(user.matrix())[axis] for axis in axes.split()])


@pytest.mark.parametrize("name", ["thresholds", "calibration", "decision", "cost"])
def test_dragging_along_the_threshold_axis_moves_it_too(start, payments, name):
    user = start(payments.path, score="score", cost="fn=5,fp=1")
    show_curve(user, name)
    user.drag(0.5, 0.35, name)
    assert user.threshold() == pytest.approx(0.35, abs=0.011)
    assert user.matrix() == payments.matrix(user.threshold())


def test_hovering_reads_off_the_threshold_and_its_counts(user, payments):
    plot, none = user.find("thresholds"), Qt.MouseButton.NoButton
    point = user.spot(plot, 0.695)
    QApplication.sendEvent(
        plot.viewport(), QMouseEvent(QEvent.Type.MouseMove, point, point, none, none, Qt.KeyboardModifier.NoModifier)
    )
    assert f"TP {payments.matrix(0.695)[0][0]} " in QToolTip.text()
    assert user.threshold() == 0.5
    QToolTip.hideText()
    user.qtbot.waitUntil(lambda: not QToolTip.isVisible())


def test_a_rule_is_one_click_with_its_held_out_result_beside_it(user, payments):
    def f1(threshold):
        (tp, fn), (fp, _) = payments.matrix(threshold)
        return 2 * tp / (2 * tp + fn + fp)

    best = max(np.unique(payments.old)[::-1], key=f1)
    user.tab("decide")
    name, threshold, *_, tuned, held_out, count = user.cells("picks_table")[0]
    assert (name, float(threshold), tuned) == ("Best F1", best, f"{f1(best):.3f}")
    value, low, high = map(float, re.findall(r"[\d.]+", held_out))
    assert 0.4 < low < value <= float(tuned) < high and re.fullmatch(r"\d+ flagged", count)
    user.click_cell(user.find("picks_table"), 0, 0)
    assert user.threshold() == best and "optimistic" in user.says()
    assert user.marks()["nearly"].left[0] <= best <= user.marks()["nearly"].right[0]


def test_the_menu_beside_the_threshold_offers_the_targets_typed_in_the_tab(user):
    user.enter(user.tab("decide").turn_to("rules").inputs["top"].limit, "25")
    user.menu("Edit", "Pick a threshold", "At most 25 flagged")
    assert 15 < sum(row[0] for row in user.matrix()) <= 25


def test_a_guarantee_is_stated_or_the_cases_that_it_would_take(user):
    page = user.tab("decide").turn_to("rules")
    user.menu("Edit", "Pick a threshold", "Recall ≥ 0.9")
    plain = user.threshold()
    page.inputs["recall"].guarantee.click()
    user.settle()
    assert user.threshold() < plain and "Recall is at least 0.9, with 95% confidence" in user.says()
    user.enter(page.inputs["recall"].target, "0.999")
    assert "2,995 cases" in user.window.banner.text()


def test_costs_give_a_total_a_saving_and_the_cheapest_threshold(user, payments):
    def cost(threshold):
        (_, fn), (fp, _) = payments.matrix(threshold)
        return 5 * fn + fp

    page = user.tab("decide").turn_to("costs")
    user.click("Costs")
    user.enter(page.fields["fn"], "5")
    user.enter(page.fields["fp"], "1")
    assert user.metrics()["Cost"] == str(cost(0.5))
    assert f"saves {cost(2) - cost(0.5)} over flagging nothing" in user.says()
    user.click("Use the cheapest threshold")
    assert user.metrics()["Cost"] == str(min(map(cost, np.unique(payments.old))))


def test_typed_counts_are_restated_in_words_and_the_chip_undoes_it(start):
    user = start(counts=[[90, 10], [5, 95]])
    page = user.tab("decide").turn_to("prevalence")
    user.click("Prevalence")
    user.enter(page.prevalence, "1%")
    rows = {row[0]: (row[1], row[4]) for row in user.cells("metrics_table")}
    assert rows["Precision"] == ("0.154", "restated") and rows["Recall"] == ("0.900", "observed")
    assert "of 1,000 cases, 9 of the 58 flagged" in user.says() and page.sampling.placeholderText() == "99"
    user.click("Restated for a prevalence of 1%")
    assert user.metrics()["Precision"] == "0.947"
    user.enter(page.sampling, "99")
    assert user.metrics()["Precision"] == "0.154"


def test_a_test_set_in_a_workbook_is_asked_for_its_sheet(user, workbook):
    scores = [0.9, 0.45, 0.55, 0.1, 0.2]
    user.tab("decide")
    user.click("Test set")
    user.will_choose(
        workbook(one={"label": [1] * 4 + [0], "score": scores}, two={"label": [1, 1, 0, 0, 0], "score": scores})
    )
    user.click("Apply to a test set…")
    dialog = user.find("test_sheet_dialog")
    user.qtbot.keyClick(dialog.findChild(QComboBox), Qt.Key.Key_Down)
    user.qtbot.keyClick(dialog, Qt.Key.Key_Return)
    user.settle()
    assert [row[2] for row in user.cells("test_table")[-4:]] == ["1", "1", "1", "2"]


def test_a_test_set_locks_the_threshold_and_stands_beside_it(user, tmp_path):
    (tmp_path / "test.csv").write_text("score;label\n0,9;1\n0,45;1\n0,55;0\n0,1;0\n0,2;0\n")
    user.tab("decide")
    user.click("Test set")
    user.will_choose(tmp_path / "test.csv")
    user.click("Apply to a test set…")
    assert [row[2] for row in user.cells("test_table")[-4:]] == ["1", "1", "1", "2"]
    user.drag(0.5, 0.7)
    assert user.threshold() == 0.5 and "locked" in user.window.banner.text()
    user.click("Remove the test set")
    user.drag(0.5, 0.7)
    assert user.threshold() > 0.6


def test_a_cell_lists_its_rows_most_confident_first_to_sort_search_copy_and_export(user, payments, tmp_path):
    page, alarms = user.tab("rows"), ~payments.truth & (payments.old >= 0.5)
    user.click_cell(user.grid, 1, 0)
    rows = user.cells("rows_table")
    assert [float(row[2]) for row in rows] == sorted(payments.old[alarms], reverse=True)
    assert {row[0] for row in rows} == {"FP"}
    user.enter(page.search, "<=50")
    page.view.horizontalHeader().sectionClicked.emit(3)
    user.settle()
    wanted = [str(number + 1) for number in np.flatnonzero(alarms & (payments.site == "<=50K"))]
    assert [row[3] for row in user.cells("rows_table")] == wanted
    page.view.copy()
    assert [line.split("\t")[3] for line in QApplication.clipboard().text().splitlines()[1:]] == wanted
    user.will_choose(tmp_path / "all.csv")
    user.act("export_rows")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        assert [row["evaldesk_prediction"] == "1" for row in csv.DictReader(file)] == list(payments.old >= 0.5)


def test_a_range_of_the_histogram_lists_its_rows(user, payments):
    user.drag(0.205, 0.295, held=Qt.KeyboardModifier.ShiftModifier)
    assert len(user.cells("rows_table")) == ((payments.old > 0.205) & (payments.old < 0.295)).sum()
    assert user.threshold() == 0.5
