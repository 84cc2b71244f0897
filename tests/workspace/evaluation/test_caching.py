import gc
import weakref
from dataclasses import replace

import pytest

from evaldesk.core.thresholds.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.load.source import FileSource, Reading
from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.evaluation.rows import RowChoice, listing
from evaldesk.workspace.pending import Pending, impatient
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import Store
from tests.evaluations import evaluated


def test_moving_the_threshold_reruns_nothing_slow(payments):
    evaluation = evaluated(payments.path, score="score")
    auc = evaluation.value("roc_auc")
    with impatient(0):
        moved = prepared(
            replace(evaluation.workspace, threshold=0.3, terms=replace(evaluation.terms, beta=3)), evaluation.store
        )
        assert moved.value("roc_auc") is auc and moved.matrix.counts.tolist() == payments.matrix(0.3)


def test_slow_work_is_handed_over_one_stage_at_a_time(payments):
    store = Store()
    workspace, results = Workspace(FileSource.at(payments.path), Reading(scores=("score",))), []
    while True:
        try:
            with impatient(0):
                evaluation = prepared(workspace, store)
            break
        except Pending as pending:
            results.append(pending.work())
    assert isinstance(results[-1], Sweep) and evaluation.matrix.counts.tolist() == payments.matrix(0.5)


def opened(store, tmp_path, number):
    path = tmp_path / f"{number}.csv"
    path.write_text("label,score\n1,0.9\n0,0.1\n")
    evaluation = prepared(Workspace(FileSource.at(path)), store)
    evaluation.value("roc_auc")
    return evaluation


def test_history_holds_no_rows_and_an_evicted_file_is_read_again(tmp_path):
    store = Store()
    evaluation = opened(store, tmp_path, 0)
    workspace, sweep = evaluation.workspace, weakref.ref(evaluation.sweep)
    for number in range(1, 4):
        evaluation = opened(store, tmp_path, number)
    gc.collect()
    assert sweep() is None
    assert prepared(workspace, store).matrix.counts.tolist() == [[1, 0], [0, 1]]


def test_a_file_that_has_changed_since_is_not_passed_off_as_the_old_one(tmp_path):
    store = Store()
    workspace = opened(store, tmp_path, 0).workspace
    for number in range(1, 4):
        opened(store, tmp_path, number)
    gc.collect()
    workspace.source.path.write_text("label,score\n1,0.9\n0,0.1\n0,0.8\n")
    with pytest.raises(InputError, match="has changed"):
        prepared(workspace, store)


def test_listed_rows_die_with_their_store(payments):
    evaluation = evaluated(payments.path, score="score")
    listing(evaluation, RowChoice())
    rows = weakref.ref(evaluation.predictions)
    del evaluation
    gc.collect()
    assert rows() is None
