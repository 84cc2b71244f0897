"""From what a user hands over to what `evaldesk.evaluate` answers. EVALDESK_SEEDS asks for more cases of each kind."""

import warnings
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import evaldesk
from tests.whole_way.cases import FAMILIES, PAIRS, SHAPES, random_case
from tests.whole_way.ways_in import WAYS_IN, handed_over


def judged(case, folder, way="plain.csv", change=lambda columns, roles: (columns, roles)):
    return evaldesk.evaluate(**handed_over(way, *change(*case.table()), folder)).to_dict()


def places_of(found, case):
    """Each class of the answer, as its place among the case's."""
    names = [str(name).lower() for name in case.classes]
    if len(names) == 2:  # where only the positive one has rows, evaldesk makes up the other's name
        return [int(name.lower() != names[0]) for name in found["classes"]]
    return [names.index(name.lower()) for name in found["classes"]]


def by_scikit_learn(case, order, weights=None):
    """NaN for what is undefined."""
    actual, said = case.actual, case.said
    both_vary = len(set(actual)) > 1 and len(set(said)) > 1
    found = {
        "accuracy": metrics.accuracy_score(actual, said, sample_weight=weights),
        "mcc": metrics.matthews_corrcoef(actual, said, sample_weight=weights) if both_vary else np.nan,
        "kappa": metrics.cohen_kappa_score(actual, said, sample_weight=weights),
    }
    scorers = {"precision": metrics.precision_score, "recall": metrics.recall_score, "f1": metrics.f1_score}
    for key, scorer in scorers.items():
        if len(order) == 2:
            found[key] = scorer(actual == order[0], said == order[0], zero_division=np.nan, sample_weight=weights)
        else:
            for average in ("macro", "weighted"):
                found[f"{key}_{average}"] = scorer(
                    actual, said, labels=order, average=average, zero_division=np.nan, sample_weight=weights
                )
    if len(case.classes) == 2 and case.shape != "labels" and len(set(actual)) == 2:
        scores = -np.diff(case.logits)[:, 0] if case.shape == "logits" else case.shares[:, 0]
        found["roc_auc"] = metrics.roc_auc_score(actual == 0, scores, sample_weight=weights)
        found["average_precision"] = metrics.average_precision_score(actual == 0, scores, sample_weight=weights)
        if case.shape != "logits":
            found["brier"] = metrics.brier_score_loss(actual == 0, scores, sample_weight=weights)
    return found


def assert_agrees(found, case):
    order = places_of(found, case)
    assert sorted(order) == case.present
    with warnings.catch_warnings(action="ignore"):
        matrix = metrics.confusion_matrix(case.actual, case.said, labels=order)
        wanted = by_scikit_learn(case, order)
    assert found["matrix"] == matrix.tolist()
    values = {key: found["metrics"][key]["value"] for key in wanted}
    assert {key: np.nan if value is None else value for key, value in values.items()} == pytest.approx(
        wanted, nan_ok=True, abs=1e-6
    )


@pytest.mark.parametrize("way", WAYS_IN)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_in_every_format_agrees_with_scikit_learn(randoms, tmp_path, shape, way):
    for random in randoms():
        case = random_case(random, shape)
        assert_agrees(judged(case, tmp_path, way), case)


def test_a_one_hot_truth_agrees_with_scikit_learn(randoms, tmp_path):
    for random in randoms(10):
        case = random_case(random, "columns")
        case = replace(case, classes=list(range(len(case.classes))))
        one_hot, positive = np.eye(len(case.classes), dtype=int)[case.actual], case.table()[1].get("positive")
        assert_agrees(evaldesk.evaluate(truth=one_hot, score=case.shares, positive=positive).to_dict(), case)


def test_a_saved_matrix_agrees_with_scikit_learn(randoms, tmp_path):
    for random in randoms(10):
        case = random_case(random, "labels")
        columns, roles = case.table()
        crossed = pd.crosstab(columns["label"], columns["pred"], rownames=["actual"], colnames=["predicted"])
        present = [case.classes[place] for place in case.present]
        crossed.reindex(index=present, columns=present, fill_value=0).to_csv(tmp_path / "matrix.csv")
        assert_agrees(evaldesk.evaluate(tmp_path / "matrix.csv", positive=roles.get("positive")).to_dict(), case)


def test_the_cases_lack_classes_on_either_side(randoms):
    cases = [random_case(random, "labels") for random in randoms(20)]
    assert any(set(case.said) - set(case.actual) for case in cases)
    assert any(set(case.actual) - set(case.said) for case in cases)


def numbers_of(found, case):
    """Every count, value and interval, by the classes' places and not by their names."""
    order = places_of(found, case)
    numbers = {
        ("cell", actual, said): count
        for actual, row in zip(order, found["matrix"], strict=True)
        for said, count in zip(order, row, strict=True)
    }
    for key, value in found["metrics"].items():
        if key != "kappa_quadratic":  # it does go by the classes' names
            numbers |= {(key, part): value[part] for part in ("value", "low", "high")}
    numbers |= {"threshold": found["threshold"], **found["rows"]}
    return {name: number for name, number in numbers.items() if number is not None}


def shuffled_rows(random, case, folder):
    return numbers_of(judged(case.rows(random.permutation(len(case.actual))), folder), case)


def shuffled_columns(random, case, folder):
    def shuffle(columns, roles):
        if isinstance(roles.get("class_scores"), list):
            roles["class_scores"] = random.permutation(roles["class_scores"]).tolist()
        return {name: columns[name] for name in random.permutation(list(columns)).tolist()}, roles

    return numbers_of(judged(case, folder, change=shuffle), case)


def renamed_classes(random, case, folder):
    family = PAIRS[random.integers(4)] if len(case.classes) == 2 else FAMILIES[random.integers(len(FAMILIES))]
    renamed = replace(case, classes=[family[place] for place in random.permutation(len(case.classes))])
    return numbers_of(judged(renamed, folder), renamed)


def with_bystanders(random, case, folder):
    rows = len(case.actual)
    bystanders = {
        "id": np.arange(rows) + 1000,
        "text": [f'note {number}, with "quotes"' for number in random.integers(10**6, size=rows)],
        "ref": random.choice(list("ACGT"), rows),
        "credit_score": random.integers(300, 850, rows),
        "utilisation": random.random(rows).round(3),
        "n": random.integers(1, 5, rows),
    }
    return numbers_of(judged(case, folder, change=lambda columns, roles: (bystanders | columns, roles)), case)


def repeats_as_counts(random, case, folder):
    times = Counter(zip(case.actual.tolist(), map(tuple, case.logits.tolist()), strict=True))
    first_places = {row: place for place, row in enumerate(zip(case.actual, map(tuple, case.logits), strict=True))}
    distinct = case.rows([first_places[row] for row in times])

    def count(columns, roles):
        return columns | {"times": list(times.values())}, roles | {"count": "times"}

    return numbers_of(judged(distinct, folder, change=count), case)


@pytest.mark.parametrize(
    "change", [shuffled_rows, shuffled_columns, renamed_classes, with_bystanders, repeats_as_counts]
)
@pytest.mark.parametrize("shape", SHAPES)
def test_what_does_not_matter_changes_no_number(randoms, tmp_path, shape, change):
    for random in randoms(2):
        case = random_case(random, shape)
        case = case.rows(np.repeat(np.arange(len(case.actual)), random.integers(1, 4, len(case.actual))))
        assert change(random, case, tmp_path) == pytest.approx(numbers_of(judged(case, tmp_path), case), rel=1e-6)


def test_a_class_that_is_only_predicted_moves_no_true_label():
    found = evaldesk.evaluate(truth=["cat", "cat", "dog", "dog"], predicted=["cat", "cat", "dog", "bird"]).to_dict()
    assert (found["classes"], found["matrix"]) == (["bird", "cat", "dog"], [[0, 0, 0], [0, 2, 0], [1, 0, 1]])
    assert found["metrics"]["accuracy"]["value"] == 0.75
