"""Renamed, merged and left-out classes, and the metrics of many classes' scores, against scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn import metrics as sk

import evaldesk
from evaldesk import InputError
from evaldesk.present.text.departures import departures
from tests.evaluations import evaluated
from tests.whole_way.outputs import (
    TREES,
    WEIGHTED,
    codes_of,
    judged,
    of_answers,
    of_probabilities,
    probabilities,
    saved,
    score_columns,
    truth_of,
    values_of,
    weights_of,
)


def a_run(random, path, weighted, logits=False):
    classes = int(random.integers(4, 7))
    truth = truth_of(random, classes)
    shares, weights = probabilities(random, truth, classes), weights_of(random, len(truth), weighted)
    scores = score_columns(np.log(shares) + 3, "logit_") if logits else score_columns(shares)
    options = {
        "source": saved(path, {"label": TREES[truth], **scores, "w": weights}),
        "weight": "w" if weighted else None,
    }
    return options, truth, shares, weights


@WEIGHTED
@pytest.mark.parametrize("logits", [False, True])
def test_the_metrics_of_probabilities_equal_scikit_learn(randoms, tmp_path, weighted, logits):
    for random in randoms(2):
        options, truth, shares, weights = a_run(random, tmp_path / "run.csv", weighted, logits)
        found = judged(**options)["metrics"]
        wanted = of_probabilities(truth, shares, weights)
        right, top = shares.argmax(axis=1) == truth, shares.max(axis=1)
        amounts = np.ones(len(truth)) if weights is None else weights
        wanted["overconfidence"] = np.average(top - right, weights=weights)
        assert values_of(found, wanted) == approx(wanted)
        assert all(found[key]["low"] < value < found[key]["high"] for key, value in wanted.items())
        bins = [(top > edge / 15) & (top <= (edge + 1) / 15) for edge in range(15)]
        gaps = [abs((amounts * (top - right))[rows].sum()) for rows in bins]
        assert found["calibration_error"]["value"] == approx(sum(gaps) / amounts.sum())


def test_hand_and_tills_auc_counts_ties_half_and_leaves_out_a_class_with_no_rows(randoms):
    for random in randoms(2):
        truth = truth_of(random, 3)
        votes = random.multinomial(8, probabilities(random, truth, 3)) / 8
        found = judged(truth=truth, score=votes)["metrics"]["roc_auc"]
        assert found["value"] == approx(sk.roc_auc_score(truth, votes, multi_class="ovo"))
        wider = judged(truth=truth, score=np.pad(votes, ((0, 0), (0, 1))))["metrics"]["roc_auc"]
        assert (wider["value"], wider["left_out"]) == (approx(found["value"]), ["3"])


def test_losses_say_why_they_are_undefined():
    sure = judged(truth=[0, 1, 2], score=[[0.0, 1.0, 0.0], [0.1, 0.8, 0.1], [0.2, 0.2, 0.6]])["metrics"]
    assert "exactly 0" in sure["log_loss"]["undefined"] and sure["brier"]["value"] == approx((2 + 0.06 + 0.24) / 3)
    apart = judged(truth=[0, 1, 2], score=[[0.9, 0.8, 0.1], [0.5, 0.9, 0.7], [0.2, 0.1, 0.3]])["metrics"]
    assert all("add up to 1" in apart[key]["undefined"] for key in ("log_loss", "brier"))
    far = judged(truth=[0, 1, 2], score=[[-900.0, 0, 0], [0, 9, 0], [0, 0, 9]])["metrics"]["log_loss"]["value"]
    assert far == approx((900 + np.log(2) - 2 * np.log(softmax([9, 0, 0])[0])) / 3)


@WEIGHTED
def test_quadratic_kappa_goes_by_the_order_of_the_numbers(randoms, weighted):
    grades = np.array([-1, 0.5, 2, 10, 11])
    for random in randoms(2):
        truth = truth_of(random, 5)
        said, weights = (
            np.clip(truth + random.integers(-2, 2, len(truth)), 0, 4),
            weights_of(random, len(truth), weighted),
        )
        found = judged(truth=grades[truth], predicted=grades[said], weight=weights)["metrics"]["kappa_quadratic"]
        assert found["value"] == approx(sk.cohen_kappa_score(truth, said, weights="quadratic", sample_weight=weights))
    shuffled = judged(counts="5,1,2;0,7,1;3,1,9", classes="2,3,1")["metrics"]["kappa_quadratic"]
    assert shuffled == approx(judged(counts="9,3,1;2,5,1;1,0,7", classes="1,2,3")["metrics"]["kappa_quadratic"])


def test_quadratic_kappa_is_on_show_for_grades_and_not_for_digits_or_words():
    ten = np.arange(200) % 10
    assert "kappa_quadratic" in evaluated(truth=[1, 2, 3, 3], predicted=[1, 3, 3, 2]).keys_on_show
    assert (
        "kappa_quadratic" in evaluated(truth=ten, predicted=np.minimum(9, ten + (np.arange(200) % 3 == 0))).keys_on_show
    )
    digits = evaluated(example="digits")
    assert "kappa_quadratic" in digits.keys and len(digits.keys_on_show) == 5
    assert "kappa_quadratic" not in evaluated(truth=list("abcc"), predicted=list("accb")).keys


@WEIGHTED
@pytest.mark.parametrize("logits", [False, True])
def test_merged_classes_add_up_their_rows_columns_and_probabilities(randoms, tmp_path, weighted, logits):
    for random in randoms(2):
        options, truth, shares, weights = a_run(random, tmp_path / "run.csv", weighted, logits)
        one, other = random.choice(shares.shape[1], 2, replace=False)
        names = TREES[: shares.shape[1]].astype(object)
        names[[one, other]] = "conifer"
        classes, places = np.unique(names.astype(str), return_inverse=True)
        found = judged(**options, rename={TREES[one]: "conifer", TREES[other]: "conifer"})
        actual, said = places[truth], places[shares.argmax(axis=1)]
        assert found["classes"] == classes.tolist()
        assert np.array(found["matrix"]) == approx(sk.confusion_matrix(actual, said, sample_weight=weights))
        merged = shares @ np.eye(len(classes))[places]
        wanted = of_answers(actual, said, weights) | of_probabilities(actual, merged, weights)
        of_answer = merged[np.arange(len(said)), said]
        wanted["overconfidence"] = np.average(of_answer - (said == actual), weights=weights)
        assert values_of(found["metrics"], wanted) == approx(wanted)


def test_merged_down_to_two_the_line_cuts_the_sum():
    shares = [[0.1, 0.7, 0.2], [0.4, 0.35, 0.25], [0.8, 0.1, 0.1], [0.3, 0.3, 0.4]]
    given = {"truth": ["b", "c", "a", "a"], "score": shares, "classes": "a,b,c", "rename": ["b=ill", "c=ill"]}
    found = judged(**given, positive="ill", threshold=0.9)  # 0.7 + 0.2 is just under 0.9 in floats
    assert (found["classes"], found["matrix"]) == (["ill", "a"], [[1, 1], [0, 2]])
    assert "predicted_differs" not in codes_of(found)
    sure = {"truth": given["truth"], "predicted": list("baac"), "confidence": [0.7, 0.4, 0.8, 0.4]}
    found = judged(**sure, rename=given["rename"], positive="ill")
    assert (found["threshold"], found["matrix"]) == (None, [[1, 1], [1, 1]])


@pytest.mark.parametrize("renames", [{1: "fraud"}, {0: "zero", 1: "one"}, {0: "1", 1: "0"}])
@pytest.mark.parametrize("positive", [None, "new"])
def test_a_new_name_changes_no_number(payments, renames, positive):
    given = {"source": payments.path, "score": "score", "pick": "f1", "test_set": payments.path}
    plain, found = judged(**given), judged(**given, rename=renames, positive=positive and renames[1])
    assert found["positive"] == renames[1]
    assert [found[key] for key in ("matrix", "metrics", "test")] == [
        plain[key] for key in ("matrix", "metrics", "test")
    ]


def test_a_report_says_the_new_name_and_the_methods_the_old(payments, tmp_path):
    result = evaldesk.evaluate(payments.path, score="score", rename="1=fraud", positive=1, out=tmp_path / "report.html")
    assert "Predicted “fraud” when" in str(result)
    assert "“fraud” stands for “1” in the data." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_saved_matrix_and_a_name_with_an_equals_sign_are_renamed_too():
    found = judged(
        counts="5,1,0;2,7,1;0,3,9", classes=["<=50K", "mid", "top"], rename=["<=50K=low=1", "top=mid"], positive="mid"
    )
    assert (found["classes"], found["matrix"]) == (["mid", "low=1"], [[20, 2], [1, 5]])


@pytest.mark.parametrize(
    ("renames", "words"),
    [("d=x", "no class “d”"), (["a=c", "b=c"], "only one class"), ("a= ", "needs a name"), (["a=x", "A=y"], "twice")],
)
def test_a_rename_that_cannot_be_meant_is_refused(renames, words):
    with pytest.raises(InputError, match=words):
        judged(truth=list("abc"), predicted=list("acb"), rename=renames)


def test_a_merged_class_is_left_out_by_its_new_name_and_each_step_is_a_chip_that_undoes_it():
    given = {"truth": list("aabbccdde"), "predicted": list("abbacdcee"), "rename": ["a=x", "b=x", "e=last"]}
    evaluation = evaluated(**given, ignore="x")
    assert evaluation.matrix.counts.tolist() == [[1, 1, 0], [1, 0, 1], [0, 0, 1]]
    chips = departures(evaluation)
    wanted = ["“a”, “b” merged as “x”", "“e” called “last”", "Without the rows of “a”", "Without the rows of “b”"]
    assert [chip.text for chip in chips] == wanted
    assert chips[1].undo(evaluation).renames == (("a", "x"), ("b", "x"))
    assert chips[2].undo(evaluation).reading.ignore == ("b",)


def test_answers_of_a_class_that_was_left_out_still_count_and_are_pointed_out():
    found = judged(truth=list("aabbcc"), predicted=list("acbbcc"), ignore="c")
    assert found["metrics"]["accuracy"]["value"] == 0.75 and "answers_outside_truth" in codes_of(found)


def test_quadratic_kappa_of_words_says_why_there_is_none():
    found = judged(truth=["low", "mid", "top"], predicted=["low", "top", "top"], metrics="kappa_quadratic")
    assert "numbers" in found["metrics"]["kappa_quadratic"]["undefined"]
