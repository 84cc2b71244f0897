import numpy as np
import pytest

from evaldesk.errors import InputError

COUNTS = [[40, 10], [25, 125]]
CARET = """Confusion Matrix and Statistics

          Reference
Prediction  no yes
       no  125  10
       yes  25  40

               Accuracy : 0.825
                 95% CI : (0.7651, 0.875)
            Sensitivity : 0.8

       'Positive' Class : yes
"""
REPORT = """              precision    recall  f1-score   support

           0       0.93      0.83      0.88       150
           1       0.62      0.80      0.70        50

    accuracy                           0.82       200
   macro avg       0.77      0.82      0.79       200
"""
NAMED = {
    "caret": CARET,
    "caret through knitr": "".join(f"## {line}\n" for line in CARET.splitlines()),
    "R with spaces in classes": "      Truth\nPrediction Not sick Very sick\n Not sick 125 10\n Very sick 25 40\n",
    "pandas": "          Predicted 0  Predicted 1\nActual 0          125           25\nActual 1           10      40\n",
    "mlr3": "        truth\nresponse neg pos\n     neg 125  10\n     pos  25  40\n",
    "Weka": "Kappa 0.6\n\n   a   b   <-- classified as\n 125  25 |   a = not ill\n  10  40 |   b = ill\n",
    "Stata": "   ---- True ----\nClassified |  D  ~D | Total\n-----+-----+-----\n  + | 40 25 | 65\n  - | 10 125 | 135\n"
    "-----+-----+-----\n Total | 50 150 | 200\n",
    "Stata's tabulate": "  |  actual\n guess | 0 1 | Total\n---+---+---\n 0 | 125 10 | 135\n 1 | 25 40 | 65\n",
    "SPSS": "\tObserved\t\tPredicted\t\t\n\t\t\till\t\tPercentage Correct\n\t\t\tNo\tYes\t\n"
    "Step 1\till\tNo\t125\t25\t83.3\n\t\tYes\t10\t40\t80.0\n\tOverall Percentage\t\t\t\t82.5\n",
    "counts on lines": "True Positives: 40\nFalse Positives: 25\nTrue Negatives (TN): 125\nFalse Negatives: 10\n",
    "counts on a line": "TP=40, FP=25, FN=10, TN=125, F1=0.7\n",
    "shares beside": ",Predicted no,Predicted yes\nActual no,125 (83.3%),25 (16.7%)\nActual yes,10 (20%),40 (80%)\n",
    "Markdown": "| | Actual no | Actual yes |\n|---|---|---|\n| Pred no | **125** | 10 |\n| Pred yes | 25 | 40 |\n",
    "glued words": ",ActualNo,ActualYes\nPredNo,125,10\nPredYes,25,40\n",
    "short words": ",Act_0,Act_1\nPred_0,125,10\nPred_1,25,40\n",
    "R's dots": "actual,predicted.as.no,predicted.as.yes\nno,125,25\nyes,10,40\n",
    "BigQuery": "expected_label,_0,_1\n0,125,25\n1,10,40\n",
    "Spanish": ",Real No,Real Sí\nPredicho No,125,10\nPredicho Sí,25,40\n",
}


@pytest.mark.parametrize("form", NAMED)
def test_output_that_names_its_axes(form, read):
    loaded = read(NAMED[form])
    index = loaded.data.classes.index(loaded.positive)
    assert loaded.data.reordered([index, 1 - index]).counts.tolist() == COUNTS
    assert not loaded.notices


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("预测\\真实,阴性,阳性\n阴性,125,10\n阳性,25,40\n", "gbk"),
        (",實際陰性,實際陽性\n預測陰性,125,10\n預測陽性,25,40\n", "big5"),
    ],
)
def test_axes_named_in_chinese(text, encoding, read):
    loaded = read(text.encode(encoding), encoding=encoding)
    assert (loaded.data.counts.tolist(), loaded.notices) == ([[125, 25], [10, 40]], ())


def test_the_positive_class_is_the_one_that_caret_names(read):
    assert read(CARET.replace("Class : yes", "Class : no")).positive == "no"


@pytest.mark.parametrize(
    "text",
    [
        "Confusion matrix:\n[[ 40  10]\n [ 25 125]]\nAccuracy: 0.825\n",
        "C =\n\n    40    10\n    25   125\n",
        "cm = [[ 40  10]\n [ 25 125]]\n",
        "array([[ 40,  10],\n       [ 25, 125]], dtype=int64)",
        "tensor([[ 40.,  10.],\n        [ 25., 125.]])",
        "tf.Tensor(\n[[ 40  10]\n [ 25 125]], shape=(2, 2), dtype=int32)",
        REPORT + "\n[[ 40  10]\n [ 25 125]]\n",
        "     [,1] [,2]\n[1,]   40   10\n[2,]   25  125\n",
        '{"accuracy": 0.8, "labels": ["b", "a"], "confusion_matrix": [[40, 10], [25, 125]]}',
        ",Unnamed: 0,a,b,Error\n0,a,40.0,10.0,0.2\n1,b,25.0,125.0,0.17\n2,Total,65.0,135.0,0.18\n",
    ],
)
def test_output_that_does_not(text, read):
    loaded = read(text)
    assert loaded.data.counts.tolist() == COUNTS
    assert [notice.code for notice in loaded.notices] == ["axes_assumed"]


def test_rows_that_numpy_wrapped(read):
    counts = np.arange(900).reshape(30, 30)
    assert read(str(counts)).data.counts.tolist() == counts.tolist()


def test_rows_of_a_hundred_may_be_percentages(read):
    assert read("actual,a,b,c\na,93,5,2\nb,13,83,3\nc,0,21,79\n").notices[0].code == "maybe_percentages"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (str(np.ones((40, 40), dtype=int)), "rows left out"),
        ("Train\n[[50 3]\n [2 45]]\nTest\n[[20 3]\n [6 15]]\n", "2 matrices"),
        (",no,yes\nno,125,25\nyes,10,40\n,no,yes\nno,25,5\nyes,1,4\n", "2 matrices"),
        ("[[[10 2]\n  [3 5]]\n\n [[12 1]\n  [2 5]]]", "2 matrices"),
        (REPORT, "table of metrics"),
        ('{"0": {"precision": 0.9, "recall": 0.8, "support": 150}, "accuracy": 0.8}', "table of metrics"),
        (",0,1\nprecision,0.9,0.6\nrecall,0.8,0.7\nsupport,150,50\n", "table of metrics"),
        ("model,accuracy,f1\nforest,0.8,0.7\nlinear,0.7,0.6\n", "table of metrics"),
    ],
    ids=range(8),
)
def test_refusals(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "below",
    [
        "Test Accuracy,0.75\nMacro F1,0.73\n",
        "准确率,0.75\n",
        "Correct,18\nIncorrect,6\n",
        "\nMetric,Value\nKappa,0.5\n",
        "\nConfusion matrix\n,0,1\n0,12,3\n1,3,6\n",
        "\n" + REPORT,
        "\n[[12  3]\n [ 3  6]]\n",
    ],
    ids=range(7),
)
@pytest.mark.parametrize("classes", [("0", "1"), ("cat", "dog")])
def test_results_below_the_predictions_are_left_out(below, classes, read, lines):
    loaded = read("true,pred\n" + lines("{y},{guess}", classes) * 3 + below)
    assert (loaded.data.classes, len(loaded.data)) == (classes, 24)
    assert [notice.code for notice in loaded.notices] == ["summary_left_out"]


def test_mangled_output(mangled):
    for form in ("caret", "Weka", "Stata", "SPSS", "counts on lines"):
        mangled(NAMED[form].encode(), 15)
