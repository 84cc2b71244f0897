from dataclasses import replace

import numpy as np
import pytest

from evaldesk.core.data.predictions import ScoreKind
from evaldesk.errors import Doubt, InputError
from evaldesk.load.reader import load, preview
from evaldesk.load.source import Reading

BITS, WORDS, PETS = ("0", "1"), ("No", "Yes"), ("cat", "dog")
WEKA = ("1:tested_negative", "2:tested_positive")
SHAPES = {
    "Japanese names": ("番号,正解ラベル,予測確率", "{i},{y},{p}", ("陰性", "陽性")),
    "a column for each class": ("prob_1,prob_0,label", "{p},{q},{y}", BITS),
    "short names": ("p0,p1,y", "{q},{p},{y}", BITS),
    "classes as names": ("label,1,0", "{y},{p},{q}", BITS),
    "Japanese class columns": ("正解,陽性確率,陰性確率", "{y},{p},{q}", ("陰性", "陽性")),
    "signs in class names": ("label,p_>50K,p_<=50K", "{y},{p},{q}", ("<=50K", ">50K")),
    "spaces in class names": ("label,p_spam,p_not_spam", "{y},{p},{q}", ("not spam", "spam")),
    "names by meaning": ("label,prob_pos,prob_neg", "{y},{p},{q}", BITS),
    "digits for words": ("label,prob_1,prob_0", "{y},{p},{q}", WORDS),
    "minus one": ("label,p_1,p_-1", "{y},{p},{q}", ("-1", "1")),
    "names for positions": ("label,p_cat,p_dog", "{y},{q},{p}", BITS),
    "tidymodels": (".pred_class,.pred_Yes,.pred_No,churn", "{guess},{p},{q},{y}", WORDS),
    "H2O": ("predict,No,Yes,Churn", "{guess},{q},{p},{y}", WORDS),
    "a list": ("label,probs", '{y},"[{q}, {p}]"', BITS),
    "numpy's printed list": ("label,probs", "{y},[{q} {p}]", BITS),
    "a list in the order that the predictions show": ("label,pred,probs", '{y},{guess},"[{p}, {q}]"', PETS),
    "PyCaret": ("smoker,bmi,ill,prediction_label,prediction_score", "{guess},0.{i},{y},{guess},{sure}", BITS),
    "Hugging Face": ("target,label,score", "{y},LABEL_{guess},{sure}", BITS),
    "Hugging Face beside any name": ("sentiment,label,score", "{y},{guess},{sure}", ("NEGATIVE", "POSITIVE")),
    "a confidence under any name": ("actual,predicted,probability", "{y},{guess},{sure}", WORDS),
    "Weka": ("inst#,actual,predicted,error,prediction", "{i},{y},{guess},,{sure}", WEKA),
    "Weka's distribution": ("inst#,actual,predicted,error,distribution", "{i},{y},{guess},,*{q},{p}", WEKA),
    "Weka's text": ("inst#  actual  predicted error prediction", "  {i} {y} {guess}   +  {sure}", WEKA),
    "the truth twice": ("outcome,class,score", "{y},{y},{p}", BITS),
    "a fractional y_pred": ("y_true,y_pred", "{y},{p}", BITS),
    "a feature called score": ("credit_score,label,probability", "7{i}0,{y},{p}", BITS),
    "numbered features": ("x_0,x_1,label,score", "0.{i},1.{i},{y},{p}", BITS),
    "decoys": ("patient_id,sex,fold,age,died,risk", "10{i},{guess},{guess},4{i}.5,{y},{p}", BITS),
    "a column named after its class": ("spam,score", "{y},{p}", ("ham", "spam")),
    "an unnamed score behind the predictions": ("label,pred,xgb", "{y},{guess},{p}", BITS),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape, read, lines, usual):
    header, row, classes = SHAPES[shape]
    data = read(header + "\n" + lines(row, classes) * 2).data
    index = data.classes.index(classes[1])
    assert (data.truth == index).tolist() == usual[0] * 2
    assert data.score_of(index).values.tolist() == usual[1] * 2


@pytest.mark.parametrize(
    ("header", "row", "classes", "option", "candidates"),
    [
        ("alpha,beta,gamma", "{y},{guess},{p}", BITS, "truth", ("alpha", "beta")),
        ("label,target,prob", "{y},{guess},{p}", BITS, "truth", ("label", "target")),
        ("label,old,new", "{y},{p},0.{i}", BITS, "score", ("old", "new")),
        ("id,score", "{i},{p}", BITS, "join", ()),
        ("id,target", "{i},{p}", BITS, "join", ()),
        ("id,pred,prob", "{i},{guess},{p}", BITS, "join", ()),
        ("label,score", "LABEL_{guess},{sure}", BITS, "join", ()),
        ("number,label", "{i},{y}", BITS, "score", ()),
        ("rowname,label", "{i},{y}", BITS, "score", ()),
        ("label,probs", '{y},"[{q}, {p}]"', PETS, "class_scores", ("probs",)),
    ],
)
def test_doubts_list_the_candidates(header, row, classes, option, candidates, read, lines):
    text = header + "\n" + lines(row, classes)
    with pytest.raises(Doubt, match="--" + option.replace("_", "-")) as doubt:
        read(text)
    assert doubt.value.option == option
    assert set(candidates) <= set(doubt.value.candidates)
    assert "--" not in str(doubt.value.question)


@pytest.mark.parametrize(
    ("header", "classes", "positive", "guessed"),
    [
        ("label,score", ("-1", "+1"), "1", False),
        ("label,score", ("Benign", "Malignant"), "Malignant", False),
        ("label,score", ("no_churn", "churn"), "churn", False),
        ("label,score", ("陰性", "陽性"), "陽性", False),
        ("label,p_cat", PETS, "cat", False),
        ("label,score", PETS, "dog", True),
        ("label,prob_1", ("1", "2"), "1", False),
        ("label,score_1", ("1", "2"), "2", True),
        ("label,y_score", ("x", "y"), "y", True),
        ("label,score", ("M", "F"), "F", True),
    ],
)
def test_the_positive_class(header, classes, positive, guessed, read, lines):
    loaded = read(header + "\n" + lines("{y},{p}", classes))
    assert (loaded.positive, loaded.positive_guessed) == (positive, guessed)


@pytest.mark.parametrize(
    ("label", "classes"),
    [("0", ("0", "1")), ("No", ("No", "Yes")), ("TRUE", ("FALSE", "TRUE")), ("cat", ("cat", "not cat"))],
)
def test_one_class_gets_a_partner(label, classes, read):
    assert read(f"label,score\n{label},0.2\n{label},0.7\n{label},0.4\n").data.classes == classes


@pytest.mark.parametrize(
    ("text", "classes", "skipped"),
    [
        ("actual,pred\nNone,None\nDefect,None\nNone,Defect\n", ("Defect", "None"), 0),
        ("actual,pred\nNA,NA\nEU,NA\nAS,EU\nEU,AS\n", ("AS", "EU", "NA"), 0),
        ("actual,pred\nNone,Mild\nMild,Mild\nSevere,Mild\n", ("Mild", "None", "Severe"), 0),
        ("actual,pred\nNA,1\n0,NA\n1,1\n0,0\n", ("0", "1"), 2),
        ("actual,pred\nNA,cat\ndog,dog\ncat,dog\n", ("cat", "dog"), 1),
        ("actual,score\ncat,0.1\nNA,0.2\ndog,0.9\n", ("cat", "dog"), 1),
        ("actual,p_NA,p_EU,p_AS\nNA,.8,.1,.1\nEU,.2,.7,.1\nAS,.1,.3,.6\nEU,.3,.4,.3\n", ("AS", "EU", "NA"), 0),
        ("actual,pred\n1,1.0\n 1,0.0\n0,1e0\n", ("0", "1"), 0),
        ("actual,pred\nYes,yes \nYes,NO\nNo,No\n", ("No", "Yes"), 0),
        ("actual,pred\ncat,cat.\ndog,Dog.\ncat.,dog\n", ("cat", "dog"), 0),
        ("actual,pred\nTrue,1\nFalse,0\nFalse,1\n", ("False", "True"), 0),
        ("actual,pred\n1,1\n2,11\n10,2\n", ("1", "2", "10", "11"), 0),
    ],
)
def test_what_is_a_class(text, classes, skipped, read):
    loaded = read(text)
    assert loaded.data.classes == classes
    assert sum(cause.count for cause in loaded.skipped) == skipped


def test_labels_from_another_vocabulary_are_refused(read):
    with pytest.raises(InputError, match="share no class"):
        read("actual,predicted\ncat,0\ndog,1\ncat,1\n")


def test_a_continuous_truth_is_called_so(read):
    rows = "".join(f"{number / 7},{number / 9}\n" for number in range(50))
    for options in ({}, {"truth": "y_true", "scores": ("y_pred",)}):
        with pytest.raises(InputError, match="“y_true” holds continuous numbers"):
            read("y_true,y_pred\n" + rows, **options)


def test_too_many_classes(read):
    with pytest.raises(InputError, match="limit of 1,000 classes"):
        read("label,pred\n" + "".join(f"c{number},c{number}\n" for number in range(1001)))


def test_a_pair_of_logits_is_scored_by_its_difference(read):
    data = read("label,logit_0,logit_1\n1,0.25,0.75\n0,0.5,0.25\n0,1,0.5\n").data
    assert data.class_scores.kind is ScoreKind.LOGIT
    assert data.score_of(1).values.tolist() == [0.5, -0.25, -0.5]


def test_class_columns_go_by_name_and_keep_a_class_that_has_only_a_column(read):
    data = read("label,p_dog,p_fox,p_cat\ncat,.2,.1,.7\ndog,.6,.3,.1\ncat,.3,.3,.4\n").data
    assert data.classes == ("cat", "dog", "fox")
    assert data.class_scores.values[0].tolist() == [0.7, 0.2, 0.1]
    assert data.truth.tolist() == [0, 1, 0]


def test_a_class_without_a_column_is_pointed_out(read):
    loaded = read("label,p_dog,p_cat\ncat,.2,.8\ndog,.6,.4\nfox,.3,.7\n")
    assert loaded.data.class_scores.values[:, 2].tolist() == [0, 0, 0]
    assert [notice.code for notice in loaded.notices] == ["class_without_scores"]


def test_class_scores_can_be_labelled(read):
    text = 'label,a,b,both\n<=5,.2,.8,"[.2,.8]"\n>5,.6,.4,"[.6,.4]"\n>5,.7,.3,"[.7,.3]"\n'
    for entries in [(">5=a", "<=5=b"), (">5=2", "b"), (">5=both", "<=5=both")]:
        assert read(text, class_scores=entries).data.class_scores.values[0].tolist() == [0.8, 0.2]


def test_among_many_classes_a_confidence_belongs_to_no_class(read):
    loaded = read("label,pred,score\na,a,0.9\nb,c,0.4\nc,c,0.6\nb,b,0.5\n")
    assert (loaded.reading.confidence, loaded.positive) == ("score", None)
    assert loaded.data.predicted.tolist() == [0, 2, 2, 1]
    assert (loaded.data.score.label, loaded.data.score.values[1]) == (None, 0.4)


def test_several_models(read, lines):
    text = "true,score_a,score_b\n" + lines("{y},{p},-{i}") + "1,0.5,\n"
    loaded = read(text)
    assert loaded.reading.scores == ("score_a",)
    assert "score_b" in str(loaded.notices[0].message)
    data = read(text, scores=("score_a", "3")).data
    first, second = data.score, data.rivals[0].score
    assert (first.kind, second.kind) == (ScoreKind.PROBABILITY, ScoreKind.OTHER)
    assert np.isnan(second.values[-1])


def test_given_roles_stop_some_guesses(read, lines):
    text = "predict,No,Yes,Churn\n" + lines("{guess},{q},{p},{y}", WORDS)
    assert not read(text, predicted="predict").data.has_scores
    loaded = read(text, truth="Churn", scores=("Yes",))
    assert (loaded.reading.predicted, loaded.data.score.label) == ("predict", "Yes")
    assert read(text, truth="churn", scores=("Yes",), settled=True).data.predicted is None
    with pytest.raises(InputError, match=r"no column “outcome”.*“Churn”"):
        read(text, truth="outcome")


def test_one_role_can_be_changed(saved, lines):
    source = saved("label,other,score\n" + lines("{y},{guess},{p}"))
    changed = load(source, replace(load(source, Reading()).reading, truth="other"))
    assert changed.data.truth.tolist() == [1, 0, 1, 1, 0, 0, 0, 0]


def test_odd_predicted_labels_beside_scores_cost_no_row(read):
    loaded = read("label,pred,score\n1,1,0.9\n0,,0.45\n0,0,0.1\n")
    assert (len(loaded.data), loaded.data.predicted) == (3, None)


def test_guesses_without_support_are_named(read, lines):
    assert read("animal,marker\n" + lines("{y},{p}", PETS)).unsupported == ("truth", "scores")
    assert read("label,score\n" + lines("{y},{p}")).unsupported == ()


def test_counts(read):
    grouped = 'label,score,n\n1,0.8,"1,200"\n1,0.3,0\n0,0.8,5\n0,0.3,9.0\n'
    assert read(grouped).data.sampling.counts.tolist() == [1200, 5, 9]
    assert (
        read(
            '"","Prediction","Reference","Freq"\n"1","a","a",5\n"2","b","a",1\n"3","a","b",2\n"4","b","b",7\n'
        ).data.total
        == 15
    )
    assert read("id,label,score,n\n1,1,0.8,3\n2,0,0.3,4\n3,0,0.2,4\n").data.sampling.counts is None
    with pytest.raises(InputError, match="line 4, column “n”: “-5” is negative"):
        read(grouped.replace(",5", ",-5"), count="n")


def test_a_preview_gives_the_likeliest_roles_despite_doubt(saved, lines):
    shown = preview(saved("alpha;beta;old;new\n" + lines("{y};{guess};{comma};0,{i}") * 10), Reading())
    assert (len(shown.rows), shown.rows[0]) == (50, ("1", "1", "0,9", "0,1"))
    assert shown.reading == Reading(truth="alpha", scores=("old",), encoding="utf-8", separator=";", decimal=",")


def test_labels_that_count_from_one_are_not_matched_to_names_that_count_from_zero(read, lines):
    loaded = read("label,p0,p1\n" + lines("{y},{q},{p}", ("1", "2")))
    assert loaded.reading.class_scores == ("1=p0", "2=p1")
    assert [notice.code for notice in loaded.notices] == ["scores_by_position"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("p_value,label,score", "0.0{i},{y},{p}"),
        ("true_prob,label,score", "0.0{i},{y},{p}"),
        ("prediction_id,prob_threshold,label,risk", "{i}7,0.5,{y},{p}"),
        ("actual_date,label,score", "2024-01-0{i},{y},{p}"),
        ("answer,true_positive,label,score", "text {i},{guess},{y},{p}"),
    ],
)
def test_names_that_only_resemble_a_role(header, row, read, lines, judged, usual):
    assert judged(read(header + "\n" + lines(row))) == usual


def test_a_number_that_may_be_an_id_is_no_score(read):
    with pytest.raises(Doubt, match="no scores"):
        read("code,label\n" + "".join(f"{number * 7919 % 1009},{number % 2}\n" for number in range(30)))


def test_many_features_are_no_percentages(read):
    features = np.random.default_rng(0).random((30, 200)).round(2)
    rows = "".join(f"{','.join(map(str, row))},{number % 2},0.{number}1\n" for number, row in enumerate(features))
    assert read(",".join(f"f{index}" for index in range(200)) + ",label,score\n" + rows).reading.scores == ("score",)


def test_first_and_second_choices_are_no_class_scores(read):
    text = "true,pred_2,prob_2,pred_1,prob_1\n1,2,.3,1,.7\n2,1,.4,2,.6\n3,3,.2,2,.8\n1,3,.1,1,.9\n"
    reading = read(text).reading
    assert (reading.predicted, reading.confidence, reading.class_scores) == ("pred_1", "prob_1", ())


def test_a_many_valued_class_column_beside_a_two_valued_one_is_a_question(read, lines):
    with pytest.raises(Doubt, match="“survived”, “class”"):
        read("class,survived,prob\n" + lines("c{i},{y},{p}") * 2)


def test_rows_of_several_models_are_pointed_out(read, lines):
    loaded = read("model,label,score\n" + lines("old,{y},{p}") + lines("new,{y},{p}"))
    assert [notice.code for notice in loaded.notices] == ["groups_pooled"]
