import math

import numpy as np
import pytest

from evaldesk.core.data.predictions import ScoreKind
from evaldesk.core.thresholds.ranked import as_threshold
from tests.core.samples import LARGEST, samples, sweep_of


def test_counts_at_any_threshold_equal_counting_the_rows():
    for sample in samples(200):
        sweep, rows = sample.sweep, sample.repeated
        for threshold in (-2.5, 0.0, 0.3, 0.7, 0.75, 2.0):
            tp, _, fp, _ = expected = sample.cells(threshold)
            assert sweep.cells(threshold) == expected
            assert sweep.flags(rows.scores, threshold).sum() == tp + fp


def test_the_curve_holds_every_matrix_and_each_threshold_gives_its_matrix_back():
    for sample in samples(400):
        sweep = sample.sweep
        curve, matrices = sweep.curve(), sample.matrices()
        assert list(zip(*curve.cells(), strict=True)) == matrices
        thresholds = [as_threshold(threshold) for threshold in curve.thresholds]
        assert all(map(math.isfinite, thresholds))
        assert [sweep.cells(threshold) for threshold in thresholds] == matrices


def walk(sweep, threshold, upward):
    visited = [sweep.cells(threshold)]
    while (following := sweep.step(threshold, upward)) != threshold:
        assert (following > threshold) == upward
        threshold = following
        visited.append(sweep.cells(threshold))
    return visited


def test_stepping_visits_every_matrix_once_in_both_directions_from_anywhere():
    for sample in samples(250):
        ascending = sample.matrices()[:: 1 if sample.lower else -1]
        sweep = sample.sweep
        for start in (-LARGEST, 0.35, LARGEST):
            assert walk(sweep, start, False)[:0:-1] + walk(sweep, start, True) == ascending


@pytest.mark.parametrize("lower", [False, True])
def test_the_largest_float_as_a_score_can_be_flagged(lower):
    """It is what numpy.nan_to_num leaves in place of an infinity."""
    scores = np.array([-LARGEST, 0.0, LARGEST])
    sweep = sweep_of(scores, [0, 1, 1], lower=lower)
    thresholds = [as_threshold(threshold) for threshold in sweep.curve().thresholds]
    assert [sweep.cells(threshold).flagged for threshold in thresholds] == list(sweep.curve().cells().flagged)
    assert [sweep.flags(scores, threshold).sum() for threshold in thresholds] == [1, 2, 3]


def test_a_float32_is_compared_and_written_in_its_own_precision():
    assert sweep_of(np.float32([0.7]), [1]).cells(0.7).tp == 1
    assert as_threshold(np.float32(0.7)) == 0.7
    rounds_twice = np.uint32(0x15AE43FD).view(np.float32)  # read as a float64 first, its digits give its neighbour
    assert np.float32(as_threshold(rounds_twice)) == rounds_twice


def test_ranks_equal_those_of_the_sorted_rows():
    for sample in samples(60):
        sweep, ascending = sample.sweep, np.sort(sample.repeated.scores)
        assert [sweep.at_rank(rank) for rank in range(sweep.total)] == list(map(as_threshold, ascending))


@pytest.mark.parametrize(
    ("scores", "kind", "expected"),
    [
        ([0.0, 0.1, 1.0], ScoreKind.PROBABILITY, 0.5),
        ([-1.0, 5.0, 9.0], ScoreKind.OTHER, 0.0),
        ([1.0, 2.0, 5.0, 90.0], ScoreKind.OTHER, 3.5),
        ([-9.0, -4.0, -3.0], ScoreKind.OTHER, -4.0),
        ([2.0, 3.0], ScoreKind.LOGIT, 2.5),
    ],
)
def test_the_first_threshold(scores, kind, expected):
    assert sweep_of(scores, np.arange(len(scores)) % 2, kind=kind).first_threshold == expected


def test_rows_without_a_score_are_left_out_even_if_none_remain():
    assert sweep_of([0.9, np.nan, 0.1], [1, 1, 0]).cells(0.5) == (1, 0, 0, 1)
    empty = sweep_of([np.nan], [1])
    assert (len(empty.curve()), empty.step(0.5, True), empty.first_threshold) == (1, 0.5, 0.5)


def test_huge_counts_stay_exact():
    sweep = sweep_of(np.linspace(0, 1, 101), np.ones(101), np.full(101, 10**15 - 1))
    assert sweep.cells(0.5) == (51 * (10**15 - 1), 50 * (10**15 - 1), 0, 0)
