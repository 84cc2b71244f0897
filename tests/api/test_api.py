import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import special, stats
from sklearn import metrics

import evaldesk
from evaldesk import core


def result(*source, **options):
    found = evaldesk.evaluate(*source, **options).to_dict()
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    return found


def values(found):
    return {key: entry["value"] for key, entry in found["metrics"].items()}


def codes(found):
    return {each["code"] for each in found["warnings"]}


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
def test_columns_of_any_kind_agree_with_scikit_learn(payments, kind):
    truth, flagged = payments.truth.astype(int), payments.old >= 0.5
    found = values(result(truth=kind(truth.tolist()), score=kind(payments.old.tolist())))
    assert [found[key] for key in ("f1", "mcc", "roc_auc", "average_precision", "brier")] == pytest.approx(
        [
            metrics.f1_score(truth, flagged),
            metrics.matthews_corrcoef(truth, flagged),
            metrics.roc_auc_score(truth, payments.old),
            metrics.average_precision_score(truth, payments.old),
            metrics.brier_score_loss(truth, payments.old),
        ]
    )


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_a_frame_gives_what_its_file_gives(payments, read):
    options = {"truth": "label", "score": ["score", "challenger"], "by": "site", "pick": "f1"}
    assert result(read(payments.path), **options) == result(payments.path, **options)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("role", ["score", "class_scores"])
@pytest.mark.parametrize("labels", [[1, 0], [2, 1, 0], ["dog", "cat"], ["c", "a", "b"]])
def test_a_frame_of_scores_goes_with_the_classes_by_name(frame, role, labels):
    logits = 3 * np.eye(len(labels))[[0, *range(len(labels))]] - 1
    for scores in (logits, special.softmax(logits, axis=1)):
        columns = frame({str(label): column for label, column in zip(labels, scores.T, strict=True)})
        found = evaldesk.evaluate(truth=[labels[0], *labels], **{role: columns}).to_dict()
        assert found["metrics"]["accuracy"]["value"] == 1


def test_a_frame_of_scores_with_no_names_goes_by_position_and_one_with_other_names_holds_models():
    by_position = evaldesk.evaluate(truth=[1, 2, 3], score=pd.DataFrame(np.eye(3))).to_dict()
    assert by_position["matrix"] == np.eye(3).tolist()
    models = evaldesk.evaluate(truth=[1, 0], score=pd.DataFrame({"old": [0.4, 0.3], "new": [0.9, 0.2]})).to_dict()
    assert [(each["score"], each["matrix"][0]) for each in models["models"]] == [("old", [0, 1]), ("new", [1, 0])]


ACTUAL, SAID = pd.Series([1] * 3 + [0] * 7, name="actual"), pd.Series([1] + [0] * 9, name="predicted")
SKLEARN = metrics.confusion_matrix(ACTUAL, SAID)


@pytest.mark.parametrize(
    "options",
    [
        {"counts": pd.crosstab(ACTUAL, SAID)},
        {"counts": pd.crosstab(SAID, ACTUAL, margins=True)},
        {"counts": pd.crosstab(ACTUAL.to_numpy(), SAID.to_numpy()), "positive": 1},
        {"counts": pd.DataFrame(SKLEARN), "positive": 1},
        {"counts": pd.DataFrame(SKLEARN, index=["no", "yes"], columns=["no", "yes"])[["yes", "no"]]},
        {"counts": pd.DataFrame(SKLEARN.T, columns=["no", "yes"]), "transposed": True},
        {"counts": pl.DataFrame(SKLEARN, schema=["no", "yes"], orient="row")},
        {"counts": pl.DataFrame({"actual": ["no", "yes"], "no": SKLEARN[:, 0], "yes": SKLEARN[:, 1]})},
        {"counts": pd.DataFrame([[1, 2], [0, 7]])},
        {"counts": SKLEARN, "classes": [0, 1], "positive": 1},
    ],
)
def test_a_frame_of_counts_is_read_by_its_own_labels(options):
    assert evaldesk.evaluate(**options).to_dict()["matrix"] == [[1, 2], [0, 7]]


PETS = {"truth": ["cat", "cat", "dog", "dog"], "score": [0.9, 0.7, 0.6, 0.2], "positive": "cat"}


def test_a_test_set_may_lack_a_class_but_not_bring_one():
    for label, matrix in (("dog", [[0, 0], [1, 1]]), ("cat", [[1, 1], [0, 0]])):
        found = result(**PETS, test_set={"truth": [label] * 3, "score": [0.9, 0.1, None]})
        assert found["test"]["matrix"] == matrix and "rows_skipped" in codes(found)
    with pytest.raises(evaldesk.InputError, match=r"test set .* \(cta\)"):
        result(**PETS, test_set={"truth": ["cat", "dog", "cta"], "score": [0.9, 0.1, 0.8]})


def test_a_files_only_class_is_a_guess_for_the_positive_one_and_the_other_can_be_named():
    dogs = {"truth": ["dog", "dog"], "score": [0.9, 0.1]}
    assert "positive_guessed" in codes(result(**dogs))
    assert result(**dogs, positive="cat")["classes"] == ["cat", "dog"]
    with pytest.raises(evaldesk.InputError, match="no class “cat”"):
        result(truth=["dog", "not dog"], score=[0.9, 0.1], positive="cat")


@pytest.mark.parametrize(("truth", "positive"), [([True, False], 1), ([1, 0], True), ([False, True], 0)])
def test_true_is_one_as_it_is_in_python(truth, positive):
    assert result(truth=truth, score=[0.9, 0.1], positive=positive)["matrix"] == [[1, 0], [0, 1]]


def test_a_count_is_that_many_rows_also_where_they_are_skipped_or_none():
    rows = {"truth": [1, 0, 1, 1, 0, 2], "score": [0.9, 0.3, 0.2, None, 7.0, 0.5]}
    counts = [10, 10, 2, 7, 0, 0]
    grouped = result(**rows, count=counts)
    repeated = result(**{name: np.repeat(np.array(column), counts).tolist() for name, column in rows.items()})
    assert grouped["rows"] == repeated["rows"] == {"used": 22, "skipped": 7}
    assert grouped["metrics"]["brier"] == pytest.approx(repeated["metrics"]["brier"])


@pytest.mark.parametrize("unit", ["s", "us", "ns"])
def test_dates_of_any_unit_are_grouped_as_dates(unit):
    days = pd.Series(pd.date_range("2024-01-30", periods=4, unit=unit))
    for by in (days, days.to_numpy(), days.dt.tz_localize("Asia/Tokyo")):
        assert list(result(**PETS, by=by, period="month")["groups"]) == ["2024-01", "2024-02"]


def test_versions_are_groups_as_they_are_written(tmp_path):
    columns = {"truth": [1, 0] * 3, "score": [0.9, 0.1] * 3, "by": ["3.1", "3.1", "3.10", "3.10", "3.9", "3.9"]}
    pl.DataFrame(columns).write_csv(tmp_path / "versions.csv")
    for found in (result(**columns), result(tmp_path / "versions.csv", by="by")):
        assert set(found["groups"]) == {"3.1", "3.10", "3.9"}


def test_rows_are_not_said_to_be_pooled_once_one_part_is_chosen():
    frame = pd.DataFrame({"label": [1, 0] * 4, "score": [0.9, 0.2] * 4, "split": ["train"] * 4 + ["test"] * 4})
    assert "groups_pooled" in codes(result(frame))
    assert "groups_pooled" not in codes(result(frame, only="split=test"))


def test_a_named_index_neither_shifts_positions_nor_hides_a_column():
    frame = pd.DataFrame({"label": [1, 1, 0, 0], "score": [0.9, 0.8, 0.1, 0.2]}, pd.Index([0, 1, 0, 1], name="label"))
    for roles in ({"truth": 1, "score": 2}, {"truth": "label", "score": "score"}):
        assert result(frame, **roles)["matrix"] == [[2, 0], [0, 2]]
    assert result(frame.to_dict("records"))["matrix"] == [[2, 0], [0, 2]]
    assert result(pd.crosstab(ACTUAL, SAID))["matrix"] == [[1, 2], [0, 7]]


@pytest.mark.parametrize(
    "name", ["source", "join", "test_set", "cost", "pick", "metrics", "notes", "out", "figure", "only", "guarantee"]
)
def test_a_keyword_of_the_wrong_kind_is_bad_input(name):
    for value in (2.5, object(), np.array([[1, 2], [3, 4]]), pd.Series([1, 2])):
        with pytest.raises(evaldesk.InputError):
            result(**({} if name == "source" else {"example": "breast-cancer"}), **{name: value})


def test_the_core_offers_a_metric_of_four_counts():
    recall = core.count_metric("recall", core.Cells(tp=40, fn=10, fp=25, tn=125), core.Terms(level=0.9))
    assert (recall.value, recall.low, recall.high) == pytest.approx(
        (0.8, *stats.binomtest(40, 50).proportion_ci(0.9, "wilson"))
    )
    assert str(core.count_metric("mcc", core.Cells(95, 0, 5, 0)).undefined) == "Nothing was predicted negative."
    for key, cells in (("roc_auc", (1, 2, 3, 4)), ("recall", (1, -2, 3, 4)), ("recall", (1, 2.5, 3, 4))):
        with pytest.raises(evaldesk.InputError):
            core.count_metric(key, core.Cells(*cells))


def test_a_changed_file_is_read_again(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("label,score\n1,0.9\n0,0.1\n")
    first = evaldesk.evaluate(path)
    path.write_text("label,score\n1,0.9\n0,0.1\n0,0.7\n")
    assert (first.to_dict()["matrix"], result(path)["matrix"]) == ([[1, 0], [0, 1]], [[1, 0], [1, 1]])


def test_bad_input_raises_in_the_language_asked_for_and_a_misspelt_option_is_a_type_error():
    with pytest.raises(evaldesk.InputError, match="ません"):
        evaldesk.evaluate("absent.csv", lang="ja")
    with pytest.raises(evaldesk.InputError, match="counts"):
        evaldesk.evaluate()
    with pytest.raises(evaldesk.InputError, match="truth"):
        evaldesk.evaluate(score=[0.1, 0.9])
    with pytest.raises(TypeError, match="treshold"):
        evaldesk.evaluate(counts=[[1, 2], [3, 4]], treshold=0.5)


def test_a_what_if_is_marked_and_has_no_metrics_of_scores(payments):
    found = result(payments.path, score="score", what_if=[[9, 1], [2, 8]])
    assert (found["basis"], found["matrix"], found["observed"]["matrix"]) == (
        ["what_if"],
        [[9, 1], [2, 8]],
        payments.matrix(0.5),
    )
    assert values(found)["recall"] == 0.9 and values(found)["roc_auc"] is None and values(found)["net_benefit"] is None


def test_a_filter_keeps_the_threshold_that_all_rows_chose(payments):
    whole, south = (
        result(payments.path, score="score", pick="f1", **only) for only in ({}, {"only": {"site": "south"}})
    )
    assert south["threshold"] == whole["threshold"] and south["basis"] == ["filtered"]
    assert south["matrix"] == payments.matrix(whole["threshold"], payments.site == "south")


def test_sampled_negatives_are_restated_as_if_all_had_been_kept():
    sampled, whole = (
        values(result(counts=[[90, 10], [5, 95]], negatives_kept=0.02)),
        values(result(counts=[[90, 10], [250, 4750]])),
    )
    assert [sampled[key] for key in ("precision", "f1", "mcc")] == pytest.approx(
        [whole[key] for key in ("precision", "f1", "mcc")]
    )


def test_the_cost_and_a_limit_on_alarms_are_for_the_population(payments):
    found = result(
        payments.path, score="score", prevalence=0.01, population=100_000, pick="top=500", cost={"fn": 20, "fp": 1}
    )
    (tp, fn), (fp, tn) = found["matrix"]
    recall, alarms = tp / (tp + fn), fp / (fp + tn)
    assert 0 < 1000 * recall + 99_000 * alarms <= 500
    assert values(found)["cost"] == pytest.approx(20 * 1000 * (1 - recall) + 99_000 * alarms)


@pytest.mark.parametrize("threshold", [None, 0.45])
def test_models_are_compared_on_the_rows_that_both_scored(payments, threshold):
    new = np.where(np.arange(600) % 7 == 0, np.nan, payments.new - (0.5 if threshold is None else 0))
    first, second = result(truth=payments.truth, score={"old": payments.old, "new": new}, threshold=threshold)["models"]
    was, right = (
        (scores >= model["threshold"]) == payments.truth for scores, model in ((payments.old, first), (new, second))
    )
    fixed, broken = (int((rows & ~np.isnan(new)).sum()) for rows in (right & ~was, was & ~right))
    versus = second["versus_first"]
    assert (versus["fixed"], versus["broken"]) == (fixed, broken)
    assert versus["mcnemar_p"] == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue)


def test_a_table_of_logits_is_judged_together_or_one_class_against_the_rest():
    generator = np.random.default_rng(0)
    truth = generator.integers(4, size=300)
    logits = generator.normal(size=(300, 4)) + 1.5 * np.eye(4)[truth]
    assert values(result(truth=truth, score=logits))["top_2"] == pytest.approx(
        metrics.top_k_accuracy_score(truth, logits)
    )
    one = result(truth=truth, score=logits, positive=2)
    assert one["classes"] == ["2", "not 2"]
    assert values(one)["roc_auc"] == pytest.approx(
        metrics.roc_auc_score(truth == 2, special.softmax(logits, axis=1)[:, 2])
    )


@pytest.mark.parametrize(
    ("options", "warned"),
    [
        ({"counts": [[40, 10], [25, 125]]}, set()),
        ({"counts": [[10, 10], [10, 70]]}, {"no_better_than_constant"}),
        ({"counts": [[10, 10], [10, 70]], "cost": "fn=5,fp=1"}, set()),
        ({"counts": [[9, 0], [1, 90]]}, {"few_cases"}),
        (
            {"counts": [[0, 0], [0, 20]]},
            {"one_class_present", "one_class_predicted", "no_better_than_constant", "few_cases"},
        ),
    ],
)
def test_warnings_are_raised_as_the_interface_says(options, warned):
    assert codes(result(**options)) == warned


def test_a_group_with_no_real_difference_is_seldom_pointed_out():
    generator, pointed_out = np.random.default_rng(3), 0
    for _ in range(40):
        truth = generator.random(800) < 0.3
        groups = result(
            truth=truth, score=special.expit(generator.normal(2 * truth - 1.0)), by=generator.integers(8, size=800)
        )["groups"]
        pointed_out += any(group["worse_in"] for group in groups.values())
    assert pointed_out <= 4


def test_a_frame_of_counts_keeps_classes_that_are_called_as_unnamed_columns_are():
    found = result(counts=pd.DataFrame([[1, 2], [0, 7]], index=["V1", "V2"], columns=["V1", "V2"]), positive="V2")
    assert (found["classes"], found["matrix"]) == (["V2", "V1"], [[7, 0], [2, 1]])


def test_a_frame_of_counts_whose_index_is_named_like_a_class_keeps_its_rows_names():
    frame = pd.DataFrame([[0, 7], [1, 2]], index=pd.Index(["ham", "spam"], name="spam"), columns=["spam", "ham"])
    assert result(counts=frame, positive="spam")["matrix"] == [[1, 2], [0, 7]]
