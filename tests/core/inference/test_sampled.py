"""The variances and tests of weighted and clustered rows, against sums taken the slow way."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics
from statsmodels.api import GLM, families
from statsmodels.stats.proportion import proportion_confint

import evaldesk
from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.data.sampling import Sampling, exactly_addable
from evaldesk.core.inference.group_tests import Errors, cluster_variances, plain_p
from evaldesk.core.inference.sampled.at_thresholds import Samples
from evaldesk.core.metrics.scores import ranking
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.sweep import Sweep
from tests.simulations.designs import DESIGNS
from tests.simulations.sampling import simulate


@pytest.fixture(params=range(3))
def rows(request):
    """Tied scores, and patients whose rows are alike."""
    random = np.random.default_rng(request.param)
    who = random.integers(20, size=200)
    truth = random.random(200) < 0.4
    old, new = (
        (1 / (1 + np.exp(0.5 - truth - random.normal(size=20)[who] - 0.5 * random.normal(size=200)))).round(2)
        for _ in range(2)
    )
    weights = exactly_addable(random.lognormal(size=200))
    return pd.DataFrame({"y": truth, "old": old, "new": new, "who": who, "w": weights})


def reported(rows, **options):
    return evaldesk.evaluate(rows, **{"truth": "y", "score": "old", "cluster": "who"} | options).to_dict()


def sweep_of(rows, lower=False):
    sampling = Sampling(None, rows.w.to_numpy(), rows.who.to_numpy())
    return Sweep.of(Score("", rows.old.to_numpy(), ScoreKind.OTHER), rows.y.to_numpy(), sampling, lower)


@pytest.mark.parametrize("lower", [False, True])
def test_running_sums_equal_those_over_the_clusters_at_every_threshold(rows, lower):
    sweep = sweep_of(rows, lower)
    samples = Samples.of(sweep)
    for threshold in (-1, *rows.old.unique(), 2):
        flagged = rows.old <= threshold if lower else rows.old >= threshold
        cells = np.eye(4)[2 * ~rows.y + ~flagged]
        parts = pd.DataFrame(cells * rows.w.to_numpy()[:, None]).groupby(rows.who).sum().to_numpy()
        sample = samples.at(sweep, threshold)
        assert sample.clusters.products == approx(parts.T @ parts, abs=1e-8)
        assert (sample.rows.tolist(), sample.clusters.number) == (cells.sum(axis=0).tolist(), len(parts))
        assert sample.squares == approx(rows.w**2 @ cells)


def by_cluster(rows, values):
    return pd.Series(values, rows.index).groupby(rows.who).sum()


def effective(sizes):
    return sizes.sum() ** 2 / (sizes**2).sum()


def korn_graubard(rows, hit, among):
    share = hit[among].mean()
    residuals = by_cluster(rows, (hit - share) * among)
    effect = (residuals**2).sum() * len(residuals) / (len(residuals) - 1) / (among.sum() * share * (1 - share))
    widening = stats.t.ppf(0.975, effective(by_cluster(rows, among * 1)) - 1) / stats.norm.ppf(0.975)
    trials = among.sum() / max(1, effect) / widening**2
    return proportion_confint(share * trials, trials, method="wilson")


def ends(value):
    return value["low"], value["high"]


def test_a_clustered_proportion_takes_wilsons_interval_for_its_effective_rows(rows):
    found, flagged = reported(rows)["metrics"], rows.old >= 0.5
    assert ends(found["recall"]) == approx(korn_graubard(rows, flagged * 1, rows.y))
    assert ends(found["precision"]) == approx(korn_graubard(rows, rows.y * 1, flagged))


def test_so_do_those_of_many_classes(rows):
    truth, said = rows.y + (rows.index % 3 == 0) * 1, (rows.old * 3).astype(int).clip(0, 2)
    found = evaldesk.evaluate(truth=truth, predicted=said, cluster=rows.who).to_dict()
    right = (truth == said) * 1
    assert ends(found["metrics"]["accuracy"]) == approx(korn_graubard(rows, right, truth >= 0))
    assert ends(found["per_class"]["1"]["recall"]) == approx(korn_graubard(rows, right, truth == 1))
    assert ends(found["per_class"]["2"]["precision"]) == approx(korn_graubard(rows, right, said == 2))


def obuchowski(rows, in_order):
    """From how each positive, a row of `in_order`, ranks against each negative."""
    positives, negatives = rows[rows.y], rows[~rows.y]
    area = in_order.mean()
    first = by_cluster(positives, in_order.mean(axis=1) - area) / len(positives)
    second = by_cluster(negatives, in_order.mean(axis=0) - area) / len(negatives)
    clusters = rows.who.nunique()
    own = sum((each**2).sum() * len(each) / (len(each) - 1) for each in (first, second))
    return np.sqrt(own + 2 * clusters / (clusters - 1) * (first * second).sum())


def test_the_auc_and_its_difference_have_obuchowskis_error(rows):
    old, new = (
        (np.sign(np.subtract.outer(*(rows[name][side].to_numpy() for side in (rows.y, ~rows.y)))) + 1) / 2
        for name in ("old", "new")
    )
    found, plain = (reported(rows, score=["old", "new"], cluster=cluster) for cluster in ("who", None))
    assert found["metrics"]["roc_auc"]["se"] == approx(max(obuchowski(rows, old), plain["metrics"]["roc_auc"]["se"]))
    paired, plain_paired = (each["models"][1]["versus_first"]["roc_auc"] for each in (found, plain))
    error = max(obuchowski(rows, new - old), plain_paired["value"] / plain_paired["z"])
    degrees = min(effective(by_cluster(rows, side * 1)) for side in (rows.y, ~rows.y)) - 1
    assert paired["p"] == approx(2 * stats.t.sf(abs(paired["value"]) / error, degrees))


def test_the_test_of_two_models_decisions_adds_up_each_clusters_gain(rows):
    old, new = (((rows[name] >= 0.5) == rows.y) * 1 for name in ("old", "new"))
    gains = (new - old) * rows.w
    variance = max((by_cluster(rows, gains) ** 2).sum() * 20 / 19, (gains**2).sum())
    wanted = 2 * stats.t.sf(abs(gains.sum()) / np.sqrt(variance), effective(by_cluster(rows, gains.abs())) - 1)
    assert reported(rows, score=["old", "new"], weight="w")["models"][1]["versus_first"]["mcnemar_p"] == approx(wanted)


def test_a_clustered_calibration_slope_has_about_the_sandwich_error(rows):
    rows = pd.concat([rows] * 4, ignore_index=True)
    terms = np.column_stack([np.ones(len(rows)), np.log(rows.old / (1 - rows.old))])
    fit = GLM(rows.y * 1, terms, families.Binomial()).fit(cov_type="cluster", cov_kwds={"groups": rows.who})
    low, high = ends(reported(rows)["metrics"]["calibration_slope"])
    degrees = min(effective(by_cluster(rows, side * 1)) for side in (rows.y, ~rows.y)) - 1
    assert (high - low) / 2 == approx(fit.bse.iloc[1] * stats.t.ppf(0.975, degrees), rel=0.03)


@pytest.mark.parametrize("lower", [False, True])
def test_a_rows_influence_on_average_precision_is_its_derivative(rows, lower):
    sweep = sweep_of(rows, lower)
    scores = np.concatenate([side.values for side in sweep.sides]) * (-1 if lower else 1)
    weights = np.concatenate([side.sampling.weights for side in sweep.sides])
    truth = np.arange(len(scores)) < rows.y.sum()
    value = metrics.average_precision_score(truth, scores, sample_weight=weights)
    found = np.concatenate(ranking._precision_influences(sweep, value, ranking._Steps.of(sweep, Terms())))
    for row in range(0, len(scores), 23):
        moved = metrics.average_precision_score(truth, scores, sample_weight=weights + 1e-6 * (np.arange(200) == row))
        assert found[row] == approx((moved - value) / 1e-6, rel=1e-3, abs=1e-8)


def test_a_groups_variance_allows_for_clusters_that_lie_in_several():
    random = np.random.default_rng(0)
    groups, classes, who = (random.integers(size, size=300) for size in (4, 3, 15))
    wrong, weights = random.random(300) < 0.3, random.lognormal(size=300)
    errors = Errors(*(np.histogram2d(groups, classes, (4, 3), weights=weights * side)[0] for side in (wrong, ~wrong)))
    residuals = weights * (wrong - errors.rates[classes])
    moves = [np.bincount(who, residuals * ((groups == each) - errors.shares[each, classes])) for each in range(4)]
    assert errors.excess == approx(np.sum(moves, axis=1))
    found = cluster_variances(errors, groups, classes, wrong, Sampling(None, weights, who))
    assert found == approx(np.square(moves).sum(axis=1))


@pytest.mark.parametrize("seed", range(20))
def test_the_test_within_classes_is_near_the_exact_one(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, [[30], [200]], (2, 4))
    wrong = random.binomial(sizes, random.uniform(0.02, 0.5, 4) * [[1.7], [1]])
    chances = [1.0]
    for rows, errors, own in zip(sizes.sum(axis=0), wrong.sum(axis=0), sizes[0], strict=True):
        chances = np.convolve(chances, stats.hypergeom.pmf(range(own + 1), rows, errors, own))
    exact = chances[wrong[0].sum() :].sum()
    found = plain_p(Errors(wrong, sizes - wrong))[0]
    assert found == approx(exact, rel=0.25, abs=2e-4) if exact < 0.3 else found > 0.25


def test_the_simulation_holds_roughly_on_a_few_data_sets():
    """As plain rows, this design's intervals hold half of the time, and its tests fire a third of the time."""
    covered, fired = simulate(DESIGNS[6], 25)
    assert min(covered) >= 80 and fired.max() <= 16
