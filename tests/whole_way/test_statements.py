"""What reports say and draw, where a true number could still mislead."""

import csv
import json

import numpy as np
import openpyxl
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import evaldesk
from evaldesk import cli
from evaldesk.export.outputs import write_report
from evaldesk.present.catalog import figure_named
from evaldesk.present.command import command_line
from evaldesk.present.figures.description import Canvas
from evaldesk.present.text.lessons import LESSONS
from evaldesk.present.warnings.checks import warnings_for
from evaldesk.workspace import edits
from evaldesk.workspace.edits import scenarios
from tests.evaluations import evaluated, judged
from tests.export.samples import pdf_pages, svg_texts
from tests.shells import words_of


def warned(result):
    return {each["code"]: each["message"] for each in result.to_dict()["warnings"]}


def points(figure, tmp_path, *source, **options):
    """A figure's exported points, by series."""
    evaldesk.evaluate(*source, figure={figure: tmp_path / "points.csv"}, **options)
    found = {}
    with (tmp_path / "points.csv").open(encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            found.setdefault(row["series"], []).append(row)
    return found


def calibration(tmp_path, truth, scores, threshold):
    found = points("calibration", tmp_path, truth=truth, score=scores, threshold=threshold)
    return [
        [(float(row["Predicted probability"]), float(row["Observed share"])) for row in found.get(series, [])]
        for series in ("bins", "point")
    ]


def test_the_calibration_curve_reaches_the_few_high_scores_of_a_rare_class(tmp_path):
    random = np.random.default_rng(0)
    scores = np.concatenate([random.beta(1, 200, 20_000), random.random(600)])
    truth = random.random(len(scores)) < 0.75 * scores
    bins, [(x, y)] = calibration(tmp_path, truth, scores, 0.95)
    assert (x, y) in bins and x == pytest.approx(0.95, abs=0.02)
    assert y == pytest.approx(truth[scores > 0.9].mean(), abs=0.03)
    assert np.diff([x for x, _ in bins]).max() < 0.15


@pytest.mark.parametrize("seed", range(6))
def test_no_dot_of_the_calibration_curve_stands_where_there_is_no_score(tmp_path, seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(3, 300, 2)
    scores = np.concatenate([random.uniform(0, 0.1, sizes[0]), random.uniform(0.7, 0.8, sizes[1])])
    truth = np.concatenate([[True, False], random.random(len(scores) - 2) < scores[2:]])
    for threshold, dots in ((0.4, 0), (0.95, 0), (0.75, 1)):
        bins, dot = calibration(tmp_path, truth, scores, threshold)
        assert all(x <= 0.1 or 0.7 <= x <= 0.8 for x, _ in bins)
        assert len(dot) == dots and set(dot) <= set(bins)


def test_a_threshold_for_all_warns_where_it_misses_a_models_scores(markers):
    result = evaldesk.evaluate(markers.path, truth="ill", score=["protein", "enzyme"], threshold=0.2)
    assert [each["threshold"] for each in result.to_dict()["models"]] == [0.2, 0.2]
    assert "“enzyme”" in warned(result)["threshold_out_of_range"]
    assert "cannot be compared" in str(result)
    assert "p " not in next(line for line in str(result).splitlines() if "McNemar" in line)


def test_a_model_is_given_its_own_threshold_and_the_command_repeats_it(markers, capsys):
    options = {"truth": "ill", "score": ["protein", "enzyme"], "threshold": 0.2, "model_threshold": {"enzyme": 14}}
    found = evaldesk.evaluate(markers.path, **options).to_dict()
    first, second = markers.protein >= 0.2, markers.enzyme >= 14
    assert found["models"][1]["matrix"] == confusion_matrix(markers.ill, second, labels=[1, 0]).tolist()
    versus = found["models"][1]["versus_first"]
    assert versus["fixed"] == ((second == markers.ill) & (first != markers.ill)).sum()
    assert versus["broken"] == ((second != markers.ill) & (first == markers.ill)).sum()
    assert cli.main([*words_of(command_line(evaluated(markers.path, **options)))[1:], "--format=json"]) == 0
    assert json.loads(capsys.readouterr().out) == found


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"score": ["protein", "enzyme"], "pick": "f1"}, "cannot go with a rule"),
        ({"score": "protein"}, "Repeat --score"),
        ({"score": ["enzyme", "protein"]}, "The choices are: protein"),
    ],
)
def test_an_own_threshold_that_could_not_hold_is_refused(markers, options, cause):
    with pytest.raises(evaldesk.InputError, match=cause):
        evaldesk.evaluate(markers.path, truth="ill", model_threshold="enzyme=14", **options)


def test_no_evidence_of_a_difference_is_not_called_a_tie():
    random = np.random.default_rng(5)
    truth = np.arange(60) % 2
    old, new = (np.clip(0.5 + gap * (truth - 0.5) + random.normal(0, 0.2, 60), 0, 1) for gap in (0.3, 0.22))
    result = evaldesk.evaluate(truth=truth, score={"old": old, "new": new}, threshold=0.5)
    assert result.to_dict()["models"][1]["versus_first"]["roc_auc"]["p"] > 0.05
    assert "cannot tell whether “new” ranks" in str(result)
    # The same ranking on a shifted scale decides far worse, which is no evidence about the ranking either.
    shifted = evaldesk.evaluate(truth=truth, score={"old": old, "new": new / 3})
    assert shifted.to_dict()["models"][1]["versus_first"]["mcnemar_p"] < 0.05
    assert "cannot tell whether “new” ranks" in str(shifted) and "about as well" not in str(shifted)


def test_models_with_different_gaps_show_differences_that_add_up(payments, tmp_path):
    old, new = payments.old.copy(), payments.new.copy()
    old[:40], new[100:300] = np.nan, np.nan
    shared = ~np.isnan(old + new)
    result = evaldesk.evaluate(
        truth=payments.truth, score={"old": old, "new": new}, table={"models": tmp_path / "m.json"}
    )
    assert "no output for 200 rows" in warned(result)["model_gaps"]
    rows = {row[0]: row for row in json.loads((tmp_path / "m.json").read_text(encoding="utf-8"))["rows"]}
    columns = json.loads((tmp_path / "m.json").read_text(encoding="utf-8"))["columns"]
    before, after = columns.index("old, on the rows of new"), columns.index("new")
    assert rows["Cases"][before] == rows["Cases"][after] == shared.sum()
    assert rows["ROC AUC"][before] == pytest.approx(roc_auc_score(payments.truth[shared], old[shared]))
    assert rows["ROC AUC"][after] - rows["ROC AUC"][before] == pytest.approx(rows["Difference in AUC"][after])
    gained = sum(rows[cell][after] - rows[cell][before] for cell in ("TP", "TN"))
    assert gained == rows["Rows it fixes"][after] - rows["Rows it breaks"][after]
    assert result.to_dict()["models"][1]["versus_first"]["first"]["matrix"] == payments.matrix(0.5, shared)


@pytest.fixture
def thin_pick():
    """Only the top three rows are clean enough for a precision of 0.9."""
    truth = [1, 1, 1] + [0, 0, 0, 1] * 50
    return {"truth": truth, "score": [0.99] * 3 + [0.5] * 200, "pick": "precision>=0.9"}


def test_a_held_out_result_has_its_interval_and_count(thin_pick):
    result = evaldesk.evaluate(**thin_pick)
    pick = result.to_dict()["pick"]
    low, high = proportion_confint(3, 3, method="wilson")
    assert pick["held_out"]["precision"] == 1
    assert pick["held_out_result"] == {
        "metric": "precision",
        "value": 1,
        "low": pytest.approx(low),
        "high": pytest.approx(high),
        "rows": 3,
        "matrix": [[3, 50], [0, 150]],
    }
    assert "cannot tell whether it reaches 0.9" in str(result)


@pytest.mark.parametrize("suffix", ["txt", "md", "csv", "tex", "html", "pdf", "xlsx"])
def test_every_report_gives_the_held_out_count_and_calls_the_tuned_values_optimistic(thin_pick, tmp_path, suffix):
    path = tmp_path / f"report.{suffix}"
    evaldesk.evaluate(out=path, **thin_pick)
    if suffix == "xlsx":
        text = str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    else:
        text = "".join(pdf_pages(path.read_bytes())) if suffix == "pdf" else path.read_text(encoding="utf-8")
    assert "3 of 3" in text and "Tuned (optimistic)" in text


@pytest.mark.parametrize(("rule", "name"), [("youden", "Youden's J"), ("cost", "Cost"), ("fbeta", "F2")])
def test_the_held_out_metric_is_the_one_that_was_optimised(payments, rule, name):
    result = evaldesk.evaluate(payments.path, score="score", pick=rule, cost="fn=5,fp=1")
    assert result.to_dict()["pick"]["held_out_result"]["metric"] == rule
    assert f"the rule gives {name} " in str(result)


@pytest.mark.parametrize(("options", "marked"), [({"pick": "f1"}, True), ({"pick": "top=50"}, False), ({}, False)])
def test_only_what_a_tuned_threshold_flatters_is_marked_optimistic(payments, options, marked):
    metrics = evaldesk.evaluate(payments.path, score="score", **options).to_dict()["metrics"]
    assert ("optimistic" in metrics["recall"]) == marked
    assert "optimistic" not in metrics["roc_auc"] | metrics["prevalence"]


def test_a_scenario_from_another_file_is_marked_on_the_curve(payments, markers, tmp_path):
    first = evaluated(markers.path, truth="ill", score="protein", scenario="theirs=0.2")
    second = judged(edits.open_other(first, evaluated(payments.path, score="score").workspace))
    write_report(judged(scenarios.pin(second, "ours")), saved := tmp_path / "w.evaldesk")
    assert {"scenario0: theirs (markers.csv)", "scenario1"} <= points("roc", tmp_path, saved).keys()
    result = evaldesk.evaluate(saved, figure={"roc": tmp_path / "roc.svg"})
    texts = svg_texts((tmp_path / "roc.svg").read_bytes())
    assert "ours" in texts and "theirs (other data)" in " ".join(texts) and "markers.csv" in " ".join(texts)
    assert [each["of_this_data"] for each in result.to_dict()["scenarios"]] == [False, True]


@pytest.mark.parametrize(("plotted", "red"), [("recall", []), ("specificity", ["noisy"]), ("precision", [])])
def test_a_group_is_red_only_where_the_plotted_metric_is_worse(plotted, red):
    truth = ([1] * 50 + [0] * 50) * 2
    scores = [0.9] * 45 + [0.1] * 55 + [0.9] * 45 + [0.1] * 5 + [0.9] * 30 + [0.1] * 20
    evaluation = evaluated(truth=truth, score=scores, by=["calm"] * 100 + ["noisy"] * 100)
    figure = figure_named("groups", judged(edits.change_view(evaluation, group_metric=plotted)), Canvas())
    (worse,) = [mark for mark in figure.marks if mark.id == "worse"]
    assert [dict(figure.y.ticks)[y] for y in worse.y] == red


@pytest.mark.parametrize(
    ("counts", "shown", "advice"),
    [
        ([[90, 5], [4, 1]], None, "Read MCC instead."),
        ([[90, 5], [4, 1]], "accuracy,kappa,recall", "Read Kappa instead."),
        ([[90, 5], [4, 1]], "accuracy,f1", "right on 90 of 95 “positive”, and on 1 of 5 “negative”."),
        ([[95, 0], [5, 0]], None, "right on 95 of 95 “positive”, and on 0 of 5 “negative”."),
        ([[0, 5], [0, 95]], None, "right on 0 of 5 “positive”, and on 95 of 95 “negative”."),
    ],
)
def test_advice_names_only_metrics_that_are_on_show_defined_and_not_fooled(counts, shown, advice):
    assert warned(evaldesk.evaluate(counts=counts, metrics=shown))["no_better_than_constant"].endswith(advice)


@pytest.mark.parametrize("step", [*LESSONS["virus"][:2], *LESSONS["always-positive"]])
def test_no_warning_sends_a_learner_into_the_lessons_trap(step):
    said = " ".join(each.message for each in warnings_for(judged(step.workspace))).lower()
    assert said and not any(name in said for name in ("precision", "recall", "f1", "balanced"))


def test_chance_is_not_called_reversal():
    truth, random = np.arange(200) % 2, np.random.default_rng(0)
    outcomes = set()
    for _ in range(30):
        result = evaldesk.evaluate(truth=truth, score=random.random(200))
        auc = result.to_dict()["metrics"]["roc_auc"]
        outcomes.add((auc["value"] < 0.5, "scores_reversed" in warned(result)))
        assert ("scores_reversed" in warned(result)) == (0.5 - auc["value"] > auc["se"])
    assert outcomes == {(False, False), (True, False), (True, True)}
