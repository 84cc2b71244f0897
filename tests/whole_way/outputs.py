"""Simulated models of any number of classes, as columns, and scikit-learn's numbers for them."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import metrics as sk

import evaldesk

TREES = np.array(["ash", "elm", "fir", "oak", "yew", "zelkova"])
WEIGHTED = pytest.mark.parametrize("weighted", [False, True])


def judged(*sources, **options):
    return evaldesk.evaluate(*sources, **options).to_dict()


def codes_of(found):
    return [each["code"] for each in found["warnings"]]


def values_of(metrics, keys):
    return {key: metrics[key]["value"] for key in keys}


def truth_of(random, classes, rows=None):
    truth = random.choice(classes, rows or random.integers(90, 200), p=random.dirichlet(np.full(classes, 8)))
    truth[: 2 * classes] = np.arange(2 * classes) % classes
    return random.permutation(truth)


def probabilities(random, truth, classes, skill=1.5):
    return softmax(random.normal(size=(len(truth), classes)) + skill * np.eye(classes)[truth], axis=1)


def weights_of(random, rows, weighted):
    return random.lognormal(size=rows).round(2) + 0.01 if weighted else None


def score_columns(shares, prefix="p_"):
    return {f"{prefix}{name}": column for name, column in zip(TREES, shares.T, strict=False)}


def saved(path, columns, order=None):
    frame = pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})
    (frame if order is None else frame.iloc[order]).to_csv(path, index=False)
    return path


def of_answers(truth, said, weights, positive=None):
    """With `positive`, of two classes."""
    given = {"sample_weight": weights}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of classes that are only predicted
        found = {
            "accuracy": sk.accuracy_score(truth, said, **given),
            "mcc": sk.matthews_corrcoef(truth, said, **given),
            "kappa": sk.cohen_kappa_score(truth, said, **given),
            "balanced_accuracy": sk.balanced_accuracy_score(truth, said, **given),
        }
    parts = ("precision", "recall", "f1")
    if positive is None:
        for how in ("macro", "weighted"):
            three = sk.precision_recall_fscore_support(truth, said, average=how, zero_division=np.nan, **given)
            found |= {f"{part}_{how}": value for part, value in zip(parts, three, strict=False)}
        return found
    three = sk.precision_recall_fscore_support(truth == positive, said == positive, average="binary", **given)
    specificity = sk.recall_score(truth != positive, said != positive, **given)
    return found | dict(zip(parts, three, strict=False)) | {"specificity": specificity}


def of_probabilities(truth, shares, weights):
    """scikit-learn's own one-versus-one AUC takes no weights, so its pairs are taken one by one."""
    classes = range(shares.shape[1])
    amounts = np.ones(len(truth)) if weights is None else weights
    aucs = [
        sk.roc_auc_score(truth[pair] == one, shares[pair, one], sample_weight=amounts[pair])
        for one in classes
        for other in classes
        if one != other and (pair := np.isin(truth, (one, other))).any()
    ]
    return {
        "log_loss": sk.log_loss(truth, shares, sample_weight=weights),
        "brier": sk.brier_score_loss(truth, shares, sample_weight=weights, scale_by_half=False),
        "roc_auc": np.mean(aucs),
    }
