import numpy as np
import pytest
from sklearn import metrics

from evaldesk.present.catalog import figure_named
from evaldesk.present.figures.description import Canvas
from tests.evaluations import evaluated


def figure(name, canvas=None, **options):
    found = figure_named(name, evaluated(**options), canvas or Canvas())
    return found, {mark.id: mark for mark in found.marks}


@pytest.mark.parametrize("seed", range(12))
def test_as_data_the_bars_are_split_exactly_at_the_line_and_hold_every_row(seed):
    generator, lower = np.random.default_rng(seed), bool(seed % 2)
    scores, truth = generator.random(200).round(2), generator.random(200) < 0.4
    threshold = float(generator.choice([*scores[:3], generator.random()]))
    _, marks = figure(
        "histogram",
        Canvas(every_point=True),
        truth=truth,
        score=scores,
        threshold=threshold,
        lower_is_positive=lower,
        bins=7 + seed,
    )
    flagged = scores <= threshold if lower else scores >= threshold
    for cell, rows in {
        "tp": truth & flagged,
        "fn": truth & ~flagged,
        "fp": ~truth & flagged,
        "tn": ~truth & ~flagged,
    }.items():
        assert (
            marks[cell].counts.sum() == rows.sum()
            and marks[f"count_{cell}"].text.strip("← →") == f"{cell.upper()} {rows.sum()}"
        )
        on_the_left = (cell in ("tp", "fp")) == lower
        assert (marks[cell].right <= threshold).all() if on_the_left else (marks[cell].left >= threshold).all()


def test_ratings_get_a_bar_each():
    _, marks = figure("histogram", truth=[1, 1, 1, 0, 0], score=[5, 4, 4, 1, 4], threshold=4)
    assert list((marks["tp"].left + marks["tp"].right) / 2) == [4, 5] and list(marks["tp"].counts) == [2, 1]


def test_a_far_outlier_does_not_squash_the_rest_and_is_owned_up_to():
    found, marks = figure("histogram", truth=[0, 1] * 50, score=[*np.linspace(2, 3, 99), 1e9])
    assert found.x.range[1] < 3.1 and "The end bars hold 1 beyond the axis" in marks["below"].text


def test_a_rare_class_that_scores_far_above_the_rest_is_no_outlier():
    found, marks = figure(
        "histogram", truth=[0] * 2000 + [1] * 8, score=[*np.linspace(0, 0.01, 2000), *np.linspace(0.3, 0.9, 8)]
    )
    assert found.x.range[1] >= 0.9 and "beyond" not in marks["below"].text


def test_a_threshold_off_the_axis_is_pointed_to():
    found, marks = figure("histogram", truth=[1, 0, 1, 0], score=[0.09, 0.01, 0.05, 0.02])
    assert marks["threshold"].x == 0.5 > found.x.range[1] and marks["edge_note"].text == "Threshold 0.5 →"


def test_a_rare_class_is_magnified_on_request_and_says_so():
    _, marks = figure("histogram", example="cats-dogs", simulate="prevalence=0.02", histogram="magnified")
    assert f"magnified ×{marks['tp'].top[-1] / marks['tp'].counts[-1]:.0f}" in marks["above"].text


def test_without_scores_the_areas_are_as_the_counts():
    _, marks = figure("histogram", counts=[[40, 10], [25, 125]])
    areas = [
        float((marks[cell].right - marks[cell].left)[0] * (marks[cell].top - marks[cell].bottom)[0])
        for cell in ("tp", "fn", "fp", "tn")
    ]
    assert areas == pytest.approx([0.2, 0.05, 0.125, 0.625])


def test_the_curves_points_are_those_of_scikit_learn(payments):
    options, every = {"truth": payments.truth, "score": payments.old}, Canvas(every_point=True)
    roc, pr = (figure(name, every, **options)[1]["model0"] for name in ("roc", "pr"))
    alarms, recall, _ = metrics.roc_curve(payments.truth, payments.old, drop_intermediate=False)
    assert (list(roc.x), list(roc.y)) == (pytest.approx(alarms), pytest.approx(recall))
    precision, recall, thresholds = metrics.precision_recall_curve(payments.truth, payments.old)
    assert list(pr.y) == pytest.approx(precision[-2::-1]) and list(pr.thresholds) == list(thresholds[::-1])


def test_the_area_under_the_drawn_steps_is_the_average_precision(payments):
    line = figure("pr", truth=payments.truth, score=payments.old)[1]["model0"]
    assert np.trapezoid(line.y, line.x) == pytest.approx(metrics.average_precision_score(payments.truth, payments.old))


def test_a_long_curve_is_drawn_with_few_points():
    assert len(figure("roc", example="virus")[1]["model0"].x) < 5000


def test_errors_are_shaded_on_a_scale_of_their_own():
    shades = figure("matrix", counts=[[10_000, 4, 0], [1, 10_000, 0], [0, 0, 10_000]])[1]["heat"].shades
    assert shades[0, 1] == -1 and -1 < shades[1, 0] < -0.1 and shades[0, 2] == 0
