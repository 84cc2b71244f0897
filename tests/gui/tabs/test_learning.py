import re

import pytest
from PySide6.QtCore import Qt

from evaldesk.present.text.lessons import LESSONS

# Figures that a lesson states as plain arithmetic or as its own settings; test_lessons.py checks those.
STATED = {"0", "1", "2", "4", "5", "10", "60", "500", "0.5", "0.3", "1.25", "9.2", "32.5"}


def on_the_desk(user):
    user.window.panes.metrics.more.setChecked(True)
    user.window.panes.metrics.refresh()
    user.settle()
    values = [text for text in user.metrics().values() if text != "undefined"]
    counts = [text for row in user.cells("confusion_grid") for text in row]
    return {*values, *counts, user.window.findChild(object, "threshold_box").text()}


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("name", LESSONS)
def test_every_figure_in_a_lesson_is_on_the_desk(start, name, language):
    user = start(lang=language)
    user.act(f"lesson_{name}")
    page = user.window.panes.tabs.page("learn")
    for _ in LESSONS[name]:
        shown = on_the_desk(user)
        shares = [float(text) for text in shown if re.fullmatch(r"[01]\.\d+", text)]
        figures = re.findall(
            r"(?<![A-Za-z\d.])\d(?:[\d,]*\d)?(?:\.\d+)?%?(?!万)", page.text.text().replace("100万", "")
        )
        assert set(figures) - STATED
        for figure in set(figures) - STATED - shown:
            assert figure.endswith("%"), f"{figure} is not on the desk: {page.text.text()}"
            assert any(abs(share - float(figure[:-1]) / 100) <= 5.1e-4 for share in shares), figure
        user.qtbot.mouseClick(page.next, Qt.MouseButton.LeftButton)
        user.settle()
    names = list(LESSONS)
    following = names[names.index(name) + 1 :]
    assert user.window.desk.lesson == ((following[0], 0) if following else (name, len(LESSONS[name]) - 1))
    assert page.next.isVisible() == bool(following)


def test_a_lesson_that_speaks_of_two_forecasters_shows_both(start):
    user = start()
    user.act("lesson_weather")
    points = []
    for _ in range(2):
        shown = user.metrics()
        points.append((float(shown["Recall"]), float(shown["Precision"])))
        user.click("Next")
    assert "two points on one curve" in user.says()
    marks = user.marks("pr")
    assert [marks[f"scenario_name{place}"].text for place in range(2)] == ["timid", "bold"]
    for place, point in enumerate(points):
        assert (marks[f"scenario{place}"].x[0], marks[f"scenario{place}"].y[0]) == pytest.approx(point, abs=5e-4)
    assert "Next lesson" in user.says()


def test_a_lesson_leaves_the_users_work_and_history_untouched(user, payments):
    user.drag(0.5, 0.3)
    own = user.matrix()
    user.act("lesson_cats-dogs")
    user.drag(0.5, 0.8)
    user.type_count(0, 0, "1")
    user.click("Leave the lesson")
    assert user.matrix() == own
    user.act("undo")
    assert user.matrix() == payments.matrix(0.5)


def test_the_point_on_the_square_of_means_is_dragged(user):
    user.act("lesson_means")
    user.drag((0.5, 0.5), (0.8, 0.2), "means")
    values = {name: float(text) for name, text in user.metrics().items()}
    assert values == pytest.approx({"Precision": 0.2, "Recall": 0.8, "F1": 0.32}, abs=0.016)


def test_the_sliders_drive_the_desk(user):
    user.act("simulate")
    sliders = user.window.panes.tabs.page("learn").simulator.sliders
    user.qtbot.keyClick(sliders["separation"], Qt.Key.Key_End)
    assert float(user.metrics()["MCC"]) > 0.99
    user.qtbot.keyClick(sliders["cases"], Qt.Key.Key_End)
    user.settle()
    user.qtbot.keyClick(sliders["prevalence"], Qt.Key.Key_Home)
    user.settle()
    assert [sum(row) for row in user.matrix()] == [100, 999_900]


def test_the_language_is_switched_in_place_and_kept(start):
    user = start(counts=[[40, 10], [25, 125]])
    user.menu("View", "Language / 言語", "日本語")
    assert user.metrics()["再現率 (Recall)"] == "0.800"
    assert "再現率 (Recall)" in start(counts=[[1, 2], [3, 4]]).metrics()
