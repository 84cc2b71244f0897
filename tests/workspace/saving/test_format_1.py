"""The keys of format 1. In the sample every field differs from its default, so no key can change unseen."""

import base64
import json
import zlib
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from evaldesk.core.data.confusion import Cells, Confusion
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.picks import Rule
from evaldesk.load.source import Comparing, FileSource, MemorySource, ModelColumns, OtherFile, Reading
from evaldesk.workspace.saving import workspace_file
from evaldesk.workspace.saving.format_1 import KEYS, SOURCE_KINDS, Contents, ImportAnswer, SourceEntry
from evaldesk.workspace.state import (
    Bundled,
    Filter,
    KeptCounts,
    LabelLine,
    Requirement,
    Scenario,
    Split,
    View,
    Workspace,
    Zoom,
)
from evaldesk.workspace.store import Store
from tests.evaluations import judged

SAMPLE = Path(__file__).parent / "formats" / "1-every-field.evaldesk"

COUNTS = Confusion.of(("猫", "犬"), [[4, 1], [2, 3]])
SITE = Filter(split=Split(column="day", period="week"), group="2024-W10")

# No data could be judged with all of this at once, so it is saved as a scenario, which is kept without being judged.
EVERYTHING = Workspace(
    source=Simulation(
        classes=("up", "down"),
        cases=50,
        prevalence=0.2,
        separation=1.5,
        positive_spread=0.5,
        negative_spread=2.5,
        bias=-0.25,
        seed=7,
    ),
    reading=Reading(
        truth="label",
        scores=("old", "new"),
        predicted="answer",
        class_scores=("a=p_a", "b=p_b"),
        confidence="sure",
        count="n",
        weight="w",
        cluster="patient",
        settled=True,
        join=MemorySource("second", b"id,label\n1,1\n"),
        on="id",
        join_sheet="Answers",
        transposed=True,
        skip_unreadable=True,
        sheet="Results",
        encoding="cp932",
        separator=";",
        decimal=",",
        decimal_chosen=True,
        legacy_encoding="cp949",
        ignore=("unknown",),
        classes=("a", "b"),
        no_answer=("unparsed",),
        others=(
            ModelColumns(
                scores=("third",), predicted="said", class_scores=("q",), confidence="how sure", classes=("b",)
            ),
        ),
        labels=("rude=p_rude",),
    ),
    example="weather",
    renames=(("1", "fraud"),),
    comparing=Comparing(
        files=(OtherFile(MemorySource("last week", b"label,p\n1,0.5\n"), Reading(truth="label")),),
        key="id",
        unpaired=True,
    ),
    label_lines=(LabelLine("rude", 0.375, Rule(key="recall", target=0.5, guarantee=True)),),
    positive="down",
    lower_is_positive=True,
    threshold=0.125,
    own_thresholds=(("new", 12.5),),
    rule=Rule(key="specificity", target=0.75, guarantee=True),
    review=0.25,
    review_rule=Rule(key="recall", target=0.99, guarantee=True),
    typed=COUNTS,
    what_if=True,
    keep_totals=True,
    terms=Terms(
        beta=0.5,
        level=0.8,
        costs=Cells(tp=-1.0, fn=20.0, fp=3.0, tn=0.5),
        prevalence=0.01,
        population=5000,
        negatives_kept=0.25,
        review_cost=2.0,
        cost_columns=(("fn", "amount"),),
        review_budget=500,
        per_day=True,
        day_column="date",
        interval_method="clopper-pearson",
        ratio_method="log",
    ),
    test_set=MemorySource("test", b"label,old\n1,0.5\n"),
    test_sheet="Holdout",
    by=Split(column="date", period="month"),
    filters=(SITE,),
    scenarios=(
        Scenario(
            name="example",
            workspace=Workspace(Bundled("digits.csv")),
            counts=COUNTS,
            threshold=0.25,
            review=0.125,
            cases=(4, 1, 0, 2, 1, 2),
            money=(("amount", (40.5, 9.0, 0.0, 3.25, 1.0, 7.0)),),
        ),
        Scenario(name="typed", workspace=Workspace(COUNTS), counts=COUNTS, threshold=None),
    ),
    baseline="typed",
    requirements=(Requirement(key="brier", bound=0.25, at_most=True, of_change=True, end="high"),),
    title="三月の報告",
    notes="メモ",
    view=View(
        overlaid=True,
        scale="per-class",
        log_counts=True,
        logit_axis=True,
        in_money=True,
        bins=7,
        zooms=(Zoom(figure="roc", x=(0.1, 0.4), y=(0.5, 0.9)),),
        transposed=True,
        shares="column",
        order="recall",
        metrics=("npv", "kappa"),
        clinical=True,
        numbers="decimal",
        curves=("gains", "cost", "decision"),
        group_metric="specificity",
        compared="new",
        margin=0.04,
        unit="円",
        offered=(Rule(key="specificity", target=0.8, guarantee=True),),
        floor=0.6,
        guarantee=True,
        top=12,
    ),
    kept_counts=KeptCounts(
        name="gone.csv", what_if=True, simulated=True, tuned=True, filters=(SITE,), weight="w", cluster="patient"
    ),
)
ON_SHOW = Workspace(
    FileSource.at(SAMPLE.with_name("1.csv")),
    Reading(truth="label", scores=("score",), settled=True, encoding="utf-8", separator=",", decimal="."),
    positive="犬",
    lower_is_positive=True,
    threshold=0.4,
    scenarios=(Scenario("everything", EVERYTHING, COUNTS, 0.125),),
)


def each_field(record, path=()):
    """The way to each field of a record, and of the first record in each of its lists, with the field."""
    for field in fields(record):
        value = getattr(record, field.name)
        yield (*path, field.name), field
        way = (*path, field.name)
        if field.name == "reading" and path:  # another file's has the keys of the first's
            continue
        if isinstance(value, tuple):
            value = value[0]
            way = (*way, 0)
        if is_dataclass(value) and not isinstance(value, Workspace | Confusion | MemorySource):
            yield from each_field(value, way)


def at(value, path):
    for step in path:
        value = value[step] if isinstance(step, int) else getattr(value, step)
    return value


@pytest.mark.parametrize(("path", "field"), [pytest.param(*each, id=str(each[0])) for each in each_field(EVERYTHING)])
def test_each_field_comes_back_and_is_not_its_default(path, field):
    default = field.default if field.default_factory is MISSING else field.default_factory()
    opened = workspace_file.read(SAMPLE, Store()).complete().scenarios[0].workspace
    assert at(opened, path) == at(EVERYTHING, path) != default


def test_the_sample_gives_the_matrix_that_it_was_saved_with():
    opened = workspace_file.read(SAMPLE, Store())
    evaluation = judged(opened.complete())
    assert replace(evaluation.workspace, scenarios=()) == replace(ON_SHOW, scenarios=())
    assert evaluation.matrix == opened.counts and evaluation.matrix.counts.tolist() == [[3, 1], [1, 3]]


def test_the_same_work_is_still_written_the_same_way():
    written = json.loads(workspace_file.to_json(judged(ON_SHOW), SAMPLE))
    kept = json.loads(SAMPLE.read_bytes())
    for document in (written, kept):
        del document["written_by"]
        for source in document["sources"]:  # another build of zlib may pack the same bytes otherwise
            if "zlib_base64" in source:
                source["zlib_base64"] = zlib.decompress(base64.b64decode(source["zlib_base64"]))
    assert written == kept


def saved_records():
    """Every record that a file can hold, found through the fields' types."""
    found = set()
    waiting = [Contents, Workspace, ImportAnswer]
    while waiting:
        kind = waiting.pop()
        waiting += get_args(kind)
        is_record = is_dataclass(kind) or hasattr(kind, "_fields")
        if is_record and kind not in found and kind is not FileSource:  # a file is saved as a FileEntry
            found.add(kind)
            waiting += get_type_hints(kind).values()
    return found


def test_every_field_of_every_saved_record_has_one_key():
    with_a_key = {record: sorted(keys.values()) for record, keys in KEYS.items()}
    assert with_a_key == {record: sorted(get_type_hints(record)) for record in saved_records()}


def test_every_kind_of_source_has_a_name():
    assert set(SOURCE_KINDS.values()) == set(get_args(SourceEntry))
