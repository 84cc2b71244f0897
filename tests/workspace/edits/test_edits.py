from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaldesk.errors import InputError
from evaldesk.workspace import edits
from evaldesk.workspace.edits import scenarios
from evaldesk.workspace.history import History
from tests.evaluations import evaluated, judged


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.integers(0, 30), min_size=2, max_size=5), st.data())
def test_keeping_totals_sets_the_cell_and_keeps_its_rows_total(row, data):
    evaluation = judged(replace(evaluated(counts=[row] * len(row)).workspace, keep_totals=True))
    actual, predicted = (data.draw(st.integers(0, len(row) - 1)) for _ in range(2))
    count = data.draw(st.integers(0, sum(row)))
    counts = judged(edits.set_count(evaluation, actual, predicted, count)).matrix.counts
    assert counts[actual, predicted] == count and counts.min() >= 0
    assert counts.sum(axis=1).tolist() == [sum(row)] * len(row)


def test_a_block_is_pasted_where_the_grid_shows_it_and_refused_where_it_does_not_fit():
    evaluation = evaluated(counts="0,0,0;0,0,0;0,0,0", transposed=True)
    pasted = edits.paste_counts(evaluation, [[1, 2]], [2, 0, 1], (0, 1))
    assert judged(pasted).matrix.counts.tolist() == [[0, 0, 1], [0, 0, 2], [0, 0, 0]]
    with pytest.raises(InputError, match="1 × 2"):
        edits.paste_counts(evaluation, [[1, 2]], [2, 0, 1], (0, 2))


def test_a_larger_square_block_makes_a_typed_table_grow():
    grown = edits.paste_counts(
        evaluated(counts="0,0;0,0", cost="fn=1"), [[1, 2, 3], [4, 5, 6], [7, 8, 9]], [0, 1], (0, 0)
    )
    assert judged(grown).matrix.total == 45


def test_typed_counts_follow_a_swap_of_the_classes():
    evaluation = evaluated(example="weather", what_if="1,2;3,4")
    assert judged(edits.set_positive(evaluation, "rainy")).matrix.counts.tolist() == [[4, 3], [2, 1]]


def test_a_rule_follows_the_costs_and_leaves_its_threshold_when_they_go():
    evaluation = evaluated(example="weather", cost="fn=1,fp=1", pick="cost")
    dearer_misses = evaluation.terms.costs._replace(fn=30.0)
    assert judged(edits.change_terms(evaluation, costs=dearer_misses)).threshold < evaluation.threshold
    assert judged(edits.change_terms(evaluation, costs=None)).threshold == evaluation.threshold


def test_two_scenarios_cannot_share_a_name():
    evaluation = judged(scenarios.pin(evaluated(example="weather"), "a"))
    with pytest.raises(InputError, match="already"):
        scenarios.pin(evaluation, " a ")


def test_a_gesture_is_one_step_and_a_new_edit_drops_the_future():
    first = evaluated(example="weather").workspace
    a, b, c = (replace(first, threshold=threshold) for threshold in (0.1, 0.2, 0.3))
    history = History(first).then(a, "drag").then(b, "drag").then(b)
    assert (history.past, history.undone().redone().present) == ((first,), b)
    assert history.undone().then(c) == History(c, (first,))
