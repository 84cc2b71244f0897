"""Makes the real examples: out-of-fold predictions on two data sets that scikit-learn bundles.

Run from the project's root: .venv/bin/python packaging/make_examples.py
"""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Any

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


if __name__ == "__main__":
    breast_cancer()
    digits()
