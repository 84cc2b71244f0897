from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaldesk.errors import InputError
from evaldesk.workspace import count_edits, edits, scenarios
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.history import History
from evaldesk.workspace.options import Options, workspace_for


def evaluation(**options):
    return Evaluation(workspace_for(Options(**options))).prepared()


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.integers(0, 30), min_size=2, max_size=5), st.data())
def test_keeping_totals_sets_the_cell_and_keeps_its_rows_total(row, data):
    now = Evaluation(replace(evaluation(counts=[row] * len(row)).workspace, keep_totals=True))
    actual, predicted = (data.draw(st.integers(0, len(row) - 1)) for _ in range(2))
    count = data.draw(st.integers(0, sum(row)))
    counts = Evaluation(count_edits.set_count(now, actual, predicted, count)).matrix.counts
    assert counts[actual, predicted] == count and counts.min() >= 0
    assert counts.sum(axis=1).tolist() == [sum(row)] * len(row)


def test_a_block_is_pasted_where_the_grid_shows_it_and_refused_where_it_does_not_fit():
    now = evaluation(counts="0,0,0;0,0,0;0,0,0", transposed=True)
    pasted = count_edits.paste_counts(now, [[1, 2]], [2, 0, 1], (0, 1))
    assert Evaluation(pasted).matrix.counts.tolist() == [[0, 0, 1], [0, 0, 2], [0, 0, 0]]
    with pytest.raises(InputError, match="1 × 2"):
        count_edits.paste_counts(now, [[1, 2]], [2, 0, 1], (0, 2))


def test_a_larger_square_block_makes_a_typed_table_grow():
    grown = count_edits.paste_counts(
        evaluation(counts="0,0;0,0", cost="fn=1"), [[1, 2, 3], [4, 5, 6], [7, 8, 9]], [0, 1], (0, 0)
    )
    assert Evaluation(grown).prepared().matrix.total == 45


def test_typed_counts_follow_a_swap_of_the_classes():
    now = evaluation(example="weather", what_if="1,2;3,4")
    assert Evaluation(edits.set_positive(now, "rainy")).matrix.counts.tolist() == [[4, 3], [2, 1]]


def test_a_rule_follows_the_costs_and_leaves_its_threshold_when_they_go():
    now = evaluation(example="weather", cost="fn=1,fp=1", pick="cost")
    assert Evaluation(edits.change_terms(now, costs=now.terms.costs._replace(fn=30.0))).threshold < now.threshold
    assert Evaluation(edits.change_terms(now, costs=None)).threshold == now.threshold


def test_two_scenarios_cannot_share_a_name():
    now = Evaluation(scenarios.pin(evaluation(example="weather"), "a"))
    with pytest.raises(InputError, match="already"):
        scenarios.pin(now, " a ")


def test_a_gesture_is_one_step_and_a_new_edit_drops_the_future():
    first = evaluation(example="weather").workspace
    a, b, c = (replace(first, threshold=threshold) for threshold in (0.1, 0.2, 0.3))
    history = History(first).then(a, "drag").then(b, "drag").then(b)
    assert (history.past, history.undone().redone().present) == ((first,), b)
    assert history.undone().then(c) == History(c, (first,))
