import gc
import weakref
from dataclasses import replace

import pytest

from evaldesk.core.sweep import Sweep
from evaldesk.errors import InputError
from evaldesk.load.source import FileSource
from evaldesk.workspace.caching import Pending, impatient
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options import Options, workspace_for
from evaldesk.workspace.state import Workspace


def test_moving_the_threshold_reruns_nothing_slow(payments):
    now = Evaluation(workspace_for(Options(payments.path, score="score")))
    auc = now.value("roc_auc")
    with impatient(0):
        moved = Evaluation(replace(now.workspace, threshold=0.3, terms=replace(now.terms, beta=3))).prepared()
        assert moved.value("roc_auc") is auc and moved.matrix.counts.tolist() == payments.matrix(0.3)


def test_slow_work_is_handed_over_one_stage_at_a_time(payments):
    workspace, results = workspace_for(Options(payments.path, score="score")), []
    while True:
        try:
            with impatient(0):
                now = Evaluation(workspace).prepared()
            break
        except Pending as pending:
            results.append(pending.work())
    assert isinstance(results[-1], Sweep) and now.matrix.counts.tolist() == payments.matrix(0.5)


def opened(tmp_path, number):
    path = tmp_path / f"{number}.csv"
    path.write_text("label,score\n1,0.9\n0,0.1\n")
    now = Evaluation(Workspace(FileSource.at(path))).prepared()
    now.value("roc_auc")
    return now


def test_history_holds_no_rows_and_an_evicted_file_is_read_again(tmp_path):
    now = opened(tmp_path, 0)
    workspace, sweep = now.workspace, weakref.ref(now.sweep)
    for number in range(1, 4):
        now = opened(tmp_path, number)
    gc.collect()
    assert sweep() is None
    assert Evaluation(workspace).matrix.counts.tolist() == [[1, 0], [0, 1]]


def test_a_file_that_has_changed_since_is_not_passed_off_as_the_old_one(tmp_path):
    workspace = opened(tmp_path, 0).workspace
    for number in range(1, 4):
        opened(tmp_path, number)
    gc.collect()
    workspace.source.path.write_text("label,score\n1,0.9\n0,0.1\n0,0.8\n")
    with pytest.raises(InputError, match="has changed"):
        Evaluation(workspace).prepared()
