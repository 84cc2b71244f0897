"""Which columns are chosen, when a question is asked instead, and the reasons that are given."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import evaldesk
from evaldesk.errors import Doubt, InputError
from evaldesk.load.formats.python_data import from_columns
from evaldesk.load.reader import preview
from evaldesk.load.source import Reading

ROWS = 300
CHANCE = np.random.default_rng(0)
TRUTH = CHANCE.integers(2, size=ROWS)
SCORE = (1 / (1 + np.exp(-CHANCE.normal(2.5 * TRUTH - 1.25)))).round(4)
SAID = (SCORE >= 0.5).astype(int)
SURE = np.maximum(SCORE, 1 - SCORE).round(4)
MATRIX = confusion_matrix(TRUTH, SAID, labels=[1, 0]).tolist()
NOISE = CHANCE.random(ROWS).round(3)
COIN = CHANCE.integers(2, size=ROWS)
BASES = np.array(list("ACGT"))[CHANCE.integers(4, size=ROWS)]
RISK_FACTOR = np.where(CHANCE.random(ROWS) < 0.72, TRUTH, 1 - TRUTH)
DAYS = CHANCE.uniform(1, 200, ROWS).round(1)
PETS = np.array(["cat", "dog"])

TABLES = {
    "a base of DNA called ref": {"ref": BASES, "alt": np.roll(BASES, 1), "label": TRUTH, "p_model": SCORE},
    "a feature called score": {"credit_score": (NOISE * 500).astype(int), "actual": TRUTH, "predicted": SAID},
    "a share called score": {"credit_score": NOISE, "actual": TRUTH, "predicted": SAID},
    "a regression beside": {"true_days": DAYS, "predicted_days": DAYS + NOISE, "breaks": TRUTH, "break_prob": SCORE},
    "a regression of whole days": {"true_days": DAYS.round(), "pred_days": DAYS, "ill": TRUTH, "prob": SCORE},
    "a feature that the score ignores": {"smoker": COIN, "risk_score": SCORE, "relapse": TRUTH},
    "an unnamed score that fits": {"label": TRUTH, "usage": NOISE, "xgb": SCORE},
    "a count that shares 0 and 1": {"children": RISK_FACTOR + COIN, "label": TRUTH, "score": SCORE},
    "a feature beside a named truth": {"smoker": RISK_FACTOR, "Label": TRUTH, "Score": SCORE},
    "the negative class's probability": {"label": TRUTH, "prob_0": (1 - SCORE).round(4)},
    "the first fold's probability": {"label": TRUTH, "prob_0": SCORE},
    "SAS, modelling 0": {"bad": TRUTH, "_LEVEL_": [0] * ROWS, "phat": (1 - SCORE).round(4)},
    "SAS, modelling 1": {"bad": TRUTH, "_LEVEL_": [1] * ROWS, "phat": SCORE},
    "PyCaret 2": {"smoker": RISK_FACTOR, "ill": TRUTH, "Label": SAID, "Score": SURE},
    "Spark's codes, by frequency": {"label": 1 - TRUTH, "indexedLabel": TRUTH, "prediction": SAID},
    "an outcome that names a measure": {"smoker": COIN, "risk": SCORE, "five_year_relapse": TRUTH},
    "answers sorted by their scores": {
        "gold": TRUTH,
        "out": [
            [{"id": 7, "label": said, "score": sure}, {"id": 7, "label": 1 - said, "score": 1 - sure}]
            for said, sure in zip(SAID.tolist(), SURE.tolist(), strict=True)
        ],
    },
    "a feature added before PyCaret's label": {"actual": TRUTH, "smoker": RISK_FACTOR, "prediction_label": SAID},
    "a model's name for its answer and its score": {"label": TRUTH, "forest": SAID, "forest_prob": SCORE},
    "the same with a confidence": {"label": TRUTH, "bert": SAID, "bert_confidence": SURE},
    "a confidence in percent": {"label": TRUTH, "pred": SAID, "score": SURE * 100},
    "a feature called margin": {"margin": NOISE, "label": TRUTH, "prediction": SAID},
    "stars called score": {"Score": 1 + 2 * TRUTH + COIN, "label": TRUTH, "predicted": SAID},
    "shares of topics": {"topic_0": NOISE, "topic_1": 1 - NOISE, "label": TRUTH, "score": SCORE},
    "two folds": {"y": TRUTH, "pred_0": SCORE, "pred_1": (3 * SCORE + NOISE) / 4},
    "two choices, numbered": {"truth": TRUTH, "class_0": SAID, "prob_0": SURE, "class_1": 1 - SAID, "prob_1": 1 - SURE},
    "a test's expected and actual output": {"expected_output": TRUTH, "actual_output": SAID},
    "by eye and by AI": {"目視判定": TRUTH, "AI判定": SAID},
    "mlr3": {"row_ids": range(ROWS), "truth": TRUTH, "response": SAID},
    "an unnamed model with its confidence": {"label": TRUTH, "bert": SAID, "confidence": SURE},
    "the last of very many features": {**{f"x{n}": np.roll(COIN, n) for n in range(300)}, "ill": TRUTH, "p": SCORE},
}


@pytest.mark.parametrize("case", TABLES)
def test_the_reading_with_the_best_evidence_wins(case):
    assert evaldesk.evaluate(TABLES[case]).to_dict()["matrix"] == MATRIX


@pytest.mark.parametrize("seed", range(20))
def test_bystanders_in_any_order_change_nothing(seed):
    chance = np.random.default_rng(seed)
    bystanders = {"ref": BASES, "category": np.roll(BASES, 3), "is_member": RISK_FACTOR, "utilisation": NOISE}
    bystanders |= {"credit_score": (NOISE * 500).astype(int), "id": range(ROWS), "fold": COIN}
    outputs = [{"score": SCORE}, {"pred": SAID}, {"pred": SAID, "confidence": SURE}, {"p_0": 1 - SCORE, "p_1": SCORE}]
    table = {name: cells for name, cells in bystanders.items() if chance.random() < 0.6}
    table |= {str(chance.choice(["label", "target", "y_true"])): TRUTH, **outputs[seed % 4]}
    shuffled = {name: table[name] for name in chance.permutation(list(table))}
    assert evaldesk.evaluate(shuffled).to_dict()["matrix"] == MATRIX


@pytest.mark.parametrize("prefix", ["", "p_"])
def test_a_class_that_is_never_true_and_seldom_predicted_keeps_its_column(prefix):
    logits = np.random.default_rng(1).normal(size=(ROWS, 3)) + np.column_stack([2 - 2 * TRUTH, 2 * TRUTH, [-5] * ROWS])
    logits[0, 2] = 9
    shares = (np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)).round(6)
    scores = {prefix + name: shares[:, place] for place, name in enumerate(["cat", "dog", "fox"])}
    found = evaldesk.evaluate({"label": PETS[TRUTH], "utilisation": NOISE, **scores}).to_dict()
    assert found["matrix"] == confusion_matrix(TRUTH, shares.argmax(axis=1)).tolist()


def test_a_model_that_never_gives_one_true_class_and_gives_another_instead():
    said = np.array(["cat", "fox"])[SAID]
    found = evaldesk.evaluate({"label": PETS[TRUTH], "pred": said, "score": (SURE + SAID) / 2}).to_dict()
    assert found["matrix"] == confusion_matrix(PETS[TRUTH], said).tolist()


def test_a_score_that_sets_two_answers_apart_stays_the_score_beside_a_third():
    said = np.where(abs(SCORE - 0.5) < 0.05, "unsure", np.array(["no", "yes"])[SAID])
    found = evaldesk.evaluate({"label": np.array(["no", "yes"])[TRUTH], "pred": said, "prob": SCORE}).to_dict()
    assert found["matrix"] == MATRIX


def test_of_several_models_the_first_is_judged_and_not_the_best():
    weaker = (SCORE + NOISE) / 2
    found = evaldesk.evaluate({"label": TRUTH, "score_a": weaker, "score_b": SCORE}).to_dict()
    assert found["columns"] == {"truth": ["label"], "scores": ["score_a"]}


@pytest.mark.parametrize("model_says", [["oak", "pine"], ["pine", "oak"]])
def test_a_weak_model_is_not_turned_against_its_own_answers(model_says):
    names = np.array(model_says)
    found = evaldesk.evaluate(
        {"reference": names[1 - RISK_FACTOR], "prediction": names[SAID], "score": SCORE}
    ).to_dict()
    assert found["positive"] == model_says[1]
    assert found["matrix"] == confusion_matrix(1 - RISK_FACTOR, SAID, labels=[1, 0]).tolist()


def test_a_question_offers_the_plausible_columns_likeliest_first_and_one_answer_settles_it():
    notes = [f"the patient in bed {number % 9} was seen on the ward round" for number in range(ROWS)]
    table = {"id": range(ROWS), "note": notes, "sex": COIN, "blood": BASES, "coin": COIN[::-1]}
    table |= {"smoker": RISK_FACTOR, "relapse": TRUTH, "risk": SCORE}
    with pytest.raises(Doubt) as doubt:
        evaldesk.evaluate(table)
    assert (doubt.value.option, doubt.value.candidates) == ("truth", ("relapse", "smoker"))
    assert evaldesk.evaluate(table, truth="relapse").to_dict()["matrix"] == MATRIX


def test_unnamed_labels_that_fit_better_than_a_share_are_a_question():
    with pytest.raises(Doubt, match=r"--score.*--predicted") as doubt:
        evaldesk.evaluate({"label": TRUTH, "bmi": (NOISE + RISK_FACTOR) / 2, "forest": SAID})
    assert (doubt.value.option, doubt.value.candidates) == ("predicted", ("forest", "bmi"))


def test_a_label_that_the_score_reproduces_exactly_may_be_the_models_own():
    with pytest.raises(Doubt) as doubt:
        evaldesk.evaluate({"Survived": TRUTH, "Label": SAID, "Score": SCORE})
    assert set(doubt.value.candidates) == {"Survived", "Label"}


def test_the_truth_of_a_perfect_model_does_not_give_way_to_a_feature():
    perfect = (TRUTH + NOISE) / 2
    found = evaldesk.evaluate({"smoker": COIN, "ill": TRUTH, "prob": perfect}).to_dict()
    assert found["columns"]["truth"] == ["ill"]
    with pytest.raises(Doubt) as doubt:
        evaldesk.evaluate({"smoker": RISK_FACTOR, "ill": TRUTH, "prob": perfect})
    assert set(doubt.value.candidates) == {"smoker", "ill"}


@pytest.mark.parametrize("names", [("rating", "predicted_rating"), ("true_risk", "predicted_risk")])
@pytest.mark.parametrize("grades", [[1, 2, 3], ["low", "mid", "high"]])
def test_grades_under_a_scores_name_are_classes(names, grades):
    truth, said = np.array(grades)[TRUTH + COIN], np.array(grades)[SAID + COIN]
    found = evaldesk.evaluate({"helpful": np.roll(TRUTH + COIN, 1), names[0]: truth, names[1]: said}).to_dict()
    assert found["matrix"] == confusion_matrix(truth, said).tolist()


@pytest.mark.parametrize(
    ("table", "offered"),
    [
        ({"smoker": RISK_FACTOR, "case": TRUTH, "prob": SCORE}, "case"),
        ({"smoker": RISK_FACTOR, "label": PETS[TRUTH], "pred": SAID}, "label"),
        ({"is_gold": RISK_FACTOR, "label": TRUTH, "score": SCORE}, "label"),
        ({"label1": RISK_FACTOR, "label2": TRUTH, "final_label": TRUTH | COIN & SAID, "score": SCORE}, "final_label"),
        ({"is_new": RISK_FACTOR, "label": np.where(NOISE < 0.1, -1, TRUTH), "prob": SCORE}, "label"),
        ({"sentiment": TRUTH, "vader_score": SCORE - 0.5, "vader_label": SAID}, "sentiment"),
    ],
)
def test_a_likelier_truth_is_not_passed_over_in_silence(table, offered):
    with pytest.raises(Doubt) as doubt:
        evaldesk.evaluate(table)
    assert offered in doubt.value.candidates


def test_margins_that_nearly_give_the_predicted_labels_are_the_score():
    table = {"label": TRUTH, "pred": np.where(NOISE < 0.01, 1 - SAID, SAID), "svm_score": SCORE - 0.5}
    assert evaldesk.evaluate(table).to_dict()["columns"]["scores"] == ["svm_score"]


def test_an_empty_column_of_predicted_labels_costs_nothing():
    table = {"label": TRUTH, "pred": [None] * ROWS, "a0": 1 - SCORE, "a1": SCORE}
    assert evaldesk.evaluate(table, predicted="pred", class_scores=["a0", "a1"]).to_dict()["matrix"] == MATRIX


def test_each_label_of_several_has_its_own_score():
    table = {"spam": COIN, "threat": TRUTH, "spam_score": NOISE, "threat_score": SCORE}
    assert evaldesk.evaluate(table).to_dict()["labels"]["threat"]["matrix"] == MATRIX
    assert evaldesk.evaluate(table, truth="threat").to_dict()["matrix"] == MATRIX


def test_a_joined_truth_is_predicted_by_its_namesake(tmp_path):
    pd.DataFrame({"wind": TRUTH, "rain": SAID}).to_csv(tmp_path / "model.csv", index=False)
    pd.DataFrame({"wind": COIN, "rain": TRUTH}).to_csv(tmp_path / "gold.csv", index=False)
    found = evaldesk.evaluate(tmp_path / "model.csv", join=tmp_path / "gold.csv", truth="gold.rain").to_dict()
    assert found["matrix"] == MATRIX


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"actual": PETS[TRUTH], "pred": np.array(["a", "b"])[SAID], "confidence": SURE}, "share no class"),
        ({"actual": PETS[TRUTH], "pred": SAID, "usage": NOISE}, "share no class"),
        ({"actual": PETS[TRUTH], "father": BASES, "mother": np.roll(BASES, 1)}, "no scores or predicted labels"),
        ({"ref": BASES, "alt": np.roll(BASES, 1), "id": range(ROWS)}, "no scores or predicted labels"),
        ({"label": TRUTH, "pred": SAID, "confidence": [np.inf, *SURE[1:]]}, "must lie between 0 and 1"),
        ({"y": TRUTH, "_LEVEL_": COIN, "phat": SCORE}, "a row for each class"),
    ],
)
def test_no_other_column_stands_in_for_an_output_that_cannot_be_used(table, cause):
    with pytest.raises(InputError, match=cause):
        evaldesk.evaluate(table)


def test_a_feature_piled_at_zero_does_not_pass_for_the_score_behind_labels_in_other_words():
    table = {"retry_rate": SAID * COIN * NOISE, "label": TRUTH, "predicted_label": PETS[SAID]}
    with pytest.raises(InputError, match="share no class"):
        evaldesk.evaluate(table)


@pytest.mark.parametrize("labels", ["predicted", "forest"])
def test_a_regressions_estimate_is_no_score_for_the_many_classes_cut_from_it(labels):
    estimate = DAYS + 30 * (NOISE - 0.5)
    table = {"days": DAYS, "class": DAYS // 70, "days_pred_rf": estimate, labels: estimate.clip(0, 200) // 70}
    assert evaldesk.evaluate(table).to_dict()["columns"] == {"truth": ["class"], "predicted": [labels]}


def test_class_probabilities_without_a_truth_are_not_called_a_regression():
    with pytest.raises(Doubt, match="no column of true labels"):
        evaldesk.evaluate({"Class1": SCORE, "Class2": 1 - SCORE, "predicted": np.array(["Class2", "Class1"])[SAID]})


def test_the_reasons_are_given_for_and_against():
    source = from_columns({"label": TRUTH, "usage": NOISE, "prob": SCORE})
    truth, score = preview(source, Reading()).reasons
    assert (truth.columns, score.columns, truth.contra + score.contra) == (("label",), ("prob",), ())
    assert "the model beats chance on it" in map(str, truth.pro)
    _, chosen = preview(source, Reading(scores=("usage",))).reasons
    assert "it is no better than chance on the truth" in map(str, chosen.contra)
