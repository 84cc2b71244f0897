import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from evaldesk.core.data.confusion import Cells
from evaldesk.core.inference.intervals import exact_lower_bound, on_logit_scale, wilson
from evaldesk.core.metrics.measure import of_cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.metrics.two_class import TWO_CLASS_METRICS
from evaldesk.core.metrics.values import Basis
from tests.core.samples import class_weights

COSTS = Cells(-2, 20, 1, 0)


def exact(key, cells):
    """From the textbook definitions, in fractions. None where one divides by zero."""
    tp, fn, fp, tn = map(Fraction, cells)
    n = tp + fn + fp + tn

    def chance():
        return ((tp + fn) * (tp + fp) + (tn + fp) * (tn + fn)) / n**2

    def squared_mcc():
        return (tp * tn - fp * fn) ** 2 / ((tp + fn) * (tp + fp) * (tn + fp) * (tn + fn))

    formulas = {
        "precision": lambda: tp / (tp + fp),
        "recall": lambda: tp / (tp + fn),
        "specificity": lambda: tn / (tn + fp),
        "npv": lambda: tn / (tn + fn),
        "accuracy": lambda: (tp + tn) / n,
        "prevalence": lambda: (tp + fn) / n,
        "flagged": lambda: (tp + fp) / n,
        "f1": lambda: 2 * tp / (2 * tp + fp + fn),
        "fbeta": lambda: 5 * tp / (5 * tp + 4 * fn + fp),
        "mcc": lambda: math.copysign(math.sqrt(squared_mcc()), tp * tn - fp * fn),
        "chi_square": lambda: n * squared_mcc(),
        "kappa": lambda: ((tp + tn) / n - chance()) / (1 - chance()),
        "balanced_accuracy": lambda: (tp / (tp + fn) + tn / (tn + fp)) / 2,
        "youden": lambda: tp / (tp + fn) + tn / (tn + fp) - 1,
        "lr_positive": lambda: tp / (tp + fn) / (1 - tn / (tn + fp)),
        "lr_negative": lambda: (1 - tp / (tp + fn)) / (tn / (tn + fp)),
        "odds_ratio": lambda: (tp / fn) * (tn / fp),
        "cost": lambda: (-2 * tp + 20 * fn + fp) * n / n,
        "net_benefit": lambda: tp / n - fp / n * Fraction(1, 4),
    }
    try:
        return float(formulas[key]())
    except ZeroDivisionError:
        return None


@pytest.mark.parametrize("key", [key for key, metric in TWO_CLASS_METRICS.items() if metric.formula])
def test_values_and_undefined_cases_equal_exact_fractions(key):
    for cells in itertools.starmap(Cells, itertools.product([0, 3, 70_001, 10**15], repeat=4)):
        found, expected = of_cells(key, cells, Terms(costs=COSTS), 0.2, draws=200), exact(key, cells)
        assert (found.undefined is not None) == (found.value is None) == (expected is None), cells
        if expected is not None:
            assert found.value == approx(expected, rel=1e-9, abs=1e-14), cells
            lowest, highest = TWO_CLASS_METRICS[key].range
            assert lowest <= found.low <= found.value <= found.high <= highest, cells
            assert math.isfinite(found.high - found.low), cells


@pytest.mark.parametrize("prevalence", [None, 0.01, 0.8])
def test_scikit_learn_agrees_and_restating_equals_weighting_the_rows(prevalence):
    oracles = {
        "precision": sk.precision_score,
        "recall": sk.recall_score,
        "f1": sk.f1_score,
        "fbeta": lambda *labels, **weights: sk.fbeta_score(*labels, beta=0.5, **weights),
        "mcc": sk.matthews_corrcoef,
        "accuracy": sk.accuracy_score,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "kappa": sk.cohen_kappa_score,
        "npv": lambda *labels, **weights: sk.precision_score(*labels, pos_label=False, **weights),
    }
    for counts in np.random.default_rng(0).integers(1, 40, (5, 4)).tolist():
        truth, said = (np.repeat(np.array(column, dtype=bool), counts) for column in ([1, 1, 0, 0], [1, 0, 1, 0]))
        for key, oracle in oracles.items():
            found = of_cells(key, Cells(*counts), Terms(beta=0.5, prevalence=prevalence))
            assert found.value == approx(oracle(truth, said, sample_weight=class_weights(truth, prevalence)))
            assert (found.basis is Basis.RESTATED) == bool(prevalence and key not in ("recall", "balanced_accuracy"))


def test_chi_square_is_pearsons_and_is_never_restated():
    expected = stats.chi2_contingency([[12, 5], [7, 30]], correction=False).statistic
    assert of_cells("chi_square", Cells(12, 5, 7, 30), Terms(prevalence=0.01)).value == approx(expected)


def test_a_cost_is_for_the_population():
    cells = Cells(8, 2, 10, 80)
    assert of_cells("cost", cells, Terms(costs=COSTS, population=1000)).value == approx(340)
    assert of_cells("cost", cells, Terms(costs=COSTS, prevalence=0.55, population=200)).value == approx(274)


def test_restating_needs_both_classes():
    assert "both classes" in str(of_cells("precision", Cells(3, 1, 0, 0), Terms(prevalence=0.1)).undefined)
    assert of_cells("recall", Cells(3, 1, 0, 0), Terms(prevalence=0.1)).value == 0.75
    assert Terms(negatives_kept=0.02).for_classes(10, 20).prevalence == approx(10 / 1010)


@pytest.mark.parametrize("threshold", [None, -0.1, 1.0])
def test_net_benefit_needs_a_threshold_that_has_odds(threshold):
    assert of_cells("net_benefit", Cells(1, 2, 3, 4), Terms(), threshold).value is None


@pytest.mark.parametrize("level", [0.5, 0.95, 0.999])
def test_intervals_of_a_proportion_equal_statsmodels(level):
    for hits, trials in [(0, 1), (1, 1), (0, 9), (8, 8), (17, 60), (3, 10**9)]:
        assert wilson(hits, trials, level) == approx(proportion_confint(hits, trials, 1 - level, "wilson"))
        expected = stats.binomtest(hits, trials, alternative="greater").proportion_ci(level).low
        assert exact_lower_bound(hits, trials, level) == approx(expected, abs=1e-11)
    assert np.isnan(wilson(0, 0, level)).all()


def test_a_tiny_value_keeps_its_interval_on_the_logit_scale():
    assert np.array(on_logit_scale(1e-17, 1e-17, 0.95)) / 1e-17 == approx(np.exp([-1.959964, 1.959964]))


def test_drawn_intervals_equal_the_known_posteriors():
    # Under Dirichlet(counts + ½), TP/(TP+FN+FP) is a beta variable, and F1 rises with it.
    share = stats.beta(30.5, 10.5 + 15.5).ppf([0.05, 0.95])
    found = of_cells("f1", Cells(30, 10, 15, 200), Terms(level=0.9))
    assert (found.low, found.high) == approx(2 * share / (1 + share), abs=0.006)

    recall, alarms = (stats.beta(*shape).rvs(50_000, random_state=1) for shape in ((30.5, 10.5), (15.5, 200.5)))
    found = of_cells("precision", Cells(30, 10, 15, 200), Terms(prevalence=0.01))
    assert (found.low, found.high) == approx(np.quantile(recall / (recall + 99 * alarms), [0.025, 0.975]), rel=0.03)
