"""Files that give a wrong number unless they are read with care."""

import csv

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, confusion_matrix, roc_auc_score

import evaldesk


def codes(found):
    return {each["code"] for each in found["warnings"]}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("cut", [0.3, 0.5, 0.8])
def test_a_model_cut_anywhere_starts_at_its_own_labels_and_keeps_its_probabilities(cut, positive, named):
    random = np.random.default_rng(0)
    chance = random.random(300).round(4)
    truth, said = (random.random(300) < chance).astype(int), (chance > cut).astype(int)
    table = {"target": truth, "prediction_label": said, "prediction_score": np.where(said, chance, 1 - chance).round(4)}
    roles = {"predicted": "prediction_label", "confidence": "prediction_score"} if named else {}
    found = evaldesk.evaluate(table, positive=positive, **roles).to_dict()
    assert found["matrix"] == confusion_matrix(truth, said, labels=[positive, 1 - positive]).tolist()
    assert found["metrics"]["roc_auc"]["value"] == pytest.approx(roc_auc_score(truth, chance))
    assert found["metrics"]["brier"]["value"] == pytest.approx(brier_score_loss(truth, chance))
    assert "predicted_differs" not in codes(found)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("positive", ["a", "b"])
@pytest.mark.parametrize(
    ("confidence", "probabilities"),
    [([0.9, 0.5, 0.5, 0.8], True), ([0.9, 0.4, 0.45, 0.8], False), ([0, 0, 1, 1], False), ([90, 40, 45, 80], False)],
)
def test_no_confidence_overrides_its_label(confidence, probabilities, positive, precision):
    labels = list("aabb")
    found = evaldesk.evaluate(
        truth=labels, predicted=labels, confidence=np.array(confidence, precision), positive=positive
    ).to_dict()
    assert found["matrix"] == [[2, 0], [0, 2]] and found["metrics"]["roc_auc"]["value"] == 1
    assert (found["metrics"]["brier"]["value"] is not None) == probabilities
    assert ("confidence_not_probability" in codes(found)) != probabilities


def test_two_logits_start_where_they_are_equal_even_if_one_always_wins():
    found = evaldesk.evaluate(truth=[1, 1, 0, 0], score=[[3, -4], [3, -3], [3, -2], [3, -1]]).to_dict()
    assert (found["threshold"], found["matrix"]) == (0, [[0, 2], [0, 2]])


@pytest.mark.parametrize("other", [-1, 2])
def test_score_columns_name_the_class_that_the_truth_lacks(other):
    table = {"label": [1, 1, 1], "p_1": [0.9, 0.8, 0.3], f"p_{other}": [0.1, 0.2, 0.7]}
    found = evaldesk.evaluate(table, truth="label", class_scores=["p_1", f"p_{other}"], positive=1).to_dict()
    assert (found["classes"], found["matrix"]) == (["1", str(other)], [[2, 1], [0, 0]])


def test_a_pandas_index_beside_text_alone_does_not_hide_the_header(tmp_path):
    table = {"truth": list("abcabcab"), "pred": list("abcbbcaa"), "topic": ["news", "food"] * 4}
    pd.DataFrame(table).to_csv(tmp_path / "a.csv")
    found = evaldesk.evaluate(tmp_path / "a.csv", truth="truth", predicted="pred").to_dict()
    assert found["matrix"] == confusion_matrix(table["truth"], table["pred"]).tolist()


def test_lists_of_scores_do_not_outvote_a_semicolon(tmp_path):
    names = list("abcdefghijkl")
    pd.DataFrame({"label": names, "probs": (np.eye(12) * 0.88 + 0.01).tolist()}).to_csv(
        tmp_path / "a.csv", sep=";", index=False
    )
    found = evaldesk.evaluate(tmp_path / "a.csv", class_scores=dict.fromkeys(names, "probs")).to_dict()
    assert found["matrix"] == np.eye(12).tolist()


@pytest.fixture
def dots(tmp_path):
    """Beside semicolons, 1.250 is taken for a thousand and more unless the user says otherwise."""
    (tmp_path / "dots.csv").write_text("label;score\n1;1.250\n1;2.500\n1;900\n0;3.750\n0;20\n")
    return tmp_path / "dots.csv"


def test_a_chosen_decimal_mark_holds_for_the_test_set_and_after_saving(dots, tmp_path):
    saved = tmp_path / "w.evaldesk"
    for result in (
        evaldesk.evaluate(dots, decimal=".", threshold=800, test_set=dots, out=saved),
        evaldesk.evaluate(saved),
    ):
        assert result.to_dict()["matrix"] == result.to_dict()["test"]["matrix"] == [[1, 2], [0, 2]]


def test_a_chosen_decimal_mark_holds_for_a_joined_file(dots, tmp_path):
    (tmp_path / "answers.csv").write_text("answer\n1\n1\n1\n0\n0\n")
    roles = {"truth": "answer", "score": "score"}
    found = evaldesk.evaluate(tmp_path / "answers.csv", join=dots, decimal=".", threshold=800, **roles).to_dict()
    assert found["matrix"] == [[1, 2], [0, 2]]


def test_a_detected_decimal_mark_is_not_forced_on_the_test_set(dots, tmp_path):
    (tmp_path / "a.csv").write_text("label,score\n1,1500.5\n0,20.5\n")
    evaldesk.evaluate(tmp_path / "a.csv", threshold=800, test_set=dots, out=tmp_path / "w.evaldesk")
    assert evaldesk.evaluate(tmp_path / "w.evaldesk").to_dict()["test"]["matrix"] == [[3, 0], [1, 1]]


@pytest.mark.parametrize("way", ["csv", "xlsx", "joined"])
def test_the_rows_of_more_than_a_thousand_columns_are_written_whole(tmp_path, way):
    features = {f"f{number}": np.arange(6) + number for number in range(1100)}
    frame = pd.DataFrame(features | {"label": [1, 0] * 3, "score": [0.9, 0.2, 0.4, 0.7, 0.8, 0.1]})
    source = tmp_path / ("wide.xlsx" if way == "xlsx" else "wide.csv")
    (frame.to_excel if way == "xlsx" else frame.to_csv)(source, index=False)
    (tmp_path / "more.csv").write_text("site\n" + "north\nsouth\n" * 3)
    join = tmp_path / "more.csv" if way == "joined" else None
    evaldesk.evaluate(source, join=join, truth="label", score="score", rows={"all": tmp_path / "rows.csv"})
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["evaldesk_outcome"] for row in rows] == ["TP", "TN", "FN", "FP", "TP", "TN"]
    assert [row["f1099"] for row in rows] == [str(number) for number in range(1099, 1105)]


def test_the_only_score_given_as_the_truth_is_refused():
    with pytest.raises(evaldesk.InputError, match="no scores or predicted labels"):
        evaldesk.evaluate({"label": [1, 0, 1, 0, 1], "score": [0.9, 0.2, 0.9, 0.2, 0.2]}, truth="score")


@pytest.mark.parametrize("listed", [False, True])
def test_the_files_own_labels_count_where_a_scored_class_is_not_in_the_truth(listed):
    scores = np.array([[0.8, 0.1, 0.1], [0.5, 0.1, 0.4], [0.1, 0.8, 0.1], [0.1, 0.2, 0.7]])
    truth, said = [0, 0, 1, 1], [0, 2, 1, 2]
    class_scores = scores if listed else {f"p_{place}": scores[:, place] for place in range(3)}
    found = evaldesk.evaluate(truth=truth, predicted=said, class_scores=class_scores).to_dict()
    assert found["matrix"] == confusion_matrix(truth, said).tolist()
