"""The intervals of money. `tests/simulations/money.py` gives their coverage in full."""

import numpy as np
from pytest import approx

import evaldesk
from tests.simulations import money
from tests.simulations.common import Coverage


def missed(columns, **options):
    report = evaldesk.evaluate(columns, truth="label", score="score", cost="fn=amount", **options).to_dict()
    return report["money"]["metrics"]["money_missed"]


def simulated(rows, sigma):
    random = np.random.default_rng(0)
    return {
        "label": random.integers(2, size=rows),
        "score": random.random(rows),
        "amount": random.lognormal(0, sigma, rows),
    }


def test_on_heavy_tails_it_covers_where_the_usual_interval_does_not():
    coverage, name = Coverage(), "400 rows, 80 positive, σ = 2"
    money.simulate(name, 120, coverage)
    assert coverage.rates("saving")[name] > 0.9 > coverage.rates(money.USUAL)[name]


def test_on_many_mild_amounts_it_is_the_usual_interval():
    columns = simulated(40_000, 0.3)
    each = columns["amount"] * (columns["label"] == 1) * (columns["score"] < 0.5)
    half = 1.96 * each.std() * np.sqrt(len(each))
    found = missed(columns)
    assert (found["low"], found["high"]) == approx((each.sum() - half, each.sum() + half), abs=0.1 * half)


def test_rows_that_only_repeat_their_cluster_add_nothing():
    columns = simulated(2000, 0.5)
    repeated = {name: np.repeat(cells, 9) for name, cells in (columns | {"customer": np.arange(2000)}).items()}
    once, clustered = missed(columns), missed(repeated, cluster="customer")
    assert (clustered["high"] - clustered["low"]) / 9 == approx(once["high"] - once["low"], rel=0.15)


def test_with_no_miss_in_the_rows_a_large_one_is_still_feared():
    found = missed({"label": [1, 1, 1, 0], "score": [0.9, 0.8, 0.7, 0.1], "amount": [5, 10, 9000, 1]})
    assert found["value"] == found["low"] == 0 and found["high"] > 9000
