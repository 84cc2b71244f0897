"""Samples that the first release saved, of data that is read otherwise now."""

from dataclasses import replace
from pathlib import Path

import evaldesk
from evaldesk.workspace.saving import workspace_file
from evaldesk.workspace.store import Store
from tests.evaluations import judged

FORMATS = Path(__file__).parent / "formats"


def test_a_guessed_positive_class_keeps_its_typed_counts_and_its_costs():
    path = FORMATS / "1-guessed-positive.evaldesk"
    found = evaldesk.evaluate(path).to_dict()
    assert (found["classes"], found["matrix"]) == (["elm", "ash"], [[9, 1], [2, 3]])
    assert found["metrics"]["cost"]["value"] == 5 * 1 + 1 * 2
    opened = workspace_file.read(path, Store())
    assert judged(replace(opened.workspace, positive=None)).classes == ("ash", "elm")
    assert judged(opened.workspace.scenarios[0].workspace).matrix == opened.workspace.scenarios[0].counts
    assert opened.file.workspace == opened.workspace  # so it does not open as unsaved work


def test_typed_counts_lose_the_class_whose_rows_are_now_left_out():
    path = FORMATS / "1-marked-rows.evaldesk"
    found = evaldesk.evaluate(path).to_dict()
    assert (found["classes"], found["matrix"]) == (["0", "1", "2"], [[5, 1, 2], [3, 7, 0], [4, 0, 9]])
    scenario = workspace_file.read(path, Store()).workspace.scenarios[0]
    assert judged(scenario.workspace).matrix.counts.tolist() == [[6, 0, 0], [1, 8, 0], [0, 2, 9]]


def test_a_guess_that_still_holds_stays_a_guess(tmp_path):
    saved = tmp_path / "w.evaldesk"
    evaldesk.evaluate(truth=["elm", "ash", "ash"], score=[0.9, 0.2, 0.4], out=saved)
    assert "positive_guessed" in [warning["code"] for warning in evaldesk.evaluate(saved).to_dict()["warnings"]]
