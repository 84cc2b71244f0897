import hashlib
import json
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evaldesk.core.data.class_order import ORDERS
from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import Rule
from evaldesk.errors import InputError
from evaldesk.export.outputs import write_report
from evaldesk.load.source import FileSource, MemorySource, Reading
from evaldesk.present.json_report import json_report
from evaldesk.workspace.edits import scenarios
from evaldesk.workspace.saving import format_1, workspace_file
from evaldesk.workspace.state import PERIODS, SCALES, SHARES, Bundled, Filter, Scenario, Split, View, Workspace, Zoom
from evaldesk.workspace.store import Store
from tests.evaluations import evaluated, judged
from tests.export.samples import write_scores

FORMATS = Path(__file__).parent / "formats"

texts = st.text(max_size=6) | st.sampled_from(["[\n1, 2]", "猫", '"\\', "\udcff"])
floats = st.floats(allow_nan=False, allow_infinity=False)
shares = st.floats(0.001, 0.999)
pairs = st.lists(st.integers(0, 10**15), min_size=2, max_size=2)
matrices = st.builds(Confusion.of, st.sampled_from([("a", "b"), ("=1", "猫")]), st.tuples(pairs, pairs))
splits = st.builds(Split, texts, st.none() | st.sampled_from(PERIODS))
rules = st.builds(Rule, st.just("recall"), st.floats(0, 0.5)) | st.sampled_from([Rule("mcc"), Rule("top", 5)])
costs = st.builds(Cells, *[st.floats(-1e9, 1e9)] * 4)
terms = st.builds(Terms, st.floats(0.1, 9), shares, st.none() | costs, st.none() | shares, st.none() | st.just(900))


def tuples(items):
    return st.lists(items, max_size=2).map(tuple)


views = st.builds(
    View,
    overlaid=st.booleans(),
    scale=st.sampled_from(SCALES),
    bins=st.none() | st.integers(2, 500),
    zooms=tuples(st.builds(Zoom, texts, st.tuples(shares, st.just(1.0)), st.none() | st.just((0.0, 2.0)))),
    transposed=st.booleans(),
    shares=st.sampled_from(SHARES),
    order=st.sampled_from(ORDERS),
    metrics=st.none() | tuples(st.sampled_from(["f1", "npv"])),
    clinical=st.booleans(),
)


def workspaces(file):
    """Any state may be pinned, but the one on show has to be one that can be evaluated."""
    sources = st.just(file) | st.builds(MemorySource, texts, st.binary(max_size=20))
    simulations = st.builds(Simulation, st.just(("x", "y")), st.integers(20, 50), bias=st.floats(-2, 2))
    common = {"typed": st.none() | matrices, "what_if": st.booleans(), "terms": terms, "notes": texts, "view": views}
    kept = st.builds(
        Workspace,
        sources | simulations | matrices | st.just(Bundled("digits.csv")),
        st.builds(Reading, truth=st.none() | texts, scores=tuples(texts), join=st.none() | sources),
        positive=st.none() | texts,
        rule=st.none() | rules,
        test_set=st.none() | sources,
        filters=tuples(st.builds(Filter, splits, texts)),
        **common,
    )
    return st.builds(
        Workspace,
        st.sampled_from([file, MemorySource("pasted", file.path.read_bytes())]) | simulations,
        lower_is_positive=st.booleans(),
        threshold=st.none() | floats,
        rule=st.none() | st.sampled_from([Rule("f1"), Rule("recall", 0.5)]),
        by=st.none() | splits,
        scenarios=tuples(st.builds(Scenario, texts, kept, matrices, st.none() | floats)),
        baseline=st.none() | texts,
        **common,
    )


def save(evaluation, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_report(evaluation, path)
    return path


def hashes_in(path):
    return [entry.get("sha256") for entry in json.loads(path.read_bytes())["sources"] if entry["kind"] == "file"]


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def source(tmp_path):
    (tmp_path / "project" / "data").mkdir(parents=True)
    return write_scores(tmp_path / "project" / "data" / "scores.csv")


@pytest.fixture
def saved(source):
    return save(evaluated(source, pick="f1", scenario="strict=0.7"), source.parent.parent / "work" / "w.evaldesk")


@settings(max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_a_random_workspace_opens_equal(source, data):
    evaluation = judged(data.draw(workspaces(FileSource.at(source))))
    opened = workspace_file.read(save(evaluation, source.with_name("random.evaldesk")), Store())
    assert opened.complete() == replace(evaluation.workspace, reading=evaluation.loaded.reading)
    assert opened.counts == evaluation.matrix == judged(opened.workspace).matrix


def test_the_folder_may_move(saved, tmp_path):
    before = json_report(evaluated(saved))
    moved = (tmp_path / "project").rename(tmp_path / "別の場所")
    os.utime(moved / "data" / "scores.csv", (0, 0))
    assert json_report(evaluated(moved / "work" / "w.evaldesk")) == before


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_it_may_be_saved_through_a_link_to_its_folder(source, tmp_path):
    (tmp_path / "deep" / "down").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "deep" / "down")
    save(evaluated(source), tmp_path / "link" / "w.evaldesk")
    assert not any(
        workspace_file.read(tmp_path / way / "w.evaldesk", Store()).troubles for way in ("link", "deep/down")
    )


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_it_may_be_opened_and_saved_through_a_link_to_itself(source, tmp_path):
    real = save(evaluated(source), tmp_path / "w.evaldesk")
    link = tmp_path / "desktop" / "link.evaldesk"
    link.parent.mkdir()
    link.symlink_to(real)
    save(evaluated(link, threshold=0.3), link)
    assert evaluated(real).threshold == evaluated(link).threshold == 0.3


def test_data_from_python_comes_back(tmp_path):
    evaluation = evaluated(truth=["猫", "犬", "猫"], score=[0.9, 0.2, 0.4], positive="猫")
    assert json_report(evaluated(save(evaluation, tmp_path / "w.evaldesk"))) == json_report(evaluation)


def test_a_pick_among_infinite_scores_is_saved(tmp_path):
    evaluation = evaluated(truth=[1, 1, 0], score=[float("inf"), float("inf"), 0.4], pick="f1", scenario="all=f1")
    assert evaluated(save(evaluation, tmp_path / "w.evaldesk")).matrix == evaluation.matrix


@pytest.mark.parametrize(
    ("spoil", "words"), [(Path.unlink, "is missing"), (partial(write_scores, seed=5), "has changed")]
)
def test_a_lost_source_is_named_and_the_counts_are_kept(source, saved, spoil, words):
    before = evaluated(saved)
    recorded = digest(source)
    spoil(source)
    opened = workspace_file.read(saved, Store())
    with pytest.raises(InputError, match=f"scores.csv” {words}"):
        opened.complete()
    assert opened.counts == before.matrix
    alone = judged(scenarios.counts_alone(opened.workspace, opened.counts))
    assert json_report(alone)["scenarios"] == json_report(before)["scenarios"]
    assert hashes_in(save(alone, saved)) == [recorded]


def test_a_file_that_is_found_again_serves_the_scenarios_too(source, saved):
    new = FileSource.at(source.rename(source.with_name("renamed.csv")))
    opened = workspace_file.read(saved, Store())
    workspace = opened.with_file(opened.troubles[0].source, new, Store()).complete()
    assert workspace.source == workspace.scenarios[0].workspace.source == new


def test_a_changed_file_that_is_accepted_is_not_passed_off_as_a_scenarios(source, saved):
    recorded = digest(source)
    write_scores(source, seed=5)
    opened = workspace_file.read(saved, Store())
    save(judged(opened.with_file(opened.troubles[0].source, FileSource.at(source), Store()).complete()), saved)
    for _ in range(2):
        assert hashes_in(saved) == [digest(source), recorded]
        save(evaluated(saved), saved)


def test_a_file_that_changes_while_it_is_open_is_not_recorded_as_the_one_read(source):
    hashed = evaluated(source)
    never_hashed = evaluated(write_scores(source.with_name("other.csv")))
    path = save(hashed, source.with_name("w.evaldesk"))
    recorded = digest(source)
    for evaluation, expected in ((hashed, recorded), (never_hashed, None)):
        evaluation.workspace.source.path.write_text("label,score\nyes,1\nno,0\n")
        assert hashes_in(save(evaluation, path)) == [expected]
        assert workspace_file.read(path, Store()).troubles


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"format": 1', '"format": "one"'),
        ('"sources"', '"sauces"'),
        ('"source": 0', '"source": -1'),
        ('"kind": "file"', '"kind": "url"'),
        ('"key": "f1"', '"key": "luck"'),
        ('"level": 0.95', '"level": 95'),
        ('"beta": 2.0', '"beta": NaN'),
        ('"example": null', '"example": "nothing"'),
        ('"notes": ""', '"notes": 5'),
        ('"bins": null', '"bins": 0'),
        ('"counts": [', '"counts": [[1], '),
        ("{", "\0"),
    ],
)
def test_a_damaged_file_is_refused_by_name(saved, old, new):
    text = saved.read_text(encoding="utf-8")
    assert old in text
    saved.write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=r"“w\.evaldesk” is damaged"):
        workspace_file.read(saved, Store())


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "w.evaldesk").write_text('{"format": 2, "written_by": "evaldesk 9.1"}')
    with pytest.raises(InputError, match=r"evaldesk 9\.1 in the newer format 2"):
        workspace_file.read(tmp_path / "w.evaldesk", Store())


def test_every_format_has_a_file_that_is_kept_for_good():
    kept = {path.stem.partition("-")[0] for path in FORMATS.glob("*.evaldesk")}
    assert kept == {str(each + 1) for each in range(format_1.FORMAT)}


def test_format_1_opens():
    opened = workspace_file.read(FORMATS / "1.evaldesk", Store())
    evaluation = judged(opened.complete())
    assert evaluation.matrix == opened.counts and evaluation.matrix.counts.tolist() == [[4, 0], [2, 2]]
    assert evaluation.classes == ("猫", "犬")
    assert evaluation.threshold == 0.35
    assert evaluation.test.matrix.counts.tolist() == [[1, 1], [0, 1]]
    assert evaluation.terms == Terms(0.5, 0.9, Cells(0, 20, 1, 0), 0.1, 1000)
    assert evaluation.workspace.rule == Rule("recall", 0.9)
    assert evaluation.workspace.by == Split("site")
    assert evaluation.workspace.notes == "メモ"
    assert evaluation.workspace.typed.counts.tolist() == [[4, 0], [1, 3]]
    assert evaluation.view == View(log_counts=True, bins=5, zooms=(Zoom("histogram", (0.1, 0.9)),), shares="row")
    pinned = evaluation.workspace.scenarios
    assert [each.name for each in pinned] == ["north", "simulated", "example", "typed"]
    assert all(judged(each.workspace).matrix.total == each.counts.total for each in pinned)


def test_a_file_saved_with_no_hash_is_taken_if_it_gives_the_saved_counts(source):
    evaluation = evaluated(source, pick="f1")
    os.utime(source, (0, 0))
    path = save(evaluation, source.with_name("w.evaldesk"))
    assert hashes_in(path) == [None]
    assert evaluated(path).matrix == evaluation.matrix
    write_scores(source, seed=5)
    assert workspace_file.read(path, Store()).troubles


@pytest.mark.parametrize(
    "options",
    [
        {"truth": [1, 1, 0], "score": [0.9, 0.8, 0.1], "count": [10**15] * 3, "scenario": "all=0"},
        {"counts": [[10**15] * 3] * 3, "positive": "0"},
    ],
)
def test_cells_that_add_up_past_the_limit_on_one_count_open_again(tmp_path, options):
    evaluation = evaluated(**options)
    assert evaluation.matrix.counts.max() > 10**15
    assert json_report(evaluated(save(evaluation, tmp_path / "w.evaldesk"))) == json_report(evaluation)
