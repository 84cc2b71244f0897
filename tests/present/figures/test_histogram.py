"""The histogram's scale and bars, against counts made with numpy alone."""

import numpy as np
import pytest

from evaldesk.present.catalog import figure_named
from evaldesk.present.figures.description import Canvas
from tests.evaluations import evaluated

CELLS = ("tp", "fn", "fp", "tn")


def simulated(rows, prevalence, separation, seed=0):
    """Calibrated probabilities, which pile up at 0 for a rare class, and at both ends for a confident model."""
    generator = np.random.default_rng(seed)
    truth = generator.random(rows) < prevalence
    evidence = generator.normal(size=rows) + separation * truth
    logit = separation * evidence - separation**2 / 2 + np.log(prevalence / (1 - prevalence))
    return {"truth": truth, "score": 1 / (1 + np.exp(-logit))}


DATA = {
    "1% positives": simulated(100_000, 0.01, 2.5),
    "0.1% positives": simulated(300_000, 0.001, 3),
    "confident": simulated(1500, 0.4, 4),
}


def drawn(canvas=None, **options):
    figure = figure_named("histogram", evaluated(**options), canvas or Canvas())
    return figure, {mark.id: mark for mark in figure.marks}


def heights(mark):
    return mark.top - mark.bottom


@pytest.mark.parametrize("data", [*DATA.values(), {"example": "breast-cancer"}], ids=[*DATA, "breast-cancer"])
def test_both_classes_have_one_scale_on_which_the_mistakes_can_be_seen(data):
    figure, marks = drawn(**data)
    ceiling = max(max(marks[cell].top.max(), -marks[cell].bottom.min()) for cell in CELLS)
    for cell in CELLS:
        whole = np.maximum(marks[cell].top, -marks[cell].bottom) < ceiling
        assert whole.any() and list(heights(marks[cell])[whole]) == list(marks[cell].counts[whole])
    span = figure.y.range[1] - figure.y.range[0]
    assert heights(marks["fp"]).max() > span / 40 and heights(marks["fn"]).max() > span / 40
    assert all(abs(place) == float(text.replace(",", "")) <= ceiling for place, text in figure.y.ticks)


def test_bars_that_run_off_fade_and_the_tallest_says_its_height():
    data = DATA["1% positives"]
    figure, marks = drawn(**data, bins=20)
    negatives, edges = np.histogram(data["score"][~data["truth"]], 20, (0, 1))
    assert marks["tallest_below"].text == f"▼ up to {negatives.max():,}" and "taller" in figure.caption
    ceiling = -marks["tn"].bottom.min()
    fading = marks["fading 1"]
    assert (fading.left[0], fading.right[-1]) == pytest.approx((0, edges[1:][negatives > ceiling].max()))


def test_a_small_even_sample_keeps_its_few_bars():
    _, marks = drawn(Canvas(every_point=True), example="weather")
    assert marks["tp"].right[-1] - marks["tp"].left[-1] == pytest.approx(1 / 20)


def test_classes_of_a_like_size_are_drawn_whole():
    figure, marks = drawn(example="cats-dogs")
    assert not [name for name in marks if name.startswith(("fading", "tallest"))] and "taller" not in figure.caption


@pytest.mark.parametrize("data", DATA.values(), ids=DATA)
def test_the_scale_is_the_same_at_every_threshold_and_whatever_is_explained(data):
    views = [drawn(**data, threshold=threshold) for threshold in (0.001, 0.3, 0.97)]
    views += [drawn(Canvas(focus=focus), **data) for focus in ("precision", "specificity", "fn")]
    assert len({(figure.x, figure.y) for figure, _ in views}) == 1
    assert min(marks[cell].alpha for _, marks in views for cell in CELLS) >= 0.3


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_the_bar_under_the_line_is_a_stack_of_its_real_counts(seed, lower):
    generator = np.random.default_rng(seed)
    scores, truth = generator.random(400), generator.random(400) < 0.4
    threshold = generator.uniform(0.43, 0.47)
    _, marks = drawn(truth=truth, score=scores, threshold=threshold, lower_is_positive=lower, bins=10)
    flagged, in_bar = (scores <= threshold) == lower, (scores >= 0.4) & (scores < 0.5)
    for (foot, head), actual, sign in ((("tp", "fn"), truth, 1), (("fp", "tn"), ~truth, -1)):
        spans = []
        for cell in (foot, head):
            under_line = (marks[cell].left < threshold) & (threshold < marks[cell].right)
            spans.append(sorted(sign * end[under_line].item() for end in (marks[cell].bottom, marks[cell].top)))
        between = (actual & in_bar & flagged).sum()
        assert spans == [[0, between], [between, (actual & in_bar).sum()]]


@pytest.mark.parametrize(("below", "above"), [(3, 5000), (5000, 3), (5000, 4000)])
def test_neither_part_of_a_bar_that_runs_off_hides_the_other(below, above):
    spread = np.linspace(0.1, 1, 40)
    scores = [*[0.01] * below, *[0.09] * above, *spread, *spread]
    _, marks = drawn(truth=[0] * (below + above + 40) + [1] * 40, score=scores, threshold=0.05, bins=10)
    ceiling = -min(marks["fp"].bottom.min(), marks["tn"].bottom.min())
    assert ceiling < 100
    for cell, count, other in (("tn", below, above), ("fp", above, below)):
        assert heights(marks[cell])[0] == min(count, ceiling - (other if other < ceiling else 0))
    assert (marks["tn"].right[0] == marks["fp"].left[0] == 0.05) == (min(below, above) > ceiling)


def test_skewed_scores_get_more_bars_where_they_crowd_and_tied_ones_do_not():
    generator = np.random.default_rng(0)
    truth = np.arange(120) % 3 == 0
    skewed = np.append(generator.lognormal(-2.2 + 0.8 * truth[1:], 0.7), 2.0)
    even = generator.random(120)
    widths = [
        drawn(Canvas(every_point=True), truth=truth, score=each, threshold=-1)[1]["fp"]
        for each in (skewed, even, np.where(even < 0.5, 0.25, 0.75))
    ]
    crowded, plain, tied = (round(1 / (bars.right - bars.left)[0]) for bars in widths)
    assert (plain, tied) == (10, 10) and widths[0].counts.max() <= 20 and crowded > 10


@pytest.mark.parametrize("scale", ["shared", "magnified", "per-class", "log"])
def test_the_other_scales_draw_every_bar_whole(scale):
    figure, marks = drawn(**DATA["1% positives"], histogram=scale)
    assert "tallest_below" not in marks and figure.y.range[0] < marks["tn"].bottom.min()
    assert len(set(marks["tn"].bottom[:5])) == 5


def test_mistakes_that_run_off_the_scale_say_how_many_of_them_do():
    data = DATA["0.1% positives"]
    _, marks = drawn(**data, threshold=0.002)
    alarms = int((~data["truth"] & (data["score"] >= 0.002)).sum())
    hidden = 1 - heights(marks["fp"]).sum() / alarms
    assert hidden > 0.9 and marks["count_fp"].text == f"FP {alarms:,} ({hidden:.0%} not drawn)"
    assert "not drawn" not in drawn(**data, threshold=0.5)[1]["count_fp"].text


@pytest.mark.parametrize(("threshold", "pointing"), [(0.02, ("← FN", "← TN")), (0.99, ("→", "→")), (0.5, ("", ""))])
def test_a_count_with_no_room_on_its_side_stands_clear_of_the_line_and_points_there(threshold, pointing):
    _, marks = drawn(example="cats-dogs", threshold=threshold)
    texts = [marks[f"count_{cell}"].text for cell in (("tp", "fp") if threshold > 0.5 else ("fn", "tn"))]
    assert all(words in text for words, text in zip(pointing, texts, strict=True))
    assert ("←" in texts[0] or "→" in texts[0]) == (threshold != 0.5) == (abs(marks["count_tp"].x - threshold) > 0.05)


def test_a_long_tail_is_left_to_the_end_bar_so_that_the_overlap_has_room():
    generator = np.random.default_rng(0)
    truth = generator.random(5000) < 0.2
    scores = generator.lognormal(2 * truth, 2)
    figure, marks = drawn(truth=truth, score=scores)
    assert figure.x.range[1] < np.quantile(scores[truth], 0.96) and "The end bars hold" in marks["below"].text
    assert min(len(marks["fn"].counts), len(marks["tn"].counts)) >= 2
    assert sum(marks[cell].counts.sum() for cell in CELLS) == 5000
