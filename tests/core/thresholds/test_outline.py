"""A curve that is drawn from a few thresholds, against the one that scikit-learn makes of them all."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_curve

from evaldesk.core.thresholds.outline import outline
from evaldesk.present.catalog import figure_named
from evaldesk.present.figures.description import Canvas
from evaldesk.workspace import edits
from tests.core.samples import samples
from tests.evaluations import evaluated, judged

ROWS = 300_000
PIXELS = 500


def made(kind):
    generator = np.random.default_rng(0)
    truth = generator.random(ROWS) < (0.0005 if kind == "rare" else 0.3)
    score = 1 / (1 + np.exp(2 - 2 * (generator.normal(size=ROWS) + 2 * truth)))
    if kind == "piled":
        score = np.where(generator.random(ROWS) < 0.5, score.round(1), score).astype(np.float32)
    weight = generator.pareto(0.8, ROWS) + 0.01 if kind == "weighted" else None
    return truth, -score if kind == "reversed" else score, weight


def exact(kind):
    """Each quantity at every threshold."""
    truth, score, weight = made(kind)
    sign = -1 if kind == "reversed" else 1
    alarms, recall, thresholds = (
        each[1:] for each in roc_curve(truth, sign * score, sample_weight=weight, drop_intermediate=False)
    )
    amounts = np.ones(ROWS) if weight is None else weight
    positives, negatives = amounts[truth].sum(), amounts[~truth].sum()
    tp, fp = recall * positives, alarms * negatives
    precision, f1 = tp / (tp + fp), 2 * tp / (tp + fp + positives)
    return {"alarms": alarms, "recall": recall, "threshold": sign * thresholds, "precision": precision, "f1": f1}


def reach_in_columns(x, y, window):
    """The lowest and highest y among the points of each column of pixels."""
    column = np.floor((x - window[0]) / (window[1] - window[0]) * PIXELS).astype(int)
    inside = (column >= 0) & (column < PIXELS)
    low, high = np.full(PIXELS, np.inf), np.full(PIXELS, -np.inf)
    np.minimum.at(low, column[inside], y[inside])
    np.maximum.at(high, column[inside], y[inside])
    return low, high


def widened(values, extreme):
    return extreme.reduce([values, np.append(values[1:], values[-1]), np.insert(values[:-1], 0, values[0])])


@pytest.mark.parametrize("share", [1, 0.01])
@pytest.mark.parametrize("kind", ["plain", "rare", "piled", "weighted", "reversed"])
@pytest.mark.parametrize(
    ("figure", "mark", "across", "up"),
    [
        ("roc", "model0", "alarms", "recall"),
        ("pr", "model0", "recall", "precision"),
        ("thresholds", "precision", "threshold", "precision"),
        ("thresholds", "f1", "threshold", "f1"),
    ],
)
def test_a_drawn_curve_is_exact_at_its_points_and_within_a_pixel_between(figure, mark, across, up, kind, share):
    truth, score, weight = made(kind)
    evaluation = evaluated(truth=truth, score=score, weight=weight, lower_is_positive=kind == "reversed")
    whole = exact(kind)
    x, y = whole[across].astype(np.float64), whole[up]
    if share < 1:
        middle = x[np.searchsorted(whole["recall"], 0.6)]
        evaluation = judged(edits.set_zoom(evaluation, figure, (middle - share / 2, middle + share / 2), None))
    drawn = figure_named(figure, evaluation, Canvas(width=PIXELS))
    line = next(each for each in drawn.marks if each.id == mark)
    assert len(line.x) < 10 * PIXELS
    nearest = np.sort(np.append(y, 0.0))
    found = nearest[np.minimum(nearest.searchsorted(line.y - 1e-9), len(y))]
    assert found == pytest.approx(line.y, abs=1e-8)

    low, high = reach_in_columns(x, y, drawn.x.range)
    drawn_low, drawn_high = reach_in_columns(line.x, line.y, drawn.x.range)
    seen = np.isfinite(low)
    pixel = (high[seen].max() - low[seen].min()) / PIXELS if share < 1 else 1 / PIXELS
    assert (widened(drawn_low, np.minimum) <= low + pixel)[seen].all()
    assert (widened(drawn_high, np.maximum) >= high - pixel)[seen].all()


def test_one_large_amount_makes_its_step_where_its_score_is(tmp_path):
    truth, score, _ = made("plain")
    amount = np.ones(ROWS)
    large = np.flatnonzero(truth & (abs(score - 0.5) < 0.001))[0]
    amount[large] = 1e6
    path = tmp_path / "sales.parquet"
    pl.DataFrame({"label": truth, "score": score, "amount": amount}).write_parquet(path)
    drawn = figure_named("cost", evaluated(path, cost="fn=amount,fp=1"), Canvas(width=PIXELS))
    line = next(each for each in drawn.marks if each.id == "model0")
    assert line.x[line.y > 1e6].min() == pytest.approx(score[large], abs=1 / PIXELS)


def test_a_short_curve_keeps_every_point():
    for sample in samples(100):
        curve = outline(sample.sweep, lambda curve: curve.tp + curve.fp, (0, np.inf), 64, np.zeros(0))
        assert list(zip(*curve.cells(), strict=True)) == sample.matrices()
