import pytest

from evaldesk.errors import Doubt, InputError
from evaldesk.load.reader import preview
from evaldesk.load.source import Reading

CODES = [0, 2, 1, 1, 0, 2]
PETS = ("cat", "dog", "fox")


def rows(template, repeats=1):
    """`a`, `b` and `c` are the truth's three bits, and `p`, `q` and `r` the scores."""
    made = []
    for code in CODES:
        bits, scores = [int(code == at) for at in range(3)], [0.6 if code == at else 0.2 for at in range(3)]
        made.append(template.format(**dict(zip("abcpqr", bits + scores, strict=True)), name=PETS[code], code=code))
    return "\n".join(made * repeats) + "\n"


@pytest.mark.parametrize(
    ("header", "row", "classes"),
    [
        ("true_cat,true_dog,true_fox,pred_cat,pred_dog,pred_fox", "{a},{b},{c},{p},{q},{r}", PETS),
        ("cat_true,dog_true,fox_true,cat_pred,dog_pred,fox_pred", "{a},{b},{c},{a},{b},{c}", PETS),
        ("fox,cat,dog,cat_prob,dog_prob,fox_prob", "{c}.0,{a}.0,{b}.0,{p},{q},{r}", PETS),
        ("cat,dog,fox,predicted", "{a},{b},{c},{name}", PETS),
        ("y0,y1,y2,p0,p1,p2", "{a},{b},{c},{p},{q},{r}", ("0", "1", "2")),
        ("y_true,y_pred", '"[{a}, {b}, {c}]","[{p}, {q}, {r}]"', ("0", "1", "2")),
        ("y_true,y_pred", "[{a}. {b}. {c}.],{code}", ("0", "1", "2")),
    ],
)
def test_a_one_hot_truth(header, row, classes, read):
    data = read(header + "\n" + rows(row)).data
    assert (data.classes, data.truth.tolist()) == (classes, CODES)
    assert (data.predicted if data.class_scores is None else data.class_scores.values.argmax(1)).tolist() == CODES


SPREAD = "true_cat,true_dog,true_fox,pred_cat,pred_dog,pred_fox\n"


def test_the_truth_is_one_more_column(read, saved):
    text = SPREAD + rows("{a},{b},{c},{p},{q},{r}")
    shown = preview(saved(text), Reading())
    assert (shown.columns[-1], shown.reading.truth, shown.rows[1][-1]) == ("true_*", "true_*", "fox")
    assert read(text).rows.take([1])[0][-1] == "fox"
    assert read(text, truth="true_dog").reading.scores == ("pred_dog",)


def test_a_large_file_is_checked_in_full(read):
    body = rows("{a},{b},{c},{p},{q},{r}", 20_000)
    at = body.index("\n", len(body) // 2 + 50_000) + 1
    assert len(read(SPREAD + body).data) == 120_000
    assert len(read(SPREAD + body[:at] + "1,1,0,0.4,0.4,0.2\n" + body[at:]).label_names) == 3


def test_encoded_features_are_no_truth(read):
    assert read("town_a,town_b,town_c,label,prob\n" + rows("{a},{b},{c},{a},{p}")).reading.truth == "label"
    with pytest.raises(Doubt, match="could be the truth"):
        read("smoker_0,smoker_1,ill,prediction\n0,1,1,1\n1,0,1,0\n1,0,0,0\n0,1,0,1\n0,1,0,0\n")


@pytest.mark.parametrize(
    "text",
    [
        "y_true,y_pred\n[1 0 1],[.9 .1 .8]\n[0 1 0],[.2 .7 .1]\n[0 0 1],[.3 .1 .6]\n",
        "gold,pred\n\"['a', 'b']\",['a']\n['b'],['b']\n[],['a']\n",
        '{"labels": ["a", "b"], "pred": ["a"]}\n{"labels": ["b"], "pred": ["b"]}\n',
        '{"labels": [1, 1, 0], "probs": [0.9, 0.8, 0.1]}\n{"labels": [0, 1, 0], "probs": [0.2, 0.8, 0.1]}\n',
    ],
)
def test_several_labels_in_a_row_are_many_labels(text, read):
    assert read(text).label_names in (("0", "1", "2"), ("a", "b"))


def test_several_labels_with_no_output_for_each_are_refused(read):
    with pytest.raises(InputError, match=r"more than one class.*--labels"):
        read("gold,score\n\"['a', 'b']\",0.9\n['b'],0.4\n[],0.2\n")


def test_joined_labels_are_pointed_out(read):
    assert read("gold,pred\na,a\nb,a|b\na|b,b\nc,c\nb|c,c\n").notices[0].code == "labels_joined"
