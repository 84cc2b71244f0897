"""Makes the example files: out-of-fold predictions on two data sets that scikit-learn bundles, and simulated payments.

Run from the project's root: .venv/bin/python packaging/make_examples.py
"""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOLDER = Path(__file__).parent.parent / "resources" / "examples"


def out_of_fold(model: Any, features: Any, truth: Any) -> Any:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_predict(make_pipeline(StandardScaler(), model), features, truth, cv=folds, method="predict_proba")


def write(name: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    with (FOLDER / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def breast_cancer() -> None:
    data = load_breast_cancer()
    means = data.data[:, :10]  # with all thirty features there is hardly a trade-off left to look at
    malignant = list(data.target_names).index("malignant")
    first, second = (
        out_of_fold(model, means, data.target)[:, malignant] for model in (LogisticRegression(), GaussianNB())
    )
    rows = zip(data.target_names[data.target], first, second, data.data[:, 0], strict=True)
    header = ["diagnosis", "logistic_regression", "naive_bayes", "mean_radius"]
    write("breast-cancer.csv", header, ((name, f"{a:.6g}", f"{b:.6g}", radius) for name, a, b, radius in rows))


def digits() -> None:
    data = load_digits()
    scores = out_of_fold(LogisticRegression(C=0.02, max_iter=1000), data.data, data.target)
    rows = ((truth, *(f"{score:.5f}" for score in row)) for truth, row in zip(data.target, scores, strict=True))
    write("digits.csv", ["label", *(f"p_{digit}" for digit in range(10))], rows)


def payments() -> None:
    """Two weeks of 20,000 payments a day: every fraud, 1 in 10 of the risky genuine ones, and 1 in 100 of the rest."""
    random = np.random.default_rng(7)
    days, size = 14, 14 * 20_000
    merchants = {"groceries": 0.34, "fuel": 0.2, "fashion": 0.18, "electronics": 0.12, "travel": 0.08, "gaming": 0.08}
    merchant = random.choice(len(merchants), size, p=list(merchants.values()))
    is_fraud = random.random(size) < np.array([0.002, 0.003, 0.005, 0.011, 0.009, 0.012])[merchant]
    amount = random.lognormal(np.array([3.3, 3.6, 3.9, 4.8, 5.2, 2.9])[merchant] + 0.5 * is_fraud, 1.0)
    shared = random.normal(size=size)

    def model(separation: Any) -> Any:
        signal = 0.8 * shared + 0.6 * random.normal(size=size) + separation * is_fraud
        return np.clip(1 / (1 + np.exp(6.5 - 2.2 * signal)), 0.0001, 0.9999)

    old = model(2.6 - 0.7 * (merchant == 4))  # it does worse on travel
    new = model(2.9)
    weight = np.where(is_fraud, 1, np.where(np.maximum(old, new) > 0.05, 10, 100))
    kept = np.flatnonzero(random.random(size) * weight < 1)
    date = np.datetime64("2025-03-03") + kept * days // size
    names = list(merchants)
    rows = (
        (
            day,
            names[merchant[row]],
            f"{amount[row]:.2f}",
            ("genuine", "fraud")[int(is_fraud[row])],
            f"{old[row]:.4f}",
            f"{new[row]:.4f}",
            weight[row],
        )
        for day, row in zip(date, kept, strict=True)
    )
    write("payments-simulated.csv", ["date", "merchant", "amount", "outcome", "old_model", "new_model", "weight"], rows)


if __name__ == "__main__":
    breast_cancer()
    digits()
    payments()
