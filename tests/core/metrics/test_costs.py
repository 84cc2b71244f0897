import numpy as np
import pytest

import evaldesk
from evaldesk.core.data.confusion import Cells, Crossed
from evaldesk.core.metrics.costs import cost_change, savings
from evaldesk.core.metrics.terms import Terms

COSTS = Cells(tp=-2.0, fn=20.0, fp=1.0, tn=0.0)


def rows(count=20_000):
    generator = np.random.default_rng(3)
    truth, shared = generator.random(count) < 0.2, generator.normal(size=count)
    return truth, *(gap * truth + shared + 0.4 * generator.normal(size=count) for gap in (1.5, 1.8))


def cells(truth, flags):
    return Cells(*(int((side & said).sum()) for side in (truth, ~truth) for said in (flags, ~flags)))


def each_rows_cost(truth, flags):
    return np.where(truth, np.where(flags, COSTS.tp, COSTS.fn), np.where(flags, COSTS.fp, COSTS.tn))


def assert_like_the_paired_normal_interval(found, gaps, truth, terms):
    size = terms.population or len(gaps)
    if terms.prevalence is None:
        value, se = size * gaps.mean(), size * gaps.std() / np.sqrt(len(gaps))
    else:
        sides = [(size * terms.prevalence, gaps[truth]), (size * (1 - terms.prevalence), gaps[~truth])]
        value = sum(weight * side.mean() for weight, side in sides)
        se = np.sqrt(sum(weight**2 * side.var() / len(side) for weight, side in sides))
    assert found.value == pytest.approx(value)
    assert (found.low, found.high) == pytest.approx((value - 1.96 * se, value + 1.96 * se), abs=0.2 * se)


@pytest.mark.parametrize("settings", [{}, {"population": 500}, {"prevalence": 0.01, "population": 10**6}])
def test_differences_in_cost_agree_with_those_taken_row_by_row(settings):
    terms, (truth, old, new) = Terms(costs=COSTS, **settings), rows()
    old, new = old >= 1, new >= 1
    found = cost_change(Crossed.of(cells(truth, old), cells(truth, new), cells(truth, old & new)).changes, terms)
    assert_like_the_paired_normal_interval(found, each_rows_cost(truth, new) - each_rows_cost(truth, old), truth, terms)
    for saving, answer in zip(savings(cells(truth, old), terms), (True, False), strict=True):
        gaps = each_rows_cost(truth, answer) - each_rows_cost(truth, old)
        assert_like_the_paired_normal_interval(saving, gaps, truth, terms)


def test_with_no_rows_there_is_no_saving():
    assert [each.value for each in savings(Cells(0, 0, 0, 0), Terms(costs=COSTS))] == [None, None]


def test_the_report_gives_the_change_on_the_rows_that_both_scored_and_says_when_it_could_be_chance():
    truth, old, new = rows(60)
    new[:5] = np.nan
    result = evaldesk.evaluate(truth=truth, score={"old": old, "new": new}, threshold=1, cost=COSTS._asdict())
    found, gaps = result.to_dict(), each_rows_cost(truth, new >= 1) - each_rows_cost(truth, old >= 1)
    change = found["models"][1]["versus_first"]["cost"]
    assert change["value"] == gaps[5:].sum()
    assert change["low"] < 0 < change["high"]
    assert "cannot tell which costs less" in " ".join(str(result).split())
    saved = each_rows_cost(truth, False) - each_rows_cost(truth, old >= 1)
    assert found["savings"]["over_flagging_nothing"]["value"] == saved.sum()
