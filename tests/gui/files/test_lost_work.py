"""Nothing that the user made goes without a question, and no failure to keep it goes unsaid."""

import hashlib
import json
import os
import shutil
import threading

import pytest

import evaldesk
from evaldesk.errors import InputError
from evaldesk.export import outputs
from evaldesk.messages import msg


@pytest.fixture
def workspace(payments, tmp_path):
    def workspace(name, **options):
        path = tmp_path / f"{name}.evaldesk"
        evaldesk.evaluate(payments.path, score="score", out=path, **options)
        return path

    return workspace


def threshold_in(path):
    return evaldesk.evaluate(path).to_dict()["threshold"]


def recovery_files(start):
    return list((start.folder / "recovery").glob("[!.]*.evaldesk"))


def test_undo_does_not_reach_into_the_workspace_that_was_open_before(start, workspace):
    first, second, user = workspace("A", threshold=0.2), workspace("B", threshold=0.7), start()
    user.open(first)
    user.open(second)
    user.window.desk.undo()
    user.settle()
    user.act("save")
    assert (threshold_in(first), threshold_in(second), user.threshold()) == (0.2, 0.7, 0.7)


@pytest.mark.parametrize("opening", ["file", "workspace", "new_table", "example_digits"])
def test_opening_anything_over_a_typed_table_asks_first(start, workspace, payments, opening):
    user, paths = start(counts=[[1, 2], [3, 4]]), {"file": payments.path, "workspace": workspace("A")}
    user.type_count(0, 0, "77")
    user.qtbot.waitUntil(lambda: bool(recovery_files(start)))
    for answer in ("Cancel", "Discard"):
        assert user.matrix() == [[77, 2], [3, 4]] and recovery_files(start)
        user.open(paths[opening]) if opening in paths else user.act(opening)
        user.answer(answer)
    assert user.matrix()[0][0] != 77 and not recovery_files(start)


def test_scenarios_go_on_to_another_file_unasked_but_are_saved_before_a_workspace_replaces_them(
    user, workspace, tmp_path
):
    user.act("pin")
    (tmp_path / "next.csv").write_text("label,score\n1,0.9\n0,0.1\n")
    user.open(tmp_path / "next.csv")
    assert user.matrix() == [[1, 0], [0, 1]] and user.window.saver.unsaved
    user.open(workspace("A", threshold=0.2))
    user.will_choose(tmp_path / "mine.evaldesk")
    user.answer("Save")
    assert user.threshold() == 0.2
    assert [each["name"] for each in evaldesk.evaluate(tmp_path / "mine.evaldesk").to_dict()["scenarios"]] == ["≥ 0.5"]


def test_a_file_that_cannot_be_opened_asks_nothing(start, tmp_path):
    user = start(counts=[[1, 2], [3, 4]])
    user.type_count(0, 0, "77")
    (tmp_path / "bad.evaldesk").write_text("{")
    user.open(tmp_path / "bad.evaldesk")
    assert not user.question() and "damaged" in user.window.banner.text()


@pytest.mark.parametrize("change", ["threshold", "cost"])
def test_any_change_to_a_saved_workspace_is_unsaved_until_it_is_undone(start, workspace, change):
    user = start(workspace("A"))
    if change == "threshold":
        user.drag(0.5, 0.3)
    else:
        user.enter(user.tab("decide").turn_to("costs").fields["fn"], "5")
    assert "•" in user.window.windowTitle() and not user.window.close()
    user.answer("Cancel")
    user.act("undo")
    assert "•" not in user.window.windowTitle() and user.window.close()


def test_options_given_beside_a_workspace_are_unsaved(start, workspace):
    assert "•" in start(workspace("A"), threshold=0.3).window.windowTitle()


def test_saving_before_reopening_the_same_workspace_shows_what_was_saved(start, workspace):
    user = start(path := workspace("A"))
    user.enter(user.find("threshold_box"), "0.3")
    user.open(path)
    user.answer("Save")
    assert user.threshold() == threshold_in(path) == 0.3 and not user.window.saver.unsaved


@pytest.mark.parametrize(("answer", "kept"), [("Cancel", 0.2), ("Save as…", 0.2), ("Overwrite", 0.7)])
def test_a_second_window_asks_before_saving_over_the_first(start, workspace, tmp_path, answer, kept):
    path = workspace("A")
    first, second = start(path), start(path)
    for user, threshold in ((first, "0.2"), (second, "0.7")):
        user.enter(user.find("threshold_box"), threshold)
        user.act("save")
    assert threshold_in(path) == 0.2
    second.will_choose(tmp_path / "copy.evaldesk")
    second.answer(answer)
    assert threshold_in(path) == kept and second.window.saver.unsaved == (answer == "Cancel")


def test_saving_twice_at_once_is_no_conflict(start, workspace):
    user = start(path := workspace("A"))
    user.enter(user.find("threshold_box"), "0.3")
    user.window.saver.save()
    user.window.saver.save()
    user.settle()
    assert not user.question() and threshold_in(path) == 0.3


@pytest.mark.parametrize("at_start", [True, False])
def test_a_file_that_was_only_touched_is_saved_with_its_hash(start, payments, tmp_path, at_start):
    user = start(payments.path) if at_start else start()
    if not at_start:
        user.open(payments.path)
    os.utime(payments.path, (0, 0))
    user.will_choose(tmp_path / "w.evaldesk")
    user.act("save")
    (source,) = json.loads((tmp_path / "w.evaldesk").read_text(encoding="utf-8"))["sources"]
    assert source["sha256"] == hashlib.sha256(payments.path.read_bytes()).hexdigest()
    assert evaldesk.evaluate(tmp_path / "w.evaldesk").to_dict()["matrix"] == payments.matrix(0.5)


def full_disk(*_):
    raise InputError(msg("“{name}” cannot be written: {cause}.", name="it", cause="No space left on device"))


@pytest.mark.qt_log_ignore("Got unexpected locking error", extend=True)  # Qt on Windows, of the missing folder
@pytest.mark.parametrize("fault", ["full disk", "no folder"])
def test_a_failed_recovery_write_is_reported_once(start, monkeypatch, fault):
    user = start(counts=[[1, 2], [3, 4]])
    if fault == "full disk":
        monkeypatch.setattr(outputs, "write_bytes", full_disk)
    else:
        shutil.rmtree(start.folder / "recovery")
    user.type_count(0, 0, "77")
    user.qtbot.waitUntil(lambda: "after a crash" in user.window.banner.text())
    user.click("Dismiss")
    user.type_count(0, 0, "78")
    user.qtbot.wait(1200)
    assert not user.window.banner.text()


def test_recovered_work_stays_on_disk_if_recovering_it_is_cancelled(start):
    (start.folder / "recovery").mkdir()
    evaldesk.evaluate(counts=[[9, 9], [9, 9]], out=(left := start.folder / "recovery" / "left.evaldesk"))
    user = start(counts=[[1, 2], [3, 4]])
    user.type_count(0, 0, "77")
    user.click("Recover it")
    user.answer("Cancel")
    user.qtbot.waitUntil(lambda: len(recovery_files(start)) == 2)
    user.settle()
    assert left.exists()


@pytest.mark.parametrize("fails", [False, True])
def test_quitting_waits_for_an_export_and_stays_if_it_fails(user, tmp_path, monkeypatch, fails):
    go_on, write = threading.Event(), full_disk if fails else outputs.write_bytes
    monkeypatch.setattr(outputs, "write_bytes", lambda *given: go_on.wait(30) and write(*given))
    user.will_choose(tmp_path / "report.md")
    user.window.exporter.report()
    user.window.close()
    go_on.set()
    user.settle()
    assert user.window.isVisible() == fails and (tmp_path / "report.md").exists() != fails
    assert ("No space left" in user.window.banner.text()) == fails


@pytest.mark.parametrize(
    ("options", "basis", "mark"),
    [
        ({"what_if": "9,1;2,8"}, "what_if", "What-if: typed counts"),
        ({"only": "site=south"}, "filtered", "Only site: south"),
    ],
)
def test_counts_whose_file_is_missing_keep_their_marks(start, workspace, payments, tmp_path, options, basis, mark):
    path, user = workspace("A", **options), start()
    payments.path.unlink()
    user.open(path)
    assert mark in user.says()
    for name in ("r.json", "r.md", "r.evaldesk"):
        user.will_choose(tmp_path / name)
        user.act("export_report")
    assert json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["basis"] == [basis]
    assert mark in (tmp_path / "r.md").read_text(encoding="utf-8")
    assert evaldesk.evaluate(tmp_path / "r.evaldesk").to_dict()["basis"] == [basis]
