"""A what-if from one metric, against a search over every table with the same class totals."""

import random

import pytest
from sklearn import metrics as sk

import evaldesk
from evaldesk.core.metrics.aiming import MISTAKES_MOVED

TRUTH, SAID = [1, 1, 0, 0], [1, 0, 1, 0]
ORACLES = {
    "recall": lambda tp, fn, fp, tn: tp / (tp + fn),
    "specificity": lambda tp, fn, fp, tn: tn / (tn + fp),
    "precision": lambda tp, fn, fp, tn: tp / (tp + fp),
    "npv": lambda tp, fn, fp, tn: tn / (tn + fn),
    "lr_positive": lambda tp, fn, fp, tn: tp / (tp + fn) / (fp / (fp + tn)),
    "lr_negative": lambda tp, fn, fp, tn: fn / (tp + fn) / (tn / (fp + tn)),
    "odds_ratio": lambda tp, fn, fp, tn: tp / fn * tn / fp,
    "accuracy": lambda *cells: sk.accuracy_score(TRUTH, SAID, sample_weight=cells),
    "f1": lambda *cells: sk.f1_score(TRUTH, SAID, sample_weight=cells),
    "fbeta": lambda *cells: sk.fbeta_score(TRUTH, SAID, beta=2, sample_weight=cells),
    "mcc": lambda *cells: sk.matthews_corrcoef(TRUTH, SAID, sample_weight=cells),
    "kappa": lambda *cells: sk.cohen_kappa_score(TRUTH, SAID, sample_weight=cells),
    "balanced_accuracy": lambda *cells: sk.balanced_accuracy_score(TRUTH, SAID, sample_weight=cells),
    "youden": lambda *cells: sk.balanced_accuracy_score(TRUTH, SAID, sample_weight=cells, adjusted=True),
}


def what_if(cells, wanted, **options):
    (tp, fn), (fp, tn) = evaldesk.evaluate(counts=[cells[:2], cells[2:]], what_if=wanted, **options).to_dict()["matrix"]
    return tp, fn, fp, tn


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("key", [key for key, moved in MISTAKES_MOVED.items() if len(moved) == 1])
def test_a_metric_of_one_kind_of_mistake_gets_the_nearest_count_and_leaves_the_other(key, seed):
    pick = random.Random(seed)
    tp, fn, fp, tn = cells = [pick.randint(5, 60) for _ in range(4)]
    if MISTAKES_MOVED[key] == ("fn",):
        tables = [(tp + fn - missed, missed, fp, tn) for missed in range(tp + fn + 1)]
    else:
        tables = [(tp, fn, alarms, fp + tn - alarms) for alarms in range(key == "lr_positive", fp + tn + 1)]
    values = [ORACLES[key](*table) for table in tables]
    wanted = pick.uniform(min(values), max(values))
    assert what_if(cells, {key: wanted}) == min(tables, key=lambda table: abs(ORACLES[key](*table) - wanted))


@pytest.mark.parametrize("wanted", [0.3, 0.93])
@pytest.mark.parametrize("key", [key for key, moved in MISTAKES_MOVED.items() if len(moved) == 2])
def test_a_metric_of_both_kinds_moves_both_in_proportion(key, wanted):
    wanted *= 100 if key == "odds_ratio" else 1
    tp, fn, fp, tn = found = what_if([8000, 2000, 3000, 47_000], f"{key}={wanted}")
    assert (tp + fn, fp + tn) == (10_000, 50_000)
    assert ORACLES[key](*found) == pytest.approx(wanted, rel=1e-3)
    assert fn / fp == pytest.approx(2 / 3, rel=0.01) if fn < 2000 else tp / tn == pytest.approx(8 / 47, rel=0.01)


def test_the_largest_counts_are_still_exact():
    assert what_if([10**15, 0, 1, 10**15 - 1], "recall=0.25") == (25 * 10**13, 75 * 10**13, 1, 10**15 - 1)


def test_halfway_between_two_counts_it_takes_the_one_that_does_not_flatter():
    assert what_if([5, 5, 1, 1], "recall=0.95")[:2] == (9, 1)


@pytest.mark.parametrize("restated", [{"prevalence": 0.01}, {"negatives_kept": 1 / 99}])
def test_at_another_prevalence_it_is_the_restated_value_that_is_met(restated):
    tp, _, fp, _ = what_if([90_000, 10_000, 5000, 95_000], "precision=0.5", **restated)
    assert 0.01 * tp / (0.01 * tp + 0.99 * fp) == pytest.approx(0.5, abs=1e-3)


def test_two_rates_keep_the_class_totals_and_four_facts_need_none():
    assert what_if([40, 10, 25, 125], "sensitivity=0.9,specificity=0.8") == (45, 5, 30, 120)
    assert what_if([40, 10, 25, 125], "recall=0.9,precision=0.5") == (45, 5, 45, 105)
    assert what_if([40, 10, 25, 125], "recall=0.9,precision=0.5,positives=10,cases=20") == (9, 1, 9, 1)


@pytest.mark.parametrize(
    ("counts", "wanted", "options", "words"),
    [
        ("40,10;25,125", "precision=0.1", {}, r"FP changing, it runs from 0.2105 to 1\."),
        ("40,10;25,125", "recall=95", {}, "95 is out of reach"),
        ("0,10;0,125", "precision=0.5", {}, "out of reach"),
        ("0,0;25,125", "recall=0.5", {}, "both classes"),
        ("40,10;25,125", "cases=100", {}, "cases"),
        ("40,10;25,125", "f1=0.9,recall=0.9", {}, "f1"),
        ("40,10;25,125", "precision=0.9,recall=0.9", {"prevalence": 0.01}, "another prevalence"),
        ("1,2,3;4,5,6;7,8,9", "accuracy=0.5", {}, "two classes"),
    ],
)
def test_what_cannot_be_met_is_refused_by_name(counts, wanted, options, words):
    with pytest.raises(evaldesk.InputError, match=words):
        evaldesk.evaluate(counts=counts, what_if=wanted, **options)
