"""What evaldesk notices about how the rows were gathered, and thinned negatives. All data is simulated."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn import metrics

import evaldesk
from evaldesk.present.text.methods import methods
from tests.evaluations import evaluated

ROWS = {"label": [1, 1, 0, 0, 0, 1], "score": [0.9, 0.2, 0.7, 0.1, 0.3, 0.6]}


def warnings_of(source, **options):
    return {each["code"]: each["message"] for each in evaldesk.evaluate(source, **options).to_dict()["warnings"]}


@pytest.mark.parametrize("name", ["sample_weight", "SampleWeight", "weight", "weights", "wt", "ipw", "fnlwgt", "重み"])
def test_a_weight_is_pointed_out_and_never_taken_unasked(name):
    columns = ROWS | {name: [1, 2.5, 20, 20, 20, 1]}
    assert evaldesk.evaluate(columns).to_dict()["matrix"] == [[2, 1], [1, 2]]
    assert name in warnings_of(columns)["weights_unused"]
    assert "weights_unused" not in warnings_of(columns, weight=name)


@pytest.mark.parametrize(
    "others",
    [
        {"birth_weight": [3.1] * 6},
        {"weight_kg": [70] * 6},
        {"weight": [70] * 6, "height": [170] * 6},
        {"weight": ["light", "heavy"] * 3},
        {"weight": [-0.2, 0.4] * 3},
    ],
)
def test_other_weights_are_not(others):
    assert "weights_unused" not in warnings_of(ROWS | others)


def test_a_count_that_is_named_like_a_weight_is_told_apart_from_one():
    assert "intervals are wider" in warnings_of(ROWS | {"weight": [1, 2] * 3}, count="weight")["weights_unused"]
    with pytest.raises(evaldesk.InputError, match=r"row 2.*--weight"):
        evaldesk.evaluate(ROWS | {"weight": [1, 2.5] * 3}, count="weight")


@pytest.mark.parametrize("name", ["patient", "patient_id", "PatientID", "subject no", "id", "image_id", "患者番号"])
def test_a_repeated_id_is_pointed_out(name):
    columns = ROWS | {name: ["7", "007", "7", "8", "8", "9"]}
    assert f"6 rows have only 4 values of “{name}”" in warnings_of(columns)["rows_repeat"]
    assert "rows_repeat" not in warnings_of(columns, cluster=name)
    assert "rows_repeat" not in warnings_of(ROWS | {name: ["1", "2", "3", "4", "", ""]})


@pytest.mark.parametrize("name", ["fold_id", "class_id", "education_num", "site", "index"])
def test_other_repeated_columns_are_not(name):
    assert "rows_repeat" not in warnings_of(ROWS | {name: [11, 12] * 3}, truth="label")


def test_seeds_that_follow_one_another_in_a_large_file_are_noticed(tmp_path):
    ids = np.arange(300_000) % 150_001
    frame = pl.DataFrame({"row_id": ids, "seed": np.arange(300_000) // 150_001, "label": ids % 2, "score": ids / 2e5})
    frame.write_csv(tmp_path / "seeds.csv")
    assert "150,001 values" in warnings_of(tmp_path / "seeds.csv")["rows_repeat"]


def test_a_row_with_no_cluster_is_one_of_its_own():
    columns = ROWS | {"who": ["a", " a", "", None, "NA", "b"]}
    assert evaldesk.evaluate(columns, cluster="who").to_dict()["clusters"] == 5
    assert "3 rows have no “who”" in warnings_of(columns, cluster="who")["cluster_missing"]


def test_a_cluster_does_not_turn_a_feature_into_a_count():
    columns = ROWS | {"patient_id": [1, 1, 2, 2, 3, 3], "n": [5, 6, 7, 8, 9, 4]}
    assert evaldesk.evaluate(columns, cluster="patient_id").to_dict()["matrix"] == [[2, 1], [1, 2]]


def test_weights_that_could_not_be_held_are_told():
    assert "5 weights" in warnings_of(ROWS | {"w": [1e15, *[0.3] * 5]}, weight="w")["weights_rounded"]
    assert "weights_rounded" not in warnings_of(ROWS | {"w": [1e15, *[3] * 5]}, weight="w")


def test_a_weighted_cell_of_few_rows_is_pointed_out():
    given = {"truth": [1, 1, 0, 0], "score": [0.9, 0.1] * 2, "count": [50, 4, 10, 90], "weight": [30] * 4}
    assert "rows: FN (from 4 rows)." in warnings_of(None, **given)["few_rows_in_cell"]


@pytest.fixture
def thinned():
    random = np.random.default_rng(0)
    site = random.choice(["a", "b"], 400)
    truth = random.random(400) < np.where(site == "a", 0.6, 0.15)
    frame = pl.DataFrame({"label": truth * 1, "score": (0.3 * truth + 0.7 * random.random(400)).round(3), "site": site})
    return frame.with_columns(w=pl.Series(np.where(truth, 1, 20)))


def test_thinned_negatives_are_a_weight_in_each_group_too(thinned):
    given = {"truth": "label", "score": "score", "by": "site", "pick": "f1"}
    kept = evaldesk.evaluate(thinned, **given, negatives_kept=0.05).to_dict()
    weighted = evaldesk.evaluate(thinned, **given, weight="w").to_dict()
    flagged = thinned["score"].to_numpy() >= kept["threshold"]
    assert kept["matrix"] == metrics.confusion_matrix(thinned["label"], flagged * 1, labels=[1, 0]).tolist()
    assert kept["threshold"] == weighted["threshold"]
    for one, other in ((kept, weighted), *((kept["groups"][site], weighted["groups"][site]) for site in "ab")):
        for key in ("precision", "prevalence", "mcc", "accuracy", "average_precision", "brier"):
            assert one["metrics"][key]["value"] == approx(other["metrics"][key]["value"])
        for key in ("precision", "prevalence", "f1"):
            ends = [[each["metrics"][key][end] for end in ("low", "high")] for each in (one, other)]
            assert ends[0] == approx(ends[1], rel=0.06)


def test_totals_of_thinned_rows_say_what_they_are_for(thinned):
    given = {"truth": "label", "score": "score", "negatives_kept": 0.05}
    population = int(thinned["w"].sum())
    assert "totals_of_thinned" not in warnings_of(thinned, **given)
    for totals in ({"cost": "fp=1"}, {"pick": "top=10"}):
        assert (
            f"400 cases, as many as were kept, and not for the {population:,}"
            in warnings_of(thinned, **given, **totals)["totals_of_thinned"]
        )
    found = evaldesk.evaluate(thinned, **given, cost="fp=1", population=population).to_dict()
    assert found["metrics"]["cost"]["value"] == approx(20 * found["matrix"][1][0])
    assert "totals_of_thinned" not in [each["code"] for each in found["warnings"]]


def test_the_methods_say_what_was_done_and_no_more(thinned):
    frame = thinned.with_columns(new=pl.col("score") ** 2, who=pl.int_range(400) // 8)
    given = {"truth": "label", "score": ["score", "new"], "by": "site", "pick": "f1"}
    plain, sampled = (methods(evaluated(frame, **given, **more)) for more in ({}, {"weight": "w", "cluster": "who"}))
    for words in ("Cases were taken as independent", "Fisher's exact", "exact McNemar", "DeLong", "Woolf"):
        assert words in plain and words not in sampled
    for words in ("weighted by its “w”", "(50 in all)", "Obuchowski", "not a published method", "Whole clusters"):
        assert words in sampled and words not in plain


def test_a_prevalence_beside_thinned_negatives_is_not_dropped_in_silence():
    assert "--prevalence" in warnings_of(ROWS, negatives_kept=0.1, prevalence=0.01)["option_unused"]


def test_weights_that_are_shares_are_pointed_out():
    assert "only 0.600" in warnings_of(ROWS | {"w": [0.1] * 6}, weight="w")["weights_small"]
    assert "weights_small" not in warnings_of(ROWS | {"w": [0.5, 1.4] * 3}, weight="w")


def test_a_restated_held_out_value_stands_beside_no_fraction_of_rows(thinned):
    text = str(evaldesk.evaluate(thinned, truth="label", score="score", negatives_kept=0.05, pick="top=50"))
    assert "from 400 rows" in text and "of 400\n" not in text
