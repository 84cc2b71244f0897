"""What leaves the window: verdicts, pasted tables, figures, a first page and the result."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton
from scipy.stats import binomtest

from tests.export.samples import pdf_pages, svg_texts


def field(user, name):
    return next(
        each for each in user.window.findChildren(QLineEdit) if each.isVisible() and each.accessibleName() == name
    )


def copied(user, name):
    user.click_cell(user.find(name), 1, 0)
    user.qtbot.keyClick(user.find(name), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    data = QGuiApplication.clipboard().mimeData()
    return data.text(), data.html()


def test_a_requirement_is_typed_follows_a_drag_and_is_undone(user, payments):
    assert "Requirements met" not in user.says()
    user.menu("Edit", "Requirements…")
    user.enter(field(user, "Requirement"), "recall>=0.9")
    assert user.cells("requirements_table")[0][2] == "fails" and "Requirements met: 0 of 1" in user.says()
    user.drag(0.5, 0.15)
    (tp, fn), _ = payments.matrix(user.threshold())
    assert user.cells("requirements_table")[0][:3] == ["recall>=0.9", f"{tp / (tp + fn):.3f}", "holds"]
    assert "Requirements met: 1 of 1" in user.says()
    user.click("Close")
    user.act("undo")
    assert "Requirements met: 0 of 1" in user.says()
    user.act("undo")
    assert "Requirements met" not in user.says()


def test_a_refused_requirement_says_why_and_stays_in_its_field(user):
    user.menu("Edit", "Requirements…")
    user.enter(field(user, "Requirement"), "recall.change>=0")
    assert "A change needs two models" in user.says() and field(user, "Requirement").text() == "recall.change>=0"
    assert not user.window.result().requirements


def test_a_requirement_that_the_next_file_cannot_meet_fails(start, payments, write):
    user = start(payments.path, score="score", require="roc_auc>=0.5")
    assert "Requirements met: 1 of 1" in user.says()
    user.open(write("label,predicted\n1,1\n0,0\n1,0\n"))
    assert "Requirements met: 0 of 1" in user.says()


def test_copied_metrics_are_a_table_for_people_and_short_numbers_for_cells(start):
    text, html = copied(start(counts="26,15;14,58", clinical=True), "metrics_table")
    assert "63.4% (48.1–76.4), 26/41</td>" in html
    assert text.splitlines()[1].split("\t")[:4] == ["Sensitivity", "0.634", "0.481", "0.764"]


def test_copied_scenarios_have_the_intervals_that_the_window_has_no_room_for(start):
    user = start(counts="26,15;14,58", scenario={"before": "20,21;14,58"})
    user.tab("compare")
    assert "63.4% (48.1–76.4)" in copied(user, "scenarios_table")[1]


def test_the_interval_method_is_chosen_under_the_metrics(start):
    user = start(counts="26,15;14,58")
    buttons = user.window.panes.metrics.findChildren(QPushButton)
    options = next(each.menu() for each in buttons if each.text() == "Options")
    user.pick_from(options, "Clopper–Pearson intervals")
    low, high = binomtest(26, 41).proportion_ci()
    assert f"{low:.3f} – {high:.3f}" in user.cells("metrics_table")[1]
    user.pick_from(options, "Always percentages")
    assert user.metrics()["Recall"] == "63.4%"


def test_a_figures_words_are_edited_and_its_pins_left_out(start, payments, tmp_path):
    user = start(payments.path, score="score", scenario="strict=0.8")
    user.act("export_figure")
    dialog = user.find("figure_dialog", QDialog)
    user.choose(dialog.figure, "ROC curve")
    user.enter(field(user, "Horizontal axis"), "False alarms")
    user.enter(field(user, "Title"), "Figure 2")
    user.tick("Mark the pinned scenarios")
    user.will_choose(tmp_path / "roc.svg")
    user.click("Save…")
    texts = set(svg_texts((tmp_path / "roc.svg").read_bytes()))
    assert {"False alarms", "Figure 2", "Recall"} <= texts and "strict" not in texts


def test_a_title_is_typed_and_opens_the_first_page(user, tmp_path):
    user.menu("Edit", "Title and notes…")
    user.qtbot.keyClicks(field(user, "Title"), "March review")
    user.click("Close")
    user.will_choose(tmp_path / "summary.pdf")
    user.act("export_first_page")
    (page,) = pdf_pages((tmp_path / "summary.pdf").read_bytes())
    assert page.split()[:2] == ["March", "review"]


def test_the_result_is_what_was_on_show_when_the_window_closed(user, payments):
    user.drag(0.5, 0.3)
    threshold = user.threshold()
    user.window.close()
    result = user.window.result()
    assert result.threshold == threshold == pytest.approx(0.3, abs=0.02)
    assert result.matrix.tolist() == payments.matrix(threshold) and result.table("thresholds").height > 50
