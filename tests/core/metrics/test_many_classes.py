from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn import metrics as sk
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from evaldesk.core.data.class_order import class_order, largest_confusions
from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.labels import find_class, natural_order, tidy_label
from evaldesk.core.data.predictions import ClassScores, Predictions, ScoreKind
from evaldesk.core.data.sampling import Sampling
from evaldesk.core.metrics.many_class import MANY_CLASS_METRICS
from evaldesk.core.metrics.per_class import PER_CLASS, per_class
from evaldesk.core.metrics.terms import Terms
from evaldesk.core.thresholds.top_scores import TopScores, among_top, answers
from evaldesk.errors import InputError
from tests.core.samples import LARGEST, MANY, overall


def matrix_of(counts):
    return Confusion.of("12345678"[: len(counts)], counts)


def matrices(number):
    """Some lack a class in the truth, in the predictions, or in both."""
    generator = np.random.default_rng(0)
    for size in generator.integers(4, 7, number):
        counts = generator.integers(0, 6, (size, size)) + np.diag(generator.integers(1, 20, size))
        counts[0] *= generator.integers(2)
        counts[:, generator.integers(2)] *= generator.integers(2)
        yield matrix_of(counts)


# scikit-learn remarks on classes that are only predicted.
@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")
def test_every_metric_equals_scikit_learn():
    for matrix in matrices(25):
        size = len(matrix.classes)
        labels = np.divmod(np.repeat(np.arange(size * size), matrix.counts.ravel()), size)
        expected = {
            "accuracy": sk.accuracy_score(*labels),
            "mcc": sk.matthews_corrcoef(*labels),
            "kappa": sk.cohen_kappa_score(*labels),
            "kappa_quadratic": sk.cohen_kappa_score(*labels, labels=range(size), weights="quadratic"),
            "balanced_accuracy": sk.balanced_accuracy_score(*labels),
        }
        for how in (None, "macro", "weighted"):
            results = sk.precision_recall_fscore_support(*labels, labels=range(size), average=how, zero_division=np.nan)
            for key, result in zip(PER_CLASS, results[:3], strict=True):
                if how:
                    expected[f"{key}_{how}"] = result
                else:
                    found = per_class(matrix, key, Terms())
                    assert found.values == approx(result, nan_ok=True)
                    lacking = tuple(name for index, name in enumerate(matrix.classes) if found[index].undefined)
                    assert overall(matrix, f"{key}_macro", 0.95).left_out == lacking
        found = {key: overall(matrix, key, 0.95) for key in MANY}
        assert {key: value.value for key, value in found.items()} == approx(expected)
        assert all(value.low < value.value < value.high for value in found.values())


@pytest.mark.parametrize(
    "key", ["mcc", "kappa", "precision_macro", "recall_macro", "f1_macro", "f1_weighted", "precision_weighted"]
)
def test_with_many_rows_an_interval_is_the_delta_methods_by_finite_differences(key):
    for small in matrices(4):
        counts = small.counts * 10**6
        found, variance = overall(matrix_of(counts), key, 0.95), 0.0
        for cell in zip(*np.nonzero(counts), strict=True):
            nudged = counts.copy()
            nudged[cell] += 10
            variance += counts[cell] * ((overall(matrix_of(nudged), key, 0.95).value - found.value) / 10) ** 2
        assert found.high - found.low == approx(2 * 1.959964 * np.sqrt(variance), rel=1e-3)
        if key == "kappa":
            assert variance == approx(cohens_kappa(counts).var_kappa, rel=1e-3)


@pytest.mark.parametrize("key", ["f1_macro", "precision_weighted"])
def test_an_average_over_many_small_classes_allows_for_their_bias(key):
    shares, generator, held = np.where(np.eye(200), 0.7, 0.3 / 199).ravel() / 200, np.random.default_rng(0), 0
    for _ in range(100):
        counts = generator.multinomial(2000, shares).reshape(200, 200)
        found = overall(Confusion.of(map(str, range(200)), counts), key, 0.95)
        held += found.low <= 0.7 <= found.high
    assert held >= 88


def test_a_small_class_without_a_mistake_leaves_a_macro_average_uncertain():
    for mistakes in (0, 1):
        assert overall(matrix_of([[500, mistakes, 0], [0, 500, 0], [0, 0, 3]]), "recall_macro", 0.95).low < 0.9


def test_a_class_has_the_wilson_intervals_of_its_own_table():
    matrix = matrix_of([[9, 2, 1], [3, 7, 0], [1, 1, 5]])
    for key, trials in (("recall", 12), ("precision", 13), ("f1", 16)):
        ends, found = (
            np.array(proportion_confint(9, trials, 0.1, "wilson")),
            per_class(matrix, key, Terms(level=0.9))[0],
        )
        assert (found.low, found.high) == approx(2 * ends / (1 + ends) if key == "f1" else ends)


def test_huge_counts_do_not_cancel():
    counts = np.array([[10**15, 2, 0], [1, 5, 1], [0, 3, 4]], dtype=object)
    total, chance = counts.sum(), counts.sum(axis=0) @ counts.sum(axis=1)
    expected = Fraction(total * counts.trace() - chance, total**2 - chance)
    found = overall(matrix_of(counts), "kappa", 0.95)
    assert found.value == approx(float(expected), rel=1e-12)
    modest = overall(matrix_of([[10**7, 2, 0], [1, 5, 1], [0, 3, 4]]), "kappa", 0.95)
    assert (found.low, found.high) == approx((modest.low, modest.high), abs=0.01)
    with pytest.raises(InputError):
        Confusion.of(map(str, range(100)), np.full((100, 100), 10**15))


def test_degenerate_matrices_are_undefined_or_uncertain():
    assert all(overall(matrix_of(np.zeros((3, 3))), key, 0.95).undefined for key in MANY)
    one_answer = matrix_of([[0, 0, 4], [0, 0, 3], [0, 0, 3]])
    assert "predicted" in str(overall(one_answer, "mcc", 0.95).undefined)
    assert "truth" in str(overall(one_answer.transposed(), "mcc", 0.95).undefined)
    for key in MANY:
        perfect = overall(matrix_of(np.diag([5, 5, 5])), key, 0.95)
        assert perfect.low < 0.9 < perfect.value == approx(1)


def test_orders_and_largest_confusions():
    matrix = Confusion.of(["10", "2", "x", "b"], [[5, 0, 4, 0], [0, 20, 0, 6], [3, 0, 9, 0], [0, 1, 0, 0]])
    orders = {by: class_order(matrix, by).tolist() for by in ("given", "name", "size", "recall", "confusion")}
    assert {frozenset(half) for half in np.split(np.array(orders.pop("confusion")), 2)} == {
        frozenset({0, 2}),
        frozenset({1, 3}),
    }
    assert orders == {"given": [0, 1, 2, 3], "name": [1, 0, 3, 2], "size": [1, 2, 0, 3], "recall": [3, 0, 2, 1]}
    assert largest_confusions(matrix, 2) == [(1, 3, 6), (0, 2, 4)]
    assert matrix.reordered([1, 0, 3, 2]).cells == (20, 6, 1, 21)


def test_labels():
    assert [tidy_label(label) for label in (1.0, " +1", "１", "−1.50", " a  b ")] == ["1", "1", "1", "-1.5", "a b"]
    assert tidy_label("9" * 5000) == "9" * 5000
    assert (find_class(["No", "Yes"], "yes "), find_class(["0", "1"], 2)) == (1, None)
    assert natural_order(["c10", "10", "B", "c2", "2", "-1", "a"]) == ["-1", "2", "10", "a", "B", "c2", "c10"]


def scored(values, truth, kind, counts=None):
    names = tuple(map(str, range(values.shape[1])))
    return Predictions(names, truth, class_scores=ClassScores(names, values, kind), sampling=Sampling(counts))


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kind", [ScoreKind.PROBABILITY, ScoreKind.LOGIT])
def test_setting_unsure_rows_aside_equals_filtering_them(kind, dtype, counted):
    generator = np.random.default_rng(0)
    values = generator.dirichlet(np.full(20, 0.1), 300).round(1).astype(dtype)
    values *= 5 if kind is ScoreKind.LOGIT else 1
    truth = generator.integers(0, 20, 300).astype(np.int8)  # 20 × 20 cells overflow this type
    counts = generator.integers(0, 4, 300) if counted else None
    data = scored(values, truth, kind, counts)
    review = TopScores.of(data, answers(data))
    top = (softmax(values.astype(float), axis=1) if kind is ScoreKind.LOGIT else values).max(axis=1)
    for threshold in (0.0, 0.3, 0.7, 0.85, 2.0):
        weights = (top >= threshold) * (counts if counted else 1)
        expected = np.histogram2d(truth, values.argmax(axis=1), np.arange(21), weights=weights)[0]
        assert (review.confusion(threshold).counts == expected).all()
        assert review.right_and_wrong.cells(threshold)[::2] == (expected.trace(), expected.sum() - expected.trace())
        kept = data.only(top >= threshold)
        assert kept.confusion(answers(kept), kept.sampling.amounts) == review.confusion(threshold)
    assert data.sampling.times(among_top(data, 1)).sum() == review.confusion(0.0).counts.trace()


def test_top_k_equals_scikit_learn():
    generator = np.random.default_rng(0)
    values, truth, counts = generator.random((200, 6)), generator.integers(0, 6, 200), generator.integers(1, 4, 200)
    expected = sk.top_k_accuracy_score(truth, values, k=3, sample_weight=counts, normalize=False)
    assert (
        MANY_CLASS_METRICS["top_3"].of_scores(scored(values, truth, ScoreKind.OTHER, counts), Terms()).fraction[0]
        == expected
    )


def test_extreme_logits_become_probabilities():
    logits = np.array([[1000, 999, -np.inf], [np.inf, 0, 0], [-np.inf, 0, 0], [-LARGEST, LARGEST, 0]])
    truth = np.zeros(4, dtype=int)
    assert scored(logits, truth, ScoreKind.LOGIT).score_of(0).values == approx([softmax([1, 0])[0], 1, 0, 0])
    assert scored(logits[:, :2], truth, ScoreKind.LOGIT).score_of(1).values.tolist() == [-1, -np.inf, np.inf, np.inf]
