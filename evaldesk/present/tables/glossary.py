"""The terms in both languages, and what one may have read elsewhere."""

from evaldesk.messages import tr
from evaldesk.present.tables.description import Cell, ResultTable

_TERMS = (
    ("Confusion matrix", "混同行列", ""),
    ("Precision, PPV", "適合率、陽性的中率", "TP / (TP + FP)"),
    ("Recall, sensitivity", "再現率、感度", "TP / (TP + FN)"),
    ("Specificity", "特異度", "TN / (TN + FP)"),
    ("Accuracy", "正解率", "(TP + TN) / n"),
    ("F1", "F値", "2·TP / (2·TP + FP + FN)"),
    ("False positive", "偽陽性", "FP"),
    ("False negative", "偽陰性", "FN"),
    ("Threshold", "しきい値", ""),
)


def glossary() -> list[ResultTable]:
    elsewhere = (
        ("混合行列", tr("A slip for 混同行列, the confusion matrix.")),
        ("精度", tr("Used both for accuracy (正解率) and for precision (適合率). Look for the formula.")),
        (tr("適合率 for recall"), tr("A mistake: 適合率 is precision, and recall is 再現率.")),
        (tr("Predictions in the rows"), tr("Usual in clinical tables. FP and FN then change places.")),
        (tr("FN and TN exchanged"), tr("A mistake: a false negative is a positive that was missed.")),
    )
    return [
        ResultTable(
            "terms", tr("Terms"), ("English", "日本語", tr("Formula")), [tuple(map(Cell, row)) for row in _TERMS]
        ),
        ResultTable(
            "elsewhere",
            tr("What you may have read elsewhere"),
            (tr("Written"), tr("What it means")),
            [tuple(map(Cell, row)) for row in elsewhere],
        ),
    ]
