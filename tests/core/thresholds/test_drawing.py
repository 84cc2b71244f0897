import numpy as np
import pytest
from pytest import approx
from scipy.special import expit

from evaldesk.core.data.predictions import ScoreKind
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.measure import of_scores
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.binning import bins_for, logit, usual_range
from evaldesk.core.thresholds.thinning import thin
from tests.core.samples import LARGEST, samples, sweep_of


def other(scores):
    return sweep_of(scores, np.arange(len(scores)) % 2, kind=ScoreKind.OTHER)


@pytest.mark.parametrize("count", [None, 7])
def test_bars_hold_every_row_and_split_as_a_threshold_on_their_edge_would(count):
    for sample in samples(200):
        sweep = sample.sweep
        bins = bins_for(sweep, count, False, None)
        assert np.isfinite(bins.edges).all()
        assert (np.diff(bins.edges) > 0).all()
        assert (bins.positives.sum(), bins.negatives.sum()) == (sweep.positives.total, sweep.negatives.total)
        for index, edge in enumerate(bins.edges[1:-1].tolist(), 1):
            flagged = slice(index) if sample.lower else slice(index, None)
            assert (bins.positives[flagged].sum(), bins.negatives[flagged].sum()) == sample.cells(edge)[::2]


@pytest.mark.parametrize("on_logit", [False, True])
def test_rounding_puts_no_row_beyond_the_edges(on_logit):
    for seed in range(100):
        scores = np.random.default_rng(seed).uniform(-5, 5, 300)
        sweep = other(expit(scores) if on_logit else scores)
        assert bins_for(sweep, 30, on_logit, None).beyond == (0, 0)
        assert bins_for(sweep, 30, on_logit, sweep.extent).beyond == (0, 0)


def test_zoomed_bars_equal_numpys_histogram():
    scores = np.random.default_rng(0).random(500).round(2)
    bins = bins_for(other(scores), 8, False, (0.25, 0.75))
    assert bins.positives.tolist() == np.histogram(scores[1::2], 8, (0.25, 0.75))[0].tolist()
    assert bins.beyond == ((scores < 0.25).sum(), (scores > 0.75).sum())


def test_whole_number_ratings_get_a_bar_each():
    bins = bins_for(other([1.0, 2.0, 2.0, 5.0]), None, False, None)
    assert bins.ratings
    assert bins.edges.tolist() == [0.5, 1.5, 2.5, 3.5, 4.5, 5.5]
    assert (bins.positives + bins.negatives).tolist() == [1, 2, 0, 0, 1]
    assert not bins_for(other([1.0, 2.5, 5.0]), None, False, None).ratings


@pytest.mark.parametrize("outlier", [1e6, 1e300, LARGEST, np.inf])
def test_a_far_outlier_goes_into_the_end_bar(outlier):
    sweep = other([*np.linspace(2.1, 9.1, 50), outlier])
    assert usual_range(sweep) == (2.1, 9.1)
    assert bins_for(sweep, None, False, None).beyond == (0, 1)


def test_the_logit_axis_has_even_bars_and_keeps_sure_scores():
    bins = bins_for(other([0.0, 1e-6, 0.5, 0.999, 1.0]), 10, True, None)
    assert np.ptp(np.diff(logit(bins.edges))) < 1e-9
    assert (bins.positives + bins.negatives)[[0, -1]].tolist() == [2, 2]


@pytest.mark.parametrize("falling", [False, True])
@pytest.mark.parametrize("window", [(0.0, 1.0), (0.41, 0.4137), (-3.0, 0.2), (0.50001, 0.50002)])
def test_a_thinned_curve_covers_the_same_pixels(window, falling):
    generator = np.random.default_rng(0)
    x, y = np.sort(generator.random(20_000).round(4)), generator.normal(size=20_000).cumsum()
    y[generator.integers(0, 20_000, 50)] = np.nan
    x = x[::-1] if falling else x
    kept = thin(x, y, window, 64)
    assert len(kept) <= 4 * 64 + 2
    assert (np.diff(kept) > 0).all()

    def spans(points):
        """The lowest and highest y that the line through these points reaches in each column."""
        xs, ys = x[points[:: -1 if falling else 1]], y[points[:: -1 if falling else 1]]
        edges = np.linspace(*window, 65)
        crossings = np.interp(edges + np.append(np.full(64, -1e-13), 1e-13), xs, ys)
        columns = [[*ys[(xs >= edges[i]) & (xs < edges[i + 1])], *crossings[i : i + 2]] for i in range(64)]
        return np.array([(min(column), max(column)) for column in columns])

    assert spans(kept) == approx(spans(np.flatnonzero(~np.isnan(y))))


def test_a_curve_with_nothing_to_draw_thins_to_nothing():
    assert not len(thin(np.arange(9.0), np.full(9, np.nan), (0, 9), 4))


def test_simulated_scores_have_the_asked_prevalence_and_separation():
    data = Simulation(("dog", "cat"), cases=20_000, prevalence=0.3, separation=2**0.5).predictions()
    sweep = sweep_of(data.score.values, data.truth == data.classes.index("dog"))
    assert sweep.positives.total == 6000
    assert of_scores(sweep, "roc_auc", Terms()).value == approx(0.8413, abs=0.01)  # Φ(separation / √2)
