import math

import pytest

from evaldesk.messages import speaking
from evaldesk.present.text.explanations import explain
from evaldesk.present.text.metric_wording import TWO_CLASSES
from tests.evaluations import evaluated


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    "options",
    [
        {"example": "weather", "cost": "fn=3,tp=-1", "prevalence": 0.02},
        {"example": "weather", "what_if": "0,0;0,0", "cost": "fn=3"},
        {"counts": "0,5;0,0", "prevalence": 0.5},
        {"example": "digits", "threshold": 0.6},
        {"counts": "0,0,0;0,0,0;0,0,0"},
    ],
)
def test_everything_can_be_explained_whatever_the_data(options, language):
    evaluation = evaluated(**options)
    with speaking(language):
        for key in (*evaluation.keys, *evaluation.cell_keys):
            text = "\n".join(explain(evaluation, key).lines())
            assert len(text) > 30 and not any(fault in text for fault in ("{", "nan", "None"))


@pytest.mark.parametrize("key", [key for key, wording in TWO_CLASSES.items() if wording.formula])
def test_the_formula_with_its_live_counts_comes_to_the_value(key):
    evaluation = evaluated(example="weather", threshold=0.4, cost="fn=3,fp=1,tp=-1", beta=3)
    written = "".join(text for text, _ in explain(evaluation, key).formulas[1]).split("=")[1]
    for sign, python in {"·": "*", "−": "-", "√": "sqrt", "²": "**2", ")(": ")*(", ",": ""}.items():
        written = written.replace(sign, python)
    assert eval(written, {"sqrt": math.sqrt}) == pytest.approx(evaluation.value(key).value)


def test_mcc_is_tied_to_chi_square_and_constant_answers_are_scored():
    evaluation = evaluated(counts="40,10;25,125")
    assert "|MCC| = √(χ²/n) = √(68.57 / 200) = 0.586" in explain(evaluation, "mcc").notes
    assert "0.250" in explain(evaluation, "accuracy").notes[-1] and "0.750" in explain(evaluation, "accuracy").notes[-1]


def test_a_macro_average_says_which_classes_it_left_out():
    evaluation = evaluated(counts="3,1,1;1,4,0;0,0,0", classes="a,b,c")
    assert "Left out, since it is undefined for them: c." in explain(evaluation, "recall_macro").notes
