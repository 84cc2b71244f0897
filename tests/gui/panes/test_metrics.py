from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment


def explanation(user):
    return QTextDocumentFragment.fromHtml(user.find("explanation").text()).toPlainText()


def test_a_flattering_accuracy_is_not_rounded_up_and_is_warned_of(start):
    user = start(counts=[[0, 100], [0, 999900]])
    assert user.metrics() == {
        "Precision": "undefined",
        "Recall": "0.000",
        "F1": "0.000",
        "MCC": "undefined",
        "Accuracy": "0.9999",
    }
    assert user.cells("metrics_table")[0][2] == "Nothing was predicted positive."
    assert "always answering “negative” scores 0.9999" in user.says()


def test_the_user_chooses_which_metrics_stay_on_show(user):
    user.click("More")
    view, row = user.find("metrics_table"), list(user.metrics()).index("Specificity")
    user.qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(12, view.rowViewportPosition(row) + 10)
    )
    user.click("More")
    assert list(user.metrics())[-2:] == ["Accuracy", "Specificity"]


def test_a_selected_metric_is_explained_and_lit_and_follows_the_drag(start):
    user = start(truth=["<b>x</b>", "ok", "<b>x</b>", "ok"], score=[0.9, 0.6, 0.4, 0.1], positive="<b>x</b>")
    user.click_cell(user.find("metrics_table"), 0, 1)
    assert "Of the 2 predicted “<b>x</b>”, 1 really are: 50%." in explanation(user)
    assert "TP / (TP + FP) = 1 / (1 + 1) = 0.500" in explanation(user)
    marks = user.marks()
    assert marks["tp"].alpha > marks["fp"].alpha > marks["fn"].alpha == marks["tn"].alpha
    user.drag(0.5, 0.3)
    assert "2 / (2 + 1) = 0.667" in explanation(user)


def test_a_selected_cell_explains_its_name(user):
    user.click_cell(user.grid, 0, 1)
    assert "False negative (FN)" in explanation(user)
    assert "The second word, “negative”, is the prediction" in explanation(user)


def test_a_warning_offers_its_remedy(start):
    user = start(truth=[1, 1, 0, 0], score=[0.1, 0.2, 0.8, 0.9])
    user.click("Reverse the direction")
    assert user.matrix() == [[2, 0], [0, 2]] and "wrong way" not in user.says()
