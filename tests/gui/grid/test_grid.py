import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QInputDialog


@pytest.fixture
def table(start):
    return start(counts=[[40, 10], [25, 125]])


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.grid.setFocus()
    user.qtbot.keyClick(user.grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.settle()


@pytest.mark.parametrize(("typed", "count"), [("1,234", 1234), ("１２３", 123), ("1000000000000000", 10**15)])
def test_a_count_is_typed(table, typed, count):
    table.type_count(0, 1, typed)
    assert table.matrix() == [[40, count], [25, 125]]
    assert table.cells("confusion_grid")[0][2] == f"{count + 40:,}"
    assert "What-if" not in table.says()


@pytest.mark.parametrize("typed", ["-3", "2.5", "many", "1000000000000001"])
def test_a_bad_count_is_refused_in_place(table, typed):
    table.type_count(0, 1, typed)
    assert table.matrix() == [[40, 10], [25, 125]]
    assert typed in table.says()


@pytest.mark.parametrize(
    "keys",
    [[*"90\t30\t10\t170\r"], [*"90", Qt.Key.Key_Down, *"10\r", Qt.Key.Key_Right, *"170", Qt.Key.Key_Up, *"30\r"]],
)
def test_a_new_table_is_typed_in_one_go_by_the_keys_alone(table, keys):
    table.act("new_table")
    for key in keys:
        table.qtbot.keyClick(QApplication.focusWidget(), key)
        table.settle()
    assert table.matrix() == [[90, 30], [10, 170]]


def test_counts_step_with_the_wheel_and_the_keys_and_stop_at_zero(table):
    grid = table.grid
    table.wheel(grid, grid.visualRect(grid.model().index(0, 1)).center(), -12)
    table.click_cell(grid, 1, 1)
    table.qtbot.keyClick(grid, Qt.Key.Key_PageUp)
    assert table.matrix() == [[40, 0], [25, 126]]


def test_a_block_is_pasted_with_or_without_its_labels_and_totals(table):
    paste(table, "1\t2\r\n3\t4\r\n")
    assert table.matrix() == [[1, 2], [3, 4]]
    table.act("copy")
    copied = QApplication.clipboard().text()
    table.act("undo")
    paste(table, copied)
    assert table.matrix() == [[1, 2], [3, 4]]
    paste(table, "1\t-2\n3\t4")
    assert table.matrix() == [[1, 2], [3, 4]] and "-2" in table.says()


def test_a_transposed_table_is_shown_and_typed_transposed(table):
    table.menu("View", "Confusion matrix", "Transposed, as in clinical tables")
    assert table.matrix() == [[40, 25], [10, 125]]
    assert table.grid.model().headerData(0, Qt.Orientation.Vertical) == "Predicted\npositive"
    table.type_count(1, 0, "60")
    assert table.metrics()["Recall"] == "0.400"


def test_shares(table):
    table.menu("View", "Confusion matrix", "Shares of each row")
    assert table.cells("confusion_grid")[0] == ["80%", "20%", "50"]


def test_a_new_table_has_classes_to_rename_swap_add_and_remove(user):
    user.act("new_table")
    assert "Type the counts into the table" in user.says() and not user.window.panes.metrics.view.isVisible()
    paste(user, "90\t5\n4\t1")
    user.menu("Edit", "Classes", "Rename “positive”…")
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("<b>ill</b>")
    dialog.accept()
    user.click("Swap")
    assert user.matrix() == [[1, 4], [5, 90]] and user.metrics()["F1"] == "0.182"
    assert user.grid.model().headerData(1, Qt.Orientation.Vertical) == "Actually\n<b>ill</b>"
    user.menu("Edit", "Classes", "Add a class")
    user.type_count(2, 2, "7")
    assert user.matrix() == [[1, 4, 0], [5, 90, 0], [0, 0, 7]] and "Macro F1" in user.metrics()
    user.menu("Edit", "Classes", "Remove “3”")
    assert user.matrix() == [[1, 4], [5, 90]]


def test_typing_over_a_file_starts_a_what_if_that_is_one_click_from_the_data(user, payments):
    (tp, fn), negatives = payments.matrix(0.5)
    user.type_count(0, 0, str(tp + 50))
    user.click("More")
    rows = {row[0]: row for row in user.cells("metrics_table")}
    assert "What-if: typed counts" in user.says()
    assert rows["Recall"][4] == f"+{(tp + 50) / (tp + 50 + fn) - tp / (tp + fn):.3f}"
    assert rows["ROC AUC"][1] == "undefined" and "typed counts" in rows["ROC AUC"][2]
    assert user.marks("roc")["what_if"].hollow
    user.click("Back to the data")
    assert user.matrix() == [[tp, fn], negatives]
    user.click("Show typed counts")
    user.drag(0.5, 0.6)
    assert user.matrix() == payments.matrix(user.threshold()) and "What-if" not in user.says()
    user.click("Show typed counts")
    assert user.matrix() == [[tp + 50, fn], negatives]
    user.enter(user.find("threshold_box"), user.find("threshold_box").text())
    assert user.matrix() == payments.matrix(user.threshold())


def test_keeping_totals_moves_cases_and_the_nearest_threshold_finds_them(user, payments):
    wanted = payments.matrix(0.3)
    user.menu("View", "Confusion matrix", "Keep class totals")
    user.type_count(0, 0, str(wanted[0][0]))
    user.type_count(1, 0, str(wanted[1][0]))
    assert user.matrix() == wanted
    assert next(each for each in user.window.panes.grid.findChildren(QCheckBox) if each.isVisible()).isChecked()
    user.type_count(0, 0, "5000")
    assert user.matrix() == wanted and "only" in user.says()
    user.click("Nearest threshold")
    assert (user.threshold(), user.matrix()) == (0.3, wanted)
