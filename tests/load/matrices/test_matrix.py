import pytest

from evaldesk.errors import InputError
from evaldesk.load.formats.catalog import open_source
from evaldesk.load.matrices.matrix import saved_matrix
from evaldesk.load.source import Reading

NAMED = {
    "a cross-table with totals": "actual,0,1,All\n0,125,25,150\n1,10,40,50\nAll,135,65,200\n",
    "axes in the headings": ",Actual positive,Actual negative\nPredicted positive,40,25\nPredicted negative,10,125\n",
    "axes in the corner": "Predicted \\ Actual,yes,no\nyes,40,25\nno,10,125\n",
    "columns in another order": "true/pred;no;yes\nyes;10;40\nno;125;25\n",
    "pandas' printed cross-table": "Actual 0 1\nPredicted\n0 125 10\n1 25 40\n",
    "caret's printed table": "          Reference\nPrediction  no yes\n       no  125  10\n       yes  25  40\n",
    "merged cells": ",,Actual,\n,,Yes,No\nPredicted,Yes,40,25\n,No,10,125\n",
    "a clinical table": ",Disease,No disease,Total\nTest +,40,25,65\nTest -,10,125,135\nTotal,50,150,200\n",
    "Japanese": ",実際：陽性,実際：陰性\n予測：陽性,40,25\n予測：陰性,10,125\n",
    "names at the right": "Actual no,Actual yes,\n125,10,Predicted no\n25,40,Predicted yes\n",
    "remarks beside": ",Actual yes,Actual no,Remark\nPredicted yes,40,25,fine\nPredicted no,10,125,checked\n",
    "a metric beside": "actual,yes,no,Recall\nyes,40,10,0.8\nno,25,125,0.83\n",
    "R's safe names": "actual,X0,X1\n0,125,25\n1,10,40\n",
    "a remark": "Confusion matrix (rows: predicted)\n,yes,no\nyes,40,25\nno,10,125\n",
    "metrics below": "actual,yes,no\nyes,40,10\nno,25,125\n\nAccuracy,0.825\n",
    "only the columns named": "Predicted 0,Predicted 1\n125,25\n10,40\n",
    "named counts": "TN,FP,FN,TP\n125,25,10,40\n",
    "named counts beside others": "model,True Pos,False Pos,False Neg,True Neg,f1\nA,40,25,10,125,0.7\n",
    "named counts in a column": "TP,40\nFP,25\nFN,10\nTN,125\n",
    "an export": "\ufeffActual \\ Predicted (what-if); positive first,0,1,Total\n"
    "0,40,10,50\n1,25,125,150\nTotal,65,135,200\n",
    "a transposed export": "予測 \\ 実際; 陽性が先,'=a,'-b,合計\n'=a,40,25,65\n'-b,10,125,135\n合計,50,150,200\n",
}
UNNAMED = {
    "R's table": '"","no","yes"\n"no",125,25\n"yes",10,40\n',
    "pandas' frame": ",0,1\n0,125,25\n1,10,40\n",
    "only the rows named": "no,125,25\nyes,10,40\n",
    "only the columns named": "no\tyes\n125\t25\n10\t40\n",
    "a corner left out": "    no yes\nno 125  25\nyes 10  40\n",
}


def positive_first(loaded):
    index = loaded.data.classes.index(loaded.positive)
    return loaded.data.reordered([index, 1 - index]).counts.tolist()


@pytest.mark.parametrize("form", NAMED)
def test_matrices_that_name_their_axes(form, read):
    loaded = read(NAMED[form])
    assert positive_first(loaded) == [[40, 10], [25, 125]]
    assert not loaded.notices
    assert not loaded.positive_guessed


@pytest.mark.parametrize("form", UNNAMED)
def test_otherwise_rows_are_actual_and_that_is_said(form, read):
    loaded = read(UNNAMED[form])
    assert positive_first(loaded) == [[40, 10], [25, 125]]
    assert [notice.code for notice in loaded.notices] == ["axes_assumed"]
    assert positive_first(read(UNNAMED[form], transposed=True)) == [[40, 25], [10, 125]]


@pytest.mark.parametrize(
    "text",
    [
        "125,25\n10,40\n",
        "1.25e+02 2.5e+01\n1.0e+01 4.0e+01",
        "[[125  25]\n [ 10  40]]\n",
        "[[125, 25], [10, 40]]",
        "0,1\n125,25\n10,40\n",
        "Run 7\n\n125;25;150\n10;40;50\n135;65;200\n",
        '"","V1","V2"\n"1",125,25\n"2",10,40\n',
    ],
)
def test_a_bare_two_by_two_has_no_positive_class(text, read):
    loaded = read(text)
    assert (loaded.data.classes, loaded.data.counts.tolist()) == (("0", "1"), [[125, 25], [10, 40]])
    assert loaded.positive is None


def test_saying_transposed_twice_turns_the_matrix_once(read):
    assert positive_first(read(NAMED["axes in the corner"], transposed=True)) == [[40, 10], [25, 125]]


def test_an_export_keeps_its_class_names(read):
    assert read(NAMED["a transposed export"]).data.classes == ("=a", "-b")
    totals = "Actual \\ Predicted; positive first,Total,All,Total\nTotal,4,1,5\nAll,2,3,5\nTotal,6,4,10\n"
    assert read(totals).data.classes == ("Total", "All")
    words = "Actual \\ Predicted; positive first,true,real,Total\ntrue,4,1,5\nreal,2,3,5\nTotal,6,4,10\n"
    assert read(words).data.classes == ("true", "real")


def test_many_classes_keep_their_order_and_gain_a_missing_column(read):
    loaded = read('actual,dog,cat\ndog,"1,200",\nfox,2,3\ncat,1,7\n')
    assert loaded.data.classes == ("dog", "fox", "cat")
    assert loaded.data.counts.tolist() == [[1200, 0, 0], [2, 0, 3], [1, 0, 7]]


def test_a_large_matrix(read):
    rows = [[row * column % 7 for column in range(300)] for row in range(1, 301)]
    assert read("\n".join(",".join(map(str, row)) for row in rows)).data.counts.tolist() == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",cat,dog\ncat,0.8,0.2\ndog,0.17,0.83\n", "need counts"),
        (",cat,dog\ncat,80%,20%\ndog,17%,83%\n", "need counts"),
        ("0.8,0.2\n0.17,0.83\n", "need counts"),
        (",cat,dog\ncat,8,-2\ndog,1,8\n", "“-2” is negative"),
        (",cat,dog\ncat,8,lots\ndog,1,8\n", "“lots” is not a number"),
        (",A,B\ncat,80,20\ndog,10,70\n", "same classes"),
        ("cut,TP,FP,FN,TN\n0.1,1,2,3,4\n0.2,2,2,2,4\n", "2 sets"),
    ],
)
def test_refusals(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    ["y_true,y_pred\n1,1\n0,1\n", "label,score\n1,0.9\n0,0.2\n", "1,0.9\n0,0.2\n", ",label,pred\n0,1,1\n1,0,1\n"],
)
def test_two_rows_of_predictions_are_no_matrix(text, read):
    assert read(text).data.truth.tolist() == [1, 0]


H2O = "0,stay,9{0}.0,10.0,0.1, (10/100)\n1,leave,7.0,33.0,0.175, (7/40)\n2,Total,97.0,43.0,0.12, (17/140)\n"
SEVERAL = {
    "H2O's, under one header": (",,stay,leave,Error,Rate\n" + "".join(map(H2O.format, range(3))), 3),
    "too many for one grid": (",,stay,leave,Error,Rate\n" + "".join(map(H2O.format, range(40))), 40),
    "one for each split": ("split,actual,no,yes\ntrain,no,90,10\ntrain,yes,7,33\ntest,no,44,6\ntest,yes,5,15\n", 2),
    "with titles": ("Train\n,no,yes\nno,90,10\nyes,7,33\nTest\n,a,b\na,44,6\nb,5,15\n", 2),
    "bare": ("90,10\n7,33\n\n44,6\n5,15\n", 2),
    "side by side": (",no,yes,,,no,yes\nno,90,10,,no,44,6\nyes,7,33,,yes,5,15\n", 2),
}


@pytest.mark.parametrize("form", SEVERAL)
def test_several_matrices_are_counted(form, read):
    text, count = SEVERAL[form]
    with pytest.raises(InputError, match=f"has {count} matrices.*paste"):
        read(text)


def test_votes_for_each_class_are_not_several_matrices(saved):
    table = open_source(saved("label,cat,dog\ncat,9,1\ndog,2,8\ncat,6,4\ndog,5,5\n"), Reading())
    assert saved_matrix(table, Reading()) is None


def test_totals_are_left_out_where_only_the_columns_are_named(read):
    assert positive_first(read("0,1,All\n125,25,150\n10,40,50\n135,65,200\n")) == [[40, 10], [25, 125]]
