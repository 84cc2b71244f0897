"""Which sheet is read of a workbook that is joined, or that holds the test set."""

import json

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import evaldesk
from evaldesk import cli
from evaldesk.present.command import command_line
from tests.evaluations import evaluated
from tests.shells import words_of

CHANCE = np.random.default_rng(0)
IDS = np.arange(100, 140)
SCORES = CHANCE.random(40).round(3)
DRAFT, FINAL = (CHANCE.random((2, 40)) < SCORES).astype(int)


def expected(truth):
    return confusion_matrix(truth, SCORES >= 0.5, labels=[1, 0]).tolist()


def codes(found):
    return [warning["code"] for warning in found["warnings"]]


def copied_command(capsys, **options):
    command = command_line(evaluated(**options))
    assert not cli.main([*words_of(command)[1:], "--format", "json"])
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def scores(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("id,score\n" + "".join(f"{key},{score}\n" for key, score in zip(IDS, SCORES, strict=True)))
    return path


@pytest.fixture
def two_truths(workbook):
    return workbook(draft={"id": IDS, "label": DRAFT, "note": ["x"] * 40}, final={"id": IDS, "label": FINAL})


@pytest.mark.parametrize("on", ["id", None])
def test_the_one_sheet_that_fits_is_joined_although_another_is_fuller(scores, workbook, on):
    book = workbook(train={"id": range(60), "label": [0, 1] * 30}, test={"id": IDS, "label": FINAL})
    found = evaldesk.evaluate(scores, join=book, on=on).to_dict()
    assert found["matrix"] == expected(FINAL) and "sheet_guessed" not in codes(found)


def test_two_sheets_that_fit_are_a_question_that_one_answer_settles(scores, two_truths, tmp_path, capsys):
    with pytest.raises(evaldesk.InputError, match=r"“draft”, “final”.*--join-sheet"):
        evaldesk.evaluate(scores, join=two_truths, on="id")
    options = {"source": scores, "join": two_truths, "on": "id", "join_sheet": "final"}
    saved = tmp_path / "w.evaldesk"
    assert evaldesk.evaluate(**options, out=saved).to_dict()["matrix"] == expected(FINAL) != expected(DRAFT)
    assert evaldesk.evaluate(saved).to_dict()["matrix"] == expected(FINAL)
    assert copied_command(capsys, **options)["matrix"] == expected(FINAL)


def test_a_workspace_that_names_no_sheet_opens_with_the_fullest_and_says_so(scores, two_truths, tmp_path):
    saved = tmp_path / "w.evaldesk"
    evaldesk.evaluate(scores, join=two_truths, on="id", join_sheet="draft", out=saved)
    document = json.loads(saved.read_bytes())
    del document["workspace"]["reading"]["join_sheet"]
    saved.write_text(json.dumps(document))
    found = evaldesk.evaluate(saved).to_dict()
    assert found["matrix"] == expected(DRAFT) and "sheet_guessed" in codes(found)


def test_sheets_that_only_add_columns_are_no_question(workbook):
    book = workbook(sites={"id": IDS, "site": ["a", "b"] * 20, "age": IDS % 7}, notes={"id": IDS, "note": ["x"] * 40})
    found = evaldesk.evaluate({"id": IDS, "label": FINAL, "score": SCORES}, join=book, on="id", by="site").to_dict()
    assert found["matrix"] == expected(FINAL) and "sheet_guessed" in codes(found)


def test_the_test_set_may_be_another_sheet_of_the_same_workbook(workbook, tmp_path, capsys):
    book = workbook(validation={"label": DRAFT, "score": SCORES}, test={"label": FINAL, "score": SCORES})
    options = {"source": book, "sheet": "validation", "test_set": book}
    with pytest.raises(evaldesk.InputError, match="--test-sheet"):
        evaldesk.evaluate(**options)
    saved = tmp_path / "w.evaldesk"
    given = evaldesk.evaluate(**options, test_sheet="test", out=saved).to_dict()
    for found in (given, evaldesk.evaluate(saved).to_dict(), copied_command(capsys, **options, test_sheet="test")):
        assert (found["matrix"], found["test"]["matrix"]) == (expected(DRAFT), expected(FINAL))
    with pytest.raises(evaldesk.InputError, match="--test-sheet needs"):
        evaldesk.evaluate(book, sheet="validation", test_sheet="test")
