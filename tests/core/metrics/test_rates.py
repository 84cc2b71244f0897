"""From the facts as a user gives them to the matrix that is reported."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

import evaldesk
from evaldesk.core.metrics.rates import FACTS


def facts_of(tp, fn, fp, tn):
    cases = tp + fn + fp + tn
    return {
        "recall": tp / (tp + fn),
        "specificity": tn / (tn + fp),
        "precision": tp / (tp + fp),
        "npv": tn / (tn + fn),
        "accuracy": (tp + tn) / cases,
        "prevalence": (tp + fn) / cases,
        "positives": tp + fn,
        "negatives": fp + tn,
        "cases": cases,
    }


def matrix(counts, **options):
    return evaldesk.evaluate(counts=counts, **options).to_dict()["matrix"]


def fixes_a_table(keys, cells):
    """By the rank of the facts' derivatives, taken numerically."""
    here = facts_of(*cells)
    nudged = (facts_of(*(np.array(cells) + 1e-4 * np.eye(4)[place])) for place in range(4))
    slopes = np.array([[(there[key] - here[key]) / here[key] * 1e4 for key in keys] for there in nudged])
    return np.linalg.matrix_rank(slopes, tol=1e-7) == 4


@pytest.mark.parametrize("seed", range(2))
def test_any_four_facts_of_a_table_give_it_back_or_are_refused_if_they_do_not_fix_it(seed):
    pick = random.Random(seed)
    tp, fn, fp, tn = cells = [pick.randint(60, 99), pick.randint(3, 20), pick.randint(25, 50), pick.randint(120, 400)]
    facts = facts_of(*cells)
    for keys in itertools.combinations(FACTS, 4):
        given = {key: facts[key] for key in keys}
        if fixes_a_table(keys, cells):
            assert matrix(given) == [[tp, fn], [fp, tn]], keys
        else:
            with pytest.raises(evaldesk.InputError, match=r"do not fix a table|four facts"):
                matrix(given)


@pytest.mark.parametrize("seed", range(30))
def test_rounded_rates_keep_the_number_of_cases_and_stay_within_a_case_of_each_cell(seed):
    pick = random.Random(seed)
    recall, specificity, prevalence = (Fraction(pick.randint(5, 95), 100) for _ in range(3))
    cases = pick.randint(40, 500)
    text = (
        f"sensitivity={recall * 100}%, specificity={float(specificity)}, prevalence={prevalence * 100}%, cases={cases}"
    )
    found = np.ravel(matrix(text))
    shares = [
        recall * prevalence,
        (1 - recall) * prevalence,
        (1 - specificity) * (1 - prevalence),
        specificity * (1 - prevalence),
    ]
    assert found.sum() == cases
    assert all(abs(count - share * cases) < 1 for count, share in zip(found.tolist(), shares, strict=True))


@pytest.mark.parametrize(
    "counts",
    [
        "sensitivity=90%,specificity=95%,prevalence=1%,cases=10,000",
        "Recall = 0,9; Specificity = 0,95; positives = 100; negatives = 9 900;",
        "sensitivity＝９０％、specificity＝９５％、prevalence＝１％、cases＝１００００",
        {"recall": np.float32(0.9), "specificity": "95%", "prevalence": 0.01, "cases": np.int64(10_000)},
    ],
)
def test_facts_are_read_as_people_write_them(counts):
    assert matrix(counts) == [[90, 10], [495, 9405]]


@pytest.mark.parametrize(
    "options",
    [
        {"transposed": True},
        {"clinical": True},
        {"classes": "well,ill", "positive": "ill"},
        {"classes": "0,1", "positive": 1},
    ],
)
def test_they_speak_of_the_positive_class_however_the_table_is_laid_out(options):
    assert matrix("ppv=0.8,recall=0.6,positives=200,cases=1000", **options) == [[120, 80], [30, 770]]


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ("precision=0.1,recall=0.9,positives=500,cases=1000", "precision=0.1.*TN would be −3,550"),
        ("recall=90,specificity=0.9,prevalence=0.1,cases=100", "“recall” must be from 0 to 1"),
        ("recall=0.9,specificity=0.9,cases=100", "four facts"),
        ("recall=0.9,sensitivity=0.9,positives=9,cases=100", "“recall” is given twice"),
        ("recall=0.9,specificity=0.9,prevalence=0.01%,cases=100", "no case is left for recall"),
        ("recall=0.9,specificity=0.9,positives=2.5,cases=100", "has a fraction"),
        ("recall=0.9,specificity=0.9,positives=200,cases=100", "No table has"),
        ("recall=0.9,specificity=0.9,prevalence=1e-9,positives=1e14", "whole numbers from 0 to"),
        ("auc=0.9,specificity=0.9,positives=20,cases=100", "auc"),
    ],
)
def test_what_gives_no_table_is_refused_by_name(counts, words):
    with pytest.raises(evaldesk.InputError, match=words):
        matrix(counts)
