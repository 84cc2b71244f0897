"""No label is shortened, leaves the figure, overlaps another or is struck through, as matplotlib measures them."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.lines import Line2D
from scipy.special import softmax

import evaldesk
from evaldesk.present.catalog import FIGURES
from tests.evaluations import evaluated

NAMES = {
    "en": ["Poor outcome at six months", "Good outcome at six months", "gradient boosting with all features"],
    "ja": ["六か月後の予後が不良", "六か月後の予後が良好", "すべての特徴量を使った勾配ブースティング"],
}


def few_positives(random, names):
    ill = np.arange(150) < 7
    scores = {name: np.clip(0.1 + 0.4 * ill + random.normal(0, 0.2, 150), 0, 1).round(1) for name in (names[2], "b")}
    pins = {"Sensitivity of at least 0.9": "recall>=0.9", names[0]: 0.3, "nearly the same": 0.31, "strict": 0.9}
    sites = random.choice([f"{names[1]} {number}" for number in range(4)], 150)
    truth = np.where(ill, *names[:2])
    return {"truth": truth, "positive": names[0], "score": scores, "scenario": pins, "by": sites, "clinical": True}


def policy(random, names):
    return {"example": "payments", "cost": "fn=amount,fp=0.3*amount,review=1", "threshold": 0.9, "review": 0.02}


def ten_classes(random, names):
    classes = np.array([f"{names[number % 3]} {number}" for number in range(10)])
    truth = np.arange(400) % 10
    logits = random.normal(size=(400, 10)) + 2 * np.eye(10)[truth]
    return {"truth": classes[truth], "score": softmax(logits, axis=1), "classes": list(classes), "threshold": 0.3}


def many_labels(random, names):
    truth = random.random((200, 8)) < np.geomspace(0.02, 0.5, 8)
    scores = np.clip(0.3 + 0.3 * truth + random.normal(0, 0.2, truth.shape), 0, 1)
    return {"truth": truth.astype(int), "score": scores, "classes": [f"{names[0]} {number}" for number in range(8)]}


def typed_counts(random, names):
    return {"counts": "3,1;1200,9876543", "classes": names[:2], "scenario": {names[2]: "4,0;9000,9868743"}}


def labels_of(figure):
    (axes,) = figure.axes
    found = [*figure.texts, axes.title, *axes.texts, *(axes.get_legend().get_texts() if axes.get_legend() else ())]
    for axis in (axes.xaxis, axes.yaxis):
        low, high = sorted(axis.get_view_interval())
        ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
        found += [axis.label, *(label for place, label in ticks if low <= place <= high)]
    return [each for each in found if each.get_text().strip()]


def faults_of(figure):
    figure.draw_without_rendering()
    (axes,) = figure.axes
    point = figure.dpi / 72
    boxes = {each: each.get_window_extent().padded(-0.6 * point) for each in labels_of(figure)}
    for each, box in boxes.items():
        if "…" in each.get_text():
            yield "shortened", each.get_text()
        if not (figure.bbox.contains(box.x0, box.y0) and figure.bbox.contains(box.x1, box.y1)):
            yield "outside", each.get_text()
    for one, other in combinations(boxes, 2):
        if boxes[one].overlaps(boxes[other]):
            yield "overlap", one.get_text(), other.get_text()
    strokes = (line for line in axes.findobj(Line2D) if line in axes.lines and line.get_linestyle() != "None")
    paths = [line.get_transform().transform_path(line.get_path()) for line in strokes]
    for each in axes.texts:
        if each in boxes and any(path.intersects_bbox(boxes[each], filled=False) for path in paths):
            yield "struck through", each.get_text()


@pytest.mark.parametrize(("language", "size"), [("en", "one-column"), ("ja", "one-column"), ("en", None)])
@pytest.mark.parametrize("data", [few_positives, policy, ten_classes, many_labels, typed_counts])
def test_every_figure_of_awkward_data(data, language, size):
    options = data(np.random.default_rng(0), NAMES[language])
    result, evaluation = evaldesk.evaluate(**options, lang=language), evaluated(**options)
    names = [name for name, entry in FIGURES.items() if entry.describe.serves(evaluation)]
    faults = {name: list(faults_of(result.figure(name, figure_size=size))) for name in names}
    assert names and not {name: found for name, found in faults.items() if found}


def test_faults_are_seen():
    figure = evaldesk.evaluate(example="cats-dogs").figure("roc")
    for place, text in (((0.5, 0.5), "on the diagonal"), ((0.5, 0.5), "cut…"), ((9, 9), "far")):
        figure.axes[0].text(*place, text, ha="center", va="center", in_layout=False)
    assert {kind for kind, *_ in faults_of(figure)} == {"shortened", "outside", "overlap", "struck through"}
