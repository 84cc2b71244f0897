import json
import os
import shutil
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMessageBox, QPlainTextEdit

import evaldesk
from evaldesk.gui import application
from tests.locks import held_open


@pytest.fixture
def saved(user, tmp_path):
    user.enter(user.find("threshold_box"), "0.3")
    user.act("pin")
    user.will_choose(tmp_path / "work")
    user.act("save")
    return tmp_path / "work.evaldesk"


def test_a_saved_workspace_gives_the_same_numbers_to_report_and_to_another_window(saved, start, payments):
    assert evaldesk.evaluate(saved).to_dict()["matrix"] == payments.matrix(0.3)
    other = start()
    other.open(saved)
    assert other.matrix() == payments.matrix(0.3) and other.window.windowTitle().startswith("work.evaldesk –")


def test_without_its_file_a_workspace_shows_its_counts_and_finds_the_file(saved, start, payments, tmp_path):
    shutil.move(payments.path, tmp_path / "moved.csv")
    user = start()
    user.open(saved)
    assert "missing" in user.window.banner.text() and user.matrix() == payments.matrix(0.3)
    assert [each.name for each in user.window.desk.evaluation.workspace.scenarios] == ["≥ 0.3"]
    user.will_choose(tmp_path / "moved.csv")
    user.click("Find the file…")
    assert user.threshold() == 0.3 and "moved.csv" in user.says()


def test_a_changed_file_is_said_to_be_so(saved, start, payments):
    payments.path.write_text(payments.path.read_text() + "601,1,0.9,0.9,north\n")
    user = start()
    user.open(saved)
    assert "has changed" in user.window.banner.text() and user.matrix() == payments.matrix(0.3)
    user.click("Use it as it is now")
    assert user.matrix()[0][0] == payments.matrix(0.3)[0][0] + 1


def test_closing_asks_only_when_typed_work_would_be_lost(start, payments):
    dragged, typed = start(payments.path, score="score"), start(payments.path, score="score")
    dragged.drag(0.5, 0.3)
    assert dragged.window.close()
    typed.type_count(0, 0, "9")
    assert not typed.window.close()
    typed.window.findChild(QMessageBox).button(QMessageBox.StandardButton.Discard).click()
    typed.qtbot.waitUntil(lambda: not typed.window.isVisible())
    assert not list((start.folder / "recovery").iterdir())


def test_typed_work_is_offered_back_after_a_crash(start):
    crashed = start(counts=[[1, 2], [3, 4]])
    crashed.type_count(0, 0, "77")
    crashed.qtbot.waitUntil(lambda: any((start.folder / "recovery").glob("[!.]*.evaldesk")))
    assert not start().window.banner.text()  # its window still runs
    (kept,) = (start.folder / "recovery").glob("*.evaldesk")
    shutil.copy(kept, kept.with_stem("left-behind"))
    user = start()
    user.click("Recover it")
    assert user.matrix() == [[77, 2], [3, 4]] and user.window.saver.unsaved


@pytest.mark.parametrize(
    "text",
    ["{", "[]", '{"recent": [5], "theme": 3, "geometry": "zz", "rows": "00ff", "tab": "x", "answers": {"a": 1}}'],
)
def test_damaged_settings_do_not_stop_a_start(start, payments, text):
    (start.folder / "settings.json").write_text(text)
    user = start()
    user.open(payments.path)
    assert user.matrix() == payments.matrix(0.5)


def test_settings_are_kept_without_waiting_for_the_disk(start, payments, monkeypatch):
    user = start()
    waits = []
    monkeypatch.setattr(os, "fsync", waits.append)
    user.open(payments.path)
    assert json.loads((start.folder / "settings.json").read_text())["recent"] == [str(payments.path)]
    assert not waits


def test_theme_and_layout_persist(start):
    first = start()
    first.menu("View", "Theme", "Dark")
    first.tab("rows")
    first.window.close()
    second = start()
    assert second.window.panes.tabs.current == "rows"
    assert second.window.grab().toImage().pixelColor(3, 300).lightness() < 60


def test_notes_go_into_the_report(user, tmp_path):
    user.act("notes")
    text = user.window.findChild(QPlainTextEdit)
    user.qtbot.keyClicks(text, "a <b>note")
    text.window().accept()
    user.will_choose(tmp_path / "report.json")
    user.act("export_report")
    assert json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))["notes"] == "a <b>note"


def test_a_figure_is_previewed_and_saved_at_its_size(user, tmp_path):
    user.act("export_figure")
    dialog = user.find("figure_dialog")
    user.choose(dialog.preset, "One column")
    user.enter(dialog.height_field, "50.8")
    assert dialog.preview.image.width() / dialog.preview.image.height() == pytest.approx(89 / 50.8, rel=0.01)
    user.will_choose(tmp_path / "scores.png")
    user.qtbot.mouseClick(dialog.save, Qt.MouseButton.LeftButton)
    user.settle()
    assert QImage(str(tmp_path / "scores.png")).height() == 600


def test_a_table_is_exported_but_never_over_the_source(user, payments, tmp_path):
    user.will_choose(tmp_path / "matrix.csv")
    user.act("export_matrix")
    assert evaldesk.evaluate(tmp_path / "matrix.csv").to_dict()["matrix"] == payments.matrix(0.5)
    before = payments.path.read_bytes()
    user.will_choose(payments.path)
    user.act("export_matrix")
    assert payments.path.read_bytes() == before and "being evaluated" in user.window.banner.text()


@pytest.mark.parametrize(("action", "name"), [("export_matrix", "matrix.xlsx"), ("save_as", "work.evaldesk")])
def test_writing_over_a_file_in_use_says_so(user, tmp_path, action, name):
    path = tmp_path / "shared" / name
    path.parent.mkdir()
    path.write_text("old")
    user.will_choose(path)
    with held_open(path):
        user.act(action)
    assert f"{name}” is open in another program" in user.window.banner.text()
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "old")


def test_a_plot_and_a_command_are_copied(user):
    user.find("histogram").setFocus()
    user.act("copy")
    assert QApplication.clipboard().image().width() > 900
    user.act("copy_command")
    assert QApplication.clipboard().text().startswith("evaldesk report ")


def test_an_unexpected_error_is_shown_and_logged_and_the_work_stays(user, payments, start, monkeypatch, capsys):
    monkeypatch.setattr(application, "own_folder", lambda: start.folder)
    try:
        raise ZeroDivisionError("on purpose")
    except ZeroDivisionError:
        application.ErrorReporter(user.window)(*sys.exc_info())
    details = user.window.findChild(QPlainTextEdit)
    assert "on purpose" in details.toPlainText() and "on purpose" in (start.folder / "errors.log").read_text(
        encoding="utf-8"
    )
    details.window().accept()
    assert user.matrix() == payments.matrix(0.5)
