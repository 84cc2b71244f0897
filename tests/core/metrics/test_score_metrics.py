import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics as sk
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from evaldesk.core.data.predictions import ScoreKind
from evaldesk.core.metrics.calibration import calibration_curve
from evaldesk.core.metrics.measure import of_scores
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.thresholds import ranked
from tests.core.samples import class_weights, naive_delong, samples, sweep_of

KEYS = [key for key, metric in TWO_CLASS_METRICS.items() if metric.measure]
FITS = ("calibration_slope", "calibration_intercept")
Z = stats.norm.ppf(0.975)


@pytest.fixture(params=[2, 2**15], ids=["in runs", "at once"])
def run_length(request, monkeypatch):
    monkeypatch.setattr(ranked, "_RUN", request.param)


def test_auc_and_its_interval_equal_a_naive_delong(run_length):
    for sample in samples(300, fewest=2):
        rows, found = sample.repeated, of_scores(sample.sweep, "roc_auc", Terms())
        (area,), variance = naive_delong(rows.truth, rows.ranks)
        assert (found.value, found.se) == approx((area, np.sqrt(variance)))
        assert found.low < found.high
        if variance > 1e-20:
            half = Z * np.sqrt(variance) / (area * (1 - area))
            assert (found.low, found.high) == approx(expit(logit(area) + np.array([-half, half])))


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_scikit_learn_agrees_and_restating_equals_weighting_the_rows(prevalence, run_length):
    for key, oracle, probabilities in [
        ("roc_auc", sk.roc_auc_score, False),
        ("average_precision", sk.average_precision_score, False),
        ("brier", sk.brier_score_loss, True),
        ("log_loss", sk.log_loss, True),
    ]:
        for sample in samples(40, probabilities, fewest=1):
            rows = sample.repeated
            scores = rows.scores.astype(float) if probabilities else rows.ranks
            expected = oracle(rows.truth, scores, sample_weight=class_weights(rows.truth, prevalence))
            assert of_scores(sample.sweep, key, Terms(prevalence=prevalence)).value == approx(expected)


@pytest.mark.parametrize("terms", [Terms(), Terms(prevalence=0.05, level=0.9)])
@pytest.mark.parametrize("key", KEYS)
def test_a_count_column_equals_repeated_rows(key, terms):
    for sample in samples(80, probabilities=True):
        found, expected = (of_scores(data.sweep, key, terms) for data in (sample, sample.repeated))
        assert found.undefined == expected.undefined
        assert (found.value, found.low, found.high) == approx((expected.value, expected.low, expected.high), abs=1e-4)
        assert found.low is None or found.low <= found.value <= found.high


@pytest.mark.parametrize("key", KEYS)
def test_huge_counts_change_only_the_interval(key):
    scores, truth, counts = [0.1, 0.4, 0.6, 0.8, 0.3], [0, 1, 0, 1, 0], np.array([9, 2, 3, 7, 4])
    small, huge = (of_scores(sweep_of(scores, truth, counts * times), key, Terms()) for times in (1, 10**14))
    assert (huge.low, huge.value, huge.high) == approx([small.value] * 3, abs=1e-6)


def test_the_brier_interval_is_that_of_a_mean_on_the_log_scale():
    for sample in samples(20, probabilities=True, fewest=8):
        losses = (sample.repeated.scores.astype(float) - sample.repeated.truth) ** 2
        expected = losses.mean() * np.exp(np.array([-Z, Z]) * stats.sem(losses) / losses.mean())
        found = of_scores(sample.sweep, "brier", Terms())
        assert (found.low, found.high) == approx(expected)


def test_a_restated_brier_score_allows_for_half_an_unseen_row_as_bad_as_the_worst():
    scores, truth = np.array([0.9, 0.6, 0.7, 0.1, 0.2, 0.1, 0.8]), np.array([1, 1, 1, 0, 0, 0, 0])
    parts = [0.01 / 3 * (1 - scores[:3]) ** 2, 0.99 / 4 * scores[3:] ** 2]
    value, variance, worst = sum(map(np.sum, parts)), sum(len(part) * part.var() for part in parts), parts[1][-1]
    raised = value + worst / 2
    found = of_scores(sweep_of(scores, truth), "brier", Terms(prevalence=0.01, level=0.5))
    z = stats.norm.ppf(0.75)
    assert found.low == approx(value * np.exp(-z * np.sqrt(variance) / value))
    assert found.high == approx(raised * np.exp(z * np.sqrt(variance + worst**2 / 2) / raised))


def test_restated_average_precision_is_as_uncertain_as_the_negatives_are_few():
    def low(negatives):
        sweep = sweep_of([0.9, 0.1], [1, 0], [1000, negatives])
        return of_scores(sweep, "average_precision", Terms(prevalence=0.01)).low

    # None of 50 negatives is flagged, but 7% of all could be, and then most flagged rows would be negatives.
    assert low(50) == approx(0.01 / (0.01 + 0.99 * 0.0713), abs=0.001)
    assert low(10**6) > 0.99


@pytest.mark.parametrize(
    ("keys", "sweep", "reason"),
    [
        (KEYS, sweep_of([np.nan], [1]), "no rows"),
        (["roc_auc", "average_precision", *FITS], sweep_of([0.2, 0.6], [0, 0]), "actually positive"),
        (["brier", "log_loss", *FITS], sweep_of([0.2, 0.6], [0, 1], lower=True), "probability"),
        (["brier", "log_loss", *FITS], sweep_of([0.2, 0.6], [0, 1], kind=ScoreKind.LOGIT), "probability"),
        (["log_loss", *FITS], sweep_of([0.0, 0.5, 0.6], [1, 0, 1]), "exactly 0 or 1"),
        (["log_loss", *FITS], sweep_of([1.0, 0.5, 0.6], [0, 0, 1]), "exactly 0 or 1"),
        (["calibration_slope"], sweep_of([0.2, 0.5, 0.5, 0.6], [0, 0, 1, 1]), "overlap"),
        (["calibration_slope"], sweep_of([0.3, 0.3, 0.3], [0, 1, 1]), "same score"),
    ],
)
def test_undefined_says_why(keys, sweep, reason):
    for key in keys:
        assert reason in str(of_scores(sweep, key, Terms()).undefined)


def test_one_positive_gives_an_auc_without_an_interval():
    found = of_scores(sweep_of([0.1, 0.5, 0.9], [0, 1, 0]), "roc_auc", Terms())
    assert (found.value, found.low) == (0.5, None)


@pytest.mark.parametrize("prevalence", [None, 0.05])
@pytest.mark.parametrize("size", [60, 70_000])
def test_calibration_fits_and_their_intervals_equal_statsmodels(size, prevalence):
    generator = np.random.default_rng(2)
    x = generator.normal(0, 2, size)
    truth = generator.random(size) < expit(0.6 * x - 0.5)
    shared = {"family": Binomial(), "var_weights": class_weights(truth, prevalence)}
    models = GLM(truth * 1.0, np.c_[np.ones(size), x], **shared), GLM(truth * 1.0, np.ones(size), offset=x, **shared)
    for key, model in zip(FITS, models, strict=True):
        fit = model.fit(tol=1e-10, cov_type="HC0" if prevalence else "nonrobust")
        found = of_scores(sweep_of(expit(x), truth), key, Terms(prevalence=prevalence))
        assert found.value == approx(fit.params[-1], abs=1e-7)
        assert (found.low, found.high) == approx(fit.conf_int()[-1], abs=1e-4)


def hard_data(name):
    generator = np.random.default_rng(3)
    x = np.sort(generator.normal(0, 1, 400))
    truth = generator.random(400) < expit(2 * x)
    if name == "nearly separated":
        truth = x > 0
        truth[[np.argmax(truth) - 1, np.argmax(truth)]] = True, False
    logits = {
        "overconfident": np.clip(25 * x, -600, 35),
        "reversed": -8 * x,
        "all tiny": 20 * x - 500,
        "all near one": x + 25,
        "narrow": 2 + 1e-9 * x,
        "one wild mistake": np.append(x[:-1], -740),
    }
    return np.exp(-np.logaddexp(0, -logits.get(name, x))), truth


@pytest.mark.parametrize(
    "name", ["overconfident", "reversed", "all tiny", "all near one", "narrow", "one wild mistake", "nearly separated"]
)
def test_fits_on_hard_data_equal_nested_bisection(name):
    scores, truth = hard_data(name)
    x = np.log(scores / (1 - scores))
    centred = x - x.mean()

    def intercept(offset):
        return brentq(lambda shift: (truth - expit(offset + shift)).sum(), -offset.max() - 50, 50 - offset.min())

    def gradient(slope):
        return (truth - expit(slope * centred + intercept(slope * centred))) @ centred

    for key, expected in zip(FITS, (brentq(gradient, -1e4 / x.std(), 1e4 / x.std()), intercept(x)), strict=True):
        found = of_scores(sweep_of(scores, truth), key, Terms())
        assert found.value == approx(expected, rel=1e-5)
        assert -np.inf < found.low < found.value < found.high < np.inf


def test_an_intercept_between_far_apart_classes_is_found():
    found = of_scores(sweep_of(expit([-600.0, 30.0]), [1, 0]), "calibration_intercept", Terms())
    assert found.value is None or found.low < 285 < found.high


def test_sure_right_answers_leave_the_fits_alone():
    scores, truth = hard_data("reversed")
    for key in FITS:
        plain = of_scores(sweep_of(1 - scores, truth), key, Terms())
        padded = of_scores(sweep_of([*(1 - scores), 0, 1], [*truth, 0, 1]), key, Terms())
        assert (padded.value, padded.low) == approx((plain.value, plain.low))


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_the_calibration_curve_averages_runs_of_rows_and_never_splits_a_tie(prevalence):
    for sample in samples(60, probabilities=True, fewest=1):
        curve, rows = calibration_curve(sample.sweep, Terms(prevalence=prevalence)), sample.repeated
        weights = class_weights(rows.truth, prevalence)
        *runs, rest = np.split(np.argsort(rows.scores), np.cumsum(curve.rows))
        assert not len(rest)
        assert sum(len(set(rows.scores[run])) for run in runs) == len(set(rows.scores))
        assert curve.observed == approx([np.average(rows.truth[run], weights=weights[run]) for run in runs])
        assert curve.predicted == approx([np.average(rows.scores[run], weights=weights[run]) for run in runs])
        assert ((curve.low <= curve.observed) & (curve.observed <= curve.high)).all()


def test_a_pile_of_ties_does_not_swallow_the_rest_of_the_calibration_curve():
    curve = calibration_curve(sweep_of([0.0, 0.8, 0.9], [0, 0, 1], [950, 10, 40]), Terms())
    assert curve.rows.tolist() == [950, 50]


def test_a_calibration_curve_that_cannot_be_had_is_empty():
    assert not len(calibration_curve(sweep_of([np.nan], [1]), Terms()).rows)
    assert not len(calibration_curve(sweep_of([0.2, 0.4], [1, 1]), Terms(prevalence=0.1)).rows)
