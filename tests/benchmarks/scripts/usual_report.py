"""The report as it is usually made."""

import sys

import pandas as pd
from sklearn import metrics

frame = pd.read_csv(sys.argv[1], usecols=["label", "score"])
truth, scores = frame["label"].to_numpy(), frame["score"].to_numpy()
predicted = (scores >= 0.5).astype(truth.dtype)
for of_labels in (
    metrics.confusion_matrix,
    metrics.precision_score,
    metrics.recall_score,
    metrics.f1_score,
    metrics.matthews_corrcoef,
    metrics.accuracy_score,
):
    print(of_labels(truth, predicted))
for of_scores in (metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss, metrics.log_loss):
    print(of_scores(truth, scores))
