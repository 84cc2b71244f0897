import numpy as np
import pytest
from PySide6.QtWidgets import QInputDialog, QPushButton
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import evaldesk


def arrange(user, *path):
    (button,) = [each for each in user.window.findChildren(QPushButton) if each.text() == "Arrange"]
    user.pick_from(button.menu(), *path)


def names(user):
    return user.find("scenarios_table").table.header[2:]


def test_scenarios_are_pinned_compared_restored_and_undone(user, payments):
    page = user.tab("compare").turn_to("scenarios")
    user.enter(page.name, "today")
    user.enter(user.find("threshold_box"), "0.3")
    user.act("pin")
    (before, _), _ = payments.matrix(0.5)
    (after, _), _ = payments.matrix(0.3)
    assert names(user) == ("today", "≥ 0.3")
    raised = f"{after} (+{after - before})"
    assert ["TP", raised, str(before), raised] in user.cells("scenarios_table")
    user.click_cell(page.view, 0, 2)
    assert user.threshold() == 0.5
    user.act("undo")
    assert user.threshold() == 0.3
    user.act("undo")
    assert names(user) == ("today",)
    user.tab("curves")
    assert user.marks("roc")["scenario_name0"].text == "today"


def test_the_menu_pins_under_the_name_that_was_typed(user):
    user.qtbot.keyClicks(user.tab("compare").turn_to("scenarios").name, "today")
    user.act("pin")
    assert names(user) == ("today",)


def test_scenarios_are_arranged_and_outlast_their_file(user, payments):
    user.act("pin")
    user.type_count(0, 0, "7")
    user.act("pin")
    arrange(user, "What-if", "Move left")
    arrange(user, "≥ 0.5", "Rename…")
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("data")
    dialog.accept()
    arrange(user, "data", "Use as the baseline")
    assert names(user) == ("What-if", "data") and "Differences from “data”" in user.says()
    user.act("new_table")
    user.answer("Discard")
    arrange(user, "What-if", "Restore")
    assert user.matrix()[0][0] == 7 and "What-if: typed counts" in user.says()
    arrange(user, "What-if", "Remove")
    assert names(user) == ("data",)


def test_a_second_model_is_compared_and_its_fixes_open_their_rows(user, payments):
    page = user.tab("compare").turn_to("models")
    user.click("Models")
    (button,) = [each for each in page.findChildren(QPushButton) if each.text() == "Compare with"]
    user.pick_from(button.menu(), "challenger")
    user.enter(user.find("threshold_box"), "0.45")
    was, evaluation = ((scores >= 0.45) == payments.truth for scores in (payments.old, payments.new))
    rows = {row[0]: row[2] for row in user.cells("models_table")}
    assert (int(rows["Rows it fixes"]), int(rows["Rows it breaks"])) == (
        (evaluation & ~was).sum(),
        (was & ~evaluation).sum(),
    )
    assert "“challenger” ranks the rows better than “score”" in user.says()
    user.click_cell(page.view, 2, 2)
    listed = {int(row[5]) - 1: row[2:5] for row in user.cells("rows_table")}
    assert listed == {
        row: [
            str(int(payments.truth[row])),
            f"{payments.old[row]:g}",
            f"{int(not payments.truth[row])} ({payments.new[row]:g})",
        ]
        for row in (was & ~evaluation).nonzero()[0]
    }
    user.tab("curves")
    assert "challenger" in user.marks("roc")["model1"].label


def test_a_second_file_without_a_truth_is_judged_by_the_first_ones(user, payments, tmp_path):
    lines = [f"{number},{score}" for number, score in enumerate(payments.new, 1)]
    (tmp_path / "other.csv").write_text("\n".join(["id,score", *reversed(lines)]))
    user.enter(user.find("threshold_box"), "0.45")
    user.tab("compare")
    user.click("Models")
    user.will_choose(tmp_path / "other.csv")
    user.click("Add a model's file…")
    assert "paired by “id”" in user.says()
    rows = {row[0]: row[2] for row in user.cells("models_table")}
    assert rows["TP"].split()[0] == str(payments.matrix(0.45, scores=payments.new)[0][0])


def test_groups_follow_the_drag_point_out_the_worse_one_and_filter_the_desk(user, payments):
    page = user.tab("groups")
    user.choose(page.column, "site")
    assert [row[0] for row in user.cells("groups_table")] == ["All", "<=50K", "north", "south", "Mean", "SD"]
    assert "south (in Recall)" in user.says()
    user.drag(0.5, 0.4)
    south = (tp, fn), _ = payments.matrix(user.threshold(), payments.site == "south")
    low, high = proportion_confint(tp, tp + fn, method="wilson")
    assert user.cells("groups_table")[3][2] == f"{tp / (tp + fn):.3f} ({low:.3f}–{high:.3f})"
    user.click_cell(page.table.view, 3, 0)
    assert user.matrix() == south and len(user.cells("groups_table")) == 6
    user.click("Only site: south")
    assert user.matrix() == payments.matrix(user.threshold())
    user.act("undo")
    assert user.matrix() == south


def thresholds(user):
    return [float(text) for text in user.cells("models_table")[0][1:]]


@pytest.fixture
def comparing(start, markers):
    def comparing(score=("protein", "enzyme", "retest"), **options):
        user = start(markers.path, truth="ill", score=score, **options)
        user.tab("compare")
        user.click("Models")
        return user

    return comparing


def test_a_typed_threshold_reaches_only_the_models_on_the_same_scale(comparing, markers, tmp_path):
    user = comparing()
    user.enter(user.find("threshold_box"), "0.2")
    assert thresholds(user) == [0.2, np.median(markers.enzyme), 0.2]
    user.will_choose(tmp_path / "w.evaldesk")
    user.act("save")
    assert [each["threshold"] for each in evaldesk.evaluate(tmp_path / "w.evaldesk").to_dict()["models"]] == thresholds(
        user
    )


def test_a_model_on_another_scale_keeps_its_pick_through_a_drag(comparing):
    user = comparing(pick="youden")
    picked = user.window.result().to_dict()["models"][1]["threshold"]
    user.drag(0.3, 0.6)
    assert user.threshold() == pytest.approx(0.6, abs=0.02)
    assert thresholds(user) == [user.threshold(), picked, user.threshold()]


def test_a_model_that_is_added_later_starts_at_its_own_threshold(comparing, markers):
    user = comparing("protein", threshold=0.2)
    (button,) = [each for each in user.window.findChildren(QPushButton) if each.text() == "Compare with"]
    user.pick_from(button.menu(), "enzyme")
    assert thresholds(user) == [0.2, np.median(markers.enzyme)]


def test_a_models_own_threshold_is_offered_typed_and_undone(comparing, markers):
    user = comparing(threshold=0.2)
    user.click("Give it its own threshold")
    user.click_cell(user.find("models_table"), 0, 2)
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("14")
    dialog.accept()
    assert thresholds(user) == [0.2, 14, 0.2]
    rows = {row[0]: row[2] for row in user.cells("models_table")}
    assert int(rows["TP"].split()[0]) == markers.ill[markers.enzyme >= 14].sum()
    user.act("undo")
    assert thresholds(user) == [0.2, np.median(markers.enzyme), 0.2]


def test_a_confidence_is_not_compared_as_if_it_were_a_score(start, payments):
    said = payments.old >= 0.5
    table = {"y": payments.truth, "pred": said, "confidence": np.where(said, payments.old, 1 - payments.old)}
    user = start(table | {"other": payments.new}, truth="y", predicted="pred", confidence="confidence")
    user.tab("compare")
    user.click("Models")
    (button,) = [each for each in user.window.findChildren(QPushButton) if each.text() == "Compare with"]
    user.pick_from(button.menu(), "other")
    rows = {row[0]: row[1:] for row in user.cells("models_table")}
    assert rows["ROC AUC"] == [f"{roc_auc_score(payments.truth, each):.3f}" for each in (payments.old, payments.new)]
