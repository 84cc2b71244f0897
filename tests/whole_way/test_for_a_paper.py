"""The intervals that reviewers ask for, the ROC band, and numbers as people read them."""

import math
import re
from decimal import Decimal
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import binomtest
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

import evaldesk
from evaldesk import cli
from evaldesk.core import Cells, Terms, count_metric
from evaldesk.present.command import command_line
from tests.evaluations import TWO_LABELS, evaluated
from tests.export.samples import HOSTILE, svg_texts
from tests.shells import words_of
from tests.whole_way.outputs import judged

EXACT = {"interval_method": "clopper-pearson"}


def ends(value):
    return value["low"], value["high"]


def test_clopper_pearson_is_scipys_for_every_proportion(randoms):
    for random in randoms(5):
        (tp, fn), (fp, tn) = counts = random.integers(0, 4, (2, 2)) ** 3 + np.eye(2, dtype=int)
        level = random.choice([0.8, 0.95, 0.99])
        found = judged(counts=counts, level=level, scenario={"same": counts.tolist()}, **EXACT)
        shares = {"recall": (tp, fn), "precision": (tp, fp), "specificity": (tn, fp), "accuracy": (tp + tn, fn + fp)}
        for key, (hits, misses) in shares.items():
            assert ends(found["metrics"][key]) == approx(tuple(binomtest(hits, hits + misses).proportion_ci(level)))
        assert found["scenarios"][0]["metrics"]["recall"] == found["metrics"]["recall"]


def test_clopper_pearson_reaches_classes_labels_groups_and_models(payments):
    def exact(hits, trials):
        return approx(tuple(binomtest(hits, trials).proportion_ci()))

    of_classes = judged(counts="9,2,1;3,7,0;1,1,5", **EXACT)
    assert ends(of_classes["metrics"]["accuracy"]) == exact(21, 29)
    assert ends(of_classes["per_class"]["0"]["precision"]) == exact(9, 13)
    of_labels = judged(**TWO_LABELS, classes=["a", "b"], **EXACT)
    assert ends(of_labels["metrics"]["exact_match"]) == exact(2, 4)
    assert ends(of_labels["labels"]["a"]["metrics"]["recall"]) == exact(1, 2)
    found = judged(payments.path, score=["score", "challenger"], by="site", **EXACT)
    for part in (found["groups"]["south"], found["models"][1]):
        (tp, fn), _ = part["matrix"]
        assert ends(part["metrics"]["recall"]) == exact(tp, tp + fn)


def test_the_log_method_is_statsmodels_risk_ratio(randoms):
    for random in randoms(5):
        counts = random.integers(1, 90, (2, 2))
        found = judged(counts=counts, ratio_method="log", level=0.9)["metrics"]
        assert ends(found["lr_positive"]) == approx(Table2x2(counts).riskratio_confint(0.1))
        assert ends(found["lr_negative"]) == approx(Table2x2(counts[:, ::-1]).riskratio_confint(0.1))
        alone = count_metric("lr_positive", Cells(*counts.ravel()), Terms(level=0.9, ratio_method="log"))
        assert (alone.low, alone.high) == ends(found["lr_positive"])


def test_with_a_count_of_0_the_log_method_leaves_the_usual_interval():
    usual, by_log = (judged(counts="20,0;5,30", ratio_method=method)["metrics"] for method in ("drawn", "log"))
    assert by_log["lr_negative"] == usual["lr_negative"] and by_log["lr_negative"]["high"] > 0


def test_the_methods_paragraph_follows_the_choice(tmp_path):
    def named(**options):
        evaldesk.evaluate(counts="26,15;14,58", clinical=True, out=tmp_path / "r.html", **options)
        return set(re.findall("Wilson|Clopper|log method", (tmp_path / "r.html").read_text(encoding="utf-8")))

    assert named() == {"Wilson"}
    assert named(**EXACT, ratio_method="log") == {"Clopper", "log method"}


@pytest.mark.parametrize("method", [EXACT, {"ratio_method": "log"}])
@pytest.mark.parametrize("sampling", ["weight", "cluster"])
def test_they_are_refused_by_name_for_rows_that_are_no_plain_sample(method, sampling):
    with pytest.raises(evaldesk.InputError, match=f"Clopper.*log method.*{sampling}"):
        evaldesk.evaluate(truth=[1, 0, 1, 0], score=[0.9, 0.4, 0.3, 0.1], **{sampling: [1, 2, 2, 3]}, **method)


def test_the_roc_band_holds_the_curve_and_each_points_intervals(randoms, tmp_path):
    for random in randoms(2):
        truth = np.arange(120) < random.integers(8, 50)
        scores = (random.normal(size=120) + truth).round(random.integers(0, 4))
        evaldesk.evaluate(truth=truth, score=scores, figure={"roc": tmp_path / "roc.csv"})
        band = pd.read_csv(tmp_path / "roc.csv").query("series == 'band'")
        x, y, _ = sk.roc_curve(truth, scores, drop_intermediate=False)
        low, high = (np.interp(x, band["False positive rate"], band[end]) for end in ("Recall", "y_end"))
        wilson_low, wilson_high = proportion_confint(y * truth.sum(), truth.sum(), method="wilson")
        inner = (x > 0) & (x < 1)
        assert (low <= wilson_low + 0.01)[inner].all() and (high >= wilson_high - 0.01)[inner].all()


def test_in_a_large_sample_the_roc_band_is_as_wide_as_theory_says(tmp_path):
    """Where unit normals cross, the curve's slope is 1, so both rates' variances add up."""
    truth = np.arange(40_000) < 20_000
    scores = np.random.default_rng(0).normal(size=len(truth)) + 2 * truth
    evaldesk.evaluate(truth=truth, score=scores, figure={"roc": tmp_path / "roc.csv"})
    band, rate = pd.read_csv(tmp_path / "roc.csv").query("series == 'band'"), 0.158655
    width = np.interp(rate, band["False positive rate"], band["y_end"] - band["Recall"])
    assert width == approx(2 * 1.96 * math.sqrt(2 * rate * (1 - rate) / 20_000), rel=0.15)


def test_the_clinical_roc_figure_names_its_axes_and_each_aucs_interval(markers, tmp_path):
    given = {"truth": "ill", "score": ["protein", "enzyme"], "clinical": True, "figure": {"roc": tmp_path / "roc.svg"}}
    models = judged(markers.path, **given)["models"]
    text = " ".join(svg_texts((tmp_path / "roc.svg").read_bytes()))
    assert "1 − specificity" in text and "Sensitivity" in text
    for name, model in zip(given["score"], models, strict=True):
        low, high = ends(model["metrics"]["roc_auc"])
        assert f"{name}  AUC {sk.roc_auc_score(markers.ill, getattr(markers, name)):.3f} ({low:.3f}–{high:.3f})" in text


def digits(text):
    return len(Decimal(text).normalize().as_tuple().digits)


@pytest.mark.parametrize("lower", [False, True])
def test_a_picked_threshold_has_the_fewest_digits_that_select_its_rows(randoms, lower):
    for random in randoms(5):
        truth = random.random(300) < 0.4
        scores = (random.normal(size=300) + (-1) ** lower * truth) * 10.0 ** random.integers(-3, 4)
        result = evaldesk.evaluate(truth=truth, score=scores, pick="youden", lower_is_positive=lower)
        shown = re.search(r"when score [≥≤] (\S+)", str(result))[1]
        flagged = np.less_equal if lower else np.greater_equal
        assert result.to_dict()["threshold"] in scores
        assert (flagged(scores, float(shown)) == flagged(scores, result.threshold)).all()
        if digits(shown) > 1:
            step = Decimal(1).scaleb(Decimal(shown).adjusted() - digits(shown) + 2)
            shorter = (float((Decimal(shown) // step + more) * step) for more in (-1, 0, 1))
            assert all(flagged(scores, each).sum() != result.matrix[:, 0].sum() for each in shorter)


def test_no_report_for_people_has_a_thresholds_every_digit(tmp_path):
    paths = [tmp_path / f"r{suffix}" for suffix in (".txt", ".md", ".tex", ".html")]
    pins = {"sure": "recall>=0.99"}
    result = evaldesk.evaluate(example="breast-cancer", pick="f1", scenario=pins, review="recall>=0.98", out=paths)
    for path in paths:
        text = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", path.read_text(encoding="utf-8"))
        assert f"{result.threshold}" not in text and not re.findall(r"\d\.\d{7,}", text)


class Pasted(HTMLParser):
    """Each cell's text, and the number that it carries for a spreadsheet."""

    def __init__(self, path):
        super().__init__()
        self.rows, self._cell = [], None
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self._cell = {"text": ""} | dict(attributes)
            self.rows[-1].append(self._cell)

    def handle_endtag(self, tag):
        self._cell = None

    def handle_data(self, data):
        if self._cell:
            self._cell["text"] += data


@pytest.mark.parametrize(
    ("style", "text"), [(None, "63.4% (48.1–76.4), 26/41"), ("decimal", "0.634 (0.481–0.764), 26/41")]
)
def test_a_table_reads_as_in_a_paper_and_carries_its_numbers(tmp_path, style, text):
    evaldesk.evaluate(counts="26,15;14,58", clinical=True, numbers=style, table={"metrics": tmp_path / "t.html"})
    name, value, *_ = Pasted(tmp_path / "t.html").rows[1]
    assert (name["text"], value["text"]) == ("Sensitivity", text)
    assert float(value["sdval"]) == float(value["x:num"]) == 0.634


def test_names_in_a_pasted_table_stay_text(tmp_path):
    evaldesk.evaluate(counts=np.eye(6, dtype=int), classes=HOSTILE, table={"classes": tmp_path / "t.html"})
    names = [row[0] for row in Pasted(tmp_path / "t.html").rows[1:]]
    assert [each["text"] for each in names] == HOSTILE
    assert all(each["sdnum"].endswith("@") and "sdval" not in each for each in names)


def test_scenarios_and_models_carry_their_intervals(payments, tmp_path):
    tables = {name: tmp_path / f"{name}.html" for name in ("scenarios", "models")}
    evaldesk.evaluate(payments.path, score=["score", "challenger"], scenario="low=0.3", table=tables)
    for name, matrix in (("scenarios", payments.matrix(0.3)), ("models", payments.matrix(0.5, scores=payments.new))):
        (tp, fn), _ = matrix
        low, high = proportion_confint(tp, tp + fn, method="wilson")
        row = next(row for row in Pasted(tables[name]).rows if row[0]["text"] == "Recall")
        assert row[2]["text"].startswith(f"{tp / (tp + fn):.1%} ({100 * low:.1f}–{100 * high:.1f})")


def test_the_table_has_the_metrics_that_were_chosen_and_says_its_threshold(payments, tmp_path):
    evaldesk.evaluate(payments.path, score="score", metrics="recall,npv", table={"metrics": tmp_path / "t.html"})
    assert [row[0]["text"] for row in Pasted(tmp_path / "t.html").rows[1:]] == ["Recall", "NPV"]
    assert "when score ≥ 0.5" in (tmp_path / "t.html").read_text(encoding="utf-8")


def test_a_figure_says_which_models_it_is_of(markers):
    result = evaldesk.evaluate(markers.path, truth="ill", score=["protein", "enzyme"], cost="fn=3,fp=1")
    captions = {name: " ".join(result.figure(name).get_supxlabel().split()) for name in ("matrix", "cost")}
    assert "Model: protein" in captions["matrix"] and re.search("Not drawn.*“enzyme”", captions["cost"])


def test_the_cost_figure_reaches_the_cost_at_the_threshold():
    result = evaldesk.evaluate(example="cats-dogs", cost="fn=20,fp=1", threshold=0.9)
    assert result.figure("cost").axes[0].get_ylim()[1] > 20 * result.matrix[0, 1] + result.matrix[1, 0]


def test_the_choices_come_back_from_a_command_and_from_a_workspace(tmp_path, capsys):
    choices = {
        "ratio_method": "log",
        "numbers": "percent",
        "require": "npv.low>=0.5",
        "report_title": "It's $1",
        **EXACT,
    }
    result = evaldesk.evaluate(counts="26,15;14,58", **choices, out=tmp_path / "w.evaldesk")
    assert cli.main(words_of(command_line(evaluated(counts="26,15;14,58", **choices)))[1:]) == 0
    assert capsys.readouterr().out == str(result) == str(evaldesk.evaluate(tmp_path / "w.evaldesk"))
    assert "It's $1" in str(result) and "46.9%" in str(result)
