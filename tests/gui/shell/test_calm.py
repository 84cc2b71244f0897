"""What the window does not do: move, crowd, or show what cannot act."""

import json
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QPushButton, QToolButton

import evaldesk
from evaldesk.gui import application
from evaldesk.gui.shell.window import MainWindow
from evaldesk.load.source import FileSource
from evaldesk.present.text.methods import methods
from evaldesk.workspace.saving import import_answers

Key = Qt.Key
LEFT = Qt.MouseButton.LeftButton


def entries(menu):
    menu.aboutToShow.emit()
    return [action.text() for action in menu.actions()]


def button_named(user, text):
    return next(each for each in user.window.findChildren(QPushButton) if each.isVisible() and each.text() == text)


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(("width", "height"), [(1440, 900), (1280, 720), (1024, 700)])
def test_the_first_window_leaves_room_for_its_frame(start, payments, monkeypatch, qtbot, width, height, language):
    screen = SimpleNamespace(availableSize=lambda: QSize(width, height))
    monkeypatch.setattr(MainWindow, "screen", lambda _: screen)
    window = evaldesk.show(payments.path, lang=language, block=False)
    try:
        qtbot.wait(20)
        assert (window.width(), window.height()) == (width - 16, height - 48)
    finally:
        window.close()
        window.deleteLater()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_nothing_that_comes_and_goes_moves_the_panes(start, payments, language):
    user = start(payments.path, score="score", lang=language)
    places = user.places()
    steps = [
        lambda: user.type_count(0, 0, "123456789"),
        lambda: user.type_count(0, 1, "many"),
        lambda: user.enter(user.find("threshold_box"), "high"),
        lambda: user.drag(0.5, 0.98),
        lambda: user.click_cell(user.find("metrics_table"), 3, 0),
        lambda: user.act("more"),
        lambda: user.act("pin"),
        lambda: user.act("copy_command"),
        lambda: user.act("clinical"),
        lambda: user.act("undo"),
    ]
    for number, step in enumerate(steps):
        step()
        assert user.places() == places, number


def test_a_chip_and_a_message_are_within_the_window(user):
    user.type_count(0, 0, "7")
    user.type_count(0, 0, "seven")
    for widget in (button_named(user, "What-if: typed counts"), user.window.banner):
        corner = widget.mapTo(user.window, QPoint())
        assert user.window.rect().contains(widget.rect().translated(corner))
        assert widget.width() >= widget.minimumSizeHint().width() and not widget.visibleRegion().isEmpty()


def test_warnings_come_one_at_a_time_the_gravest_first_and_each_can_be_acted_on(start):
    user = start(truth=[1, 1, 1, 0, 0, 0], score=[0.1, 0.2, 0.3, 0.7, 0.8, 0.9])
    assert "wrong way" in user.says() and "Fewer than 10" not in user.says()
    user.click("1 of 3 ›")
    assert "Accuracy misleads" in user.says() and "wrong way" not in user.says()
    user.click("Explain MCC")
    assert "Do the predictions follow the truth?" in user.says() and "Accuracy misleads" not in user.says()
    user.click("3 warnings")
    user.click("1 of 3 ›")
    user.click("Dismiss")
    assert "1 of 2 ›" in user.says()
    user.click("Reverse the direction")
    user.click("How many are needed?")
    assert user.find("study_table")


def test_a_message_has_the_warnings_place_until_they_are_asked_for(start):
    user = start(counts=[[0, 100], [0, 999_900]])
    user.type_count(0, 0, "-1")
    assert "negative" in user.window.banner.text() and "Accuracy misleads" not in user.says()
    user.click("2 warnings")
    assert not user.window.banner.text() and "Accuracy misleads" in user.says()
    user.click("Show balanced accuracy")
    assert user.metrics()["Balanced accuracy"] == "0.500"


def test_a_line_in_a_pile_of_scores_is_offered_the_logit_axis(user):
    assert "Spread the scores" not in user.says()
    places = user.places()
    user.enter(user.find("threshold_box"), "0.02")
    user.click("Spread the scores")
    assert user.marks()["threshold"].x == pytest.approx(np.log(0.02 / 0.98)) and user.places() == places


def test_long_class_names_are_shortened_one_by_one_and_a_cell_among_them_is_explained(start):
    names = [f"a rather long name of a species, number {number}" for number in (54, 30, 7)]
    user = start(counts=[[5, 9, 0], [0, 5, 0], [0, 0, 5]], classes=names)
    table = user.find("confusions_table")
    text, _ = user.cells("confusions_table")[0]
    assert "54 taken for " in text and text.endswith("30")
    assert table.fontMetrics().horizontalAdvance(text) < table.columnWidth(0)
    user.click_cell(table, 0, 0)
    assert f"{names[0]} taken for {names[1]}: 9 (64.3% of them)" in user.says()


@pytest.mark.parametrize("from_the_tab", [True, False])
def test_a_file_of_four_models_is_compared_in_one_click(start, write, from_the_tab):
    generator = np.random.default_rng(0)
    truth = np.arange(200) % 2
    scores = 1 / (1 + np.exp(1 - 2 * truth[:, None] + generator.normal(size=(200, 4))))
    lines = (",".join(map(str, [label, *row, generator.random()])) for label, row in zip(truth, scores, strict=True))
    user = start(write("\n".join(["true,score_a,score_b,score_c,score_d,humidity", *lines]) + "\n"))
    if from_the_tab:
        user.click("Dismiss")
        user.tab("compare")
        assert "only one model" not in user.says()
    user.click("Compare these 4 models")
    assert sorted(user.find("models_table").table.header[1:]) == ["score_a", "score_b", "score_c", "score_d"]


def test_the_toolbar_pins_and_exports(user, tmp_path):
    user.click("Pin")
    assert user.find("scenarios_table").table.header == ("", "Now", "≥ 0.5")
    user.will_choose(tmp_path / "report.json")
    user.pick_from(button_named(user, "Export").menu(), "Report…")
    assert json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))["matrix"] == user.matrix()


def test_now_follows_the_drag_in_two_colours_and_a_cross_removes_a_scenario(user, payments):
    user.click("Pin")
    table, seen = user.find("scenarios_table"), []
    user.drag(0.5, 0.3, meanwhile=lambda: seen.append((table.table.rows[6][1].number, user.matrix()[0][0])))
    assert len(set(seen)) > 1 and all(shown == count for shown, count in seen)
    colours = {row[0].text: row[1].color for row in table.table.rows}
    assert (colours["Recall"], colours["Precision"], colours["TP"], colours["FP"]) == ("better", "worse", None, None)
    user.click("Pin")
    header = table.horizontalHeader()
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=header.cross_of(2).center())
    user.settle()
    assert len(table.table.header) == 3 and "≥ 0.5" not in table.table.header and user.threshold() < 0.4
    user.act("undo")
    assert table.table.header[2] == "≥ 0.5"


def test_each_rule_has_its_own_target_beside_it(user, payments):
    page = user.tab("decide").turn_to("rules")
    table = page.view
    user.enter(page.inputs["precision"].target, "0.7")
    row = [cells[0] for cells in user.cells("picks_table")].index("Precision ≥")
    inputs = page.inputs["precision"]
    assert table.visualRect(table.model().index(row, 0)).contains(inputs.geometry())
    assert page.inputs["recall"].target.text() == "0.9" and user.threshold() == 0.5
    user.click_cell(table, row, 2)
    assert 0.7 <= float(user.metrics()["Precision"]) < 0.8
    user.enter(inputs.target, "0.85")
    assert float(user.metrics()["Precision"]) >= 0.85
    assert "on the rows that chose the threshold" in user.says() and not table.horizontalScrollBar().maximum()


@pytest.mark.parametrize(
    ("text", "tabs", "pages"),
    [
        ("id,label,score\n1,1,0.8\n2,0,0.3\n3,1,0.6\n", ["Curves", "Decide", "Compare", "Rows", "Learn"], True),
        ("label,pred,site\n1,1,a\n0,1,b\n0,0,a\n", ["Curves", "Decide", "Compare", "Groups", "Rows", "Learn"], False),
        ("Actual \\ Predicted,yes,no\nyes,4,1\nno,2,5\n", ["Curves", "Decide", "Compare", "Learn"], False),
    ],
)
def test_tabs_and_pages_that_cannot_act_are_not_there(start, write, text, tabs, pages):
    user = start(write(text))
    assert user.tabs() == tabs
    rules = next(each for each in user.window.findChildren(QAction) if each.text() == "Pick a threshold")
    assert rules.isVisible() == pages
    user.tab("decide")
    assert [name in user.says().splitlines() for name in ("Rules", "Test set", "Costs")] == [pages, pages, True]


def test_each_column_is_offered_once_and_read_as_what_it_holds(start, write):
    rows = ["1,0.9,1,5,north", "1,0.4,1,4,south", "0,0.6,0,2,north", "0,0.1,1,1,south"] * 3
    user = start(write("\n".join(["label,score,second_reader,rating,site", *rows]) + "\n"), score="score")
    dropdown = user.window.source_bar.score
    assert [dropdown.itemText(place) for place in range(dropdown.count())] == ["score", "second_reader", "rating"]
    user.choose(dropdown, "second_reader")
    assert user.matrix() == [[6, 0], [3, 3]] and "people" in user.says()
    user.choose(dropdown, "rating")
    assert user.matrix() == [[6, 0], [0, 6]] and user.threshold() > 2


def test_three_means_keeps_to_its_lesson_and_the_decision_curve_is_behind_more(user):
    menu = button_named(user, "ROC curve").menu()
    assert "Decision curve" not in entries(menu)
    user.pick_from(menu, "More", "Decision curve")
    assert user.find("decision")
    user.act("export_figure")
    dialog = user.find("figure_dialog")
    assert dialog.figure.findText("Three means") < 0 <= dialog.figure.findText("Calibration")
    dialog.close()


def test_a_large_matrix_has_more_room_and_can_have_it_all(start, user, write):
    usual = user.window.panes.histogram.height()
    names = [f"kind {number % 30}" for number in range(120)]
    user.open(write("\n".join(["actual,predicted", *map(",".join, zip(names, names[1:] + names[:1], strict=True))])))
    pane = user.window.panes.grid
    roomy = pane.size()
    assert roomy.height() > 1.2 * usual
    user.click("More or less room for the matrix")
    assert pane.width() > 1200 and pane.height() > 600
    user.click_cell(user.grid, 0, 1)
    assert pane.width() > 1200
    user.press(user.window, Key.Key_Escape)
    assert pane.size() == roomy
    user.act("example_breast-cancer")
    assert user.window.panes.histogram.height() == usual


def started_plainly(start, monkeypatch, source=None):
    """As a double-click does."""
    monkeypatch.setattr(application, "_wait_until_closed", lambda _: 0)
    user = start()
    application.run(user.window, source)
    return user


def test_the_last_work_is_offered_and_comes_back_as_it_was_set(start, payments, monkeypatch):
    first = start(payments.path, score="challenger", cost="fn=5,fp=1", clinical=True)
    first.drag(0.5, 0.3)
    shown = (first.threshold(), first.matrix(), first.metrics())
    first.type_count(0, 0, "987654")
    first.window.close_without_asking()
    assert "987654" not in (start.folder / "settings.json").read_text()
    second = started_plainly(start, monkeypatch)
    assert "payments.csv" in second.window.banner.text()
    second.click("Continue")
    assert (second.threshold(), second.matrix(), second.metrics()) == shown


def test_a_saved_workspace_is_continued_and_a_file_that_is_gone_is_not_offered(start, tmp_path, monkeypatch):
    first = start(counts=[[1, 2], [3, 4]])
    first.will_choose(tmp_path / "work.evaldesk")
    first.act("save")
    first.window.close()
    second = started_plainly(start, monkeypatch)
    second.click("Continue")
    assert second.matrix() == [[1, 2], [3, 4]] and second.window.saver.path == tmp_path / "work.evaldesk"
    (tmp_path / "work.evaldesk").unlink()
    assert not started_plainly(start, monkeypatch).window.banner.text()


@pytest.mark.parametrize("ending", ["read", "cancelled"])
def test_the_examples_numbers_are_not_shown_while_a_file_loads(start, payments, monkeypatch, ending):
    go_on, opened = threading.Event(), import_answers.opened
    monkeypatch.setattr(import_answers, "opened", lambda *given: go_on.wait(60) and opened(*given))
    user = started_plainly(start, monkeypatch, str(payments.path))
    try:
        assert "Opening “payments.csv”" in user.says() and "Cats" not in user.says() + user.window.windowTitle()
        assert not user.window.panes.isVisible()
        if ending == "cancelled":
            user.qtbot.waitUntil(lambda: "Cancel" in user.says())
            user.qtbot.mouseClick(button_named(user, "Cancel"), LEFT)
    finally:
        go_on.set()
    user.settle()
    assert sum(map(sum, user.matrix())) == (600 if ending == "read" else 2000) and "Opening" not in user.says()


def test_nor_while_the_import_dialog_asks_about_it(start, write):
    user = start()
    user.window.opener.open(FileSource.at(write("alpha,beta\n0,1\n1,1\n0,0\n1,0\n")))
    user.settle()
    assert not user.window.panes.isVisible()
    user.find("import_dialog").reject()
    assert user.window.panes.isVisible()


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("quick_start", "Drag the line"),
        ("keys", "{pin}\nPin as a scenario"),
        ("definitions", "the share that was flagged"),
    ],
)
def test_help_has_a_quick_start_the_keys_and_definitions(start, action, words):
    user = start()
    user.act(action)
    dialog = next(each for each in user.window.findChildren(QDialog) if each.isVisible())
    pin = user.window.findChild(QAction, "pin").shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    texts = (label.text() for label in dialog.findChildren(QLabel) if label.isVisible())
    assert words.format(pin=pin) in QTextDocumentFragment.fromHtml(" ".join(texts)).toPlainText()
    dialog.close()


def test_the_file_dialogs_arrows_can_be_seen_in_the_dark(start):
    user = start()
    user.menu("View", "Theme", "Dark")
    dialog = QFileDialog(user.window, options=QFileDialog.Option.DontUseNativeDialog)
    dialog.ensurePolished()
    for name in ("backButton", "forwardButton", "toParentButton", "newFolderButton"):
        image = dialog.findChild(QToolButton, name).icon().pixmap(32, 32).toImage()
        pixels = (image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height()))
        assert 100 < min(pixel.lightness() for pixel in pixels if pixel.alpha() > 200) < 200, name


def test_japanese_names_the_positive_class_and_has_one_word_for_cases(start):
    user = start(lang="ja", example="breast-cancer", pick="f1")
    user.tab("decide")
    assert "陽性クラス" in user.says().splitlines()
    assert user.find("picks_table").table.header[4:6] == ("見かけの値", "交差検証")
    assert "569件" in methods(user.window.desk.evaluation) and "例" not in methods(user.window.desk.evaluation)
