import pyqtgraph as pg
import pytest
from PySide6.QtCore import Qt

from evaldesk.present.figures.palette import LIGHT


def test_it_opens_on_simulated_cats_and_dogs_with_one_line_to_drag(start):
    user = start()
    (line,) = [each for each in user.find("histogram").scene().items() if isinstance(each, pg.InfiniteLine)]
    assert line.movable and line.value() == 0.5
    assert "simulated" in user.says()
    assert list(user.metrics()) == ["Precision", "Recall", "F1", "MCC", "Accuracy"]


def test_the_grid_and_metrics_follow_every_move_and_the_drag_is_one_step(user, payments):
    seen = []

    def look():
        assert user.matrix() == payments.matrix(user.threshold())
        seen.append(user.metrics()["Recall"])

    user.drag(0.5, 0.3, meanwhile=look)
    assert user.threshold() == pytest.approx(0.3, abs=0.003)
    (tp, fn), _ = user.matrix()
    assert len(set(seen)) == 4 and float(seen[-1]) == pytest.approx(tp / (tp + fn), abs=5e-4)
    user.act("undo")
    assert (user.threshold(), user.matrix()) == (0.5, payments.matrix(0.5))
    assert not user.window.desk.history.past
    user.act("redo")
    assert user.threshold() == pytest.approx(0.3, abs=0.003)


def test_the_four_areas_are_painted_in_the_cells_colours_on_either_side_of_the_line(user):
    user.enter(user.find("threshold_box"), "0.4")
    plot = user.find("histogram")
    image = plot.viewport().grab().toImage()
    for x, y, cell in ((0.425, 0.7, "tp"), (0.375, 0.7, "fn"), (0.425, -5, "fp"), (0.375, -5, "tn")):
        assert image.pixelColor(user.spot(plot, x, y).toPoint()).name() == LIGHT[cell]


def test_a_click_places_the_line_and_the_arrow_keys_step_through_the_scores(user, payments):
    plot = user.find("histogram")
    user.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=user.spot(plot, 0.705).toPoint())
    assert user.threshold() == pytest.approx(0.705, abs=0.003)
    user.qtbot.keyClick(plot, Qt.Key.Key_Left)
    assert user.threshold() == payments.old[payments.old < 0.705].max()
    user.qtbot.keyClick(plot, Qt.Key.Key_Right)
    assert user.matrix() == payments.matrix(0.705)


def test_a_typed_threshold_moves_the_line_and_a_bad_one_is_refused(user, payments):
    user.enter(user.find("threshold_box"), "０．６２")
    assert (user.find("histogram").line.value(), user.matrix()) == (0.62, payments.matrix(0.62))
    user.enter(user.find("threshold_box"), "high")
    assert "high" in user.window.banner.text()
    assert user.threshold() == 0.62


def test_the_line_can_be_set_from_outside(user, payments):
    user.find("histogram").line.setValue(0.33)
    assert user.matrix() == payments.matrix(0.33)


@pytest.mark.parametrize(
    "path",
    [
        ["Overlaid instead of mirrored"],
        ["Log counts"],
        ["Logit axis, for scores piled at 0 and 1"],
        ["Shares of each class"],
        ["Number of bars", "10"],
    ],
)
def test_an_option_redraws_the_bars_and_changes_no_count(user, payments, path):
    before = user.marks()["tn"]
    user.menu("View", "Histogram", *path)
    marks = user.marks()
    assert not marks["tn"].same_as(before)
    assert [[marks[cell].counts.sum() for cell in row] for row in (("tp", "fn"), ("fp", "tn"))] == payments.matrix(0.5)
    user.act("undo")
    assert user.marks()["tn"].same_as(before)


def test_the_wheel_zooms_and_there_is_a_way_back(user):
    plot = user.find("histogram")
    whole = plot.figure.x.range
    user.wheel(plot, user.spot(plot, 0.6), 5)
    low, high = plot.figure.x.range
    assert 0.3 < low < 0.6 < high < 0.8
    user.click("Reset zoom")
    assert plot.figure.x.range == whole


def test_a_plot_fills_the_window_and_still_drags(user, payments):
    user.window.fill_window("histogram")
    user.settle()
    assert user.find("histogram").width() > 1200
    user.drag(0.5, 0.7)
    user.qtbot.keyClick(user.window, Qt.Key.Key_Escape)
    user.settle()
    assert user.threshold() == pytest.approx(0.7, abs=0.003)
    assert user.matrix() == payments.matrix(user.threshold())
