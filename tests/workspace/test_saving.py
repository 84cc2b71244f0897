import hashlib
import json
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evaldesk.core.class_order import ORDERS
from evaldesk.core.confusion import Cells, Confusion
from evaldesk.core.picks import Rule
from evaldesk.core.simulation import Simulation
from evaldesk.core.terms import Terms
from evaldesk.errors import InputError
from evaldesk.export.outputs import write_report
from evaldesk.load.source import FileSource, MemorySource, Reading
from evaldesk.present.document import document
from evaldesk.workspace import saving, scenarios
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.state import PERIODS, SCALES, SHARES, Bundled, Filter, Scenario, Split, View, Workspace, Zoom
from tests.export.samples import evaluation, write_scores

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


def save(now, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_report(now, path)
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
    return save(evaluation(source, pick="f1", scenario="strict=0.7"), source.parent.parent / "work" / "w.evaldesk")


@settings(max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_a_random_workspace_opens_equal(source, data):
    now = Evaluation(data.draw(workspaces(FileSource.at(source))))
    opened = saving.read(save(now, source.with_name("random.evaldesk")))
    assert opened.complete() == replace(now.workspace, reading=now.loaded.reading)
    assert opened.counts == now.matrix == Evaluation(opened.workspace).matrix


def test_the_folder_may_move(saved, tmp_path):
    before = document(evaluation(saved))
    moved = (tmp_path / "project").rename(tmp_path / "別の場所")
    os.utime(moved / "data" / "scores.csv", (0, 0))
    assert document(evaluation(moved / "work" / "w.evaldesk")) == before


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_it_may_be_saved_through_a_link_to_its_folder(source, tmp_path):
    (tmp_path / "deep" / "down").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "deep" / "down")
    save(evaluation(source), tmp_path / "link" / "w.evaldesk")
    assert not any(saving.read(tmp_path / way / "w.evaldesk").troubles for way in ("link", "deep/down"))


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_it_may_be_opened_and_saved_through_a_link_to_itself(source, tmp_path):
    real, link = save(evaluation(source), tmp_path / "w.evaldesk"), tmp_path / "desktop" / "link.evaldesk"
    link.parent.mkdir()
    link.symlink_to(real)
    save(evaluation(link, threshold=0.3), link)
    assert evaluation(real).threshold == evaluation(link).threshold == 0.3


def test_data_from_python_comes_back(tmp_path):
    now = evaluation(truth=["猫", "犬", "猫"], score=[0.9, 0.2, 0.4], positive="猫")
    assert document(evaluation(save(now, tmp_path / "w.evaldesk"))) == document(now)


def test_a_pick_among_infinite_scores_is_saved(tmp_path):
    now = evaluation(truth=[1, 1, 0], score=[float("inf"), float("inf"), 0.4], pick="f1", scenario="all=f1")
    assert evaluation(save(now, tmp_path / "w.evaldesk")).matrix == now.matrix


@pytest.mark.parametrize(
    ("spoil", "words"), [(Path.unlink, "is missing"), (partial(write_scores, seed=5), "has changed")]
)
def test_a_lost_source_is_named_and_the_counts_are_kept(source, saved, spoil, words):
    before, recorded = evaluation(saved), digest(source)
    spoil(source)
    opened = saving.read(saved)
    with pytest.raises(InputError, match=f"scores.csv” {words}"):
        opened.complete()
    assert opened.counts == before.matrix
    alone = Evaluation(scenarios.counts_alone(opened.workspace, opened.counts))
    assert document(alone)["scenarios"] == document(before)["scenarios"]
    assert hashes_in(save(alone, saved)) == [recorded]


def test_a_file_that_is_found_again_serves_the_scenarios_too(source, saved):
    new = FileSource.at(source.rename(source.with_name("renamed.csv")))
    opened = saving.read(saved)
    workspace = opened.with_file(opened.troubles[0].source, new).complete()
    assert workspace.source == workspace.scenarios[0].workspace.source == new


def test_a_changed_file_that_is_accepted_is_not_passed_off_as_a_scenarios(source, saved):
    recorded = digest(source)
    write_scores(source, seed=5)
    opened = saving.read(saved)
    save(Evaluation(opened.with_file(opened.troubles[0].source, FileSource.at(source)).complete()), saved)
    for _ in range(2):
        assert hashes_in(saved) == [digest(source), recorded]
        save(evaluation(saved), saved)


def test_a_file_that_changes_while_it_is_open_is_not_recorded_as_the_one_read(source):
    hashed, never_hashed = (evaluation(path) for path in (source, write_scores(source.with_name("other.csv"))))
    path, recorded = save(hashed, source.with_name("w.evaldesk")), digest(source)
    for now, expected in ((hashed, recorded), (never_hashed, None)):
        now.workspace.source.path.write_text("label,score\nyes,1\nno,0\n")
        assert hashes_in(save(now, path)) == [expected]
        assert saving.read(path).troubles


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
        saving.read(saved)


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "w.evaldesk").write_text('{"format": 2, "written_by": "evaldesk 9.1"}')
    with pytest.raises(InputError, match=r"evaldesk 9\.1 in the newer format 2"):
        saving.read(tmp_path / "w.evaldesk")


def test_every_format_has_a_file_that_is_kept_for_good():
    kept = {path.stem.partition("-")[0] for path in FORMATS.glob("*.evaldesk")}
    assert kept == {str(each + 1) for each in range(saving.FORMAT)}


def test_format_1_opens():
    opened = saving.read(FORMATS / "1.evaldesk")
    now = Evaluation(opened.complete()).prepared()
    assert now.matrix == opened.counts and now.matrix.counts.tolist() == [[4, 0], [2, 2]]
    assert (now.classes, now.threshold, now.test.matrix.counts.tolist()) == (("猫", "犬"), 0.35, [[1, 1], [0, 1]])
    assert now.terms == Terms(0.5, 0.9, Cells(0, 20, 1, 0), 0.1, 1000)
    assert (now.workspace.rule, now.workspace.by, now.workspace.notes) == (Rule("recall", 0.9), Split("site"), "メモ")
    assert now.workspace.typed.counts.tolist() == [[4, 0], [1, 3]]
    assert now.view == View(log_counts=True, bins=5, zooms=(Zoom("histogram", (0.1, 0.9)),), shares="row")
    pinned = now.workspace.scenarios
    assert [each.name for each in pinned] == ["north", "simulated", "example", "typed"]
    assert all(Evaluation(each.workspace).matrix.total == each.counts.total for each in pinned)


def test_a_file_saved_with_no_hash_is_taken_if_it_gives_the_saved_counts(source):
    now = evaluation(source, pick="f1")
    os.utime(source, (0, 0))
    path = save(now, source.with_name("w.evaldesk"))
    assert hashes_in(path) == [None]
    assert evaluation(path).matrix == now.matrix
    write_scores(source, seed=5)
    assert saving.read(path).troubles


@pytest.mark.parametrize(
    "options",
    [
        {"truth": [1, 1, 0], "score": [0.9, 0.8, 0.1], "count": [10**15] * 3, "scenario": "all=0"},
        {"counts": [[10**15] * 3] * 3, "positive": "0"},
    ],
)
def test_cells_that_add_up_past_the_limit_on_one_count_open_again(tmp_path, options):
    now = evaluation(**options)
    assert now.matrix.counts.max() > 10**15
    assert document(evaluation(save(now, tmp_path / "w.evaldesk"))) == document(now)
