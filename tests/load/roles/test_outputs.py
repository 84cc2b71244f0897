"""Columns that resemble a truth or a model's output, and files that hold no classifier's results."""

import json

import numpy as np
import pytest

from evaldesk.errors import Doubt, InputError

BITS, WORDS, PETS = ("0", "1"), ("No", "Yes"), ("cat", "dog")
_CHANCE = np.random.default_rng(0)
TRUTH = _CHANCE.integers(0, 2, 120)
SCORES = (1 / (1 + np.exp(-_CHANCE.normal(2 * TRUTH - 1)))).round(4)
NOISE = _CHANCE.random(120).round(4)


def table(header, row, classes=BITS):
    """`y` and `g` are the true and the predicted class, `p` the score, and `x` and `b` are noise."""
    lines = [header] if header else []
    for i, (truth, p, x) in enumerate(zip(TRUTH.tolist(), SCORES.tolist(), NOISE.tolist(), strict=True)):
        code, q = int(p >= 0.5), round(1 - p, 4)
        cells = {"i": i, "p": p, "q": q, "x": x, "b": i // 2 % 2, "code": code, "right": int(code == truth)}
        cells |= {"y": classes[truth], "g": classes[code], "other": classes[1 - code], "sure": max(p, q)}
        cells |= {"rest": min(p, q), "own": p if truth else q, "z": round(4 * p - 2, 4), "minus": round(2 - 4 * p, 4)}
        cells |= {"part": ("train", "test")[i % 2], "price": int(900 * x), "near": int(860 * x + 40 * p)}
        lines.append(row.format(**cells))
    return "\n".join(lines) + "\n"


SHAPES = {
    "the predicted class as a code": ("true,pred_label,pred_idx,prob_pred", "{y},{g},{code},{sure}", PETS),
    "a mark named after the prediction": ("label,prediction_correct,prediction,prob", "{y},{right},{g},{p}", BITS),
    "a mark called score": ("expected,model_answer,score,prob", "{y},{g},{right},{p}", WORDS),
    "the true class's probability": ("label,pred,true_class_prob,pred_prob", "{y},{g},{own},{sure}", BITS),
    "the same under any name": ("label,pred,likelihood,prob_pred", "{y},{g},{own},{sure}", BITS),
    "a pair among other scores": ("label,confidence,prob_neg,prob_pos", "{y},{sure},{q},{p}", BITS),
    "two choices": ("label,top1,top1_prob,top2,top2_prob", "{y},{g},{sure},{other},{rest}", BITS),
    "choices from 0": ("gt,top0_id,top0_prob,top1_id,top1_prob", "{y},{g},{sure},{other},{rest}", BITS),
    "choices in Japanese": ("正解,第1候補,第1候補確率,第2候補,第2候補確率", "{y},{g},{sure},{other},{rest}", PETS),
    "a logit and its probability": ("label,logit,prob", "{y},{z},{p}", BITS),
    "a score's spread": ("label,pred_var,pred_lower,pred_mean", "{y},{x},{x},{p}", BITS),
    "an encoded feature": ("sex_0,sex_1,label,prob", "{g},{other},{y},{p}", BITS),
    "a batch of one": ("label,prob", "{y},[[{q} {p}]]", BITS),
    "a split beside an unnamed truth": ("is_test,churn,prob", "{b},{y},{p}", BITS),
    "RapidMiner": ("Cabin,Lived,confidence(No),confidence(Yes),prediction(Lived)", "{other},{y},{q},{p},{g}", WORDS),
    "SAS": ("BAD,F_BAD,I_BAD,P_0,P_1", "{y},{y},{g},{q},{p}", BITS),
    "SPSS": ("chd,PRE_1,PGR_1", "{y},{p},{g}", BITS),
    "Orange": ("ill\tprob\nNo Yes\tcontinuous\nclass\tmeta", "{y}\t{p}", WORDS),
    "German": ("Tatsächlich,Vorhersage,Wahrscheinlichkeit", "{y},{g},{p}", BITS),
    "bins as classes": ("true,prob", '"{y}",{p}', ("(0, 10]", "(10, 20]")),
    "features named like metrics": ("acc,kappa,fall,marker", "1{x},2{x},{y},{p}", BITS),
    "BigQuery ML": ("", '{{"label":{y},"probs":[{{"label":1,"prob":{p}}},{{"label":0,"prob":{q}}}]}}', BITS),
    "sorted scores": ("", '{{"gold":"{y}","labels":["{g}","{other}"],"scores":[{sure},{rest}]}}', PETS),
    "a pipeline's top answer": ("", '{{"gold":"{y}","out":[{{"label":"{g}","score":{sure}}}]}}', PETS),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape, read):
    header, row, classes = SHAPES[shape]
    data = read(table(header, row, classes)).data
    index = data.classes.index(classes[1])
    assert (data.truth == index).tolist() == TRUTH.tolist()
    assert data.score_of(index).values.tolist() == SCORES.tolist()


@pytest.mark.parametrize(
    ("header", "row", "classes", "encoding"),
    [
        ("序号,真实标签,预测标签,是否正确,置信度", "{i},{y},{g},{right},{sure}", ("阴性", "阳性"), "gbk"),
        ("编号,性别,是否违约,违约概率", "{i},{b},{y},{p}", ("否", "是"), "gbk"),
        ("編號,實際診斷,模型判讀,機率", "{i},{y},{g},{p}", ("良性", "惡性"), "big5"),
        ("번호,성별,실제값,예측값,확률", "{i},{b},{y},{g},{p}", BITS, "cp949"),
    ],
)
def test_chinese_and_korean(header, row, classes, encoding, read, judged):
    loaded = read(table(header, row, classes).encode(encoding), encoding=None if encoding == "gbk" else encoding)
    assert (*judged(loaded), loaded.positive_guessed) == (TRUTH.tolist(), SCORES.tolist(), False)


def test_a_margin_for_each_class(read):
    loaded = read(table("truth,pred,score_1,score_2", "{y},{g},{minus},{z}"))
    assert loaded.reading.class_scores == ("0=score_1", "1=score_2")


def test_each_truth_gets_its_own_outputs(read):
    text = table("true_edema,true_mass,pred_edema,pred_mass", "{b},{y},{x},{p}")
    assert read(text, truth="true_mass").reading.scores == ("pred_mass",)
    assert read(text).reading.labels == ("true_edema=pred_edema", "true_mass=pred_mass")


def test_positions_that_the_scores_contradict_are_a_question(read):
    with pytest.raises(Doubt, match="--class-scores"):
        read(table("label,p_adhd,p_hc", "{y},{p},{q}"))


def test_only_the_top_few_scores_cost_no_row(read):
    records = [{"gold": a, "labels": [a, b], "scores": [0.6, 0.3]} for a, b in ["ab", "bc", "ca", "ab"]]
    loaded = read(json.dumps(records))
    assert (loaded.data.predicted.tolist(), loaded.skipped) == ([0, 1, 2, 0], ())


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("Actual,Predicted", "{price},{near}", "regression"),
        ("truth,response,pred", "{price},a,{near}.5", "regression"),
        ("store,sales,predicted_sales", "{b},{price}.5,{near}.5", "regression"),
        ("usage,prob", "{part},{p}", "--join"),
        ("model,prob", "m{b},{p}", "--join"),
        ("partner,prob", "{b},{p}", "--join"),
        ("image,label,confidence", "{i}.jpg,{g},{sure}", "--join"),
        ("actual,prediction_correct", "{y},{right}", "--predicted"),
        ("label,top3", "{y},[2 {g} {other}]", "--predicted"),
        ("gold,labels,scores", "{y},[{g} {other} 2],[{sure} {rest} 0]", "another order"),
        ("gold,probs", "{y},\"{{'a': {p}, 'b': {q}}}\"", "named fields"),
    ],
)
def test_refusals(header, row, cause, read):
    with pytest.raises(InputError, match=cause):
        read(table(header, row))


def test_classes_that_seem_a_quantity_can_be_insisted_on(read):
    assert len(read(table("Actual,Predicted", "{price},{near}"), predicted="Predicted").data) == 120


@pytest.mark.parametrize(
    ("header", "row", "code"),
    [
        ("phase,label,prob", "{part},{y},{p}", "groups_pooled"),
        ("is_train,label,prob", "{b},{y},{p}", "groups_pooled"),
        ("epoch,label,prob", "{b},{y},{p}", "groups_pooled"),
        ("class,prob", "{g},{p}", "truth_follows_scores"),
    ],
)
def test_notices(header, row, code, read):
    assert [notice.code for notice in read(table(header, row)).notices] == [code]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("actual,predicted,value", "{},{},{}"),
        ("actual,predicted,customers", "{},{},{}"),
        ("Reference,Prediction,Freq,Percent", "{0},{1},{2},{2}.5"),
        ("churn_idx,prediction,count", "{},{},{}"),
    ],
)
def test_a_matrix_in_long_form(header, row, read):
    cells = [(0, 0, 125), (0, 1, 25), (1, 0, 10), (1, 1, 40)]
    assert read("\n".join([header, *(row.format(*cell) for cell in cells)])).data.total == 200


def test_four_rows_that_hold_no_counts(read):
    assert read("true,pred,age\n1,1,50\n1,0,61\n0,1,44\n0,0,38\n").data.sampling.counts is None
    with pytest.raises(InputError, match="need counts"):
        read("true,pred,share\n1,1,.2\n1,0,.05\n0,1,.125\n0,0,.625\n")


def test_rows_marked_with_their_cell_are_predictions(read):
    assert len(read("true,pred,TP,FP,FN,TN\n1,1,1,0,0,0\n0,1,0,1,0,0\n0,0,0,0,0,1\n").data) == 3


@pytest.mark.parametrize("header", ["is_match,score", "match,similarity", "label,reconstruction_error"])
def test_the_names_of_matching_and_of_anomaly_detection_are_no_mere_remarks(read, header):
    assert read(table(header, "{y},{p}")).data.score.values.tolist() == SCORES.tolist()


def test_a_predicted_match_is_an_answer_but_a_match_beside_an_answer_may_be_a_mark(read):
    assert read(table("label,pred_match", "{y},{g}")).reading.predicted == "pred_match"
    assert read(table("label,pred_match,pred", "{y},{right},{g}")).reading.predicted == "pred"
    with pytest.raises(InputError, match="true labels"):
        read(table("pred,match", "{g},{right}"))
