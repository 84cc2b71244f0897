"""The cheapest line and pair of lines, against trying every one of them."""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest
from pytest import approx

import evaldesk
from evaldesk.core.thresholds.cheapest_band import _least_within
from tests.whole_way.policies import Rows, random_rows

PRICES = {
    "money": lambda rows: rows,
    "numbers": lambda rows: replace(rows, prices={"fn": (2, None), "fp": (1, None), "review": (0.5, None)}),
}


def found_by_evaldesk(rows, **options):
    report = evaldesk.evaluate(rows.columns, **rows.options, **options).to_dict()
    return report["threshold"], report["review"]["threshold"], report["review"]["cost"]["value"]


def pairs_in_order(rows):
    """The band that clears most comes first, and of those the narrowest."""
    places = combinations_with_replacement(range(len(rows.thresholds)), 2)
    return [(rows.thresholds[first], rows.thresholds[second]) for first, second in sorted(places, key=_preference)]


def _preference(places):
    first, second = places
    return second, -first


def assert_is_cheapest(rows, pairs, **options):
    """Returns whether others were as cheap."""
    costs = [rows.cost(*pair) for pair in pairs]
    wanted = pairs[costs.index(min(costs))]
    *lines, cost = found_by_evaldesk(rows, **options)
    assert rows.matrix(*lines) == rows.matrix(*wanted), (rows, options)
    assert cost == approx(float(min(costs)), abs=1e-9)
    return costs.count(min(costs)) > 1


@pytest.mark.parametrize("prices", PRICES)
def test_the_cheapest_pair(randoms, prices):
    ties = []
    for random in randoms(15):
        rows = PRICES[prices](random_rows(random, 12, 6))
        ties.append(assert_is_cheapest(rows, pairs_in_order(rows), pick="cost", review="cost"))
    assert any(ties) and not all(ties)


@pytest.mark.parametrize("prices", PRICES)
def test_the_cheapest_pair_within_a_budget(randoms, prices):
    binding = []
    for random in randoms(15):
        rows = PRICES[prices](random_rows(random, 16, 9))
        every = pairs_in_order(rows)
        budget = int(rows.reviews(*every[random.integers(len(every))]))  # often exactly what some band takes
        pairs = [pair for pair in every if rows.reviews(*pair) <= budget]
        assert_is_cheapest(rows, pairs, pick="cost", review="cost", review_budget=budget)
        binding.append(min(rows.cost(*pair) for pair in pairs) > min(rows.cost(*pair) for pair in every))
    assert any(binding)


@pytest.mark.parametrize("fixed", [0, 1], ids=["first line", "second line"])
def test_the_cheapest_line_beside_a_given_one(randoms, fixed):
    for random in randoms(10):
        rows = random_rows(random, 14, 8)
        given = rows.thresholds[random.integers(1, len(rows.thresholds))]
        options = [{"threshold": given, "review": "cost"}, {"pick": "cost", "review": given}][fixed]
        pairs = [pair for pair in pairs_in_order(rows) if pair[fixed] == given]
        if random.random() < 0.5:
            options["review_budget"] = int(rows.reviews(*pairs[random.integers(len(pairs))]))
            pairs = [pair for pair in pairs if rows.reviews(*pair) <= options["review_budget"]]
        assert_is_cheapest(rows, pairs, **options)


def test_the_cheapest_single_line_in_money(randoms):
    ties = []
    for random in randoms(20):
        rows = random_rows(random, 10, 6)
        costs = [rows.cost(each, each) for each in rows.thresholds]
        wanted = rows.thresholds[costs.index(min(costs))]
        report = evaldesk.evaluate(rows.columns, **rows.options, pick="cost").to_dict()
        assert rows.matrix(report["threshold"], report["threshold"]) == rows.matrix(wanted, wanted), rows
        assert report["metrics"]["cost"]["value"] == approx(float(min(costs)), abs=1e-9)
        ties.append(costs.count(min(costs)) > 1)
    assert any(ties)


def test_the_cheapest_pair_among_many_scores(randoms):
    """Too many for the oracle's fractions, and enough for whole runs of them to be ruled out unseen."""
    for random in randoms(5):
        truth, amounts = random.random(600) < 0.3, random.integers(1, 40, 600)
        scores = np.argsort(np.argsort(random.normal(size=600) + 1.5 * truth))
        budget = int(random.choice([5, 60, 600]))
        order = np.argsort(-scores)
        alarms, caught = (np.append(0, np.cumsum(each[order])) for each in (~truth * 20, truth * amounts))
        acted, flagged = np.indices((601, 601))
        costs = alarms[acted] + 2 * (flagged - acted) + caught[-1] - caught[flagged]
        costs[(flagged < acted) | (flagged - acted > budget)] = costs.max()
        wanted = min(np.argwhere(costs == costs.min()).tolist(), key=_preference)
        options = {"cost": {"fn": amounts, "fp": 20, "review": 2}, "pick": "cost", "review": "cost"}
        found = evaldesk.evaluate(truth=truth, score=scores, review_budget=budget, **options).to_dict()["review"]
        assert np.cumsum(np.sum(found["matrix"], axis=0))[:2].tolist() == wanted
        assert found["cost"]["value"] == costs.min()


def test_one_large_miss_moves_the_line_where_many_small_ones_would_not():
    table = [(1, 0.9, 10), (0, 0.6, 10), (0, 0.5, 10), (1, 0.4, 10), (0, 0.3, 10), (1, 0.2, 10_000), (0, 0.1, 10)]
    rows = Rows([dict(zip(("label", "score", "amount"), row, strict=True)) for row in table], {})
    assert (
        evaldesk.evaluate(rows.columns, **rows.options, cost="fn=10,fp=20", pick="cost").to_dict()["threshold"] == 0.9
    )
    in_money = evaldesk.evaluate(rows.columns, **rows.options, cost="fn=amount,fp=20", pick="cost").to_dict()
    assert (in_money["threshold"], in_money["metrics"]["cost"]["value"]) == (0.2, 60)


def test_the_least_of_many_ranges(randoms):
    for random in randoms(20):
        values = random.normal(size=300)
        stops = np.unique(random.integers(1, 301, size=random.integers(1, 80)))
        starts = np.minimum(np.sort(random.integers(300, size=len(stops))), stops - 1)
        wanted = [values[start:stop].min() for start, stop in zip(starts, stops, strict=True)]
        assert _least_within(values, starts, stops).tolist() == wanted
