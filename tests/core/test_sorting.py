"""The quick ways give what the plain ones do."""

import numpy as np
import pytest

from evaldesk.core import sorting
from evaldesk.core.data.confusion import Cells
from evaldesk.core.data.predictions import Score, ScoreKind
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.metrics.scores import chunks, logistic_fits, losses
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds import held_out
from evaldesk.core.thresholds.picks import Rule
from evaldesk.core.thresholds.placing import Settings
from evaldesk.core.thresholds.ranked import FARTHEST
from evaldesk.core.thresholds.sweep import Sweep

RULES = ["f1", "fbeta", "mcc", "youden", "cost", "recall>=0.7", "precision>=0.5", "specificity>=0.6", "recall>=0"]


@pytest.fixture(autouse=True)
def _as_if_there_were_millions(monkeypatch):
    monkeypatch.setattr(sorting, "_WORTH_SPLITTING", 8)
    monkeypatch.setattr(sorting, "_SEARCHED_TOGETHER", 7)


def awkward(size, dtype, seed=0):
    random = np.random.default_rng(seed)
    close = 1 + np.arange(40) * np.finfo(dtype).eps
    pool = np.concatenate([random.normal(size=size), close, -close, [0.0, -0.0, np.inf, -np.inf, np.nan] * 8])
    return random.choice(pool, size).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [0, 1, 2, 64, 5000])
def test_sorts_and_searches(size, dtype):
    values = awkward(size, dtype)
    np.testing.assert_array_equal(sorting.stable_order(values), np.argsort(values, kind="stable"))
    expected = np.sort(values)
    sorting.sort_in_place(values)
    np.testing.assert_array_equal(values, expected)
    values, limits = (np.sort(each[~np.isnan(each)]) for each in (values, awkward(300, dtype)))
    places = [values.searchsorted(limits, side) for side in ("left", "right")]
    np.testing.assert_array_equal(sorting.places_among(values, limits), places)


@pytest.mark.parametrize("counts", [None, np.ones(4, dtype=np.int64)])
def test_ranking_leaves_the_scores_alone(counts):
    scores = np.array([FARTHEST, np.nan, -FARTHEST, 0.5])
    sweep = Sweep.of(Score("", scores, ScoreKind.OTHER), np.ones(4, dtype=bool), Sampling(counts))
    assert sweep.positives.values.tolist() == [-np.inf, 0.5, np.inf]
    assert scores[0] == FARTHEST


@pytest.mark.parametrize("seed", range(30))
def test_cross_validation_at_the_corners_is_that_on_the_whole_curve(seed, monkeypatch):
    random = np.random.default_rng(seed)
    size = int(random.integers(6, 90))
    truth = random.random(size) < 0.4
    scores = (random.normal(size=size) + truth * random.choice([-3, 0, 1])).round(seed % 3)
    scores[: seed % 5 // 3] = random.choice([np.inf, -np.inf])
    sweep = Sweep.of(Score("", scores, ScoreKind.OTHER), truth, lower_is_positive=bool(seed % 2))
    terms = Terms(costs=Cells(*random.integers(-1, 4, 4).tolist()), prevalence=None if seed % 4 else 0.02)

    def each_rule():
        return [held_out.held_out(sweep, Settings(Rule.parse(rule)), terms) for rule in RULES]

    quick = each_rule()
    monkeypatch.setattr(Sweep, "corners", Sweep.curve)
    assert quick == each_rule()


@pytest.mark.parametrize("measure", [losses.log_loss, logistic_fits.calibration_slope])
@pytest.mark.parametrize("terms", [Terms(), Terms(prevalence=0.1)])
def test_chunks_add_up_to_the_whole(measure, terms, monkeypatch):
    random = np.random.default_rng(0)
    scores = random.random(900)
    sweep = Sweep.of(
        Score("", scores, ScoreKind.PROBABILITY), random.random(900) < scores, Sampling(random.integers(1, 4, 900))
    )
    whole = measure(sweep, terms)
    monkeypatch.setattr(chunks, "_CHUNK", 50)
    parts = measure(sweep, terms)
    assert (parts.value, parts.low, parts.high) == pytest.approx((whole.value, whole.low, whole.high), rel=1e-11)


@pytest.mark.parametrize("size", [0, 7, 8, 9, 100])
def test_rows_are_selected_and_looked_up_in_their_order(size):
    random = np.random.default_rng(size)
    values, keep = random.random(size).astype(np.float32), random.random(size) < 0.6
    assert sorting.selected(values, keep).tobytes() == values[keep].tobytes()
    table, places = np.array([5, -1, 7], np.int16), random.integers(3, size=size, dtype=np.int16)
    assert sorting.looked_up(table, places).tobytes() == table[places].tobytes()
