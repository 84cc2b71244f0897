from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from evaldesk import progress
from evaldesk.core.data.confusion import Cells
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.held_out import held_out as cross_validated
from evaldesk.core.thresholds.picks import Rule, cases_needed, nearest_threshold, pick
from evaldesk.core.thresholds.placing import Settings
from evaldesk.errors import InputError
from tests.core.samples import samples, sweep_of

RULES = ["f1", "fbeta", "mcc", "youden", "cost", "top=0", "top=7", "top=30"]
RULES += [f"{key}>={target}" for key in ("recall", "precision", "specificity") for target in (0, 0.6, 1)]
COSTS = Cells(-0.1, 0.7, 0.2, 0.0)  # tenths, whose sums tie exactly but not in floating point


def held_out_cells(sweep, rule, terms):
    pooled = cross_validated(sweep, Settings(rule), terms)
    return pooled and pooled.cells


def merit(rule, cells, prevalence):
    """Exactly, with more being better. None where the rule is not met or the metric is undefined."""
    tp, fn, fp, tn = map(Fraction, cells)
    if prevalence:
        up, down = 50 * prevalence / (tp + fn), 50 * (1 - prevalence) / (fp + tn)
        tp, fn, fp, tn = tp * up, fn * up, fp * down, tn * down
    target = Fraction(str(rule.target))
    formulas = {
        "f1": lambda: 2 * tp / (2 * tp + fn + fp),
        "fbeta": lambda: 5 * tp / (5 * tp + 4 * fn + fp),
        "mcc": lambda: (tp * tn - fp * fn) * abs(tp * tn - fp * fn) / ((tp + fn) * (tp + fp) * (tn + fp) * (tn + fn)),
        "youden": lambda: tp / (tp + fn) + tn / (tn + fp),
        "cost": lambda: tp - 7 * fn - 2 * fp,
        "top": lambda: tp + fp if tp + fp <= target else None,
        "recall": lambda: -(tp + fp) if tp / (tp + fn) >= target else None,
        "precision": lambda: tp if tp / (tp + fp) >= target else None,
        "specificity": lambda: tp if tn / (tn + fp) >= target else None,
    }
    try:
        return formulas[rule.key]()
    except ZeroDivisionError:
        return None


@pytest.fixture(scope="module")
def swept():
    return [(sample.sweep, sample.matrices()) for sample in samples(200)]


@pytest.mark.parametrize("prevalence", [None, Fraction(1, 10)])
@pytest.mark.parametrize("text", RULES)
def test_a_pick_equals_brute_force_and_ties_go_to_the_fewest_flagged(swept, text, prevalence):
    rule = Rule.parse(text)
    terms = Terms(costs=COSTS, prevalence=0.1, population=50) if prevalence else Terms(costs=COSTS)
    for sweep, matrices in swept:
        possible = not prevalence or (sweep.positives.total and sweep.negatives.total)
        merits = {cells: merit(rule, cells, prevalence) for cells in matrices if possible}
        allowed = [cells for cells in merits if merits[cells] is not None]
        if not allowed:
            with pytest.raises(InputError):
                pick(sweep.curve(), rule, terms)
            continue
        found = pick(sweep.curve(), rule, terms)
        assert sweep.cells(found.threshold) == max(allowed, key=merits.get)
        assert found.nearly[0] <= found.threshold <= found.nearly[1]


def overlapping(size, seed=0):
    generator = np.random.default_rng(seed)
    truth = generator.random(size) < 0.3
    return generator.normal(1.5 * truth), truth


def test_nearly_as_good_is_the_unbroken_run_within_a_hundredth_and_spans_chunks():
    scores, truth = overlapping(70_000)
    order = np.argsort(-scores)
    f1 = 2 * np.cumsum(truth[order]) / (np.arange(1, len(truth) + 1) + truth.sum())
    first = last = f1.argmax()
    good = f1 >= f1.max() - 0.01
    while good[first - 1]:
        first -= 1
    while good[last + 1]:
        last += 1
    found = pick(sweep_of(scores, truth).curve(), Rule("f1"), Terms())
    assert (found.threshold, *found.nearly) == tuple(scores[order][[f1.argmax(), last, first]])


@pytest.mark.parametrize("key", ["recall", "specificity"])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_a_guarantee_equals_the_exact_binomial_test(key, level):
    rule = Rule(key, 0.6, guarantee=True)
    for sample in samples(30, fewest=8):
        matrices = sample.matrices()
        hits, misses = np.array(matrices).T[[0, 1] if key == "recall" else [3, 2]]
        allowed = [
            matrices[index] for index in np.flatnonzero(stats.binom.sf(hits - 1, hits + misses, 0.6) <= 1 - level)
        ]
        if allowed:
            found = pick(sample.sweep.curve(), rule, Terms(level=level))
            expected = allowed[0] if key == "recall" else max(allowed, key=lambda cells: cells[0])
            assert sample.sweep.cells(found.threshold) == expected
        else:
            with pytest.raises(InputError):
                pick(sample.sweep.curve(), rule, Terms(level=level))


def test_too_few_cases_for_a_guarantee_says_how_many_would_do():
    def guaranteed(cases):
        return pick(sweep_of([0.9, 0.1], [1, 0], [cases, 5]).curve(), Rule("recall", 0.9, True), Terms())

    assert guaranteed(29).threshold == 0.9
    with pytest.raises(InputError, match=r"at least 29 .* has 28\..* 0\.898"):
        guaranteed(28)
    assert cases_needed(0.0, 0.95) == 1


@pytest.mark.parametrize(
    ("counts", "best"),
    [([1, 1], "0.5"), ([2, 1], "0.666666"), ([1001, 998_999], "0.001001"), ([1, 10**8 - 1], "0.00000001")],
)
def test_a_refusal_gives_the_best_as_a_decimal_that_can_be_asked_for(counts, best):
    curve = sweep_of([0.5, 0.5], [1, 0], counts).curve()
    with pytest.raises(InputError, match=f" {best}.$"):
        pick(curve, Rule.parse("precision>=0.9"), Terms())
    assert pick(curve, Rule.parse(f"precision>={best}"), Terms()).threshold == 0.5


@pytest.mark.parametrize(
    ("text", "plain"),
    [(" F1 ", "f1"), ("Sensitivity ≥ 90%", "recall>=0.9"), ("top=1,000", "top=1000"), ("ｔｏｐ＝５", "top=5")],
)
def test_rules_are_read_leniently_and_written_plainly(text, plain):
    assert str(Rule.parse(text)) == plain


@pytest.mark.parametrize(
    ("text", "guarantee"), [("auc", False), ("recall>=90", False), ("top=-1", False), ("precision>=0.5", True)]
)
def test_bad_rules_are_refused(text, guarantee):
    with pytest.raises(InputError):
        Rule.parse(text, guarantee)


def test_the_nearest_threshold_to_a_reachable_matrix_reaches_it(swept):
    for sweep, matrices in swept:
        wanted = matrices[len(matrices) // 2]
        assert sweep.cells(nearest_threshold(sweep.curve(), Cells(*(3 * count for count in wanted)))) == wanted


def test_cross_validating_a_count_column_equals_repeated_rows():
    (scores, truth), counts = overlapping(300), np.arange(300) % 3
    counted, repeated = sweep_of(scores, truth, counts), sweep_of(np.repeat(scores, counts), np.repeat(truth, counts))
    assert held_out_cells(counted, Rule("f1"), Terms()) == held_out_cells(repeated, Rule("f1"), Terms())


def test_cross_validation_counts_each_row_once():
    for sample in samples(40, fewest=2):
        found = held_out_cells(sample.sweep, Rule("youden"), Terms())
        assert (found.positives, found.negatives) == (sample.sweep.positives.total, sample.sweep.negatives.total)


@pytest.mark.parametrize("times", [10**7, 10**14])
def test_cross_validation_of_huge_counts_finds_the_tuned_result(times):
    sweep = sweep_of([0.2, 0.8, 0.2, 0.8], [1, 1, 0, 0], np.array([1, 4, 7, 2]) * times)
    assert held_out_cells(sweep, Rule("f1"), Terms()) == (4 * times, times, 2 * times, 7 * times)


def test_cross_validation_takes_the_flattery_out_of_a_pick_on_noise():
    tuned, held_out = [], []
    for seed in range(60):
        sweep = sweep_of(np.random.default_rng(seed).random(60), np.arange(60) < 30)
        tuned.append(sweep.cells(pick(sweep.curve(), Rule("youden"), Terms()).threshold))
        held_out.append(held_out_cells(sweep, Rule("youden"), Terms()))
    tuned, held_out = (np.mean([cells.tp - cells.fp for cells in found]) / 30 for found in (tuned, held_out))
    assert tuned > 0.1 > 0.05 > abs(held_out)


def test_cross_validated_top_flags_about_as_many_rows_as_asked_and_reports_progress():
    fractions = []
    with progress.watching(lambda _, fraction: fractions.append(fraction)):
        assert 95 <= held_out_cells(sweep_of(*overlapping(1000)), Rule("top", 100), Terms()).flagged <= 105
    assert fractions == [0, 0.2, 0.4, 0.6, 0.8]


def test_cross_validation_gives_nothing_where_a_fold_cannot_meet_the_rule():
    assert held_out_cells(sweep_of([0.9, 0.1], [1, 0], [30, 30]), Rule("recall", 0.9, True), Terms()) is None
    assert held_out_cells(sweep_of([0.9, 0.1], [1, 0], [1, 30]), Rule("f1"), Terms()) is None
