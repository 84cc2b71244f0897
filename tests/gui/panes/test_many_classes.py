import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit
from sklearn.metrics import confusion_matrix

from evaldesk.resource_files import resource


@pytest.fixture(scope="module")
def digits():
    table = np.loadtxt(resource("examples/digits.csv"), delimiter=",", skiprows=1)
    return table[:, 0].astype(int), table[:, 1:]


def test_the_line_sets_unsure_rows_aside(start, digits):
    user, (truth, scores) = start(example="digits"), digits
    assert user.matrix() == confusion_matrix(truth, scores.argmax(1)).tolist()
    user.drag(0.3, 0.6)
    kept = scores.max(1) >= user.threshold()
    assert user.matrix() == confusion_matrix(truth[kept], scores[kept].argmax(1)).tolist()
    assert user.metrics()["Share answered"] == f"{kept.mean():.3f}"


def test_the_worst_class_is_found_judged_against_the_rest_and_left_again(start, digits):
    user, (truth, scores) = start(example="digits"), digits
    view = user.find("classes_table")
    view.horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    worst = min(range(10), key=lambda digit: (scores.argmax(1)[truth == digit] == digit).mean())
    assert user.cells("classes_table")[0][0] == str(worst)
    user.click_cell(view, 0, 0)
    assert user.matrix() == confusion_matrix(truth != worst, scores[:, worst] < 0.5).tolist()
    assert user.marks("roc")["model0"].label.startswith("AUC 0.99")
    user.click(f"“{worst}” against the rest")
    assert len(user.matrix()) == 10


def test_a_confusion_opens_its_rows(start, digits):
    user, (truth, scores) = start(example="digits"), digits
    errors = confusion_matrix(truth, scores.argmax(1)) * (1 - np.eye(10, dtype=int))
    actual, predicted = np.unravel_index(errors.argmax(), errors.shape)
    assert user.cells("confusions_table")[0] == [f"{actual} taken for {predicted}", str(errors.max())]
    user.click_cell(user.find("confusions_table"), 0, 0)
    assert [row[:3] for row in user.cells("rows_table")] == [["wrong", str(actual), str(predicted)]] * errors.max()


def test_the_rows_follow_a_class_that_is_found(start):
    truth = [f"kind {number % 12}" for number in range(36)]
    user = start(truth=truth, predicted=truth)
    user.tab("rows")
    (search,) = [each for each in user.window.findChildren(QLineEdit) if each.accessibleName() == "Find a class"]
    user.enter(search, "kind 7")
    assert [row[1] for row in user.cells("rows_table")] == ["kind 7"] * 3


def test_cells_stay_under_their_headings_when_the_number_of_classes_changes(user):
    user.act("example_digits")
    grid = user.grid
    assert len({(grid.columnWidth(place), grid.rowHeight(place)) for place in range(10)}) == 1
    assert grid.viewport().rect().contains(grid.visualRect(grid.model().index(10, 10)).center())


def test_an_ordered_grid_edits_the_right_cell(start):
    user = start(counts=[[1, 0, 0], [0, 9, 2], [1, 0, 4]])
    user.menu("View", "Confusion matrix", "Order by size")
    assert user.matrix() == [[9, 2, 0], [0, 4, 1], [0, 0, 1]]
    user.type_count(0, 1, "3")
    assert user.window.desk.evaluation.matrix.counts[1, 2] == 3


def test_a_large_matrix_is_a_picture_until_a_search_brings_its_numbers_near(start):
    counts = np.diag(np.arange(1, 301))
    user = start(counts=counts, classes=[f"kind {number}" for number in range(300)])
    grid = user.grid
    assert grid.cell_under(grid.viewport().rect().center()).row() == pytest.approx(150, abs=4)
    (search,) = [each for each in user.window.findChildren(QLineEdit) if each.accessibleName() == "Find a class"]
    user.enter(search, "KIND 27")
    assert grid.currentIndex().data() == "28" and grid.rowHeight(27) >= 24
    assert grid.viewport().rect().contains(grid.visualRect(grid.currentIndex()))
    user.type_count(27, 28, "5")
    assert user.cells("confusions_table") == [["kind 27 taken for kind 28", "5"]]
    for _ in range(3):
        user.click("Zoom out")
    assert grid.cell_size is None
