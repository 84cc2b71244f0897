"""`--require`, from the command line to its exit status and to every report."""

import json
import re
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from pytest import approx
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

import evaldesk
from evaldesk.core.thresholds.picks import Rule
from evaldesk.workspace import edits
from evaldesk.workspace.evaluation.requirements import verdicts_on
from tests.evaluations import evaluated, judged
from tests.export.samples import pdf_pages
from tests.whole_way.outputs import saved

COUNTS = ("--counts", "40,10;25,125")


@pytest.fixture
def report(run):
    return partial(run, "report")


def test_each_kind_of_requirement_is_judged_by_the_last_models_true_number(randoms, report, tmp_path):
    for random in randoms(2):
        truth = (np.arange(150) % 3 == 0).astype(int)
        old, new = (np.clip(0.35 + 0.25 * truth + random.normal(0, 0.2, 150), 0, 1) for _ in range(2))
        path = saved(tmp_path / "runs.csv", {"label": truth, "old": old, "new": new})
        recall = sk.recall_score(truth, new >= 0.5)
        low, high = proportion_confint(round(50 * recall), 50, method="wilson")
        true = {
            "recall": recall,
            "recall.low": low,
            "recall.high": high,
            "recall.change": recall - sk.recall_score(truth, old >= 0.5),
            "brier": sk.brier_score_loss(truth, new),
            "roc_auc.change": sk.roc_auc_score(truth, new) - sk.roc_auc_score(truth, old),
        }
        for subject, value in true.items():
            sign, gap = random.choice([">=", "<="]), random.choice([-1e-6, 1e-6])
            rule = f"{subject}{sign}{value + gap:.9f}"
            status, out, err = report(path, "--score", "old", "--score", "new", "--require", rule, "--format", "json")
            (found,) = json.loads(out)["requirements"]
            holds = (gap < 0) == (sign == ">=")
            assert (found["value"], found["holds"]) == (approx(value), holds)
            assert (status, subject in err) == ((0, False) if holds else (1, True))


@pytest.mark.parametrize("rule", ["recall>=0.8", "recall<=0.8", "Sensitivity ≥ 80%", "ｒｅｃａｌｌ＞＝０．８"])
def test_a_value_on_its_bound_holds(report, rule):
    assert report(*COUNTS, "--require", rule)[0] == 0


def test_a_change_on_its_bound_holds_though_floats_miss_it():
    said = {name: [1] * hits + [0] * (110 - hits) for name, hits in (("old", 30), ("new", 29))}
    assert evaldesk.evaluate(truth=[1] * 100 + [0] * 10, predicted=said, require="recall.change>=-0.01").holds


@pytest.mark.parametrize("rule", ["precision>=0", "precision<=1"])
def test_what_is_undefined_fails(report, rule):
    status, out, _ = report("--counts", "0,5;0,95", "--require", rule, "--format", "json")
    (found,) = json.loads(out)["requirements"]
    assert (status, found["value"], found["holds"]) == (1, None, False) and "Nothing" in found["undefined"]


def test_a_near_miss_is_not_written_as_its_bound(report):
    assert "0.8996" in report("--counts", "8996,1004;1,1", "--require", "recall>=0.9")[1]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("recall>0.9", "recall>=0.9"),
        ("recal>=0.9", "recal"),
        ("recall>=high", "high"),
        ("recall>=nan", "nan"),
        ("recall<=90", "No value can fail it"),
        ("recall.change>=0", "two models"),
        ("roc_auc>=0.5", "roc_auc"),
    ],
)
def test_what_cannot_be_judged_is_bad_input(report, rule, cause):
    status, out, err = report(*COUNTS, "--require", rule)
    assert (status, out) == (2, "") and cause in err


def test_a_failure_still_writes_every_report_and_each_has_the_verdicts(report, tmp_path):
    paths = [tmp_path / f"r{suffix}" for suffix in (".txt", ".md", ".tex", ".csv", ".html", ".pdf", ".xlsx")]
    files = (word for path in paths for word in ("--out", path))
    status, out, _ = report(*COUNTS, "--require", "recall>=0.9", "--require", "npv>=0.9", *files)
    assert status == 1 and out == paths[0].read_text(encoding="utf-8")
    *texts, pdf, workbook = paths
    read = [path.read_text(encoding="utf-8") for path in texts]
    read += ["".join(pdf_pages(pdf.read_bytes())), str(list(openpyxl.load_workbook(workbook)["Requirements"].values))]
    for text in read:
        assert re.search(r"(?s)recall\S+0\.9\b.{0,200}?0\.8.{0,200}?fails.{0,200}?npv.{0,200}?holds", text)


def test_a_workspace_keeps_them_until_others_are_given(report, tmp_path):
    report(*COUNTS, "--require", "recall>=0.9", "--out", kept := tmp_path / "w.evaldesk")
    assert [report(kept, *more)[0] for more in ((), ("--require", "recall>=0.7"), ("--require", ""))] == [1, 0, 0]


@pytest.mark.parametrize(("found_now", "status"), [(39, 1), (40, 0), (41, 0)])
def test_the_manuals_ci_step_fails_when_recall_falls(report, tmp_path, monkeypatch, found_now, status):
    manual = (Path(__file__).parents[2] / "docs" / "pipelines.md").read_text(encoding="utf-8")
    program, command, *words = shlex.split(re.search(r"(?s)```yaml\n.*?run: >\n(.*?)```", manual)[1])
    monkeypatch.chdir(tmp_path)
    rows = np.arange(150)
    for name, found, order in (("last-run.csv", 40, None), ("this-run.csv", found_now, rows[::-1])):
        saved(name, {"id": rows, "label": (rows < 50).astype(int), "score": np.where(rows < found, 0.9, 0.1)}, order)
    assert (program, command) == ("evaldesk", "report")
    assert report(*words)[0] == status
    assert "recall.change" in (tmp_path / "comparison.html").read_text(encoding="utf-8")


def test_a_change_between_averages_over_other_classes_fails():
    said = {"old": list("aabbca"), "new": list("aabbaa")}
    result = evaldesk.evaluate(truth=list("aabbcc"), predicted=said, require="precision_macro.change>=-1")
    assert result.requirements[0][1:] == (None, False)


def test_a_days_cost_is_judged_for_a_day_that_has_no_whole_number_of_cases():
    days = np.datetime64("2024-01-01") + np.linspace(0, 89, 130).round().astype(int)
    table = {"label": np.arange(130) % 2, "score": np.full(130, 0.25), "date": days.astype(str)}
    result = evaldesk.evaluate(table, truth="label", score="score", cost="fn=100", per_day="date", require="cost<=60")
    assert result.requirements[0][1:] == (approx(65 * 100 / 90), False)
    assert result.to_dict()["per_day"] == approx(130 / 90)


def test_a_model_that_cannot_be_judged_fails_with_the_reason():
    scores = {"old": [0.9, 0.8, 0.3, 0.1], "new": [0.1, 0.3, 0.8, 0.9]}
    evaluation = evaluated(truth=[1, 1, 0, 0], score=scores, require="recall>=0.5")
    ruled = judged(edits.set_rule(evaluation, Rule("precision", 0.9)))
    (verdict,) = verdicts_on(ruled)
    assert not verdict.holds and "No threshold meets precision>=0.9" in str(verdict.reason)
