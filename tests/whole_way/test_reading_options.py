"""Leaving classes out, naming them, and the warnings that a file may have been misread."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, brier_score_loss, confusion_matrix

import evaldesk
from evaldesk import cli
from evaldesk.present.command import command_line
from tests.evaluations import evaluated
from tests.shells import words_of

CHANCE = np.random.default_rng(0)
TRUTH = CHANCE.integers(3, size=200)
LOGITS = CHANCE.normal(size=(200, 3)) + 3 * np.eye(3)[TRUTH]
SAID = LOGITS.argmax(axis=1)
NAMES = np.array(["pear", "apple", "lemon"])


def warning(found, code):
    return next((each["message"] for each in found["warnings"] if each["code"] == code), None)


@pytest.mark.parametrize("mark", [-1, 0.5, "unknown"])
def test_ignored_rows_are_counted_and_leave_no_trace(mark, tmp_path, capsys):
    known, chance = TRUTH < 2, np.random.default_rng(1).random(200).round(3)
    labels = [label if label < 2 else mark for label in TRUTH.tolist()]
    pd.DataFrame({"label": labels, "prob": np.where(known, chance, -9)}).to_csv(tmp_path / "a.csv", index=False)
    command = command_line(evaluated(tmp_path / "a.csv", ignore=mark))
    evaldesk.evaluate(tmp_path / "a.csv", ignore=[mark], out=tmp_path / "w.evaldesk")
    assert cli.main([*words_of(command)[1:], "--format", "json"]) == 0
    for found in (json.loads(capsys.readouterr().out), evaldesk.evaluate(tmp_path / "w.evaldesk").to_dict()):
        assert found["rows"] == {"used": known.sum(), "skipped": 200 - known.sum()}
        assert found["matrix"] == confusion_matrix(TRUTH[known], chance[known] >= 0.5, labels=[1, 0]).tolist()
        assert found["metrics"]["brier"]["value"] == pytest.approx(brier_score_loss(TRUTH[known], chance[known]))


def test_the_test_set_leaves_out_the_same_label(tmp_path):
    (tmp_path / "a.csv").write_text("label,score\n1,0.9\n-1,0.8\n0,0.6\n0,0.1\n")
    found = evaldesk.evaluate(tmp_path / "a.csv", ignore=-1, test_set=tmp_path / "a.csv").to_dict()
    assert found["matrix"] == found["test"]["matrix"] == [[1, 0], [1, 1]]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("left_out", [0, 2])
def test_a_prediction_of_an_ignored_class_is_still_a_mistake(first, left_out):
    kept = left_out != TRUTH
    found = evaldesk.evaluate(truth=TRUTH + first, score=LOGITS, ignore=left_out + first).to_dict()
    assert found["matrix"] == confusion_matrix(TRUTH[kept], SAID[kept], labels=[0, 1, 2]).tolist()


@pytest.mark.parametrize("outputs", ["score", "predicted"])
def test_pytorchs_mark_is_left_out_unasked(outputs):
    padded = np.arange(200) % 5 == 0
    given = {"score": LOGITS, "predicted": np.where(padded, 7, SAID)}[outputs]
    found = evaldesk.evaluate(truth=np.where(padded, -100, TRUTH), **{outputs: given}).to_dict()
    assert found["matrix"] == confusion_matrix(TRUTH[~padded], SAID[~padded]).tolist()
    assert "“-100”: 40" in warning(found, "rows_skipped")


def test_minus_100_is_a_class_beside_100():
    assert evaldesk.evaluate(truth=[-100, 100, 100], predicted=[-100, -100, 100]).to_dict()["rows"]["used"] == 3


@pytest.mark.parametrize("truth", [TRUTH, NAMES[TRUTH]], ids=["positions", "names"])
def test_classes_name_a_table_of_logits(truth, tmp_path):
    result = evaldesk.evaluate(truth=truth, score=LOGITS, classes=NAMES, out=tmp_path / "w.evaldesk")
    for found in (result.to_dict(), evaldesk.evaluate(tmp_path / "w.evaldesk").to_dict()):
        assert found["classes"] == sorted(NAMES)
        assert found["matrix"] == confusion_matrix(NAMES[TRUTH], NAMES[SAID]).tolist()
        assert warning(found, "option_unused") is None
    with pytest.raises(evaldesk.InputError, match=r"2 classes were named.*scores for 3"):
        evaldesk.evaluate(truth=truth, score=LOGITS, classes=NAMES[:2])


def test_a_named_position_is_found_by_either_name():
    two = {"truth": [1, 1, 1, 0], "score": [[-1, 1], [0, 2], [3, 1], [2, 1]], "classes": ["tame", "feral"]}
    for positive in (None, 1, "feral"):
        found = evaldesk.evaluate(**two, positive=positive).to_dict()
        assert (found["positive"], found["matrix"]) == ("feral", [[2, 1], [0, 1]])
    found = evaldesk.evaluate(truth=TRUTH, score=LOGITS, classes=NAMES, ignore="pear").to_dict()
    assert (found["rows"]["skipped"], warning(found, "option_unused")) == ((TRUTH == 0).sum(), None)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"classes": ["a", "b"]}, "--classes"),
        ({"sheet": "One"}, "--sheet"),
        ({"join_sheet": "One"}, "--join-sheet"),
        ({"test_set": {"label": [1, 0], "p": [0.9, 0.2]}, "test_sheet": "One"}, "--test-sheet"),
        ({"separator": ";"}, "--separator"),
        ({"encoding": "cp932"}, "--encoding"),
        ({"ignore": "unkown"}, "“unkown”"),
        ({"score": "p", "predicted": "pred", "confidence": "sure"}, "--confidence"),
    ],
)
def test_an_option_without_effect_is_pointed_out(options, said):
    table = {"label": [1, 0, 1], "pred": [1, 0, 0], "p": [0.9, 0.2, 0.4], "sure": [0.9, 0.8, 0.6]}
    assert warning(evaldesk.evaluate(table).to_dict(), "option_unused") is None
    assert said in warning(evaldesk.evaluate(table, **options).to_dict(), "option_unused")


def test_low_scores_mean_nothing_without_scores():
    for source in ({"counts": "4,1;2,9"}, {"truth": [1, 0, 1], "predicted": [1, 0, 0]}):
        found = evaldesk.evaluate(**source, lower_is_positive=True).to_dict()
        assert "--lower-is-positive" in warning(found, "option_unused")
    for source in ({"example": "cats-dogs"}, {"truth": [1, 0, 1], "score": [0.1, 0.8, 0.3]}):
        assert warning(evaldesk.evaluate(**source, lower_is_positive=True).to_dict(), "option_unused") is None


def test_options_for_rows_do_not_apply_to_counts(tmp_path):
    (tmp_path / "m.csv").write_text("TP,FN,FP,TN\n4,1,2,9\n")
    for source in ({"counts": "4,1;2,9"}, {"source": tmp_path / "m.csv"}):
        assert "--ignore" in warning(evaldesk.evaluate(**source, ignore="x").to_dict(), "option_unused")
    with pytest.raises(evaldesk.InputError, match="--period goes with"):
        evaldesk.evaluate(example="breast-cancer", period="week")


def test_a_lone_score_against_several_labels_says_which_count_as_negative():
    lone = evaldesk.evaluate(truth=TRUTH - 1, score=LOGITS[:, 2], positive=1).to_dict()
    assert "“-1”, “0”" in warning(lone, "rest_as_negative")
    assert warning(evaldesk.evaluate(truth=TRUTH, score=LOGITS, positive=1).to_dict(), "rest_as_negative") is None


@pytest.mark.parametrize("said", [SAID + 1, (SAID + 1) % 3], ids=["from 1", "rotated"])
def test_shifted_codes_are_pointed_out_with_the_accuracy_that_they_hide(said):
    message = warning(evaldesk.evaluate(truth=TRUTH, predicted=said).to_dict(), "labels_shifted")
    assert "“1” → “0”" in message and f"{accuracy_score(TRUTH, SAID):.3f}" in message


@pytest.mark.parametrize(("classes", "rows"), [(2, 12), (2, 500), (3, 30), (10, 40), (60, 60), (60, 500)])
def test_a_model_at_chance_is_not_called_shifted(classes, rows):
    for seed in range(5):
        truth, said = np.random.default_rng(seed).integers(classes, size=(2, rows))
        assert warning(evaldesk.evaluate(truth=truth, predicted=said).to_dict(), "labels_shifted") is None


def test_a_constant_answer_is_not_called_shifted():
    found = evaldesk.evaluate(truth=[0] * 190 + [1] * 10, predicted=[1] * 200).to_dict()
    assert warning(found, "labels_shifted") is None


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_report_says_which_columns_were_used(form, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("id,gold,pred,confidence\n1,a,a,0.9\n2,b,c,0.5\n3,c,c,0.7\n")
    assert cli.main(["report", str(tmp_path / "a.csv"), "--format", form, "--lang", "en"]) == 0
    assert "“gold” as the truth; “pred” as the prediction; “confidence” as its confidence" in capsys.readouterr().out


@pytest.mark.parametrize("other_encoding", ["cp1250", "utf-8"])
def test_a_chosen_code_page_holds_for_other_files_that_are_not_unicode(other_encoding, tmp_path):
    text = "label,score\nżółw,0.9\nłoś,0.2\nłoś,0.6\n"
    (tmp_path / "a.csv").write_bytes(text.encode("cp1250"))
    (tmp_path / "b.csv").write_bytes(text.encode(other_encoding))
    options = {"encoding": "cp1250", "join": tmp_path / "b.csv", "truth": "b.label", "score": "score"}
    assert set(evaldesk.evaluate(tmp_path / "a.csv", **options).to_dict()["classes"]) == {"żółw", "łoś"}
    found = evaldesk.evaluate(tmp_path / "a.csv", encoding="cp1250", test_set=tmp_path / "b.csv").to_dict()
    assert found["matrix"] == found["test"]["matrix"] == [[1, 0], [1, 1]]


def test_a_refusal_names_the_encoding_that_was_guessed(tmp_path):
    (tmp_path / "a.csv").write_bytes("płeć,score\nk,0.9\nm,0.2\n".encode("cp1250"))
    with pytest.raises(evaldesk.InputError, match=r"no column “płeć”.*--encoding"):
        evaldesk.evaluate(tmp_path / "a.csv", truth="płeć")


def test_classes_tie_a_truth_of_positions_to_columns_that_have_names():
    scores = {f"logit_{NAMES[place]}": LOGITS[:, place] for place in (2, 0, 1)}
    found = evaldesk.evaluate({"label": TRUTH, **scores}, classes=NAMES).to_dict()
    assert found["matrix"] == confusion_matrix(NAMES[TRUTH], NAMES[SAID]).tolist()
