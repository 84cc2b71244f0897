"""What a notebook gets."""

import re
from pathlib import Path

import matplotlib.figure
import numpy as np
import polars as pl
import pytest
from pytest import approx
from sklearn import metrics as sk

import evaldesk
from evaldesk.core import Value
from evaldesk.present.catalog import TABLES
from tests.evaluations import TWO_LABELS, evaluated
from tests.export.samples import HOSTILE


@pytest.fixture
def result(payments):
    return evaldesk.evaluate(payments.path, score="score", threshold=0.4, require=["recall>=0.5", "mcc>=0.99"])


def test_its_values(result, payments):
    assert (result.threshold, result.classes, result.matrix.tolist()) == (0.4, ["1", "0"], payments.matrix(0.4))
    assert isinstance(result, evaldesk.Result) and isinstance(result.metrics["recall"], Value)
    assert result.metrics["mcc"].value == approx(sk.matthews_corrcoef(payments.truth, payments.old >= 0.4))
    assert set(result.metrics) == set(result.to_dict()["metrics"]) and "nothing" not in result.metrics
    assert [each.holds for each in result.requirements] == [True, False] and not result.holds
    assert evaldesk.evaluate(counts="1,2;3,4").threshold is None


def test_changing_its_matrix_changes_nothing(result, payments):
    result.matrix[:] = 0
    assert result.matrix.tolist() == payments.matrix(0.4)


def test_its_frames_hold_numbers(result, payments):
    thresholds = result.table("thresholds").tail(-1)
    x, y, lines = (each[1:] for each in sk.roc_curve(payments.truth, payments.old, drop_intermediate=False))
    assert thresholds["threshold"].to_numpy() == approx(lines) and thresholds["recall"].to_numpy() == approx(y)
    assert 1 - thresholds["specificity"].to_numpy() == approx(x)
    recall = result.metrics["recall"]
    assert ("Recall", recall.value, recall.low, recall.high) in [row[:4] for row in result.table("metrics").rows()]


@pytest.mark.parametrize(
    "options",
    [
        {"example": "breast-cancer", "cost": "fn=9,fp=1", "pick": "f1", "scenario": "a=0.3", "require": "f1>=0.5"},
        {"example": "payments", "cost": "fn=amount,fp=1,review=1", "review": 0.1, "by": "merchant", "margin": 0.05},
        {"truth": list("abcabc"), "predicted": {"old": list("abcbca"), "new": list("abcaba")}},
        TWO_LABELS,
        {"counts": "1,0,0;0,1,0;0,0,1", "classes": "Total,Actual,^.*$"},
    ],
)
def test_every_table_is_a_frame_or_is_refused(options):
    result, evaluation = evaldesk.evaluate(**options), evaluated(**options)
    for name, entry in TABLES.items():
        if entry.describe.serves(evaluation):
            frame = result.table(name)
            assert isinstance(frame, pl.DataFrame) and frame.height == len(entry.describe(evaluation).rows)
        else:
            with pytest.raises(evaldesk.InputError):
                result.table(name)


def test_an_unknown_name_is_refused_with_the_known_ones(result):
    for ask, known in ((result.table, "thresholds"), (result.figure, "roc")):
        with pytest.raises(evaldesk.InputError, match=known):
            ask("nothing")


def test_a_figure_has_ordinary_axes_in_the_datas_units(result, payments, tmp_path):
    figure = result.figure("roc")
    (axes,) = figure.axes
    assert isinstance(figure, matplotlib.figure.Figure) and axes.axison
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.get_title()) == ("False positive rate", "Recall", "ROC curve")
    (curve,) = (line for line in axes.lines if "AUC" in line.get_label())
    assert abs(np.trapezoid(*curve.get_data()[::-1])) == approx(
        sk.roc_auc_score(payments.truth, payments.old), abs=1e-3
    )
    axes.set_xlabel("My own name")
    figure.savefig(tmp_path / "own.svg")
    assert "My own name" in (tmp_path / "own.svg").read_text(encoding="utf-8")


def test_it_shows_itself_with_names_as_text():
    page = evaldesk.evaluate(counts=np.eye(6, dtype=int) * 7, classes=HOSTILE, report_title="<i>")._repr_html_()
    assert page.count("<table") == 2 and "42/42" in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>" not in page and "<i>" not in page


def test_the_manuals_notebook_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs" / "pipelines.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], {})
    assert "Figure 2" in (tmp_path / "roc.svg").read_text(encoding="utf-8")


def test_a_figure_has_the_style_that_evaluate_was_given_unless_it_is_given_another():
    result = evaldesk.evaluate(example="cats-dogs", figure_size="one-column", x_label="Mine")
    figures = (result.figure("roc"), result.figure("roc", figure_size="two-column"))
    assert [25.4 * each.get_figwidth() for each in figures] == approx([89, 183])
    assert {each.axes[0].get_xlabel() for each in figures} == {"Mine"}
    with pytest.raises(evaldesk.InputError, match="one-column"):
        result.figure("roc", figure_size=(3, 3))
