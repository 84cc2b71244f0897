import math

import pytest

from evaldesk.core.confusion import Cells
from evaldesk.messages import speaking
from evaldesk.present.explanations import explain
from evaldesk.present.wording import TWO_CLASSES
from evaldesk.workspace.evaluation import Evaluation
from evaldesk.workspace.options import Options, workspace_for


def evaluation(**options):
    return Evaluation(workspace_for(Options(**options))).prepared()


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
    now = evaluation(**options)
    with speaking(language):
        for key in (*now.keys, *(Cells._fields if now.binary else ())):
            text = "\n".join(explain(now, key).lines())
            assert len(text) > 30 and not any(fault in text for fault in ("{", "nan", "None"))


@pytest.mark.parametrize("key", [key for key, wording in TWO_CLASSES.items() if wording.formula])
def test_the_formula_with_its_live_counts_comes_to_the_value(key):
    now = evaluation(example="weather", threshold=0.4, cost="fn=3,fp=1,tp=-1", beta=3)
    written = "".join(text for text, _ in explain(now, key).formulas[1]).split("=")[1]
    for sign, python in {"·": "*", "−": "-", "√": "sqrt", "²": "**2", ")(": ")*(", ",": ""}.items():
        written = written.replace(sign, python)
    assert eval(written, {"sqrt": math.sqrt}) == pytest.approx(now.value(key).value)


def test_mcc_is_tied_to_chi_square_and_constant_answers_are_scored():
    now = evaluation(counts="40,10;25,125")
    assert "|MCC| = √(χ²/n) = √(68.57 / 200) = 0.586" in explain(now, "mcc").notes
    assert "0.250" in explain(now, "accuracy").notes[-1] and "0.750" in explain(now, "accuracy").notes[-1]


def test_a_macro_average_says_which_classes_it_left_out():
    now = evaluation(counts="3,1,1;1,4,0;0,0,0", classes="a,b,c")
    assert "Left out, since it is undefined for them: c." in explain(now, "recall_macro").notes
