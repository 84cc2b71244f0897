from fractions import Fraction
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from evaldesk.core.data.sampling import PLAIN, Sampling
from evaldesk.core.inference.group_tests import excess_errors_p
from evaldesk.core.inference.significance import mcnemar_p, paired_delong
from tests.core.samples import Sample, naive_delong, samples


def test_paired_delong_equals_the_naive_one_on_repeated_rows():
    generator = np.random.default_rng(0)
    for first in samples(200, fewest=2):
        scores = np.where(generator.random(len(first.truth)) < 0.5, first.scores, generator.permutation(first.scores))
        second = Sample(scores, first.truth, first.counts, first.lower, first.kind)
        areas, covariance = naive_delong(first.repeated.truth, first.repeated.ranks, second.repeated.ranks)
        gap, variance = areas[1] - areas[0], covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1]
        found = paired_delong(first.scores, scores, first.truth, Sampling(first.counts), first.lower, 0.9)
        assert found.value == approx(gap)
        if variance > 1e-12:
            se = np.sqrt(variance)
            assert (found.z, found.p) == approx((gap / se, 2 * stats.norm.sf(abs(gap) / se)))
            assert (found.low, found.high) == approx(stats.norm.interval(0.9, gap, se))
        else:
            assert found.p == (1 if abs(gap) < 1e-12 else None)


def test_paired_delong_uses_only_rows_that_both_models_scored():
    generator = np.random.default_rng(0)
    first, second, truth = generator.random(30), generator.random(30), np.arange(30) % 2 == 0
    expected = paired_delong(first[5:], second[5:], truth[5:], PLAIN, False, 0.95)
    second[:5] = np.nan
    assert paired_delong(first, second, truth, PLAIN, False, 0.95) == expected
    second[truth] = np.nan
    assert paired_delong(first, second, truth, PLAIN, False, 0.95) is None


@pytest.mark.parametrize(("fixed", "broken"), [(0, 1), (9, 0), (5, 5), (5, 6), (30, 12), (10**6, 10**6 + 3000)])
def test_mcnemar_is_the_binomial_test(fixed, broken):
    assert mcnemar_p(fixed, broken) == approx(stats.binomtest(fixed, fixed + broken).pvalue)


def test_excess_errors_is_fishers_test_above_the_groups_share():
    for errors, right, other_errors, other_right in np.random.default_rng(0).integers(0, 25, (200, 4)).tolist():
        found = excess_errors_p(
            errors, errors + right, errors + other_errors, errors + right + other_errors + other_right
        )
        above = errors * other_right > right * other_errors
        fisher = stats.fisher_exact([[errors, right], [other_errors, other_right]], alternative="greater").pvalue
        assert found == approx(fisher if above else 1, rel=1e-9, abs=0)


@pytest.mark.parametrize("all_rows", [10**6, 10**10, 10**15])
@pytest.mark.parametrize("errors", [1, 3, 20])
def test_a_few_errors_among_very_many_rows_are_still_tested_exactly(errors, all_rows):
    rows = all_rows // 100
    ways = sum(comb(rows, inside) * comb(all_rows - rows, 20 - inside) for inside in range(errors, 21))
    expected = float(Fraction(ways, comb(all_rows, 20)))
    assert excess_errors_p(*np.array([errors, rows, 20, all_rows])) == approx(expected, rel=1e-6, abs=0)


def test_very_many_errors():
    expected = stats.hypergeom.sf(30_400 - 1, 10**6, 300_000, 100_000)
    assert excess_errors_p(30_400, 100_000, 300_000, 10**6) == approx(expected, rel=0.02)
    assert excess_errors_p(10**8, 10**8, 10**8, 10**15) < 1e-300
    assert mcnemar_p(0, 0) == excess_errors_p(0, 0, 0, 0) == 1
