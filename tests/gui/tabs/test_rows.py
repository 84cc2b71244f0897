import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QTextEdit
from scipy.special import softmax

from evaldesk.gui.desk import pictures
from evaldesk.load.rows.pictures import PictureColumn

Key = Qt.Key
LONG = "<b>not bold</b> & " + "many words " * 300 + "x" * 500 + "\nThe end."


def headings(user):
    model = user.find("rows_table").model()
    return [model.headerData(place, Qt.Orientation.Horizontal) for place in range(model.columnCount())]


def card(user):
    return user.find("row_text").toPlainText()


def card_is_shown(user):
    return user.window.findChild(QTextEdit, "row_text").isVisible()


@pytest.fixture
def texts(start, write):
    rows = [f'"{LONG}",0.05,0.95,ham', "second,0.8,0.2,spam", "third,0.1,0.9,spam", "fourth,0.7,0.3,ham"]
    user = start(write("\n".join(["text,p_ham,p_spam,label", *rows]) + "\n"), positive="spam")
    user.tab("rows")
    return user


def test_the_outcome_truth_and_score_come_first_and_other_probabilities_are_hidden(texts):
    assert headings(texts) == ["Outcome", "Truth", "Score", "text"]
    assert [row[:3] for row in texts.cells("rows_table")[:2]] == [["FP", "ham", "0.95"], ["FN", "spam", "0.2"]]
    texts.tick("All columns")
    assert headings(texts)[3:] == ["text", "p_ham", "p_spam", "label"]


def test_the_score_sorts_both_ways_and_then_gives_way_to_the_mistakes(texts):
    header = texts.find("rows_table").horizontalHeader()
    for wanted in ([0.2, 0.3, 0.9, 0.95], [0.95, 0.9, 0.3, 0.2], [0.95, 0.2, 0.9, 0.3]):
        spot = QPoint(header.sectionViewportPosition(2) + 20, 8)
        texts.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        texts.settle()
        assert [float(row[2]) for row in texts.cells("rows_table")] == wanted


def test_a_selected_row_is_shown_whole_and_the_arrow_keys_walk_on(texts):
    places, table = texts.places(), texts.find("rows_table")
    texts.click_cell(table, 0, 3)
    assert card(texts).startswith("False positive (FP)  row 1\nTruth: ham") and "Score: 0.95" in card(texts)
    assert card(texts).endswith(LONG)
    assert texts.find("row_text").horizontalScrollBar().maximum() == 0
    texts.press(table, Key.Key_Down)
    assert card(texts).startswith("False negative (FN)  row 2") and card(texts).endswith("second")
    texts.press(table, Key.Key_Up)
    assert "row 1" in card(texts) and texts.places() == places


def test_a_row_gives_way_to_a_metric_and_does_not_outlive_its_threshold(texts):
    table = texts.find("rows_table")
    texts.click_cell(table, 0, 0)
    texts.click_cell(texts.find("metrics_table"), 0, 0)
    assert not card_is_shown(texts) and not table.selectionModel().hasSelection()
    texts.click_cell(table, 0, 0)
    assert card_is_shown(texts)
    texts.enter(texts.find("threshold_box"), "0.99")
    assert not card_is_shown(texts)


def test_a_filtered_and_skipped_listing_still_pairs_each_row_with_its_own_score(start, write):
    lines = ["id,label,score,site", "a,1,,x", "b,0,0.9,y", "c,1,0.1,x", "d,0,0.8,x", "e,1,0.7,x"]
    user = start(write("\n".join(lines) + "\n"), only={"site": "x"})
    user.tab("rows")
    assert [row[:4] for row in user.cells("rows_table")] == [
        ["FN", "1", "0.1", "c"],
        ["FP", "0", "0.8", "d"],
        ["TP", "1", "0.7", "e"],
    ]


@pytest.mark.parametrize("as_logits", [False, True])
def test_among_many_classes_a_row_has_its_top_three(start, as_logits):
    logits = np.random.default_rng(0).normal(0, 3, (40, 5))
    shares, names, truth = softmax(logits, axis=1), np.array(list("abcde")), np.arange(40) % 5
    user = start(truth=names[truth], score=logits if as_logits else shares, classes=list(names))
    user.tab("rows")
    user.click_cell(user.find("rows_table"), 0, 0)
    surest = np.where(shares.argmax(1) != truth, shares.max(1), 0).argmax()
    top = ", ".join(f"{names[each]} ({shares[surest, each]:.3f})" for each in np.argsort(-shares[surest])[:3])
    assert f"Truth: {names[truth[surest]]}" in card(user) and f"Top three: {top}" in card(user)


def test_the_rows_stay_reachable_during_a_what_if(user, payments):
    places = user.places()
    user.type_count(1, 0, "3")
    user.click("Show these rows")
    assert len(user.cells("rows_table")) == payments.matrix(0.5)[1][0]
    assert "rows before the what-if" in user.says() and user.matrix()[1][0] == 3 and user.places() == places


def colour_of(number):
    return QColor(10 * number, 255 - 10 * number, 7)


@pytest.fixture
def photos(tmp_path):
    """The first 20 are false alarms, each of its own colour. The third is missing, and the fourth is no picture."""
    (tmp_path / "写真").mkdir()
    for number in range(24):
        image = QImage(300, 200, QImage.Format.Format_RGB32)
        image.fill(colour_of(number))
        assert image.save(str(tmp_path / "写真" / f"{number}.png"))
    (tmp_path / "写真" / "2.png").unlink()
    (tmp_path / "写真" / "3.png").write_text("no picture")
    rows = (f"写真\\{number}.png,{int(number >= 20)},{0.99 - number / 100:.2f}" for number in range(24))
    (tmp_path / "photos.csv").write_text("\n".join(["file,label,score", *rows]) + "\n", encoding="utf-8")
    return tmp_path / "photos.csv"


def painted(user, widget, point):
    for _ in range(4):  # each painting asks for the next few pictures
        widget.grab()
        user.settle()
    return widget.grab().toImage().pixelColor(point)


def test_a_cells_pictures_are_thumbnails_that_are_read_off_the_ui_thread(start, photos, monkeypatch):
    threads, read = set(), pictures._read
    monkeypatch.setattr(pictures, "_read", lambda *given: threads.add(threading.current_thread()) or read(*given))
    user = start(photos)
    user.click_cell(user.grid, 1, 0)
    user.click("Show these rows")
    gallery = user.find("rows_gallery")
    assert user.cells("rows_gallery")[0][:2] == ["FP 0.990", "FP 0.980"]
    assert sum(cell is not None for line in user.cells("rows_gallery") for cell in line) == 20
    tiles = [painted(user, gallery.viewport(), gallery.cell_rect(0, place).center()) for place in range(5)]
    assert [tile == colour_of(place) for place, tile in enumerate(tiles)] == [True, True, False, False, True]
    assert threads and threading.main_thread() not in threads


def test_the_arrow_keys_walk_through_the_pictures_and_each_is_shown_large(start, photos):
    user = start(photos)
    user.tab("rows")
    gallery, places = user.find("rows_gallery"), user.places()
    across = gallery.model().columnCount()
    user.click_cell(gallery, 0, across - 1)
    for key, number in ((Key.Key_Right, across), (Key.Key_Up, 0), (Key.Key_Left, 0), (Key.Key_Right, 1)):
        user.press(gallery, key)
        picture = user.find("row_picture")
        assert f"row {number + 1}\n" in card(user)
        assert painted(user, picture, QPoint(picture.width() // 2, picture.width() // 2)) == colour_of(number)
    user.tick("Pictures")
    assert user.find("rows_table").currentIndex().row() == 1 and "row 2\n" in card(user) and user.places() == places


@pytest.mark.parametrize(
    "cell", ["https://example.org/a.png", "//host/share/a.png", "\\\\host\\share\\a.png", "a.svg", 7]
)
def test_only_a_local_picture_has_a_path(tmp_path, cell):
    column = PictureColumn(0, tmp_path)
    assert column.path_in([cell]) is None and column.path_in([" a.PNG"]) == tmp_path / "a.PNG"


def test_names_of_pictures_that_are_not_there_stay_a_list(start, write):
    user = start(write(f"file,label,score\na.png,1,0.2\n{'b' * 5000}.png,0,0.7\n"))
    user.tab("rows")
    assert len(user.cells("rows_table")) == 2 and not user.window.panes.tabs.page("rows").gallery.isVisible()
