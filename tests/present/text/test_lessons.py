"""What each lesson claims in words. The figures that it quotes are checked against the window in tests/gui."""

import statistics

import pytest
from scipy import stats

from evaldesk.present.text.lessons import LESSONS
from tests.evaluations import judged


def steps(name):
    each = [judged(step.workspace) for step in LESSONS[name]]
    return [
        {key: evaluation.value(key).value for key in evaluation.keys} | {"threshold": evaluation.threshold}
        for evaluation in each
    ]


def test_cats_and_dogs_trade_precision_for_recall_until_they_are_pulled_apart():
    _, high, low, apart = steps("cats-dogs")
    assert high["precision"] > 0.95 and 0.45 < high["recall"] < 0.6
    assert 0.98 < low["recall"] < 1 and 0.5 < low["precision"] < 0.65
    assert min(apart["precision"], apart["recall"]) > 0.99


def test_one_forecaster_hardly_ever_says_sunny_and_the_other_nearly_always():
    timid, bold, between = steps("weather")
    assert timid["flagged"] < 0.1 and timid["precision"] > 0.95
    assert bold["flagged"] > 0.85 and bold["recall"] > 0.98 and 0 < bold["precision"] - bold["prevalence"] < 0.1
    assert bold["threshold"] < between["threshold"] < timid["threshold"]


def test_weighing_misses_lowers_the_threshold_and_roc_flatters():
    clean, alarmed, f1, fbeta, cost, curves = steps("virus")
    assert (clean["accuracy"], clean["recall"], alarmed["recall"]) == (0.9999, 0, 1)
    assert f1["threshold"] > fbeta["threshold"] > cost["threshold"]
    assert curves["roc_auc"] > 0.99 and curves["average_precision"] < 0.5


def test_the_means_are_as_stated():
    middle, corner, reciprocals, three, trip = (
        (each["precision"], each["recall"], each["f1"]) for each in steps("means")
    )
    assert middle == (0.5, 0.5, 0.5) and statistics.mean(corner[:2]) == 0.5
    assert (1 / reciprocals[0], 1 / reciprocals[1]) == (5, 1.25)
    assert (statistics.mean(three[:2]), statistics.geometric_mean(three[:2])) == pytest.approx((0.5, 0.3))
    assert round(100 * trip[2], 1) == round(statistics.harmonic_mean([5, 60]), 1) == 9.2


def test_swapping_the_classes_moves_f1_and_not_mcc():
    always, nearly, swapped, _ = steps("always-positive")
    assert (always["accuracy"], round(always["f1"], 4), always["mcc"]) == (0.95, 0.9744, None)
    assert [round(each, 3) for each in (nearly["f1"], swapped["f1"], nearly["mcc"], swapped["mcc"])] == [
        0.952,
        0.182,
        0.135,
        0.135,
    ]


def test_the_last_step_ties_mcc_to_chi_square():
    *_, last = steps("always-positive")
    assert last["chi_square"] == pytest.approx(stats.chi2_contingency([[90, 5], [4, 1]], correction=False).statistic)
    assert last["mcc"] == pytest.approx((last["chi_square"] / 100) ** 0.5)
