"""Typed counts, rates and what-ifs, in the window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit
from scipy.special import logit

import evaldesk

Key = Qt.Key
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def typed(start):
    return start(counts=[[40, 10], [25, 125]])


def editor_in(view):
    return next(each for each in view.findChildren(QLineEdit) if each.isVisible())


def test_counts_have_the_large_place_and_three_figures_that_follow_them(typed):
    places = typed.places()
    assert typed.grid.width() > 1.5 * typed.window.panes.metrics.width() and "need scores" not in typed.says()
    typed.type_count(0, 1, "60")
    assert (typed.marks("roc")["point"].x[0], typed.marks("roc")["point"].y[0]) == pytest.approx((25 / 150, 0.4))
    assert typed.marks("prevalence")["npv point"].y[0] == pytest.approx(125 / 185)
    assert [len(typed.marks()[cell].x) for cell in ("tp", "fn", "fp", "tn")] == [160, 240, 100, 500]
    typed.click("Pin")
    typed.tab("curves")
    assert typed.marks("roc")["scenario_name0"].text == "Typed counts" and typed.places() == places


def test_an_empty_table_asks_for_counts_and_nothing_moves_as_they_are_typed(start):
    user = start()
    user.act("new_table")
    places = user.places()
    assert "Type the counts into the table" in user.says() and not user.window.panes.metrics.view.isVisible()
    user.qtbot.keyClick(user.grid, "4")
    for digits in ("0", "10", "25", "125"):
        user.qtbot.keyClicks(editor_in(user.grid), digits)
        user.press(editor_in(user.grid), Key.Key_Tab)
        assert user.places() == places
    assert user.matrix() == [[40, 10], [25, 125]] and user.metrics()["Recall"] == "0.800"


@pytest.mark.parametrize("options", [{"counts": "88888,1;1,1"}, {"example": "virus", "threshold": 0}])
def test_the_editor_hides_the_old_digits(start, options):
    """With the editor emptied, the cell must look the same whatever count it held."""

    def emptied(row, column):
        user.click_cell(user.grid, row, column)
        user.press(user.grid, Key.Key_F2)
        editor = editor_in(user.grid)
        editor.setReadOnly(True)  # so that no cursor blinks
        editor.clear()
        image = user.grid.viewport().grab(user.grid.cell_rect(row, column)).toImage()
        user.press(editor, Key.Key_Escape)
        inside = [image.pixelColor(x, y) for x in range(8, image.width() - 8) for y in range(8, image.height() - 8)]
        return sum(pixel.lightness() < 60 for pixel in inside)

    user = start(**options)
    cell = user.grid.viewport().grab(user.grid.cell_rect(0, 0)).toImage()
    assert any(cell.pixelColor(x, y).lightness() < 60 for x in range(cell.width()) for y in range(cell.height()))
    assert emptied(0, 0) == 0


def test_a_table_is_built_from_a_papers_rates(typed):
    typed.click("From a paper's rates…")
    dialog = typed.find("rates_dialog")
    for field, text in zip(dialog.fields, ("90%", "10%", "500", "1,000"), strict=True):
        typed.qtbot.keyClicks(field, text)
    typed.choose(dialog.kinds[1], "PPV (precision)")
    typed.choose(dialog.kinds[2], "Actual positives")
    assert "TN would be −3,550" in dialog.outcome.text()
    typed.press(dialog.fields[1], Key.Key_Return)
    assert dialog.isVisible() and typed.matrix() == [[40, 10], [25, 125]]
    typed.enter(dialog.fields[1], "0.75")
    assert typed.matrix() == [[450, 50], [150, 350]]
    typed.act("undo")
    assert typed.matrix() == [[40, 10], [25, 125]]


@pytest.mark.parametrize(("share", "positives"), [("0.5", 10), ("1", 20)])
def test_a_bare_share_beside_bare_percentages_is_asked_about(user, share, positives):
    user.act("from_rates")
    dialog = user.find("rates_dialog")
    for field, text in zip(dialog.fields, ("90", "90", share, "2000"), strict=True):
        user.qtbot.keyClicks(field, text)
    assert f"Is “{share}” a percentage" in dialog.outcome.text()
    user.qtbot.keyClicks(dialog.fields[2], "%")
    user.click("Use these counts")
    assert sum(user.matrix()[0]) == positives


def test_over_a_file_the_rates_open_a_new_table(user):
    user.act("from_rates")
    dialog = user.find("rates_dialog")
    for field, text in zip(dialog.fields, ("90%", "95%", "1%", "10000"), strict=True):
        user.qtbot.keyClicks(field, text)
    user.click("Use these counts")
    assert user.matrix() == [[90, 10], [495, 9405]] and "Typed counts" in user.window.windowTitle()


def test_typing_over_a_metric_of_a_file_is_a_what_if_with_the_class_totals_kept(user, payments):
    places = user.places()
    (tp, fn), negatives = payments.matrix(0.5)
    user.type_metric("Recall", "0.95")
    found = round(0.95 * (tp + fn))
    assert user.matrix() == [[found, tp + fn - found], negatives]
    assert "What-if: typed counts" in user.says() and user.places() == places
    user.act("undo")
    assert user.matrix() == payments.matrix(0.5)


def test_a_double_click_opens_a_metric_and_leaving_it_as_it_is_changes_nothing(start):
    user = start(counts=[[400_123, 99_877], [250, 1250]])
    view = user.find("metrics_table")
    spot = QPoint(40, view.rowViewportPosition(0) + 10)
    user.qtbot.mouseDClick(view.viewport(), LEFT, pos=spot)
    user.press(editor_in(view), Key.Key_Return)
    assert not user.window.desk.can_undo()
    user.qtbot.mouseDClick(view.viewport(), LEFT, pos=spot)
    user.enter(editor_in(view), "1")
    assert user.matrix() == [[400_123, 99_877], [0, 1500]]


def test_a_value_out_of_reach_is_refused_and_moves_nothing(typed):
    places = typed.places()
    typed.type_metric("Precision", "0.1")
    assert "runs from 0.2105 to 1" in typed.window.banner.text()
    assert typed.matrix() == [[40, 10], [25, 125]] and typed.places() == places


def test_the_line_of_prevalence_is_dragged_stepped_and_snaps_back(typed):
    places, plot = typed.places(), typed.find("prevalence")
    typed.drag(logit(0.25), logit(0.02), "prevalence")
    share = typed.window.desk.evaluation.terms.prevalence
    assert share == pytest.approx(0.02, abs=0.0011) and "Restated for a prevalence of" in typed.says()
    assert float(typed.metrics()["Precision"]) == pytest.approx(0.8 * share / (0.8 * share + (1 - share) / 6), abs=5e-4)
    assert len(typed.marks()["tp"].x) + len(typed.marks()["fn"].x) == round(1000 * share)
    assert typed.places() == places
    typed.press(plot, Key.Key_Right)
    assert typed.window.desk.evaluation.terms.prevalence > share
    typed.drag(logit(0.6), logit(0.253), "prevalence")
    assert "Restated" not in typed.says()
    for _ in range(3):
        typed.act("undo")
    assert not typed.window.desk.can_undo()


def test_a_study_size_follows_the_margin_and_is_what_the_report_gives(typed):
    typed.tab("decide")
    typed.click("Study size")
    typed.enter(typed.window.panes.tabs.page("decide").turn_to("study").margin, "2%")
    study = evaldesk.evaluate(counts=[[40, 10], [25, 125]], margin=0.02).to_dict()["study"]
    assert [row[-1] for row in typed.cells("study_table")] == [
        f"{study[key]['cases']:,}" for key in ("recall", "specificity")
    ]
    assert f"about {study['cases']:,} cases" in typed.says()


def test_chi_square_has_its_p_value_and_likelihood_ratios_wait_behind_more(start):
    user = start(counts=[[12, 8], [7, 13]])
    assert "LR+" not in user.metrics()
    user.click("More")
    rows = {row[0]: row for row in user.cells("metrics_table")}
    assert rows["χ²"][3] == "p = 0.113" and rows["Odds ratio"][1] == f"{12 * 13 / 56:.3f}" and "LR+" in rows


def test_one_switch_brings_all_of_clinical_use_and_takes_it_away_again(user, payments):
    (tp, fn), (fp, tn) = payments.matrix(0.5)
    plain, places = user.window.desk.evaluation.workspace, user.places()
    user.tick("Clinical use")
    rows = user.cells("metrics_table")
    assert [row[0] for row in rows] == ["Sensitivity", "Specificity", "PPV", "NPV", "LR+", "LR−"]
    assert (rows[0][1], rows[0][4]) == (f"{tp / (tp + fn):.1%}", f"{tp}/{tp + fn}")
    assert user.matrix() == [[tp, fp], [fn, tn]] and user.places() == places
    assert user.grid.model().headerData(0, Qt.Orientation.Vertical) == "Test result\n1"
    assert user.find("decision") and user.find("prevalence")
    user.turn_to_warning("PPV and NPV hold only where")
    user.click("Give the prevalence")
    assert "Share of positives in use" in user.says()
    user.click("Rules")
    assert [row[0] for row in user.cells("picks_table")] == [
        "Best Youden's J",
        "Sensitivity ≥",
        "PPV ≥",
        "Specificity ≥",
    ]
    user.tick("Clinical use")
    assert user.window.desk.evaluation.workspace == plain


def test_in_clinical_use_a_percentage_needs_no_sign(start):
    user = start(counts=[[40, 10], [25, 125]], clinical=True)
    _, value, _, interval, fraction = user.cells("metrics_table")[0]
    assert (value, interval, fraction) == ("80.0%", "67.0% – 88.8%", "40/50")
    user.type_metric("Sensitivity", "96")
    assert user.metrics()["Sensitivity"] == "96.0%"


def test_a_prevalence_stays_with_its_class_and_gives_way_to_a_papers_own(start):
    user = start(counts=[[90, 10], [5, 95]], prevalence=0.01, metrics="precision,npv")
    before = user.metrics()
    user.click("Swap")
    assert user.metrics() == {"Precision": before["NPV"], "NPV": before["Precision"]} and "of 99%" in user.says()
    user.click("From a paper's rates…")
    for field, text in zip(user.find("rates_dialog").fields, ("85", "90", "20", "2000"), strict=True):
        user.qtbot.keyClicks(field, text)
    user.click("Use these counts")
    assert user.metrics()["Precision"] == "0.680" and "Restated" not in user.says()


def test_a_value_that_whole_cases_do_not_allow_says_so(start):
    user = start(counts=[[3, 1], [2, 30]])
    user.type_metric("Precision", "0.75")
    assert "nearest" not in user.says()
    user.type_metric("Recall", "0.9")
    assert user.matrix() == [[4, 0], [1, 31]] and "1.000 is the nearest that whole cases allow." in user.says()
