"""What a reader who has only the report must be told, so as not to misread it."""

import pytest

import evaldesk
from tests.evaluations import TWO_LABELS

RATINGS = {"truth": [0, 0, 0, 0, 1, 1, 0], "score": [0, 0, 0, 0, 4, 7, 2]}


def warnings_of(**options):
    return {each["code"]: each["message"] for each in evaldesk.evaluate(**options).to_dict()["warnings"]}


def first_page(tmp_path, **options):
    evaldesk.evaluate(**options, out=tmp_path / "page.html", no_appendix=True)
    return (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_starting_threshold_that_flags_everyone_is_not_held_against_the_model():
    gravest = next(iter(warnings_of(**RATINGS).values()))
    assert "All 7 rows" in gravest and "only where the threshold starts" in gravest
    assert "takes no model" in warnings_of(**RATINGS, threshold=0)["one_class_predicted"]


def test_one_threshold_for_two_scales_is_warned_of():
    scores = {"probability": [0.9, 0.6, 0.4, 0.1], "margin": [2.5, 0.2, -0.4, -3.0]}
    given = {"truth": [1, 1, 0, 0], "score": scores, "threshold": 0.5}
    assert "“margin” are on another scale" in warnings_of(**given)["threshold_of_other_scale"]
    assert "threshold_of_other_scale" not in warnings_of(**given, model_threshold={"margin": 0})
    assert "threshold_of_other_scale" not in warnings_of(**given | {"threshold": None})


def test_a_days_savings_are_told_apart_from_the_counts_of_all_days(tmp_path):
    page = first_page(tmp_path, counts="40,10;25,125", cost="fn=10,fp=1", per_day=20)
    assert "of all the data, and not of one day" in page
    assert "It saves 37.50 a day over flagging nothing" in page  # (500 − 125) × 20 / 200


def test_the_first_page_of_many_labels_gives_their_thresholds_and_the_rule(tmp_path):
    page = first_page(tmp_path, **TWO_LABELS, pick="recall>=1")
    assert "Each label has its own threshold: 0 0.2, 1 0.7." in page and "picked it for 2 of the 2 labels" in page


@pytest.mark.parametrize(("language", "corner"), [("en", "Test result \\ Reference"), ("ja", "検査結果 \\ 参照基準")])
def test_a_clinical_matrix_has_the_windows_words_and_opens_again(tmp_path, language, corner):
    path = tmp_path / "matrix.csv"
    evaldesk.evaluate(counts="40,10;25,125", clinical=True, lang=language, table={"matrix": path})
    assert corner in path.read_text(encoding="utf-8")
    assert evaldesk.evaluate(path).matrix.tolist() == [[40, 10], [25, 125]]


def test_a_captions_sentences_each_end(tmp_path):
    evaldesk.evaluate(**RATINGS, pick="f1", table={"metrics": tmp_path / "metrics.tex"})
    assert " 4. Values and intervals" in (tmp_path / "metrics.tex").read_text(encoding="utf-8")
