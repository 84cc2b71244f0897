"""Sums over runs of nearly equal scores, against those over every row."""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit
from sklearn import metrics as sk

import evaldesk
from evaldesk.core.metrics.scores import condensing
from tests.core.samples import sweep_of

ROWS = 200_000
KEYS = ("brier", "log_loss", "calibration_slope", "calibration_intercept")
# The logits of the scores, and the true slope.
KINDS = {
    "crowded": (lambda random: random.normal(-2, 0.05, ROWS), 1),
    "near 0": (lambda random: random.normal(-30, 0.05, ROWS), 1),
    "near 1": (lambda random: random.normal(np.where(np.arange(ROWS) < 9000, 15, 5), 0.05), 0.1),
    "skewed runs": (lambda random: np.arange(ROWS) // 997 * 1.9e-4 - 3, 9),
    "steep": (lambda random: random.normal(0, 1e-3, ROWS), 2000),
    "with sure scores": (lambda random: np.where(random.random(ROWS) < 0.2, -np.inf, random.normal(0, 0.05, ROWS)), 1),
}


@pytest.fixture(autouse=True)
def _in_small_chunks(monkeypatch):
    monkeypatch.setattr(condensing, "_CHUNK", 2 * condensing._RUN)


def simulated(kind, dtype):
    random = np.random.default_rng(0)
    logits_of, slope = KINDS[kind]
    logits = logits_of(random)
    return random.random(ROWS) < expit(slope * (logits - np.median(logits))), expit(logits).astype(dtype)


def numbers(truth, scores):
    found = evaldesk.evaluate(truth=truth, score=scores).metrics
    return {(key, part): getattr(found[key], part) for key in KEYS for part in ("value", "low", "high")}


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("kind", KINDS)
def test_condensing_changes_no_number_before_its_eleventh_digit(monkeypatch, kind, dtype):
    truth, scores = simulated(kind, dtype)
    of_every_row = numbers(truth, scores)
    monkeypatch.setattr(condensing, "_FEWEST", 1)
    assert len(condensing.condensed(sweep_of(scores, truth).negatives).values) < ROWS / 4
    found = numbers(truth, scores)
    assert found == approx(of_every_row, rel=1e-11, abs=1e-12)
    assert found["brier", "value"] == approx(sk.brier_score_loss(truth, scores.astype(float)), rel=1e-11)


def test_scores_that_lie_apart_are_all_kept(monkeypatch):
    monkeypatch.setattr(condensing, "_FEWEST", 1)
    scores = expit(np.linspace(logit(1e-9), logit(0.999), 10_000))
    assert condensing.condensed(sweep_of(scores, np.zeros(10_000)).negatives).values.tolist() == scores.tolist()
